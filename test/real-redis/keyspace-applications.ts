import fc from 'fast-check';

/** Each gives the statements that bind `key`, from a word and the parameter `id`. */
const KEYS = {
  literal: (word) => `const key = '${word}:all';`,
  template: (word) => `const key = \`${word}:\${id}\`;`,
  sum: (word) => `const key = '${word}:' + id + ':data';`,
  joined: (word) => `const key = ['${word}', id].join(':');`,
  builder: (word) => `const key = keyOf('${word}', id);`,
  generated: (word) => `const token = \`tk_\${randomUUID()}\`;\nconst key = \`${word}:\${token}\`;`,
};

/** A command is its name and the arguments after its key. */
const WRITES = {
  set: ['set', 'a'],
  setWithTtl: ['set', 'a', 'EX', 600],
  setKeepingTtl: ['set', 'a', 'KEEPTTL'],
  incr: ['incr'],
  hset: ['hset', 'field', 'a'],
  rpush: ['rpush', 'a'],
  sadd: ['sadd', 'a'],
  zadd: ['zadd', 1, 'a'],
  xadd: ['xadd', '*', 'field', 'a'],
};

/** How a write is given its TTL, or seems to be. */
const TIMINGS = {
  none: (write) => [write],
  expire: (write) => [write, ['expire', 600]],
  expireAt: (write) => [write, ['pexpireat', 9e12]],
  ifNone: (write) => [write, ['expire', 600, 'NX']],
  ifAny: (write) => [write, ['expire', 600, 'XX']],
  ifLonger: (write) => [write, ['expire', 600, 'GT']],
  tooEarly: (write) => [['expire', 600], write],
  writtenAgain: (write) => [write, ['expire', 600], write],
  persisted: (write) => [write, ['expire', 600], ['persist']],
  field: (write) => (write[0] === 'hset' ? [write, ['hexpire', 600, 'FIELDS', 1, 'field']] : [write]),
};

const words = (args) => args.map((each) => `, ${typeof each === 'string' ? `'${each}'` : each}`).join('');
const call = ([name, ...args], key = 'key') => `${name}(${key}${words(args)})`;
const sent = (commands, client = 'redis', key = 'key') =>
  commands.map((command) => `await ${client}.${call(command, key)};`).join('\n');
const chained = (commands) => commands.map((command) => `.${call(command)}`).join('');
const lua = (commands) => commands.map(([name, ...args]) => `redis.call('${name}', KEYS[1]${words(args)})`).join(' ');

/** How commands get to Redis: `use` stands where the key is made, and `shared` in another file. */
const ROUTES = {
  direct: (commands) => ({ use: sent(commands) }),
  branch: ([first, ...rest]) => ({ use: `${sent([first])}\nif (id === 'b') {\n${sent(rest)}\n}` }),
  earlyReturn: ([first, ...rest]) => ({ use: `${sent([first])}\nif (id === 'b') return;\n${sent(rest)}` }),
  pipeline: (commands) => ({ use: `await redis.pipeline()${chained(commands)}.exec();` }),
  multi: ([first, ...rest]) => ({
    use: `const batch = redis.multi();\nbatch.${call(first)};\nif (id === 'b') batch${chained(rest)};\nawait batch.exec();`,
  }),
  script: (commands) => ({ use: `await redis.eval("${lua(commands)}", 1, key);` }),
  defined: (commands, word) => ({
    shared: `redis.defineCommand('${word}', { numberOfKeys: 1, lua: "${lua(commands)}" });`,
    use: `await redis.${word}(key);`,
  }),
  wrapper: (commands, word) => ({
    shared: `export async function ${word}(key) {\n${sent(commands)}\n}`,
    use: `await shared.${word}(key);`,
  }),
  store: (commands, word) => ({
    shared: `${storeClass(commands, word)}\nexport const ${word} = new Store${word}(redis, 'kept:');`,
    use: `await shared.${word}.put(key);`,
    prefix: 'kept:',
  }),
  lazyStore: (commands, word) => ({
    shared: `${storeClass(commands, word)}\nlet made${word};\nexport const ${word} = () => (made${word} ??= new Store${word}(redis, 'lazy:'));`,
    use: `await shared.${word}().put(key);`,
    prefix: 'lazy:',
  }),
};

const storeClass = (commands, word) => `class Store${word} {
constructor(private client: Redis, private prefix: string) {}
async put(key: string) {\n${sent(commands, 'this.client', 'this.prefix + key')}\n}
}`;

/** What another function does later with the keys that start with `start`, after the client's own `prefix`. */
const AFTERWARDS = {
  nothing: () => '',
  sweep: (start, prefix) =>
    `for (const found of await redis.keys('${prefix}${start}*')) await redis.expire(found.slice(${prefix.length}), 600);`,
  bareSweep: (start, prefix) =>
    `const [, all] = await bare.scan(0, 'MATCH', '${prefix}${start}*', 'COUNT', 1000);\nfor (const found of all) await bare.expire(found, 600);`,
  keep: (start, prefix) => `for (const found of await bare.keys('${prefix}${start}*')) await bare.persist(found);`,
  touch: (start) => `await redis.expire('${start}' + id, 600);`,
  bareTouch: (start, prefix) => `await bare.expire('${prefix}${start}' + id, 600);`,
  scriptSweep: (start, prefix) =>
    `await bare.eval("for _, found in ipairs(redis.call('keys', '${prefix}${start}*')) do redis.call('expire', found, 600) end", 0);`,
};

const oneOf = (table) => fc.constantFrom(...Object.keys(table));

export function applications(hasFieldTtl: boolean) {
  const feature = fc.record({
    key: oneOf(KEYS),
    write: oneOf(WRITES),
    timing: fc
      .oneof(fc.constant('none'), oneOf(TIMINGS), oneOf(TIMINGS))
      .filter((each) => hasFieldTtl || each !== 'field'),
    route: oneOf(ROUTES),
    afterwards: fc.oneof(fc.constant('nothing'), oneOf(AFTERWARDS)),
  });
  const service = fc.record({
    prefix: fc.constantFrom('', 'shop:'),
    features: fc.array(feature, { minLength: 1, maxLength: WORDS.length }),
  });
  return fc.array(service, { minLength: 1, maxLength: 2 });
}

/** Every service takes the same words, for keys of its own. */
const WORDS = ['cart', 'order', 'visit', 'offer', 'stock'];

/** The files of the service on one database. Its `main.ts` exports `run`. */
export function filesOf({ prefix, features }, database: number): Record<string, string> {
  const place = `host: '127.0.0.1', port: Number(process.env.REDIS_PORT), db: ${database}`;
  const pieces = features.map(({ key, write, timing, route, afterwards }, at) => {
    const word = WORDS[at];
    const { use, shared = '', prefix: own = '' } = ROUTES[route](TIMINGS[timing](WRITES[write]), word);
    const later = AFTERWARDS[afterwards](`${own}${word}:`, prefix);
    return {
      shared,
      functions: `async function ${word}Write(id) {\n${KEYS[key](word)}\n${use}\n}\nasync function ${word}Later(id) {\n${later}\n}`,
      calls: `await ${word}Write(id);\nawait ${word}Later(id);`,
    };
  });
  const all = (part) => pieces.map((piece) => piece[part]).join('\n');
  return {
    'package.json': JSON.stringify({ name: `service${database}` }),
    'clients.ts': `import Redis from 'ioredis';
export const redis = new Redis({ ${place}${prefix && `, keyPrefix: '${prefix}'`} });
export const bare = new Redis({ ${place} });`,
    'shared.ts': `import type Redis from 'ioredis';\nimport { redis } from './clients';
export const keyOf = (kind, id) => \`\${kind}:\${id}\`;\n${all('shared')}`,
    'main.ts': `import { randomUUID } from 'node:crypto';\nimport { bare, redis } from './clients';
import './shared';\nimport * as shared from './shared';\nimport { keyOf } from './shared';
${all('functions')}\nexport async function run(id) {\n${all('calls')}\n}`,
  };
}
