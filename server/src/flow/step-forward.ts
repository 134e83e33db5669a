import { ts } from 'ts-morph';
import {
  type Access,
  calleeName,
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isAssignment,
  methodCall,
  unwrap,
  wrapped,
} from '../syntax/nodes';
import { isBinary } from './arithmetic';
import { operatorAround } from './comparisons';
import { countEndedBy } from './guards';

export type Pattern = ts.BindingPattern | ts.ArrayLiteralExpression | ts.ObjectLiteralExpression;

type Step =
  /** `node` gives the value in its turn: by `await`, or as the pick of `?:`, `??`, `||` or `&&`. */
  | { kind: 'awaited' | 'chosen'; node: ts.Expression }
  | { kind: 'assigned'; node: ts.VariableDeclaration | ts.PropertyDeclaration | ts.BinaryExpression; target: ts.Node }
  | { kind: 'accessed'; node: Access }
  | { kind: 'listed'; node: ts.ArrayLiteralExpression; index: number }
  | { kind: 'passed'; node: ts.CallExpression; index: number }
  | { kind: 'returned'; node: FunctionNode | undefined }
  | { kind: 'dropped' | 'used' };

/** Where a value goes next. `place` is its expression, with any casts and parentheses. */
export function stepForward(place: ts.Expression): Step {
  const { parent: node } = place;
  if (ts.isExpressionStatement(node) || ts.isVoidExpression(node)) return { kind: 'dropped' };
  if (ts.isAwaitExpression(node)) return { kind: 'awaited', node };
  if (ts.isReturnStatement(node) || ts.isArrowFunction(node))
    return { kind: 'returned', node: enclosingFunction(place) };
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node))
    return { kind: 'assigned', node, target: node.name };
  if (isAssignment(node) && node.right === place) return { kind: 'assigned', node, target: node.left };
  if (isAccess(node) && node.expression === place) return { kind: 'accessed', node };
  if (ts.isArrayLiteralExpression(node)) return { kind: 'listed', node, index: countEndedBy(node.elements, place.pos) };
  if (ts.isCallExpression(node) && node.expression !== place)
    return { kind: 'passed', node, index: countEndedBy(node.arguments, place.pos) };
  if (ts.isConditionalExpression(node) && node.condition !== place) return { kind: 'chosen', node };
  const isChosen = isBinary(node, '??', '||') || (isBinary(node, '&&') && node.right === place);
  return isChosen ? { kind: 'chosen', node } : { kind: 'used' };
}

/** The variable or the pattern that is given a value, by its declaration or by `=`. */
export function targetOf(place: ts.Expression): ts.Identifier | Pattern | undefined {
  const step = stepForward(place);
  const isPlain = ts.isVariableDeclaration(place.parent) || operatorAround(place) === '=';
  return step.kind === 'assigned' && isPlain && isTarget(step.target) ? step.target : undefined;
}

export function isTarget(node: ts.Node): node is ts.Identifier | Pattern {
  return (
    ts.isIdentifier(node) ||
    ts.isArrayBindingPattern(node) ||
    ts.isObjectBindingPattern(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isObjectLiteralExpression(node)
  );
}

/** The call `expression.name(...)`, for one of the names. */
export function chained(expression: ts.Expression, ...names: string[]): ts.CallExpression | undefined {
  const call = expression.parent.parent as ts.Node | undefined;
  const method = call && methodCall(call);
  return method?.receiver === expression && names.includes(method.name) ? (call as ts.CallExpression) : undefined;
}

/** The method calls that lead up to a node, from that node back: `c` and then `b` for `a.b().c()`. */
export function chainOf(node: ts.Expression): { name: string; call: ts.CallExpression }[] {
  const links = [];
  for (let call = unwrap(node), method; (method = methodCall(call)); call = unwrap(method.receiver)) {
    links.push({ name: method.name, call: call as ts.CallExpression });
  }
  return links;
}

/** The call that an expression is the callee of. */
export function callOf(callee: ts.Node): ts.CallExpression | undefined {
  const { parent } = callee;
  return ts.isCallExpression(parent) && parent.expression === callee ? parent : undefined;
}

/** The call of a global such as `JSON.parse` that a read is the first argument of. */
export function passedTo(read: ts.Expression, callee: RegExp): ts.CallExpression | undefined {
  const { parent } = read;
  const isFirst = ts.isCallExpression(parent) && parent.arguments[0] === read;
  return isFirst && callee.test(calleeName(parent)) ? parent : undefined;
}

/** The call that a function is written as an argument of. */
export function callTaking(fn: ts.Node): ts.CallExpression | undefined {
  if (!ts.isArrowFunction(fn) && !ts.isFunctionExpression(fn)) return undefined;
  const argument = wrapped(fn);
  const { parent } = argument;
  return ts.isCallExpression(parent) && parent.expression !== argument ? parent : undefined;
}
