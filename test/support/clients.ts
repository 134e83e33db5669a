/** Every supported client, under the name that it is installed as here. */
export const CLIENTS = {
  ioredis5: { package: 'ioredis', installedAs: 'ioredis' },
  ioredis6: { package: 'ioredis', installedAs: 'ioredis6' },
  iovalkey: { package: 'ioredis', installedAs: 'iovalkey' },
  redis3: { package: 'redis', installedAs: 'redis3' },
  redis4: { package: 'redis', installedAs: 'redis4' },
  redis5: { package: 'redis', installedAs: 'redis' },
  redis6: { package: 'redis', installedAs: 'redis6' },
  upstash: { package: '@upstash/redis', installedAs: '@upstash/redis' },
  vercel: { package: '@vercel/kv', installedAs: '@vercel/kv' },
};

export type ClientName = keyof typeof CLIENTS;

export const IOREDIS: ClientName[] = ['ioredis5', 'ioredis6', 'iovalkey'];
export const NODE_REDIS: ClientName[] = ['redis4', 'redis5', 'redis6'];
export const UPSTASH: ClientName[] = ['upstash', 'vercel'];
/** Every client whose commands return promises. */
export const MODERN = [...IOREDIS, ...NODE_REDIS, ...UPSTASH];

const REST = `{ url: process.env.REST_URL!, token: process.env.REST_TOKEN! }`;
const LISTEN = `redis.on('error', console.error);`;

const PREAMBLES = {
  ioredis: `import Redis from 'ioredis';\nconst redis = new Redis(process.env.REDIS_URL!);\n${LISTEN}`,
  redis: `import { createClient } from 'redis';\nconst redis = createClient({ url: process.env.REDIS_URL });\n${LISTEN}`,
  '@upstash/redis': `import { Redis } from '@upstash/redis';\nconst redis = new Redis(${REST});`,
  '@vercel/kv': `import { createClient } from '@vercel/kv';\nconst redis = createClient(${REST});`,
};

/**
 * A whole file for one client. Code with no import of its own gets a client called `redis`.
 * Imports of `ioredis` or `redis` are pointed at the wanted major version.
 */
export function sourceFor(client: ClientName, code: string, { isJavaScript = false } = {}): string {
  const { package: name, installedAs } = CLIENTS[client];
  const preamble = isJavaScript ? PREAMBLES[name].replaceAll('!', '') : PREAMBLES[name];
  const whole = hasImport(code) ? code : `${preamble}\n\n${code}`;
  const specifier = new RegExp(`(?<=(?:from |require\\(|import\\()['"])${name}(?=['"])`, 'g');
  return whole.replace(specifier, installedAs);
}

export function hasImport(code: string): boolean {
  return /(?<!['"`:])\bimport[\s({]|\brequire\(/.test(code);
}

/** Takes the common indentation off a template literal that starts on its own line. */
export function dedent(code: string): string {
  if (!code.startsWith('\n')) return code;
  const indent = /^\n*([ \t]*)/.exec(code)![1];
  return code.replaceAll(`\n${indent}`, '\n').replace(/^\n|(?<=\n)[ \t]+$/g, '');
}
