import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { disableForFile, disableForLine } from '../../server/src/linter/suppression-edits';
import { fixText, lintText } from '../support/lint';

const HEAD = `import type Redis from 'ioredis';\ndeclare const redis: Redis;\n`;
const KEYS = `redis.keys('*');`;
const SET = `redis.set('shop:a', 1);`;
const rulesIn = (text, setting?) => lintText(text, setting).findings.map(({ rule }) => rule);

it.each([
  [`// redis-lint-disable-next-line no-keys -- an admin script, no-flush aside\n${KEYS}`, []],
  [`${KEYS} // redis-lint-disable-line no-keys`, []],
  [`${KEYS} ${SET} /* redis-lint-disable-line no-keys,require-ttl */`, []],
  [`// redis-lint-disable-next-line\n${KEYS} ${SET}\n${KEYS}`, ['no-keys']],
  [`// redis-lint-disable-next-line no-keys\r\n${KEYS} ${SET}`, ['require-ttl']],
  [`/* redis-lint-disable no-keys */\n${KEYS}\n/* redis-lint-enable no-keys */\n${KEYS}`, ['no-keys']],
  [`/* redis-lint-disable */\n${KEYS}\n/* redis-lint-enable no-keys */\n${KEYS} ${SET}`, ['no-keys']],
  [`'// redis-lint-disable-next-line no-keys';\n${KEYS}`, ['no-keys']],
  ['`${1}\n// redis-lint-disable no-keys`;\n' + KEYS, ['no-keys']],
  [`// Write // redis-lint-disable no-keys to silence it.\n${KEYS}`, ['no-keys']],
  [`// redis-lint-disable-next-line no-keys\n\n${KEYS}`, ['unused-suppression', 'no-keys']],
  [`// redis-lint-disable-next-line no-keys\n// A remark.\n${KEYS}`, ['unused-suppression', 'no-keys']],
  [`// redis-lint-disable-next-line no-keys\nstart(); // @ts-ignore\n${KEYS}`, ['unused-suppression', 'no-keys']],
  [`/* redis-lint-enable no-keys */`, ['unused-suppression']],
  [
    `// redis-lint-disable-next-line no-keys, unused-suppression\n${SET.replace('set', 'get')} // redis-lint-disable-line no-keys`,
    ['unused-suppression'],
  ],
  [`// redis-lint-disable-next-line require-ttl\nredis.set('shop:a', `, []],
])('%j leaves %j', (code, rules) => {
  expect(rulesIn(HEAD + code)).toEqual(rules);
});

it('does not call a suppression unused when its rule is off', () => {
  expect(
    rulesIn(`${HEAD}${KEYS} // redis-lint-disable-line no-keys`, { config: { rules: { 'no-keys': 'off' } } }),
  ).toEqual([]);
});

it('reports a misspelling in a file with no Redis call', () => {
  expect(rulesIn('// redis-lint-disable no-key\n')).toEqual(['unused-suppression']);
});

it.each([
  [`  // redis-lint-disable-next-line no-keys -- why\r\n  ${SET}`, `  ${SET}`],
  [`${SET} // redis-lint-disable-line no-keys\n`, `${SET}\n`],
  [
    `${SET} // redis-lint-disable-line no-keys, require-ttl -- why`,
    `${SET} // redis-lint-disable-line require-ttl -- why`,
  ],
  [`${SET} // redis-lint-disable-line require-ttl, no-keys`, `${SET} // redis-lint-disable-line require-ttl`],
  [`${KEYS} // redis-lint-disable-line no-key`, `${KEYS} // redis-lint-disable-line no-keys`],
  [`// redis-lint-disable-nextline no-keys\n${KEYS}`, `// redis-lint-disable-next-line no-keys\n${KEYS}`],
])('mends %j', (code, mended) => {
  expect(fixText(HEAD + code, 'unused-suppression')).toBe(HEAD + mended);
});

describe('the comments that the editor inserts', () => {
  const silence = (insert, text, file = 'sample.tsx', rule = 'no-keys') => {
    const result = lintText(text, { file });
    const edits = insert(
      result,
      result.findings.find((finding) => finding.rule === rule),
    );
    if (!edits) return undefined;
    expect(
      rulesIn(applyEdits(text, edits), { file }).filter((each) => [rule, 'unused-suppression'].includes(each)),
    ).toEqual([]);
    return applyEdits(text, edits);
  };

  it.each([
    [`{\n\t${KEYS}\n}`, `{\n\t// redis-lint-disable-next-line no-keys\n\t${KEYS}\n}`],
    [
      `// redis-lint-disable-next-line require-ttl -- why\n${SET} ${KEYS}`,
      `// redis-lint-disable-next-line require-ttl, no-keys -- why\n${SET} ${KEYS}`,
    ],
    [
      `<p>\n  {await redis.keys('*')}\n</p>;`,
      `<p>\n  {/* redis-lint-disable-next-line no-keys */}\n  {await redis.keys('*')}\n</p>;`,
    ],
  ])('silence the line in %j', (code, expected) => {
    expect(silence(disableForLine, HEAD + code)).toBe(HEAD + expected);
  });

  it.each([
    '// eslint-disable-next-line no-console',
    '/* eslint-disable-next-line no-console\n   -- why */',
    '// @ts-expect-error',
    '// @ts-ignore',
    '// prettier-ignore',
    '// biome-ignore lint/style: why',
    '// tslint:disable-next-line',
    '// eslint-disable-next-line\n// @ts-ignore',
  ])('keep %j next to its line', (comment) => {
    expect(silence(disableForLine, `${HEAD}${comment}\n${KEYS}`)).toBe(
      `${HEAD}// redis-lint-disable-next-line no-keys\n${comment}\n${KEYS}`,
    );
  });

  it.each([
    [
      `// redis-lint-disable-next-line require-ttl\n// @ts-ignore\n${SET} ${KEYS}`,
      `// redis-lint-disable-next-line require-ttl, no-keys\n// @ts-ignore\n${SET} ${KEYS}`,
    ],
    [
      `<p>\n  {/* eslint-disable-next-line */}\n  {await redis.keys('*')}\n</p>;`,
      `<p>\n  {/* redis-lint-disable-next-line no-keys */}\n  {/* eslint-disable-next-line */}\n  {await redis.keys('*')}\n</p>;`,
    ],
    [
      `start(); // eslint-disable-next-line\n${KEYS}`,
      `start(); // eslint-disable-next-line\nredis./* redis-lint-disable-line no-keys */ keys('*');`,
    ],
    [
      `start(); // eslint-disable-line\n${KEYS}`,
      `start(); // eslint-disable-line\n// redis-lint-disable-next-line no-keys\n${KEYS}`,
    ],
  ])('leave the other directive in %j working', (code, expected) => {
    expect(silence(disableForLine, HEAD + code)).toBe(HEAD + expected);
  });

  it('never land in a template literal', () => {
    expect(silence(disableForLine, HEAD + "`all:\n${await redis.keys('*')}`;")).toBeUndefined();
  });

  it('go below a shebang', () => {
    expect(silence(disableForFile, `#!/usr/bin/env node\n${HEAD}${KEYS}`)).toMatch(
      /^#!.*\n\/\* redis-lint-disable no-keys \*\/\n/,
    );
  });

  it.each([disableForLine, disableForFile])('work in a redis.conf', (insert) => {
    expect(silence(insert, 'appendonly yes\nappendfsync always\n', 'redis.conf', 'conf-appendfsync')).toMatch(
      /^# redis-lint-disable/m,
    );
  });
});
