import { MODERN, NODE_REDIS } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-pretty-json', {
  hits: {
    'two spaces': {
      clients: MODERN,
      code: `redis.set('shop:a', «JSON.stringify(process.versions, null, 2)»);`,
      fixed: 'JSON.stringify(process.versions))',
      manual: false,
      severity: 'info',
    },
    'a tab, with a replacer': {
      code: `redis.setex('shop:a', 60, «JSON.stringify(process.versions, ['node'], '\\t')»);`,
      fixed: `JSON.stringify(process.versions, ['node']))`,
    },
    'a variable': {
      code: `const text = «JSON.stringify([1], undefined, 4)»;\nredis.multi().set('shop:a', text);`,
      fixed: 'JSON.stringify([1]);',
      manual: false,
    },
    'text that is also printed': {
      code: `const text = «JSON.stringify([1], null, 2)»;\nconsole.log(text);\nredis.set('shop:a', text);`,
      fixed: 'JSON.stringify([1]);',
      manual: true,
    },
    'text that is read back and parsed': {
      code: `await redis.set('shop:a', «JSON.stringify([1], null, 2)»);\nconst text = await redis.get('shop:a');\nif (text) JSON.parse(text);`,
      fixed: 'JSON.stringify([1]))',
      manual: false,
    },
    'text that is read back and printed': {
      code: `await redis.set('shop:a', «JSON.stringify([1], null, 2)»);\nconsole.log(await redis.get('shop:a'));`,
      fixed: 'JSON.stringify([1]))',
      manual: true,
    },
    'a member, which is found by its text': {
      code: `redis.sadd('shop:a', «JSON.stringify([1], null, 2)»);`,
      fixed: 'JSON.stringify([1]))',
      manual: true,
    },
    'a helper': {
      code: `const encode = (value: unknown) => JSON.stringify(value, null, 2);\nredis.set('shop:a', «encode(1)»);`,
      fixed: 'JSON.stringify(value);',
      manual: true,
    },
    'a hash field': {
      clients: NODE_REDIS,
      code: `redis.hSet('shop:a', { list: «JSON.stringify([1], null, 2)» });`,
      fixed: 'JSON.stringify([1]) }',
    },
    'a mapped list': {
      code: `redis.sadd('shop:a', ...process.argv.map((each) => «JSON.stringify({ each }, null, 2)»));`,
      fixed: 'JSON.stringify({ each })',
    },
    'a comment in the way, with no fix': `redis.call('SET', 'shop:a', «JSON.stringify([1], null, /* wide */ 8)»);`,
  },
  quiet: {
    'compact JSON': `redis.set('shop:a', JSON.stringify([1]));`,
    'a replacer alone': `redis.set('shop:a', JSON.stringify([1], (_, value) => value));`,
    'no indentation': `redis.set('shop:a', JSON.stringify([1], null, 0));`,
    'an empty indentation': `redis.set('shop:a', JSON.stringify([1], null, ''));`,
    'an unknown indentation': `export const put = (space?: number) => redis.set('shop:a', JSON.stringify([1], null, space));`,
    'a log': `console.log(JSON.stringify(await redis.get('shop:a'), null, 2));`,
    'its length': `redis.set('shop:a', JSON.stringify([1], null, 2).length);`,
    'a message': `redis.publish('news', JSON.stringify([1], null, 2));`,
  },
});
