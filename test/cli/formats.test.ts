import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { expect, it } from 'vitest';
import { TESTS } from '../support/lint';
import { makeWorkspace, usingRedis } from '../support/workspace';

const AWKWARD = {
  'a, b%.ts': usingRedis(`redis.get('%0A\\n\\u001b[31m[x](1){0}'); // \u001b]0;title\u0007`, `redis.keys('*');`),
  'big.ts': 'x'.repeat(3_000_000),
};

it('writes valid SARIF 2.1.0, with help for each rule', () => {
  const sarif = JSON.parse(makeWorkspace(AWKWARD).run('check', '--format', 'sarif').stdout);
  const schema = JSON.parse(
    readFileSync(`${TESTS}/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json`, 'utf8'),
  );
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  ajv.validate({ ...schema, $schema: undefined, id: undefined, $id: undefined }, sarif);
  expect(ajv.errors).toBeNull();

  const [{ tool, results, invocations }] = sarif.runs;
  const result = results.find(({ ruleId }) => ruleId === 'no-keys');
  expect(result.locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'a%2C%20b%25.ts' },
    region: { startLine: 3, startColumn: 7, endLine: 3, endColumn: 11 },
  });
  expect(tool.driver.rules[result.ruleIndex].help.markdown).toMatch(/^# no-keys/);
  expect(results.find(({ ruleId }) => ruleId === 'key-format').message.text).toContain('\\[x\\](1){{0}}');
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^big.ts: skipped/);
});

it('writes one GitHub annotation to a line', () => {
  const lines = makeWorkspace(AWKWARD).run('check', '--format', 'github').stdout.split('\n');
  expect(lines).toContainEqual(
    expect.stringMatching(/^::error file=a%2C b%25.ts,line=3,col=7,endLine=3,endColumn=11,title=no-keys::KEYS /),
  );
  expect(lines).toContainEqual(
    expect.stringMatching(/^::notice .*title=key-format::The key "%250A\\n\\u001b.* segments/),
  );
});

it.each([['check'], ['check', '--format', 'github'], ['calls']])(
  'sends no control character to the terminal from %s',
  (...args) => {
    const { stdout } = makeWorkspace(AWKWARD).run(...args);
    expect(stdout).toContain('\\u001b');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  },
);
