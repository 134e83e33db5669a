import { ts } from 'ts-morph';
import { fixedValue } from '../resolve/definitions';
import {
  callsInOrder,
  contains,
  enclosingFunction,
  type FunctionNode,
  methodCall,
  perNode,
  unwrap,
} from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { variableOf } from '../syntax/variables';

/** Whether a function makes one call, which it gives only its parameters and fixed words. It may ask for the receiver first. */
export function onlyForwards({ body }: FunctionNode, call: ts.CallExpression): boolean {
  if (!body || !call.arguments.flatMap(leavesOf).every((leaf) => isParameter(leaf) || isFixed(leaf))) return false;
  const receiver = receiverVariable(call) ?? call.expression;
  return callsInOrder(body).every((other) => other === call || (contains(receiver, other) && !other.arguments?.length));
}

/** Whether the function round a call only forwards to it, on every path, and ends as it ends. */
export const isPassThrough = perNode((call: ts.CallExpression): boolean => {
  const fn = enclosingFunction(call);
  if (!fn?.body || fn.asteriskToken || ts.isOptionalChain(call) || !onlyForwards(fn, call)) return false;
  if (ts.canHaveDecorators(fn) && ts.getDecorators(fn)) return false;
  const isCall = (written: ts.Expression | undefined): boolean => {
    const node = written && unwrap(written);
    return node === call || (!!node && ts.isAwaitExpression(node) && isCall(node.expression));
  };
  if (!ts.isBlock(fn.body)) return isCall(fn.body);
  const [last, ...earlier] = [...fn.body.statements].reverse();
  if (!last || !earlier.every((statement) => statement === receiverVariable(call)?.parent.parent)) return false;
  if (ts.isReturnStatement(last)) return isCall(last.expression);
  return ts.isExpressionStatement(last) && ts.isAwaitExpression(last.expression) && isCall(last.expression);
});

function receiverVariable(call: ts.CallExpression): ts.VariableDeclaration | undefined {
  return variableOf(methodCall(call)?.receiver, ts.isVariableDeclaration);
}

/** What an argument is made of, through spreads, lists and objects. */
function leavesOf(written: ts.Expression): ts.Node[] {
  const node = unwrap(written);
  if (ts.isSpreadElement(node)) return leavesOf(node.expression);
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(leavesOf);
  if (!ts.isObjectLiteralExpression(node)) return [node];
  return node.properties.flatMap((property) => {
    const value = fixedValue(property);
    return value ? leavesOf(value) : [property];
  });
}

function isParameter(node: ts.Node): boolean {
  const parameter = variableOf(node, ts.isParameter);
  return parameter !== undefined && !isReassigned(parameter);
}

function isFixed(node: ts.Node): boolean {
  return (
    ts.isLiteralExpression(node) || node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword
  );
}
