import { NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('require-pending-reclaim', {
  hits: {
    'only new entries': `await redis.«xreadgroup»('GROUP', 'g', 'c', 'STREAMS', 'a:b', '>');`,
    'node-redis': { clients: NODE_REDIS, code: `await redis.«xReadGroup»('g', 'c', { key: 'a:b', id: '>' });` },
    'an id for each of many streams': `export function read(streams: string[]) { const ids = streams.map(() => '>'); return redis.«xreadgroup»('GROUP', 'g', 'c', 'STREAMS', ...streams, ...ids); }`,
  },
  quiet: {
    'ids that are kept for each stream': `export const read = (streams: string[], last: any) => redis.xreadgroup('GROUP', 'g', 'c', 'STREAMS', ...streams, ...streams.map((name) => last[name]));`,
    'a claim': `await redis.xreadgroup('GROUP', 'g', 'c', 'STREAMS', 'a:b', '>');\nawait redis.xautoclaim('a:b', 'g', 'c', 1000, '0');`,
    NOACK: `await redis.xreadgroup('GROUP', 'g', 'c', 'NOACK', 'STREAMS', 'a:b', '>');`,
  },
});
