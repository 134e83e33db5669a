import { type Draft, type Generator, ODD_VALUES, type Value } from '../draft';

const KEY = `'shop:hits:1'`;

function keyAndTtl(draft: Draft) {
  const key = draft.carry('key', [KEY, 'string']);
  const ttl = draft.carry('ttl', draft.mostly<Value>(['600', 'number'], ...ODD_VALUES));
  const changes = [
    [key, `'shop:hits:2'`],
    [ttl, '1200'],
  ]
    .filter(([name]) => name.includes('Holder') || draft.declarations.some((line) => line.startsWith(`let ${name}`)))
    .flatMap(([name, value]) => [`${name} = ${value};`, `await (async () => (${name} = ${value}))();`]);
  draft.setup.push(
    draft.mostly('', `await other.set(${KEY}, '3', 'EX', 3000);`, `await other.rpush(${KEY}, 'another type');`),
  );
  return { key, ttl, between: draft.between(key, ...changes) };
}

export const EXPIRY: Generator[] = [
  {
    fixes: ['set-with-expire'],
    name: 'SET, then EXPIRE',
    write(draft) {
      const { key, ttl, between } = keyAndTtl(draft);
      const value = draft.mostly(`'on'`, ...ODD_VALUES.map(([code]) => code));
      const expire = `await redis.expire(${key}, ${ttl});`;
      return draft.mostly(
        `await redis.set(${key}, ${value});\n${between}\n${expire}`,
        `const reply = await redis.set(${key}, ${value});\n${between}\n${expire}\nconsole.log(reply);`,
        `const isNew = await ${draft.method('setNX')}(${key}, ${value});\n${between}\nif (isNew) ${expire}\nconsole.log(isNew);`,
        `await ${draft.method('setNX')}(${key}, ${value});\n${between}\n${expire}`,
      );
    },
  },
  {
    fixes: ['set-with-expire'],
    name: 'a key whose parts the value may change',
    write(draft) {
      const ids = draft.parameter('ids', [`['1', '2']`, 'any']);
      const key = `\`shop:page:\${${ids}}\``;
      const value = draft.pick(
        `'on'`,
        `JSON.stringify({ ids, at: new Date(0) })`,
        'ids.pop()',
        'JSON.stringify(ids.shift())',
      );
      return `await redis.set(${key}, ${value});\nawait redis.expire(${key}, 600);`;
    },
  },
];
