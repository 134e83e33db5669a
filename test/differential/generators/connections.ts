import { NODE_REDIS } from '../../support/clients';
import { fault, type Generator, ODD_VALUES, type Value } from '../draft';

const KEY = `'shop:banner'`;
const IMPORT = `import { createClient } from 'redis';`;

export const CONNECTIONS: Generator[] = [
  {
    rule: 'no-ignored-argument',
    name: 'a TTL in the spelling of another client',
    write(draft) {
      const ttl = draft.carry('ttl', draft.mostly<Value>(['600', 'number'], ...ODD_VALUES));
      const spellings = [`'EX', ${ttl}`, `{ EX: ${ttl} }`, `{ ex: ${ttl} }`].filter(
        (each) => each !== draft.expiry(ttl),
      );
      const wrong = draft.mostly(draft.pick(...spellings), ttl);
      // The reason for a refusal goes with the spelling, so it is left out.
      const set = (expiry: string) => `await redis.set(${KEY}, 'on', ${expiry}).catch(() => console.log('refused'));`;
      // With a TTL that Redis would refuse, the call has to do what it did.
      const meant = `if (/^[1-9]\\d*$/.test(String(${ttl}))) { ${set(draft.expiry(`Number(${ttl})`))} } else `;
      return fault('', meant) + set(wrong);
    },
  },
  {
    rule: 'no-ignored-argument',
    name: 'members that are not in one array',
    clients: NODE_REDIS,
    write(draft) {
      const members = `'new', ${draft.carry('tag', draft.mostly<Value>([`'sale'`, 'string'], ...ODD_VALUES))}`;
      return `console.log(await redis.${draft.pick('sAdd', 'rPush', 'lPush')}('shop:tags', ${fault(members, `[${members}]`)}));`;
    },
  },
  {
    rule: 'no-ignored-argument',
    name: 'keys that are not in one array',
    isWithheld: true,
    clients: NODE_REDIS,
    write(draft) {
      draft.setup.push(`await other.mset('shop:cart:1', 'a', 'shop:cart:2', 'b', 'shop:cart:3', 'c');`);
      const [code, type] = draft.mostly<Value>(
        [`'shop:cart:1'`, 'string'],
        [`['shop:cart:1', 'shop:cart:3']`, 'string[]'],
        [`Buffer.from('shop:cart:1')`, 'Buffer'],
      );
      const keys = draft.mostly(false, true)
        ? `...${draft.parameter('names', [`[${code}]`, `${type}[]`])}`
        : `${draft.carry('first', [code, type])}, 'shop:cart:2'`;
      return `console.log(await redis.${draft.pick('del', 'unlink', 'exists')}(${fault(keys, `[${keys}].flat()`)}));`;
    },
  },
  {
    rule: 'no-ignored-argument',
    name: 'options of a client in the spelling of another',
    isWithheld: true,
    clients: NODE_REDIS,
    write(draft) {
      // The address is always spelled right, so that no version of the program looks for Redis elsewhere.
      const database = draft.pick('1', '0', 'undefined');
      draft.head = `${IMPORT}
        const redis = createClient({ url: process.env.REDIS_URL, ${fault('db', 'database')}: ${database} });`;
      return `await redis.connect();\nawait redis.set(${KEY}, 'on');`;
    },
  },
  {
    rule: 'require-error-listener',
    name: 'a client with no listener, with Redis up or down',
    clients: NODE_REDIS,
    write(draft) {
      const url = draft.mostly('REDIS_URL', 'STOPPED_URL');
      draft.head = `${IMPORT}\nconst redis = createClient({ url: process.env.${url} });`;
      // The fix is safe where the client is connected in the scope that creates it.
      const own = `const own = createClient({ url: process.env.${url} });\nawait own.connect();\nawait own.set(${KEY}, 'on');\nawait own.quit();`;
      const use = draft.mostly(own, `await redis.connect();\nawait redis.set(${KEY}, 'on');`);
      return draft.pick(use, `try {\n${use}\n} catch {\nconsole.log('no cache');\n}`);
    },
  },
];
