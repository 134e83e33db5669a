import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-wildcard-key', {
  hits: {
    DEL: {
      clients: MODERN,
      code: 'export const clear = (id: string): Promise<number> => redis.«del»(`shop:cart:${id}:*`);',
      fixed: 'unlinkMatching(redis, `shop:cart:${id}:*`)',
      message: /deletes nothing/,
      severity: 'error',
      safe: false,
    },
    JavaScript: { file: 'sample.js', code: `redis.«unlink»('shop:*');`, fixed: 'unlinkMatching(client, pattern) {' },
    'a star given to a builder': {
      code: "const key = (id: string) => `shop:cart:${id}`;\nredis.«del»(key('*'));",
      fixed: `unlinkMatching(redis, key('*'))`,
    },
    'an injected client, which may have a prefix': {
      code: `import type { Redis } from 'ioredis';\nexport const clear = (redis: Redis, start: string) => redis.«del»(start + '*');`,
      fixed: 'client.options.keyPrefix',
    },
    'an ioredis cluster': {
      code: `import type { Cluster } from 'ioredis';\nexport const clear = (redis: Cluster) => redis.«del»('shop:*');`,
      fixed: 'scanClusterKeys(client',
    },
    'a node-redis cluster': {
      clients: ['redis5', 'redis6'],
      code: `import { createCluster } from 'redis';\nexport const redis = createCluster({ rootNodes: [] });\nredis.«del»('shop:*');`,
      fixed: 'scanClusterKeys(client',
    },
    'GET, with no fix': { code: `redis.«get»('shop:*:name');`, message: /finds nothing/ },
    'a range, with no fix': `redis.«exists»('shop:shard:[0-9]');`,
    'one of several keys, with no fix': `redis.«del»(['shop:a', 'shop:b:*']);`,
    'a pipeline, with no fix': `redis.pipeline().«del»('shop:*');`,
    'a raw command, with no fix': `redis.«call»('DEL', 'shop:*');`,
    'node-redis 3, with no fix': { clients: ['redis3'], code: `redis.«del»('shop:*');` },
    'a loop over patterns': `for (const pattern of ['shop:a', 'shop:b:*']) await redis.«del»(pattern);`,
    'a callback over patterns': `const all = ['shop:a:*'];\nawait Promise.all(all.map((each) => redis.«unlink»(each)));`,
    'a parameter that is called a pattern': {
      code: `export const clear = (pattern: string) => redis.«del»(pattern);`,
      severity: 'warning',
    },
  },
  quiet: {
    'a pattern that is looked at first': `export const clear = (pattern: string) => pattern.includes('*') || redis.del(pattern);`,
    'a loop that sets patterns aside': `for (const key of ['shop:a', 'shop:b:*']) if (!key.includes('*')) await redis.del(key);`,
    'a plain key': `redis.del('shop:cart:7');`,
    'a scan': `redis.scan(0, 'MATCH', 'shop:*');`,
    'a channel pattern': `redis.psubscribe('shop:*');`,
    'a key that the file creates': `redis.set('shop:grant:*', 1);\nredis.get('shop:grant:*');`,
    'a URL': `redis.get('shop:page:/list?sort=new&tag[]=a');`,
    'a media type': `redis.get('shop:accept:*/*');`,
    'a wildcard domain': 'redis.get(`shop:cert:*.${process.title}`);',
    'a masked number': `redis.get('shop:card:****1234');`,
    'a product in a part': 'redis.del(`shop:slot:${process.pid * 2}`);',
    'a fallback that may be a name': "redis.get(`shop:role:${process.env.ROLE ?? '*'}`);",
    'a hash field': `redis.hget('shop:grants', '*');`,
    'an unknown key': `export const drop = (key: string) => redis.del(key);`,
  },
});
