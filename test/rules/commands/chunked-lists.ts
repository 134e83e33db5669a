const each = (body: string) => `export async function run(keys: string[]) {\n${body}\n}`;

/** The ordinary ways to send a list a chunk at a time. No rule about lists may object to them. */
export const CHUNKED_LISTS = {
  'slices at an offset': each(
    `for (let at = 0; at < keys.length; at += 100) await redis.del(...keys.slice(at, at + 100));`,
  ),
  'a named, mapped slice': each(`
    for (let at = 0; at < keys.length; at += size) {
      const part = keys.slice(at, Math.min(at + size, keys.length));
      await redis.mget(part.map((key) => 'a:' + key));
    }`),
  'numbered slices': each(
    `for (let n = 0; n < Math.ceil(keys.length / 50); n++) await redis.del(keys.slice(n * 50, (n + 1) * 50));`,
  ),
  splices: each(`while (keys.length > 0) await redis.unlink(keys.splice(0, 100));`),
  'slices of a reply': `const all = await redis.smembers('a:b');\nfor (let at = 0; at < all.length; at += 100) await redis.del(all.slice(at, at + 100));`,
  "a library's helper": `import Redis from 'ioredis';\nimport _ from 'lodash';\nconst redis = new Redis();\nfor (const part of _.chunk(await redis.smembers('a:b'), 100)) await redis.del(part);`,
  'a helper of any name': `
    function cut(list, size) {
      const out = [];
      for (let at = 0; at < list.length; at += size) out.push(list.slice(at, at + size));
      return out;
    }
    ${each(`for (const some of cut(keys, 100)) await redis.del(some);`)}`,
  'a helper that cannot be seen': each(`for (const some of divide(keys, 100)) await redis.del(some);`),
  'a buffer with a counter': each(`
    let count = 0;
    let buffer: string[] = [];
    for (const key of keys) {
      buffer.push(key);
      if (++count === size) {
        await redis.del(buffer);
        buffer = [];
      }
    }`),
  'slices side by side': `const all = await redis.smembers('a:b');\nawait Promise.all(Array.from({ length: count }, (_, n) => redis.del(all.slice(n * 50, n * 50 + 50))));`,
  'a generator': `
    function* pieces(list) { for (let at = 0; at < list.length; at += 100) yield list.slice(at, at + 100); }
    ${each(`for (const some of pieces(keys)) await redis.unlink(some);`)}`,
  'Array.from': each(`
    const parts = Array.from({ length: Math.ceil(keys.length / 100) }, (_, n) => keys.slice(n * 100, n * 100 + 100));
    for (let n = 0; n < parts.length; n++) await redis.del(parts[n]);`),
  'pieces that are pushed': each(`
    const parts = [];
    for (let at = 0; at < keys.length; at += 100) parts.push(keys.slice(at, at + 100));
    for (const part of parts) await redis.del(part);`),
  'numbered chunks': each(`for (const [n, part] of chunk(keys, 100).entries()) await redis.del(...part);`),
  'chunks side by side': each(`await Promise.all(chunk(keys, 100).map((part) => redis.mget(part)));`),
  'a helper with a callback': each(`await inGroups(keys, 100, async (part: string[]) => { await redis.del(part); });`),
  'a buffer': each(`
    let pending: string[] = [];
    for (const key of keys) {
      pending.push(key);
      if (pending.length >= 100) {
        await redis.del(pending);
        pending = [];
      }
    }
    if (pending.length > 0) await redis.del(pending);`),
  'a buffer with an early continue': each(`
    const pending: string[] = [];
    for (const key of keys) {
      pending.push(key);
      if (pending.length < 100) continue;
      await redis.del(...pending);
      pending.length = 0;
    }`),
  'a function that is given slices': `
    const drop = (some: string[]) => redis.del(some);
    ${each(`for (let at = 0; at < keys.length; at += 100) await drop(keys.slice(at, at + 100));`)}`,
  'the pages of a scan': `
    let cursor = '0';
    do {
      const [next, found] = await redis.scan(cursor, 'MATCH', 'a:*');
      if (found.length > 0) await redis.unlink(...found);
      cursor = next;
    } while (cursor !== '0');`,
  'the pages of a stream': `for await (const found of redis.scanStream()) if (found.length) await redis.unlink(found);`,
};
