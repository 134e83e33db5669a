const ADDRESS = `{ host: '127.0.0.1', port: Number(process.env.REDIS_PORT) }`;

/** A whole file in which GLIDE's client is called `redis`. `names` are its other imports from the package. */
export function glideSource(code: string, ...names: string[]): string {
  return `import { ${['GlideClient', ...names].join(', ')} } from '@valkey/valkey-glide';
export const redis = await GlideClient.createClient({ addresses: [${ADDRESS}], requestTimeout: 30_000 });

${code}
`;
}

export function bunSource(code: string): string {
  return `/// <reference types="bun-types" />
import { RedisClient } from 'bun';
const redis = new RedisClient(process.env.REDIS_URL);

${code}
`;
}
