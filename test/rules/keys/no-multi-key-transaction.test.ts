import { MODERN, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const config = { preset: 'strict' };
const within = (body: string, more = {}) => ({
  config,
  code: `export async function run(id: string, to: string, ids: string[], key: string) {\n${body}\n}`,
  ...more,
});

testRule('no-multi-key-transaction', {
  hits: {
    'two keys': within('await redis.«multi»().incr(`shop:a:${id}`).incr(`shop:b:${id}`).exec();', { clients: MODERN }),
    'separate statements': within(
      "const tx = redis.«multi»();\ntx.del('shop:a');\ntx.del('shop:b');\nawait tx.exec();",
    ),
    'different tags': within('redis.«multi»().del(`{a:${id}}:x`).del(`{b:${id}}:x`).exec();'),
    'one kind of key for two ids': within('redis.«multi»().decr(`shop:a:${id}`).incr(`shop:a:${to}`).exec();'),
    'a key for each item': within('const tx = redis.«multi»();\nfor (const each of ids) tx.del(`shop:a:${each}`);'),
    'one command over two keys': within(`redis.«multi»().rename('shop:a', 'shop:b').exec();`),
  },
  quiet: {
    'the recommended preset': `redis.multi().del('shop:a').del('shop:b').exec();`,
    'one key': within('redis.multi().incr(`shop:a:${id}`).expire(`shop:a:${id}`, 60).exec();', { clients: MODERN }),
    'a common tag': within('redis.multi().del(`shop:{${id}}:a`).del(`shop:{${id}}:b`).exec();'),
    'a pipeline': within(`redis.pipeline().del('shop:a').del('shop:b').exec();`),
    'a MULTI run as a pipeline': within(`redis.multi().del('shop:a').del('shop:b').execAsPipeline();`, {
      clients: NODE_REDIS,
    }),
    'unknown keys': within('redis.multi().del(key).del(`${key}:meta`).exec();'),
    'one transaction for each item': within(
      'for (const each of ids) await redis.multi().incr(`shop:a:${each}`).expire(`shop:a:${each}`, 9).exec();',
    ),
    'one key or the other': within("const tx = redis.multi();\nif (id) tx.del('shop:a');\nelse tx.del('shop:b');"),
  },
});
