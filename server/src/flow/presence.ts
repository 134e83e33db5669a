import { ts } from 'ts-morph';
import { calleeName, findOwn, isAccess, methodCall, perNode, unwrap, walk } from '../syntax/nodes';
import { exits, guardsOf, statementsOf } from './guards';
import { sourcesOf } from './sources';

const ASSERTS = /assert|invariant|ensure|require|validate|check|guard|authori[sz]e|verify/i;
const NEVER_RETURNS = /^(?:notFound|redirect|forbidden|unauthorized|throw\w*|abort|exit|fail|error)$/;

/** An expression's text without what makes no difference to the value that it names: `a?.b!` gives `a.b`. */
export function pathOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  return ts.isPropertyAccessExpression(node) ? `${pathOf(node.expression)}.${node.name.text}` : node.getText();
}

/**
 * Whether some test on the way to `place` looks at one of some subjects: a guard, an assertion, or a condition that is
 * made from one. It does not ask which way the test goes. A subject is a path, or `*.name` for that name in any path.
 */
export function isCheckedBefore(place: ts.Node, subjects: string[]): boolean {
  for (let child = place; child.parent; child = child.parent) {
    const { parent, pos } = child;
    if (subjects.some((subject) => (firstChecksIn(parent).get(subject) ?? Infinity) <= pos)) return true;
    if (statementsOf(parent).length > 0) continue;
    const tests = ts.isCaseBlock(parent)
      ? [parent.parent.expression]
      : guardsOf(child, { from: parent.pos }).map(({ condition }) => condition);
    if (tests.some((test) => subjects.some((subject) => subjectsOf(test).has(subject)))) return true;
  }
  return false;
}

/** For each subject, the end of the first statement of a block that checks it. */
const firstChecksIn = perNode((block: ts.Node): Map<string, number> => {
  const ends = new Map<string, number>();
  for (const statement of statementsOf(block).toReversed()) {
    for (const test of testsMadeBy(statement)) for (const subject of subjectsOf(test)) ends.set(subject, statement.end);
  }
  return ends;
});

/** The arguments of a call such as `assert(id)`, or the condition of an `if` that may stop what follows. */
function testsMadeBy(statement: ts.Statement): ts.Node[] {
  if (ts.isTryStatement(statement)) return statement.tryBlock.statements.flatMap(testsMadeBy);
  if (ts.isIfStatement(statement)) {
    const { thenStatement, elseStatement, expression } = statement;
    const stops =
      [thenStatement, elseStatement].some((branch) => branch && exits(branch)) ||
      findOwn(thenStatement, ts.isCallExpression).some(neverReturns);
    return stops ? [expression] : [];
  }
  if (!ts.isExpressionStatement(statement)) return [];
  const call = ts.isAwaitExpression(statement.expression) ? statement.expression.expression : statement.expression;
  return ts.isCallExpression(call) && ASSERTS.test(call.expression.getText()) ? [...call.arguments] : [];
}

function neverReturns(call: ts.CallExpression): boolean {
  return NEVER_RETURNS.test(methodCall(call)?.name ?? calleeName(call)) && !/^(?:console|log)/i.test(calleeName(call));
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
