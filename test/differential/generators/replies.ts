import { NODE_REDIS } from '../../support/clients';
import { fault, type Generator } from '../draft';

const KEY = `'shop:user:1'`;
const AWAIT = fault('', 'await ');

export const REPLIES: Generator[] = [
  {
    rule: 'require-await',
    name: 'a promise taken for its reply',
    write(draft) {
      draft.setup.push(draft.pick('', `await other.set(${KEY}, 'Ann');`, `await other.set(${KEY}, '');`));
      const between = draft.between(KEY).replace(/^await (rewrite|report).*/, `await redis.ping();\n$&`);
      return draft.pick(
        `if (${AWAIT}redis.exists(${KEY})) console.log('found');`,
        `console.log(!(${AWAIT}redis.get(${KEY})) ? 'missing' : 'found');`,
        `const name = ${AWAIT}redis.get(${KEY});\n${between}\nif (name) console.log('found');`,
        `console.log(${fault(`redis.incr('shop:visits')`, `(await redis.incr('shop:visits'))`)} > 0);`,
        // The promise is kept on purpose, so there is nothing to mend.
        `const pending = redis.get(${KEY});\nif (pending) console.log(await Promise.race([pending, 'too slow']));\nawait redis.ping();`,
      );
    },
  },
  {
    rule: 'no-truthy-hgetall',
    name: 'a test of a hash',
    clients: ['ioredis5', 'ioredis6', ...NODE_REDIS],
    write(draft) {
      draft.setup.push(draft.pick('', `await other.hset(${KEY}, 'name', 'Ann');`));
      const found = fault('user', '(Object.keys(user ?? {}).length > 0)');
      return `${draft.pick('let', 'const')} user = await ${draft.method('hGetAll')}(${KEY});
        ${draft.between(KEY, 'try {\nif (!process.env.UNSET) user = null;\n} catch {}')}
        ${draft.pick(
          `if (!${found}) return 'missing';\nconsole.log(user.name);`,
          `console.log(${found} ? user.name : 'missing');`,
          `if (${found} && process.env.REDIS_URL) console.log(user.name);`,
        )}`;
    },
  },
  {
    rule: 'no-double-parse',
    name: 'JSON.parse of a parsed reply',
    clients: ['upstash'],
    // A value that was encoded twice needs its parse.
    isWithheld: true,
    write(draft) {
      const stored = draft.pick('{ items: [1] }', '[1, 2]', '0', '7', 'null', 'true', `'plain'`);
      draft.setup.push(draft.mostly(`await other.set(${KEY}, JSON.stringify(${stored}));`, ''));
      const parsed = fault('JSON.parse(raw)', 'raw');
      return `const raw = await redis.get«<string>»(${KEY});
        ${draft.between(KEY)}
        ${draft.pick(
          `console.log(raw ? ${parsed} : 'missing');`,
          `if (raw) {\n«type Cart = { items: number[] };»\nconsole.log(${parsed}« as Cart»);\n}`,
          `if (raw) console.log(${parsed}.items);`,
        )}`;
    },
  },
  {
    rule: 'no-double-key-prefix',
    name: 'a read of scanned keys',
    clients: ['ioredis5', 'ioredis6'],
    write(draft) {
      draft.head = `import Redis from 'ioredis';\nconst redis = new Redis(process.env.REDIS_URL«!», { keyPrefix: 'shop:' });`;
      draft.setup.push(`await other.mset('shop:cart:1', 'a', 'shop:shop:cart:2', 'b', 'shop:cart:shop:3', 'c');`);
      const found = `const found = await redis.keys(${draft.pick(`'shop:cart:*'`, `'shop:*'`)});\nfound.sort();`;
      return draft.pick(
        `${found}\nfor (const name of found) console.log(await redis.get(${fault('name', 'name.slice(5)')}));`,
        `${found}\nconsole.log(await redis.mget(${fault('found', 'found.map((name) => name.slice(5))')}));`,
      );
    },
  },
];
