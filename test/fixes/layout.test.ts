import { format } from 'prettier';
import { expect, it } from 'vitest';
import { applyFixTo, lintText } from '../support/lint';

const HEAD = `import Redis from 'ioredis';\nconst redis = new Redis();\nredis.on('error', console.error);\n`;
const LONG_SET = 'await redis.set(`shop:product:${product.id}`, JSON.stringify(product.details));';
const save = (body) => `${HEAD}export async function save(product) {\n  ${body}\n}\n`;

async function fixed(text, rule, setting = {}) {
  const [fix] = lintText(text, setting)
    .findings.find((finding) => finding.rule === rule)
    .fixes();
  return applyFixTo(text, fix.edits, setting);
}

it.each([
  {},
  { singleQuote: true, semi: false },
  { useTabs: true },
  { tabWidth: 4, trailingComma: 'none' },
  { trailingComma: 'es5', arrowParens: 'avoid', bracketSpacing: false },
  { endOfLine: 'crlf' },
  { printWidth: 100 },
])('keeps a file as Prettier would with %o', async (habits) => {
  const options = { ...habits, filepath: 'sample.ts' };
  const shown = `export const habits = [{ a: 1 }, (b) => b, {\n c: 1 }, String(${'a'.repeat(45)}, ${'b'.repeat(60)})];\n`;
  const wide = `export const wide = String(${'a'.repeat(30)}, ${'b'.repeat(30)});\n`;
  const body = `const keys = await redis.keys('shop:*');\n${LONG_SET}\nreturn keys;`;
  const text = await format(save(body) + shown + wide, options);
  for (const rule of ['require-ttl', 'no-keys']) {
    const after = await fixed(text, rule);
    expect(after).not.toBe(text);
    expect(after).toBe(await format(after, options));
  }
});

it('breaks a line that the fix made too long', async () => {
  expect(await fixed(save(LONG_SET.replace('.details', '.all')), 'require-ttl')).toMatch(
    /set\(\n {4}`shop.*\n.*\n {4}'EX',\n/,
  );
});

it("takes the width from the formatter's settings", async () => {
  const files = { 'prettier.config.js': 'export default { printWidth: 110 };' };
  expect(await fixed(save(LONG_SET.replace('.details', '.all')), 'require-ttl', { files })).toMatch(
    /all\), 'EX', \d+\);/,
  );
});

it('leaves code that was laid out by hand as it is', async () => {
  const text = save(`const  other = [1,2];\n  await redis.set( 'shop:page:home',other.join() );`);
  expect((await fixed(text, 'require-ttl')).replace(/, 'EX', \d+/, '')).toBe(text);
});

it('does not break the line that a directive governs', async () => {
  const text = save(`// eslint-disable-next-line no-undef\n  ${LONG_SET.replace('.details', '.all')}`);
  expect(await fixed(text, 'require-ttl')).toMatch(/no-undef\n.*'EX', \d+\);\n/);
});

it('keeps the text of a template literal', async () => {
  const value = '`<p>\n${product.name}\n      </p>`';
  expect(await fixed(save(`await redis.set('shop:page:home', ${value});`), 'require-ttl')).toContain(value);
});

it('keeps the semicolon that opens the line after a removed statement', async () => {
  const text = save(`await redis.set('a:b:c', 1)\n  await redis.expire('a:b:c', 60)\n  ;[product].forEach(String)`);
  expect(await fixed(text, 'require-atomic-expire')).toContain(`'EX', 60)\n  ;[product].forEach(String)\n`);
});

it.each([
  ['that a removal leaves after an open line', 'a()\nb();\n[1].map(c)\n', 'b();\n', '', 'a()\n;[1].map(c)\n'],
  ['that a fix starts with a bracket', 'a()\nb.c()\n', 'b', '(await b)', 'a()\n;(await b).c()\n'],
  [
    'below an inserted one',
    'a();\n// note\n(b)()\n',
    '\n//',
    '\nconst c = 1\n//',
    'a();\nconst c = 1\n// note\n;(b)()\n',
  ],
])('keeps a statement %s from running on', async (_, text, old, replacement, expected) => {
  const start = text.indexOf(old);
  const end = start + old.length;
  const isInsertion = replacement.endsWith(old);
  const edit = isInsertion
    ? { start, end: start, text: replacement.slice(0, -old.length) }
    : { start, end, text: replacement };
  expect(await applyFixTo(text, [edit])).toBe(expected);
});
