import { testRule } from '../../support/rule-harness';

testRule('no-script-interpolation', {
  hits: { 'a parameter': 'export const run = (token: string) => redis.eval(`return "${«token»}"`, 0);' },
  quiet: {
    'a constant': 'const TTL = 60;\nexport const run = () => redis.eval(`return ${TTL}`, 0);',
    'one of a few literals':
      "export const run = (way: 'INCR' | 'DECR') => redis.eval(`return redis.call('${way}', KEYS[1])`, 1, 'a:b');",
  },
});
