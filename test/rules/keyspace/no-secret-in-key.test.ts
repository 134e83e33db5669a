import { testRule } from '../../support/rule-harness';

testRule('no-secret-in-key', {
  hits: { 'an API key': 'export const put = (apiKey: string) => redis.set(`a:${«apiKey»}`, 1);' },
  quiet: {
    'a hash':
      'declare function sha(text: string): string;\nexport const put = (apiKey: string) => redis.set(`a:${sha(apiKey)}`, 1);',
    'a flag': 'export const put = (password: boolean) => redis.set(`a:${password}`, 1);',
    'an id': 'export const put = (apiKeyId: string) => redis.set(`a:${apiKeyId}`, 1);',
  },
});
