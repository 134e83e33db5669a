import { ts } from 'ts-morph';
import { calleeName, findOwn, isAccess, methodCall, perNode, unwrap, walk } from '../project/syntax';
import { guardsOf, statementsOf } from './guards';
import { sourcesOf } from './sources';

const ASSERTS = /assert|invariant|ensure|require|validate|check|guard|authori[sz]e|verify/i;
const NEVER_RETURNS = /^(?:notFound|redirect|forbidden|unauthorized|throw\w*|abort|exit|fail|error)$/;

/** An expression's text without what makes no difference to the value that it names: `a?.b!` gives `a.b`. */
export function pathOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  return ts.isPropertyAccessExpression(node) ? `${pathOf(node.expression)}.${node.name.text}` : node.getText();
}

/**
 * Whether some test on the way to `place` looks at a value that `isSubject` accepts: a guard, an assertion,
 * or a condition that is made from one. It does not ask which way the test goes.
 */
export function isCheckedBefore(place: ts.Node, isSubject: (path: string) => boolean): boolean {
  const tests: ts.Node[] = guardsOf(place, { crossFunctions: true }).map(({ condition }) => condition);
  for (let child = place; child.parent; child = child.parent) {
    const { parent, pos } = child;
    if (ts.isCaseBlock(parent)) tests.push(parent.parent.expression);
    tests.push(...assertionsIn(parent).filter(({ end }) => end <= pos));
  }
  return tests.some((test) => pathsIn(test).some(isSubject));
}

/** The calls such as `assert(id)` in a block, and the conditions under which it calls something that never returns. */
const assertionsIn = perNode((block: ts.Node): ts.Node[] =>
  statementsOf(block).flatMap((statement) => {
    if (ts.isIfStatement(statement)) {
      const calls = findOwn(statement.thenStatement, ts.isCallExpression);
      const stops = calls.some(
        (call) => NEVER_RETURNS.test(nameOf(call)) && !/^(?:console|log)/i.test(calleeName(call)),
      );
      return stops ? [statement.expression] : [];
    }
    if (!ts.isExpressionStatement(statement)) return [];
    const call = ts.isAwaitExpression(statement.expression) ? statement.expression.expression : statement.expression;
    return ts.isCallExpression(call) && ASSERTS.test(call.expression.getText()) ? [...call.arguments] : [];
  }),
);

function nameOf(call: ts.CallExpression): string {
  return methodCall(call)?.name ?? calleeName(call);
}

/** The whole paths that a test reads, itself or through its variables: `a.b.c`, but not the `a.b` in it. */
const pathsIn = perNode((test: ts.Node): string[] => {
  const paths = new Set<string>();
  const inText = new Set<ts.Node>();
  const sources = sourcesOf(test);
  // Text that was built from a value is there whether or not the value was.
  for (const node of sources) if (ts.isTemplateExpression(node)) walk(node, (inner) => void inText.add(inner));
  for (const node of sources) {
    const isPath = ts.isIdentifier(node) || isAccess(node);
    if (isPath && !ts.isPropertyAccessExpression(node.parent) && !inText.has(node)) paths.add(pathOf(node));
  }
  return [...paths];
});
