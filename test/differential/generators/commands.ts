import { fault, type Generator, ODD_VALUES, type Value } from '../draft';

const CARTS = `await other.mset('shop:cart:1', 'a', 'shop:cart:2', 'b', 'shop:user:1', 'c');`;

export const COMMANDS: Generator[] = [
  {
    rule: 'no-keys',
    name: 'KEYS',
    write(draft) {
      const patterns: Value[] = [
        [`'*'`, 'string'],
        [`'none:*'`, 'string'],
        [`Buffer.from('shop:c*')`, 'Buffer'],
      ];
      const given = draft.carry('pattern', draft.pick<Value>([`'shop:cart:*'`, 'string'], ...patterns, ...ODD_VALUES));
      draft.setup.push(CARTS);
      // What is no pattern at all must be refused, also by a client whose KEYS made text of it.
      const isPattern = `typeof ${given} === 'string' || Buffer.isBuffer(${given})`;
      const keys = draft.pick(
        fault(`redis.keys(${given})`, `(${isPattern} ? redis.keys(${given}) : Promise.reject(new TypeError()))`),
        `redis.keys(\`shop:\${${given}}*\`)`,
      );
      return draft.pick(
        `console.log((await ${keys}).sort());`,
        `const found = await ${keys};\nfor (const name of found) await redis.del(name);`,
        `console.log((await ${keys}).length);`,
        `await ${keys}.then((found) => console.log(found.sort()));`,
        `const [found] = await Promise.allSettled([${keys}, redis.del('shop:cart:1')]);\nconsole.log(found.value?.sort());`,
      );
    },
  },
  {
    rule: 'no-flush',
    name: 'a flush',
    write(draft) {
      draft.setup.push(CARTS);
      return `console.log(await ${draft.method(draft.pick('flushDb', 'flushAll'))}());
        ${draft.between(`'shop:cart:1'`)}
        await redis.set('shop:cart:3', 'new');`;
    },
  },
  {
    rule: 'no-empty-key-list',
    name: 'a list of keys that may be empty',
    write(draft) {
      draft.setup.push(CARTS, draft.pick('', `await other.rpush('shop:stale', 'shop:cart:1', 'shop:cart:9');`));
      const [name, nothing] = draft.pick(['del', '0'], ['unlink', '0'], ['mGet', '[]']);
      const list = draft.client === 'upstash' ? '...stale' : 'stale';
      const command = `await ${draft.method(name)}(${list})`;
      const reply = fault(command, `(stale.length > 0 ? ${command} : ${nothing})`);
      const statement = fault(`${command};`, `if (stale.length > 0) { ${command}; }`);
      return `const stale = await ${draft.method('lRange')}('shop:stale', 0, 99);
        ${draft.between(`'shop:cart:1'`, `stale.push('shop:user:1');`, 'stale.pop();')}
        ${draft.pick(
          statement,
          `console.log(${reply});`,
          `console.log(1 + ${reply});`,
          `if (process.env.REDIS_URL) ${fault(`${command};`, `{ if (stale.length > 0) ${command}; }`)}\nelse console.log('off');`,
        )}`;
    },
  },
  {
    rule: 'prefer-key-builder',
    name: 'an inline key',
    write(draft) {
      const id = draft.parameter('id', draft.pick<Value>([`'7'`, 'string'], ...ODD_VALUES));
      draft.declarations.push('let turn = 0;');
      const key = draft.pick(
        `\`shop:cart:\${${id}}\``,
        `'shop:cart:' + ${id}`,
        `'shop:cart:' + ${id} + 1`,
        `\`shop:cart:\${${id}}:\${turn++}:\${turn++}\``,
        `\`shop:cart:\${${id} ?? 'guest'}\``,
      );
      return `await redis.set(${key}, 'full', ${draft.expiry('600')});
        ${draft.between(`'shop:cart:7'`, `${id} = ${id} + ${id};`, `const cartKey = 'taken';`)}
        console.log(await redis.get(${key}));`;
    },
  },
  {
    rule: 'unused-suppression',
    name: 'a misspelt rule in a suppression',
    isWithheld: true,
    write(draft) {
      draft.setup.push(CARTS);
      const rules = draft.pick('no-flsh', 'no-flsh, no-keys', 'no-select');
      return draft.pick(
        `// redis-lint-disable-next-line ${rules} -- note why\nawait ${draft.method('flushDb')}();`,
        `await ${draft.method('flushDb')}(); // redis-lint-disable-line ${rules} -- note why`,
      );
    },
  },
];
