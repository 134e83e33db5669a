// npm run bench [DIR FILE]. Both sides run in turn in this one run. Times are CPU times, and figures are medians.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { measure, median, show } from './figures.mjs';
import { copyOf, longFile, manyCallers, manyCalls, manyLevels, monorepo } from './projects.mjs';
import { eslintCheck, eslintServer, ourCheck, ourServer, oxlintCheck } from './sides.mjs';
import { editsOf } from './typing.mjs';

const EDITS = 100;

const [given, givenFile] = process.argv.slice(2);
if (given && !givenFile) throw new Error('Usage: npm run bench [DIR FILE], with FILE relative to DIR.');
const { folder, file: name } = given
  ? { folder: copyOf(path.resolve(process.env.INIT_CWD ?? '.', given)), file: givenFile }
  : monorepo(2000);
const file = path.join(folder, name);
const text = readFileSync(file, 'utf8');

const edited = editsOf(text).statement;

async function openAndEdit(server) {
  await server.lint(file, text);
  const { cpuMs: firstMs } = await server.usage();
  await server.settled?.();
  const cost = async (work, turns = EDITS) => {
    const times = [];
    for (let count = 0; count < turns; count++) {
      const before = await server.usage();
      await work(count);
      times.push((await server.usage()).cpuMs - before.cpuMs);
    }
    return median(times);
  };
  const editMs = await cost((count) => server.lint(file, edited(count)));
  await server.settled?.();
  const requests = {};
  for (const [name, ask] of Object.entries((await server.requests?.(file)) ?? {})) requests[name] = await cost(ask);
  const { peakMb } = await server.usage();
  const settledMs =
    server.settled && (await cost((count) => server.lint(file, edited(count)).then(server.settled), 10));
  server.stop();
  return { firstMs, editMs, peakMb, settledMs, ...requests };
}

async function oneOpenFile() {
  const [ours, typed, untyped] = await measure([
    async () => openAndEdit(await ourServer(folder)),
    async () => openAndEdit(await eslintServer(folder, 'typed')),
    async () => openAndEdit(await eslintServer(folder, 'untyped')),
  ]);
  const labels = {
    firstMs: 'Start to first diagnostics, ms',
    editMs: 'An edit to its diagnostics, ms',
    peakMb: 'Peak memory, MB',
  };
  for (const [key, label] of Object.entries(labels)) {
    const others = `ESLint with types ${show(typed[key])} (${show(typed[key] / ours[key])}x), without ${show(untyped[key])}`;
    console.log(`${label}: ours ${show(ours[key])}; ${others}`);
  }
  console.log(
    `An edit, with the files that depend on it, which are read once typing pauses, ms: ${show(ours.settledMs)}`,
  );
  for (const name of ['references', 'completion', 'keys'])
    console.log(`Once indexed, ${name}, ms: ${show(ours[name])}`);
}

async function wholeRepository() {
  const [ours, eslint, oxlint] = await measure(
    [ourCheck, eslintCheck, oxlintCheck].map((check) => () => check(folder)),
  );
  const cost = ({ cpuMs, peakMb }) => `${show(cpuMs / 1000)} s in ${show(peakMb)} MB`;
  console.log(
    `Whole repository: ours ${cost(ours)}; ESLint without types ${cost(eslint)} (${show(eslint.cpuMs / ours.cpuMs)}x)`,
  );
  console.log(`oxlint with one rule: ${cost(oxlint)}. Files that we parsed: ${ours.parsed}`);
}

async function scaling() {
  const sizes = [
    ['files', 400, (count) => monorepo(count).folder],
    ['lines in one file', 2400, longFile],
    ['Redis calls and key shapes in one file', 600, manyCalls],
    ['callers of a wrapper, each with its own key shape', 500, manyCallers],
    ['levels of wrappers', 20, manyLevels],
  ];
  for (const [label, size, make] of sizes) {
    const [idle, small, large] = await measure(
      [0, size, 10 * size].map((count) => make(count)).map((each) => () => ourCheck(each)),
    );
    const growth = (large.cpuMs - idle.cpuMs) / (small.cpuMs - idle.cpuMs);
    console.log(`Ten times the ${label} (${size} to ${10 * size}), start-up aside: ${show(growth)}x the time`);
  }
}

async function heapGrowth() {
  const server = await ourServer(folder);
  const { folder: other, sources } = monorepo(500);
  const edit = async (count) => {
    for (let index = 0; index < count; index++) await server.lint(file, edited(index));
  };
  const openThenClose = async (names) => {
    for (const each of names) await server.lint(path.join(other, each), readFileSync(path.join(other, each), 'utf8'));
    for (const each of names) await server.close(path.join(other, each));
    await edit(1);
  };
  const heap = async () => (await server.settled().then(() => server.usage('heap'))).heapMb;

  await edit(500);
  await openThenClose(sources.slice(0, 20));
  const warm = await heap();
  await edit(5000);
  const afterEdits = await heap();
  await openThenClose(sources);
  const afterFiles = await heap();
  server.stop();
  const growth = (size) => `${show(size)} MB (${show((100 * (size - warm)) / warm)}%)`;
  console.log(
    `Heap: ${show(warm)} MB warmed up, ${growth(afterEdits)} after 5,000 edits, ${growth(afterFiles)} after 500 more files`,
  );
}

await oneOpenFile();
await wholeRepository();
await scaling();
await heapGrowth();
console.log(
  `redis-lint.vsix: ${(statSync(new URL('../../redis-lint.vsix', import.meta.url)).size / 1e6).toFixed(2)} MB`,
);
