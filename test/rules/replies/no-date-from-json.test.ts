import { testRule } from '../../support/rule-harness';

testRule('no-date-from-json', {
  hits: {
    'a parsed field': {
      code: `export const at = async () => JSON.parse((await redis.get('a:b'))!).at.«getTime»();`,
      fixed: 'new Date(JSON.parse(',
    },
    'a get-or-load wrapper': {
      code: `
    async function cached<T>(key: string, load: () => Promise<T>): Promise<T> {
      const hit = await redis.get(key);
      return hit === null ? load() : JSON.parse(hit);
    }
    export async function show() {
      const post = await cached('a:b', async () => ({ at: new Date() }));
      return post.at.«toISOString»();
    }`,
      fixed: 'new Date(post.at).toISOString()',
    },
  },
  quiet: {
    'a reviver': `export const at = async (revive: any) => JSON.parse((await redis.get('a:b'))!, revive).at.getTime();`,
    'a field that is made a date again': `const post = JSON.parse((await redis.get('a:b'))!);\npost.at = new Date(post.at);\npost.at.getTime();`,
  },
});
