import type fc from 'fast-check';
import { sourceFor } from '../support/clients';
import { Draft, type Generator } from './draft';

export interface Program {
  file: string;
  written: string;
}

/** Puts a generator's code in random surroundings and a random file style. */
export function generateProgram(generator: Generator, draw: fc.GeneratorValue): Program {
  const draft = new Draft(draw);
  const body = surround(draft, generator.write(draft));
  const call = `console.log(await run(${draft.inputs.map(({ argument }) => argument).join(', ')}));`;
  const code = [
    sourceFor(draft.client, '').replaceAll('!', '«!»'),
    draft.mostly('', `(() => console.log('loaded'))();`),
    ...draft.declarations,
    `async function run(${draft.inputs.map(({ parameter }) => parameter).join(', ')}) {\n${body}\n}`,
    'export async function main() {',
    draft.isNodeRedis ? 'await redis.connect();' : '',
    ...draft.setup,
    draft.client === 'upstash' ? call : draft.mostly(call, watching(draft, call)),
    '}',
    'export { redis };',
  ].join('\n');

  const style = pickStyle(draft);
  return { file: style.isTyped ? 'sample.ts' : 'sample.js', written: restyle(sourceFor(draft.client, code), style) };
}

function surround(draft: Draft, code: string): string {
  const commented = draft.mostly(code, `// note above\n${code}`, code.replace(/;$/gm, '; // note beside'));
  const followed = `${commented}\n${draft.mostly('', `['next'].forEach((word) => console.log(word));`)}`;
  return draft.mostly(
    followed,
    `try {\n${followed}\n} catch {\nconsole.log('caught');\n}`,
    `try {\n${followed}\n} finally {\nconsole.log('finally');\n}`,
  );
}

/** A caller whose transaction must be refused, because a rival writes the watched key. */
function watching({ isNodeRedis }: Draft, call: string): string {
  return `await redis.watch('shop:stock');
    ${call}
    await other.set('shop:stock', 'rival');
    console.log(await redis.multi().set('shop:stock', 'mine').exec()${isNodeRedis ? '.catch(() => null)' : ''});`;
}

function pickStyle(draft: Draft) {
  return {
    isTyped: draft.pick(true, false),
    hasSemicolons: draft.pick(true, false),
    quote: draft.pick(`'`, '"'),
    indent: draft.pick('  ', '    ', '\t'),
    newline: draft.pick('\n', '\r\n'),
  };
}

function restyle(code: string, { isTyped, hasSemicolons, quote, indent, newline }: ReturnType<typeof pickStyle>) {
  const lines = code
    .replace(/«([^»]*)»/g, isTyped ? '$1' : '')
    .replaceAll(`'`, quote)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '');
  let depth = 0;
  const styled = lines.map((line) => {
    if (line.startsWith('}')) depth--;
    const margin = indent.repeat(depth);
    if (line.endsWith('{')) depth++;
    return margin + (hasSemicolons ? line : line.replace(/;(?=$| \/\/)/, '').replace(/^[[(]/, ';$&'));
  });
  return styled.join(newline) + newline;
}
