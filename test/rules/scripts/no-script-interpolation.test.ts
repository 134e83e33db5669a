import { testRule } from '../../support/rule-harness';

testRule('no-script-interpolation', {
  hits: { 'a parameter': 'export const run = (token: string) => redis.eval(`return "${«token»}"`, 0);' },
  quiet: {
    'a constant': 'const TTL = 60;\nexport const run = () => redis.eval(`return ${TTL}`, 0);',
    'a setting that is named like a parameter':
      'const limits = { max: Number(process.env.MAX) };\nexport const run = (max: number) => redis.eval(`return ${limits.max}`, 0, max);',
    'one of a few literals':
      "export const run = (way: 'INCR' | 'DECR') => redis.eval(`return redis.call('${way}', KEYS[1])`, 1, 'a:b');",
  },
});
