import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { isAtLeastLevel } from '../../server/src/settings/settings';
import { ALL_RULES, CONF_RULES, RULE_FAMILIES } from '../../server/src/rules';
import { lintText, ROOT, SAMPLES } from '../support/lint';
import { typeErrors } from '../support/type-check';
import { examples } from './examples';

// What stands above "## Why" in a page, and the index, come from the rules' metadata. `npm run docs` rewrites them.
const PAGES = `${ROOT}/docs/rules`;
const HEADINGS = ['Why', 'Bad', 'Good', 'When it stays quiet'];

function header({ id, summary, severity, fix, supersedes }) {
  const facts = [
    `- Severity: ${severity}${isAtLeastLevel(severity, 'warning') ? '' : ' (warning under `strict`)'}`,
    `- Quick fix: ${fix ? `${fix} ([safe or unsafe?](README.md#fixes))` : 'none'}`,
    ...(supersedes
      ? [`- Reported in place of: ${supersedes.map((other) => `[${other}](${other}.md)`).join(', ')}`]
      : []),
  ];
  return `# ${id}\n\n${summary}\n\n${facts.join('\n')}\n\n`;
}

const goodExamples = new Map<string, string>();

describe.each(ALL_RULES)('the page of $id', (rule) => {
  const path = `${PAGES}/${rule.id}.md`;
  const findings = ({ file, text, files }, preset) => lintText(text, { file, files, config: { preset } }).findings;

  it('has the header and the headings', async () => {
    const page = readFileSync(path, 'utf8');
    expect(page.match(/(?<=^## ).*/gm)).toEqual(rule.fix ? [...HEADINGS, 'Fix'] : HEADINGS);
    await expect(header(rule) + page.slice(page.indexOf('## Why'))).toMatchFileSnapshot(path);
  });

  it('has bad examples that are reported', () => {
    const bad = examples(readFileSync(path, 'utf8'), 'Bad');
    expect(bad).not.toEqual([]);
    for (const example of bad) expect(findings(example, 'strict').map((finding) => finding.rule)).toContain(rule.id);
  });

  it('has good examples that are not', () => {
    const good = examples(readFileSync(path, 'utf8'), 'Good');
    expect(good).not.toEqual([]);
    for (const [index, example] of good.entries()) {
      expect(findings(example, 'strict').map((finding) => finding.rule)).not.toContain(rule.id);
      const serious = findings(example, 'recommended').filter(({ severity }) => isAtLeastLevel(severity, 'warning'));
      expect(serious.map((finding) => finding.rule)).toEqual([]);
      if (!CONF_RULES.includes(rule)) goodExamples.set(`${SAMPLES}/${rule.id}-${index}.ts`, example.text);
    }
  });
});

it('has good examples that compile under strict', () => {
  expect(typeErrors(goodExamples)).toEqual([]);
});

it('has no page without a rule, and no rule that supersedes an unknown one', () => {
  const ids = ALL_RULES.map(({ id }) => id);
  const pages = readdirSync(PAGES).filter((name) => name !== 'README.md');
  expect(pages.sort()).toEqual(ids.map((id) => `${id}.md`).sort());
  expect(ALL_RULES.flatMap(({ supersedes = [] }) => supersedes).filter((id) => !ids.includes(id))).toEqual([]);
});

it('offers every id in the setting redisLint.rules', async () => {
  const manifest = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
  manifest.contributes.configuration.properties['redisLint.rules'].propertyNames.enum = ALL_RULES.map(({ id }) => id);
  await expect(`${JSON.stringify(manifest, null, 2)}\n`).toMatchFileSnapshot(`${ROOT}/package.json`);
});

it('has an index of every rule', async () => {
  const families = Object.entries(RULE_FAMILIES).map(([family, rules]) => {
    const rows = rules.map(
      ({ id, severity, summary, fix }) => `| [${id}](${id}.md) | ${severity} | ${summary} | ${fix ?? ''} |`,
    );
    return [`## ${family}`, '', '| Rule | Severity | Reports | Fix |', '| --- | --- | --- | --- |', ...rows].join('\n');
  });
  const introduction = 'Severities are those of `recommended`. Under `strict` every rule is at least a warning.';
  const fixes = [
    '## Fixes',
    'A **safe** fix rewrites a statement, or two that touch, with the commands and methods that they already use. `--fix` and\nfix-on-save apply it. There are two: a SET takes the TTL of its EXPIRE, and a flush gets ASYNC.',
    "An **unsafe** fix may use another command, add a helper, a guard or a listener, or change stored bytes. It keeps the program's\nresults, but a stub or an ACL may need to follow. Pick it in the editor, or run `--unsafe-fixes` and read the diff.",
    'An **editor-only** fix needs your intent: it changes which branch runs or how long data lives, or makes a command run that\ndid not. The editor offers it, one at a time.',
  ];
  await expect(`${['# Rules', introduction, ...families, ...fixes].join('\n\n')}\n`).toMatchFileSnapshot(
    `${PAGES}/README.md`,
  );
});
