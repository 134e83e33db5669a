import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const fill = (write: string, key = 'shop:page') => `
  export async function page(id: string, render: () => Promise<string>) {
    const key = \`${key}:\${id}\`;
    const hit = await redis.get(key);
    if (hit) return hit;
    const html = await render();
    ${write};
    return html;
  }`;
const bulk = (body: string) => `export async function warm(pages: { id: string; html: string }[]) { ${body} }`;
const JITTERED = '600 + Math.floor(Math.random() * 60)';

testRule('require-ttl-jitter', {
  hits: {
    'a fill': { clients: IOREDIS, code: fill(`await redis.«set»(key, html, 'EX', 600)`), fixed: JITTERED, safe: false },
    'node-redis': { clients: NODE_REDIS, code: fill(`await redis.«setEx»(key, 600, html)`), fixed: JITTERED },
    'node-redis 3': { clients: ['redis3'], code: fill(`redis.«setex»(key, 600, html)`) },
    'a nested option': {
      clients: ['redis5', 'redis6'],
      code: fill(`await redis.«set»(key, html, { expiration: { type: 'EX', value: 600 } })`),
      fixed: `value: ${JITTERED}`,
    },
    'a shorthand option': {
      clients: UPSTASH,
      code: fill(`const ex = 600; await redis.«set»(key, html, { ex })`),
      fixed: '{ ex: ex + Math.floor(Math.random() * 60) }',
    },
    'a raw command': {
      clients: NODE_REDIS,
      code: fill(`await redis.«sendCommand»(['SET', key, html, 'EX', '600'])`),
      fixed: `String(${JITTERED})`,
    },
    'a TTL at the limit': {
      code: fill(`await redis.«psetex»(key, 3 * 3_600_000, html)`),
      fixed: '3 * 3_600_000 - Math.floor(Math.random() * 1080000)',
    },
    'a shift': { code: fill(`await redis.«setex»(key, 1 << 10, html)`), fixed: '(1 << 10) + Math' },
    'two fixed TTLs': { code: fill(`await redis.«setex»(key, html ? 600 : 30, html)`), fixed: `? ${JITTERED} : 30` },
    'a separate EXPIRE': {
      code: fill(`await redis.multi().set(key, html).«expire»(key, 600).exec()`),
      fixed: JITTERED,
    },
    'shared options, with no fix': {
      clients: ['upstash'],
      code: `const OPTIONS = { ex: 600 };${fill('await redis.«set»(key, html, OPTIONS)')}`,
    },
    'a pipeline filled in a loop': {
      code: bulk(`const batch = redis.pipeline();
        for (const { id, html } of pages) batch.«setex»('shop:page:' + id, 600, html);
        await batch.exec();`),
      fixed: JITTERED,
    },
    'a mapped write': {
      code: bulk(`await Promise.all(pages.map((page) => redis.«setex»('shop:page:' + page.id, 600, page.html)));`),
      fixed: JITTERED,
    },
  },
  quiet: {
    jitter: fill(`await redis.setex(key, ${JITTERED}, html)`),
    'jitter from a helper': fill(`await redis.setex(key, spread(600), html)`),
    'a TTL from the caller': fill(`await redis.setex(key, options.ttl, html)`),
    'a TTL too short to spread': fill(`await redis.setex(key, 5, html)`),
    'a timestamp': fill(`await redis.set(key, html, 'EXAT', 1900000000)`),
    'a cached token': fill(`await redis.setex(key, 600, html)`, 'shop:accessToken'),
    'a session': fill(`await redis.setex(key, 600, html)`, 'shop:sessions'),
    'a single write': `await redis.setex('shop:banner', 600, 'on');`,
    'claims in a loop': bulk(`for (const { id, html } of pages) await redis.set('a:' + id, html, 'EX', 600, 'NX');`),
    'markers in a loop': bulk(`for (const { id } of pages) await redis.setex('shop:sent:' + id, 600, '1');`),
    'codes in a loop': bulk(`for (const { id, html } of pages) await redis.setex('shop:otp:' + id, 600, html);`),
    'one key in a loop': bulk(`for (const { html } of pages) await redis.setex('shop:progress', 600, html);`),
    'windows in a loop': bulk(`for (const { id } of pages) await redis.multi().incr(id).expire(id, 600).exec();`),
    'a worker loop': `while (true) { const job = await next(); await redis.setex('a:' + job.id, 600, job.result); }`,
  },
});
