import { ts } from 'ts-morph';
import { type Guard, guardsAfter, guardsOf, stopsBy } from '../flow/guards';
import { sourcesOf } from '../flow/sources';
import { callMadeBy } from '../flow/stopping-calls';
import { calleeName, findOwn, isAccess, perNode, unwrap, walk } from '../syntax/nodes';
import { nameOf } from './vocabulary/words';
import { ASSERTS, LOGGER, NEVER_RETURNS } from './vocabulary/work-names';

/**
 * The tests on the way to a place, whichever way they go. Beside the guards, it takes a call such as `validate(id)` or
 * `notFound()` at its name, so it may silence a finding and must never make a fix safe.
 */
export function testsBefore(place: ts.Node, from = 0): ts.Expression[] {
  const tests = guardsOf(place, { crossFunctions: true, from, stops: likelyStops }).map(({ condition }) => condition);
  const cases = ts.findAncestor(place, ts.isCaseBlock);
  return cases ? [...tests, cases.parent.expression] : tests;
}

const likelyStops = stopsBy(function likelyGuards(statement): Guard[] {
  if (ts.isTryStatement(statement)) return statement.tryBlock.statements.flatMap(likelyGuards);
  if (ts.isIfStatement(statement) && findOwn(statement.thenStatement, ts.isCallExpression).some(seemsToStop)) {
    return [{ condition: statement.expression, holds: false }];
  }
  const call = callMadeBy(statement);
  if (!call || !ASSERTS.test(call.expression.getText())) return guardsAfter(statement);
  return call.arguments.map((condition) => ({ condition, holds: true }));
});

function seemsToStop(call: ts.CallExpression): boolean {
  return NEVER_RETURNS.test(nameOf(call.expression)) && !LOGGER.test(calleeName(call));
}

/** Whether one of those tests looks at one of some subjects. A subject is a path, or `*.name` for that name in any path. */
export function isCheckedBefore(place: ts.Node, subjects: string[]): boolean {
  return testsBefore(place).some((test) => subjects.some((subject) => subjectsOf(test).has(subject)));
}

/** An expression's text without what makes no difference to the value that it names: `a?.b!` gives `a.b`. */
export function pathOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  return ts.isPropertyAccessExpression(node) ? `${pathOf(node.expression)}.${node.name.text}` : node.getText();
}

/** What a test reads, itself or through its variables: `a.b` gives `a`, `a.b`, `*.a` and `*.b`. */
const subjectsOf = perNode((test: ts.Node): Set<string> => {
  const paths = new Set<string>();
  const inText = new Set<ts.Node>();
  const sources = sourcesOf(test);
  // Text that was built from a value is there whether or not the value was.
  for (const node of sources) if (ts.isTemplateExpression(node)) walk(node, (inner) => void inText.add(inner));
  for (const node of sources) {
    const isPath = ts.isIdentifier(node) || isAccess(node);
    if (isPath && !ts.isPropertyAccessExpression(node.parent) && !inText.has(node)) paths.add(pathOf(node));
  }
  const subjects = [...paths].flatMap((path) =>
    path.split('.').flatMap((name, index, names) => [`*.${name}`, names.slice(0, index + 1).join('.')]),
  );
  return new Set(subjects);
});
