import { describe, expect, test } from 'vitest';
import { lintText } from '../support/lint';
import { expand, familyOf, patternsFor, SNIPPET_CLIENTS } from './expand';

/** The commands that each pattern sends, in the order of its source. */
const COMMANDS = {
  'cache-aside': ['GET', 'SET'],
  'cache-batch': ['MGET', 'SET'],
  'cache-gzip': ['GET', 'SET'],
  'cache-local': ['GET', 'SET'],
  'cache-lock': ['GET', 'SET', 'GET', 'GET', 'EVAL', 'SET'],
  'cache-refresh': ['GET', 'TTL', 'SET'],
  'cache-warm': ['SET'],
  'hash-buckets': ['HGET', 'HSET', 'EXPIRE', 'HDEL'],
  invalidate: ['DEL'],
  'scan-delete': ['SCAN', 'UNLINK'],
};

function lintStrictly(code: string, file = 'sample.ts') {
  const { findings, calls } = lintText(code, { file, config: { preset: 'strict' } });
  return {
    findings: findings.map(({ rule, start }) => `${rule} at ${code.slice(start).split('\n')[0]}`),
    commands: calls.map(({ command }) => command).filter((command) => command !== 'MULTI' && command !== 'EXEC'),
  };
}

describe.each(SNIPPET_CLIENTS)('%s', (client) => {
  const patterns = patternsFor(client);
  const commandsOf = (pattern: string) =>
    pattern === 'client' && familyOf(client) === 'node-redis' ? ['PING'] : (COMMANDS[pattern] ?? []);

  test.each(patterns)('%s is recognised, and clean under strict', (pattern) => {
    // A client snippet may send nothing itself, so a command is added to show that its client is recognised.
    const code = pattern.startsWith('client')
      ? `${expand(client, pattern, ['shared'])}\nexport const ping = () => shared.ping();`
      : expand(client, pattern);
    const commands = [...commandsOf(pattern), ...(pattern.startsWith('client') ? ['PING'] : [])];
    expect(lintStrictly(code)).toEqual({ findings: [], commands });
  });

  test('all the snippets in one file are clean under strict', () => {
    const code = patterns.map((pattern) => expand(client, pattern)).join('\n');
    const commands = patterns.flatMap(commandsOf);
    expect(lintStrictly(code, 'sample.tsx')).toEqual({ findings: [], commands });
  });
});
