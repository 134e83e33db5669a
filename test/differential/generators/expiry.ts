import { type Draft, fault, type Generator, ODD_VALUES, type Value } from '../draft';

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
    rule: 'require-atomic-expire',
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
    rule: 'require-atomic-expire',
    name: 'INCR, then EXPIRE',
    // EXEC ends a caller's WATCH.
    isWithheld: true,
    write(draft) {
      const { key, ttl, between } = keyAndTtl(draft);
      const expire = (seconds: string) => `${between}\nawait redis.expire(${key}, ${seconds});`;
      return draft.pick(
        `await redis.incr(${key});\n${expire(ttl)}`,
        `const hits = await redis.incr(${key});\n${expire(ttl)}\nconsole.log(hits);`,
        `let hits = 0;\nhits = await redis.incr(${key});\n${expire(draft.pick(ttl, 'hits * 60'))}\nconsole.log(hits);`,
      );
    },
  },
  {
    rule: 'require-atomic-expire',
    name: 'INCR and EXPIRE in a pipeline',
    preset: 'strict',
    isWithheld: true,
    write(draft) {
      const { key, ttl, between } = keyAndTtl(draft);
      const [open, send] = draft.isNodeRedis ? ['multi', 'execAsPipeline'] : ['pipeline', 'exec'];
      return `const batch = redis.${open}();
        batch.incr(${key});
        ${between}
        batch.expire(${key}, ${ttl});
        console.log(JSON.stringify(await batch.${send}(), (_, part) => (part instanceof Error ? part.message : part)));`;
    },
  },
  {
    rule: 'no-invalid-ttl',
    name: 'a TTL with a fraction',
    write(draft) {
      const [amount, unit] = draft.mostly<[Value, string]>(
        [['120500', 'number'], '1000'],
        [['120000', 'number'], '1000'],
        [['0', 'number'], '1000'],
        [['-60500', 'number'], '1000'],
        [['undefined', 'undefined'], '1000'],
        [['120000n', 'bigint'], '1000n'],
      );
      const seconds = `${draft.carry('lifetime', amount)} / ${unit}`;
      draft.declarations.push(`const whole = (n«: any») => (typeof n === 'number' ? Math.ceil(n) : n);`);
      draft.setup.push(`await other.set(${KEY}, 'old');`);
      const ttl = fault(seconds, `whole(${seconds})`);
      // An EXPIRE that is refused must not turn into a delete.
      const kept = fault(seconds, `(${seconds} > 0 ? whole(${seconds}) : ${seconds})`);
      return draft.pick(
        `await redis.set(${KEY}, 'new', ${draft.expiry(ttl)});`,
        `await redis.expire(${KEY}, ${kept});`,
      );
    },
  },
];
