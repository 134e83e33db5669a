import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const run = (before: string, after = ';', exec = 'exec') =>
  `export async function run() {\n  ${before}redis.multi().incr('a:b').${exec}()${after}\n}`;
const hit = (before: string, after?: string) => run(before, after, '«exec»');

testRule('require-exec-check', {
  hits: {
    'dropped replies': { code: hit('await '), clients: IOREDIS, severity: 'hint' },
    'a catch alone': hit('void ', '.catch(console.error);'),
    'a pipeline in a variable': `const pipeline = redis.pipeline();\npipeline.incr('a:b');\nawait pipeline.«exec»();`,
    'a value by index': hit('const replies = await ', ';\n  if (!replies) return;\n  return replies[0]?.[1];'),
    'a value by pattern': hit('const [[, count]] = (await ', ') ?? [];\n  return count;'),
    'an unused error': hit('const replies = await ', ';\n  return replies?.map(([_error, value]) => value);'),
    'a loop over values': hit('for (const [, value] of (await ', ')!) console.log(value);'),
    'Promise.all': hit('await Promise.all([', ']);'),
    'a callback with no replies': `redis.pipeline().incr('a:b').«exec»((error) => console.log(error));`,
  },
  quiet: {
    'clients that reject': { code: run('await '), clients: [...NODE_REDIS, ...UPSTASH] },
    'a loop over errors': run(
      'const replies = await ',
      ';\n  for (const [error] of replies ?? []) if (error) throw error;',
    ),
    'an error by index': run('const replies = await ', ';\n  if (replies[0][0]) throw replies[0][0];'),
    'a search for an error': run('const replies = await ', ';\n  return replies.find(([error]) => error);'),
    'a returned promise': run('return '),
    'returned replies': run('return await '),
    'replies for a helper': run('check(await ', ');'),
    'a pair for a helper': run('const [first] = await ', ';\n  return unwrap(first);'),
    'a named callback': run('(await ', ').forEach(check);'),
    'a named handler': run('await ', '.then(check);'),
    'a rest element': run('const [, ...others] = await ', ';\n  return others;'),
    'a regular expression': `redis.get('a:b');\n/a/.exec('a');`,
  },
});
