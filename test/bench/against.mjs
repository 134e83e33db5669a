// npm run bench:against OTHER DIR [FILE]. This build beside the one in the checkout OTHER, on the application in DIR.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { measure, median, show } from './figures.mjs';
import { checkWith, CLI, ourServer } from './sides.mjs';
import { editsOf } from './typing.mjs';

const EDITS = 3;

const [other, application, name] = process.argv.slice(2);
if (!application) throw new Error('Usage: npm run bench:against OTHER DIR [FILE], with FILE relative to DIR.');
const [checkout, folder] = [other, application].map((each) => path.resolve(process.env.INIT_CWD ?? '.', each));
const builds = [CLI, path.join(checkout, 'dist/cli.js')];

async function typeIn(cli, file) {
  const text = readFileSync(file, 'utf8');
  const server = await ourServer(folder, cli);
  await server.lint(file, text);
  await server.idle();
  const figures = {};
  for (const [kind, edited] of Object.entries(editsOf(text))) {
    const [shown, idle] = [[], []];
    for (let count = 0; count <= EDITS; count++) {
      const { cpuMs } = await server.usage();
      await server.lint(file, edited(count));
      shown.push((await server.usage()).cpuMs - cpuMs);
      await server.idle();
      idle.push((await server.usage()).cpuMs - cpuMs);
    }
    // The first also takes back the edit of the kind before.
    figures[`A ${kind}, to its diagnostics, ms`] = median(shown.slice(1));
    figures[`A ${kind}, until idle, ms`] = median(idle.slice(1));
  }
  server.stop();
  return figures;
}

function checkAll(cli) {
  const { cpuMs, peakMb } = checkWith(cli, folder);
  return { 'A whole check, ms': cpuMs, 'A whole check, MB': peakMb };
}

const [ours, theirs] = await measure(
  builds.map((cli) => () => (name ? typeIn(cli, path.join(folder, name)) : checkAll(cli))),
);
for (const label of Object.keys(ours))
  console.log(`${label}: ${show(ours[label])} against ${show(theirs[label])} (${show(theirs[label] / ours[label])}x)`);
