import { expect, it } from 'vitest';
import { applyEdits } from '../../../server/src/fixes/edits/edit';
import { runRules } from '../../../server/src/linter/run-rules';
import { CONF_RULES } from '../../../server/src/rules';
import { bytesOf, readDirectives } from '../../../server/src/conf/reader';
import { lintText } from '../../support/lint';

it.each([
  ['  SlaveOf\thost  1 \r\n', [['replicaof', 'host', '1']]],
  ['# one\n\n \t# two\nsave ""', [['save', '']]],
  [String.raw`requirepass "a \"b\"\x41\n" 'c\'d\n'`, [['requirepass', 'a "b"A\n', "c'd\\n"]]],
  ['dir pre"fix ed"', [['dir', 'prefix ed']]],
  ['port 1 # no comment', [['port', '1', '#', 'no', 'comment']]],
  ['dir "open\nport 1', [['dir'], ['port', '1']]],
  ['dir "closed"early', [['dir']]],
])('splits %j', (text, expected) => {
  expect(readDirectives(text).map(({ name, args }) => [name, ...args.map((word) => word.text)])).toEqual(expected);
});

it.each([
  ['100', 100],
  ['1k', 1000],
  ['1KB', 1024],
  ['2m', 2_000_000],
  ['1Gb', 1_073_741_824],
  ['1.5gb', undefined],
  ['-1', undefined],
  ['1tb', undefined],
])('reads the size %s', (text, bytes) => expect(bytesOf({ text, start: 0, end: 0 })).toBe(bytes));

const PIECES = [
  ...['maxmemory ', 'maxmemory-policy ', 'appendonly yes\n', 'appendfsync ', 'maxclients ', 'repl-backlog-size '],
  ...['slaveof ', 'client-output-buffer-limit slave ', 'rename-command ', 'user default ', 'include ', 'constructor'],
  ...['always', 'noeviction', '9gb', '1mb ', '0 ', 'KEYS ', 'on ', '+@all ', '9'.repeat(400)],
  ...['\n', '\n', '\n', '\r\n', '\r', ' ', '\t', '"', "'", '\\', '\\x', '#', '\0', '\u2028', '\ud83d', '键'],
];

it('survives any text, and each fix removes its finding', () => {
  let seed = 20_240_607;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const piece = () => (below(10) === 0 ? String.fromCharCode(below(0x10000)) : PIECES[below(PIECES.length)]);
  // The linter would skip a text with a NUL in it, so the rules are run directly.
  const { settings } = lintText('', { file: 'redis.conf' });
  const failures = [];
  const findingsIn = (text: string) => runRules(CONF_RULES, { text, settings }, failures);
  let fixCount = 0;
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: below(30) }, piece).join('');
    const findings = findingsIn(text);
    for (const { rule, start, end, fixes } of findings) {
      expect(0 <= start && start < end && end <= text.length, JSON.stringify(text)).toBe(true);
      for (const { edits } of fixes()) {
        const count = (list) => list.filter((finding) => finding.rule === rule).length;
        expect(count(findingsIn(applyEdits(text, edits))), JSON.stringify(text)).toBeLessThan(count(findings));
        fixCount++;
      }
    }
  }
  expect(failures).toEqual([]);
  expect(fixCount).toBeGreaterThan(20);
});
