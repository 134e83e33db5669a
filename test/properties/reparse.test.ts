import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lintFile } from '../../server/src/linter';
import { SAMPLES, sampleProject } from '../support/lint';
import { SOURCES } from './samples';
import { typo, withTypo } from './typos';

const FILE = `${SAMPLES}/sample.ts`;
const HEAD = `import Redis from 'ioredis';\nconst redis = new Redis();\n`;

function outcome(project, text) {
  project.edit(FILE, text);
  const { findings, failures, status } = lintFile(project, FILE, { preset: 'strict' });
  expect([status, failures]).toEqual(['checked', []]);
  return findings.map(({ fixes, rule, start, end, message }) => ({ rule, start, end, message, fixes: fixes() }));
}

/** Types each text in turn, expects what a fresh start gives, and returns the rules that reported. */
function typeInTurn(texts) {
  const project = sampleProject();
  return texts.map((text) => {
    const findings = outcome(project, text);
    expect(findings, text).toEqual(outcome(sampleProject(), text));
    return findings.map(({ rule }) => rule);
  });
}

it('gives the findings and fixes of a fresh start when a tree takes over nodes', () => {
  for (const [seed, source] of SOURCES.entries()) {
    const property = fc.property(typo, typo, (first, second) => {
      const broken = withTypo(source, first);
      typeInTurn([`\n${source}`, source, broken, withTypo(broken, second), source]);
    });
    fc.assert(property, { seed, numRuns: 1 });
  }
});

it('keeps the nodes that an edit did not touch', () => {
  const project = sampleProject();
  const lastStatement = (text) => (project.edit(FILE, text), project.tree(FILE).statements.at(-1));
  expect(lastStatement(`f(1);\ng();\nh();`)).toBe(lastStatement(`f(12);\ng();\nh();`));
});

it('reads an untouched function anew when a name that it uses has changed', () => {
  const withTtl = (seconds) =>
    `${HEAD}const ttl = ${seconds};\nf();\nexport function put() { redis.set('shop:user:a', 1, 'EX', ttl); }\ng();\nh();`;
  const texts = [withTtl(60), withTtl(99999), withTtl(99999).replace('const ttl', 'let ttl').replace('h()', 'ttl = 1')];
  expect(typeInTurn([...texts, texts[2].replace('ttl = 1', 'h()')]).map((rules) => rules.includes('max-ttl'))).toEqual([
    false,
    true,
    false,
    true,
  ]);
});

it('follows a deeply nested name to its new declaration', () => {
  const nested = `${'['.repeat(60)}redis.flushdb()${']'.repeat(60)};`;
  const withClient = (client) =>
    `${HEAD}export function run() {\n  const ${client} = new Map();\n  f();\n  ${nested}\n}`;
  const rules = typeInTurn([withClient('other'), withClient('redis'), withClient('other')]);
  expect(rules.map((each) => each.includes('no-flush'))).toEqual([true, false, true]);
});

it('survives an edit above a chain that is too long to move', () => {
  const text = `${HEAD}redis.flushdb();\nf();\nquery${'.n'.repeat(20_000)};`;
  expect(typeInTurn([text, `\n${text}`])[1]).toContain('no-flush');
});
