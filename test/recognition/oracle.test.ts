import ts from 'typescript';
import { expect, it } from 'vitest';

import { lintText, SAMPLES } from '../support/lint';
import { createProgram, typeErrors } from '../support/type-check';
import { FIXTURES } from './fixtures';

const CLIENT_TYPINGS = /node_modules\/(?:ioredis|redis|@redis\/client|@upstash\/redis)\//;

/** Every other method of a client counts as a command, so that one which the product does not know shows up. */
const NOT_COMMANDS = new Set('connect createClient duplicate exec fromEnv multi nodes on pipeline'.split(' '));

/** The calls of commands whose signature the checker finds in a client's typings. */
function callsByChecker(program: ts.Program, file: ts.SourceFile) {
  const checker = program.getTypeChecker();
  const found = [];
  (function visit(node: ts.Node) {
    ts.forEachChild(node, visit);
    if (!ts.isCallExpression(node)) return;
    const name = node.expression.name ?? node.expression.argumentExpression;
    const declaredIn = checker.getResolvedSignature(node)?.declaration?.getSourceFile().fileName ?? '';
    if (name && !NOT_COMMANDS.has(name.text) && CLIENT_TYPINGS.test(declaredIn)) found.push(name.getStart());
  })(file);
  return found.sort((a, b) => a - b);
}

it.each(Object.entries(FIXTURES))('agrees with the type checker on %s', (_name, files) => {
  const placed = new Map(Object.entries(files).map(([name, text]) => [`${SAMPLES}/${name}`, text]));
  const text = files['main.ts'];
  expect(typeErrors(placed).filter((error) => !error.includes('before being assigned'))).toEqual([]);

  const program = createProgram(placed);
  const describe = (offset) => `${offset}: ${text.slice(Math.max(0, offset - 20), offset + 10).trim()}`;
  const expected = callsByChecker(program, program.getSourceFile(`${SAMPLES}/main.ts`)!).map(describe);
  expect(expected).not.toEqual([]);
  expect(lintText(text, { file: 'main.ts', files }).calls.map(({ name }) => describe(name.getStart()))).toEqual(
    expected,
  );
});
