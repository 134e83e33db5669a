import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyEdits } from '../../server/src/fixes/edits/edit';
import { fixAll } from '../../server/src/fixer';
import { lintFile } from '../../server/src/linter';
import { runRules } from '../../server/src/linter/run-rules';
import { parseSource, syntaxErrors } from '../../server/src/syntax/parse';
import { mayUseRedis } from '../../server/src/model/command-calls';
import { RedisUsage } from '../../server/src/model/usage';
import { FIXTURES } from '../recognition/fixtures';
import { sourceFor } from '../support/clients';
import { lintText, SAMPLES, sampleProject } from '../support/lint';
import { SOURCES } from './samples';
import { typo, withTypo } from './typos';

const ROUNDS = Number(process.env.PROPERTY_ROUNDS ?? 6);
const STRICT = { config: { preset: 'strict' } };
const FILE = `${SAMPLES}/sample.ts`;

const errorCount = (text) => syntaxErrors(parseSource(FILE, text)).length;

/** Checks a text as it is, and then with one or two typos. */
function checkWithTypos(source, check, { seed, numRuns }) {
  const property = fc.property(fc.array(typo, { minLength: 1, maxLength: 2 }), (typos) =>
    check(typos.reduce(withTypo, source)),
  );
  check(source);
  fc.assert(property, { seed, numRuns });
}

it('never throws on half-typed code, and no fix adds a syntax error', () => {
  let fixCount = 0;
  const check = (text) => {
    for (const { edits, title } of lintText(text, STRICT).findings.flatMap((finding) => finding.fixes())) {
      fixCount++;
      const fixed = applyEdits(text, edits);
      expect(errorCount(fixed), `${title} breaks\n${text}\ninto\n${fixed}`).toBeLessThanOrEqual(errorCount(text));
    }
  };
  for (const [seed, source] of SOURCES.entries()) checkWithTypos(source, check, { seed, numRuns: ROUNDS });
  expect(fixCount).toBeGreaterThan(SOURCES.length);
});

it.each(['recommended', 'strict'] as const)('settles under %s: fixing twice equals fixing once', async (preset) => {
  const project = sampleProject();
  const fix = async (text) => {
    project.setBuffer(FILE, text);
    const { result, problem } = await fixAll(project, FILE, { preset }, lintFile(project, FILE, { preset }), {
      unsafe: true,
    });
    expect(problem, text).toBeUndefined();
    return result.text;
  };
  const fixed = [];
  for (const source of SOURCES) fixed.push(await fix(source));
  expect(fixed).not.toEqual(SOURCES);
  for (const text of fixed) expect(await fix(text)).toBe(text);
});

it('loses no call by leaving a file unparsed', () => {
  const calls = [
    `c.get(k)`,
    `c\n  .get (k)`,
    `c?.get?.(k)`,
    `c!.get!(k)`,
    `c.get<string>(k)`,
    `c['get'](k)`,
    'c[ `get` ](k)',
    `(c.get)(k)`,
    `(c.get as any)(k)`,
    `c./* a */get(k)`,
    `c. // a\n  get(k)`,
    `c // a\n  .get/* b */(k)`,
    `c.get(/* a */ k)`,
    `c.get(...all)`,
    `c.HGETALL(k)`,
    `c.getBuffer(k)`,
    `c.mset({ a: 1 })`,
    `c.flushdb()`,
    `c.scanStream({})`,
    `c.call('GET', k)`,
    `c.json.set(k)`,
    `c.json?.arrAppend(k)`,
    `holder.console.get(k)`,
    `holder. Object.get(k)`,
    `c.multi().ping().exec()`,
    `c.info()`,
    `c.info('server', 'memory')`,
    `c.debug('OBJECT', 'a key')`,
    `c.set('k', 'a value')`,
    `c.call('ECHO', 'a text')`,
  ];
  const client = `import Client from 'ioredis';\nexport const c = new Client();\nexport const holder = { console: c, Object: c };`;
  const projects = [
    ...calls.map((call) => ({ 'store.ts': client, 'main.ts': `import { c, holder } from './store';\n${call};` })),
    ...Object.values(FIXTURES),
  ];
  for (const [seed, files] of projects.entries()) {
    const project = sampleProject();
    for (const [name, text] of Object.entries(files)) project.setBuffer(`${SAMPLES}/${name}`, text);
    const callsWhenParsed = (text) =>
      project.withText(
        `${SAMPLES}/main.ts`,
        text,
        () => new RedisUsage(project, project.tree(`${SAMPLES}/main.ts`), { clients: [], redis: {} }).calls,
      );
    expect(callsWhenParsed(files['main.ts']), files['main.ts']).not.toEqual([]);
    const check = (text) => {
      if (errorCount(text) === 0 && !mayUseRedis(text)) expect(callsWhenParsed(text).length, text).toBe(0);
    };
    checkWithTypos(files['main.ts'], check, { seed, numRuns: 4 * ROUNDS });
  }
  expect(mayUseRedis(`const sizes = Object.keys(rows).sort(); console.info(z.object({}), map.keys());`)).toBe(false);
  expect(mayUseRedis(`log.info('Job done'); log.info('task', 'Job done');`)).toBe(false);
});

it('offers no fix but Add TTL on node-redis 3', () => {
  const code = 'export const put = (id) => [redis.set(`shop:a:${id}`, JSON.stringify(id, null, 2)), redis.flushdb()];';
  const { findings } = lintText(sourceFor('redis3', code));
  expect(findings.map(({ rule }) => rule)).toEqual(['require-ttl', 'no-pretty-json', 'no-flush']);
  expect(findings.filter((finding) => finding.fixes().length > 0).map(({ rule }) => rule)).toEqual(['require-ttl']);
});

it('records a rule or a fix that throws, and lets the others report', () => {
  const { settings } = lintText('');
  const at = { start: 0, end: 0 };
  const fail = () => {
    throw new Error('broken');
  };
  const rules = [
    { id: 'throws', severity: 'error', check: fail },
    { id: 'works', severity: 'error', check: () => [{ at, message: '', fixes: fail }] },
  ];
  const failures = [];
  const findings = runRules(rules, { settings }, failures);
  expect(findings.map((finding) => [finding.rule, finding.fixes()])).toEqual([['works', []]]);
  expect(failures.map(({ rule }) => rule)).toEqual(['throws', 'works']);
});
