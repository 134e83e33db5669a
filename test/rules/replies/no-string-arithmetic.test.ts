import { UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

testRule('no-string-arithmetic', {
  hits: {
    'a reply with a fallback': {
      code: `export const next = async () => «((await redis.get('a:b')) ?? 0)» + 1;`,
      fixed: `Number((await redis.get('a:b')) ?? 0) + 1`,
    },
  },
  quiet: {
    'a converted reply': `export const next = async () => Number(await redis.get('a:b')) + 1;`,
    text: `export const next = async () => (await redis.get('a:b')) + '!';`,
    'a client that parses': {
      clients: UPSTASH,
      code: `export const next = async () => ((await redis.get<number>('a:b')) ?? 0) + 1;`,
    },
  },
});
