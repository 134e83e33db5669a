import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { fixAll } from '../../server/src/fixer';
import { lintFile } from '../../server/src/linter';
import { ALL_RULES } from '../../server/src/rules';
import { ROOT, SAMPLES, sampleProject } from '../support/lint';
import { useRedis } from '../support/live';
import { startRedis } from '../support/redis-server';
import type { Generator } from './draft';
import { COMMANDS } from './generators/commands';
import { CONNECTIONS } from './generators/connections';
import { EXPIRY } from './generators/expiry';
import { REPLIES } from './generators/replies';
import { SCANS } from './generators/scans';
import { VALUES } from './generators/values';
import { generateProgram, type Program } from './program';
import { runProgram } from './run';

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const RUNS = Number(process.env.DIFFERENTIAL_RUNS ?? 50);
/** A generator whose programs are seldom fixed proves little. */
const MIN_FIXED_SHARE = 0.1;
const GENERATORS = [...EXPIRY, ...COMMANDS, ...REPLIES, ...SCANS, ...VALUES, ...CONNECTIONS];

const live = useRedis();
const project = sampleProject();

beforeAll(async () => {
  const stopped = await startRedis();
  await stopped.stop();
  live.env.STOPPED_URL = stopped.url;
});

/** Only one rule is on, since a program states what it meant for that rule's fault alone. */
async function applySafeFixes({ file, written }: Program, { rule, preset }: Generator): Promise<string> {
  const rules = Object.fromEntries(ALL_RULES.map(({ id }) => [id, id === rule ? 'warning' : 'off']));
  const sample = `${SAMPLES}/${file}`;
  project.setBuffer(`${SAMPLES}/redis-lint.json`, JSON.stringify({ preset, rules }));
  project.setBuffer(sample, written);
  const { result, problem } = await fixAll(project, sample, {}, lintFile(project, sample), {});
  expect({ problem, failures: result.failures }, written).toEqual({ problem: undefined, failures: [] });
  return result.text;
}

const notesIn = (text: string) => text.match(/(?:\/\/|--) note \w+/g)?.sort();
const run = (text: string) => runProgram(text, live.admin, live.env);

it.each(GENERATORS.map((generator) => [`${generator.rule}: ${generator.name}`, generator] as const))(
  'changes nothing but the fault, for %s',
  async (_, generator) => {
    let fixedCount = 0;
    const property = fc.asyncProperty(fc.gen(), async (draw) => {
      const program = generateProgram(generator, draw);
      const fixed = await applySafeFixes(program, generator);
      if (fixed === program.written) return;
      fixedCount++;
      const story = `${program.file}\n${program.written}\nwas fixed to\n${fixed}\n`;
      expect(notesIn(fixed), story).toEqual(notesIn(program.written));
      expect(await run(fixed), story).toEqual(await run(program.meant));
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, unbiased: true });

    if (generator.isWithheld) expect(fixedCount).toBe(0);
    else expect(fixedCount / RUNS, 'the share of programs that got a fix').toBeGreaterThanOrEqual(MIN_FIXED_SHARE);
  },
  0,
);

it('has a generator for every rule with a safe fix', () => {
  const folder = `${ROOT}/server/src/rules`;
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => /[\\/].*\.ts$/.test(file));
  const textOf = (file: string) => readFileSync(path.join(folder, file), 'utf8');
  // A rule's fixes are in its own file, or in those that it imports from beside it.
  const covered = new Set(files.filter((file) => GENERATORS.some(({ rule }) => path.basename(file, '.ts') === rule)));
  for (const file of covered) {
    for (const [, name] of textOf(file).matchAll(/from '\.\/([\w-]+)'/g))
      covered.add(path.join(file, '..', `${name}.ts`));
  }
  const withSafeFix = files.filter((file) => /\bsafeFix\b/.test(textOf(file)));
  expect(withSafeFix).not.toEqual([]);
  expect(withSafeFix.filter((file) => !covered.has(file))).toEqual([]);
});
