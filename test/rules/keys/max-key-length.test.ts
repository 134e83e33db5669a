import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const key = (bytes: number) => `shop:${'k'.repeat(bytes - 5)}`;

testRule('max-key-length', {
  hits: {
    'long fixed text': { clients: MODERN, code: `redis.get(«'${key(129)}'»);`, message: /129 bytes/, severity: 'info' },
    'bytes, not characters': `redis.get(«'shop:${'商'.repeat(42)}'»);`,
    'a client prefix that tips it': `import Redis from 'ioredis';\nnew Redis({ keyPrefix: 'eu:' }).get(«'${key(127)}'»);`,
    'repeated text': `redis.get(«'shop:' + 'k'.repeat(200)»);`,
    'a lower limit': { config: { limits: { maxKeyBytes: 8 } }, code: `redis.get(«'shop:banner'»);` },
    'an object': 'export const read = (filter: object) => redis.get(«`shop:list:${JSON.stringify(filter)}`»);',
    'an encoded object, by way of a variable': `
      export function read(filter: object) {
        const text = Buffer.from(JSON.stringify(filter)).toString('base64');
        return redis.get(«'shop:list:' + text»);
      }`,
    'an object in a builder':
      'const key = (q: object) => `shop:${JSON.stringify(q)}`;\nexport const read = (q: object) => redis.get(«key(q)»);',
  },
  quiet: {
    'the limit itself': `redis.get('${key(128)}');`,
    'a higher limit': { config: { limits: { maxKeyBytes: 256 } }, code: `redis.get('${key(200)}');` },
    'a long variable name': `export const read = (${'k'.repeat(200)}: string) => redis.get('shop:' + ${'k'.repeat(200)});`,
    'a long value': `redis.set('shop:a', '${key(200)}');`,
    'a hashed object': `
      import Redis from 'ioredis';
      import { createHash } from 'node:crypto';
      const digest = (q: object) => createHash('sha1').update(JSON.stringify(q)).digest('hex');
      export const read = (redis: Redis, q: object) => redis.get('shop:' + digest(q));`,
    'a serialised number': 'export const read = (id: number) => redis.get(`shop:${JSON.stringify(id)}`);',
    'a serialised value': `redis.set('shop:a', JSON.stringify(process.versions));`,
    'an unknown key': `export const read = (key: string) => redis.get(key);`,
  },
});
