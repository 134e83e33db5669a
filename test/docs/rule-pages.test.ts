import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { isAtLeastLevel } from '../../server/src/config/settings';
import { ALL_RULES, CONF_RULES } from '../../server/src/rules';
import { CLIENTS, sourceFor } from '../support/clients';
import { lintText, ROOT, SAMPLES } from '../support/lint';
import { typeErrors } from '../support/type-check';

// What stands above "## Why" in a page comes from the metadata of its rule. `npm run docs` rewrites it.
const PAGES = `${ROOT}/docs/rules`;
const HEADINGS = ['Why', 'Bad', 'Good', 'When it stays quiet'];

function header({ id, summary, severity, fix, supersedes }) {
  const facts = [
    `- Severity: ${severity}${isAtLeastLevel(severity, 'warning') ? '' : ' (warning under `strict`)'}`,
    `- Quick fix: ${fix ?? 'none'}`,
    ...(supersedes
      ? [`- Reported in place of: ${supersedes.map((other) => `[${other}](${other}.md)`).join(', ')}`]
      : []),
  ];
  return `# ${id}\n\n${summary}\n\n${facts.join('\n')}\n\n`;
}

/** A fence's words after its language may name the client, as in "ts redis4". Otherwise the imports decide. */
function examples(page: string, heading: string) {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`))!;
  return Array.from(section.matchAll(/^```(ts|conf)(.*)\n([^]*?)^```/gm), ([, language, words, code]) => {
    const client = words.split(' ').find((word) => word in CLIENTS) ?? 'ioredis5';
    return language === 'conf'
      ? { file: 'redis.conf', text: code }
      : { file: 'sample.ts', text: sourceFor(client, code) };
  });
}

const goodExamples = new Map<string, string>();

describe.each(ALL_RULES)('the page of $id', (rule) => {
  const path = `${PAGES}/${rule.id}.md`;
  const findings = ({ file, text }, preset) => lintText(text, { file, config: { preset } }).findings;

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
