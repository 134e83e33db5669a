import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fixAll } from '../../server/src/fixer';
import { SAFE_FIXES } from '../../server/src/fixes/fix';
import { lintFile } from '../../server/src/linter';
import { SAMPLES, sampleProject } from '../support/lint';
import { useRedis } from '../support/live';
import { COMMANDS } from './generators/commands';
import { EXPIRY } from './generators/expiry';
import { generateProgram, type Program } from './program';
import { runProgram } from './run';

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const RUNS = Number(process.env.DIFFERENTIAL_RUNS ?? 50);
/** A generator whose programs are seldom fixed proves little. */
const MIN_FIXED_SHARE = 0.1;
const GENERATORS = [...EXPIRY, ...COMMANDS];

const live = useRedis();
const project = sampleProject();

async function applySafeFixes({ file, written }: Program): Promise<string> {
  const sample = `${SAMPLES}/${file}`;
  project.setBuffer(sample, written);
  const { result, problem } = await fixAll(project, sample, {}, lintFile(project, sample), {});
  expect({ problem, failures: result.failures }, written).toEqual({ problem: undefined, failures: [] });
  return result.text;
}

const notesIn = (text: string) => text.match(/(?:\/\/|--) note \w+/g)?.sort();
const run = (text: string) => runProgram(text, live.admin, live.env);

it.each(GENERATORS.map((generator) => [generator.name, generator] as const))(
  'changes nothing that a run shows, for %s',
  async (_, generator) => {
    let fixedCount = 0;
    const property = fc.asyncProperty(fc.gen(), async (draw) => {
      const program = generateProgram(generator, draw);
      const fixed = await applySafeFixes(program);
      if (fixed === program.written) return;
      fixedCount++;
      const story = `${program.file}\n${program.written}\nwas fixed to\n${fixed}\n`;
      expect(notesIn(fixed), story).toEqual(notesIn(program.written));
      expect(await run(fixed), story).toEqual(await run(program.written));
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, unbiased: true });

    expect(fixedCount / RUNS, 'the share of programs that got a fix').toBeGreaterThanOrEqual(MIN_FIXED_SHARE);
  },
  0,
);

it('has a generator for every safe fix', () => {
  expect(new Set(GENERATORS.flatMap(({ fixes }) => fixes))).toEqual(new Set(SAFE_FIXES));
});
