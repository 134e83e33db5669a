import { ts } from 'ts-morph';
import { calleeName, findOwn, type FunctionNode, hasModifier, isFunction, methodCall, perNode } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { variableOf } from '../syntax/variables';

const ASSERTION_MODULE = /^['"](?:(?:node:)?assert(?:\/strict)?|(?:tiny-)?invariant)['"]$/;

/** The call that is the whole of a statement, awaited or not. */
export function callMadeBy(statement: ts.Statement): ts.CallExpression | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  const node = ts.isAwaitExpression(statement.expression) ? statement.expression.expression : statement.expression;
  return ts.isCallExpression(node) ? node : undefined;
}

/** Whether a statement calls `process.exit`, or a function of this file that is typed `never` or can only throw. */
export function neverReturns(statement: ts.Statement): boolean {
  const call = callMadeBy(statement);
  if (!call) return false;
  const fn = localFunction(call);
  return fn ? onlyThrows(fn) : calleeName(call) === 'process.exit';
}

const onlyThrows = perNode((fn: FunctionNode): boolean => {
  if (fn.type) return fn.type.kind === ts.SyntaxKind.NeverKeyword;
  if (!fn.body || !ts.isBlock(fn.body) || fn.asteriskToken || hasModifier(fn, ts.SyntaxKind.AsyncKeyword)) return false;
  return fn.body.statements.some(ts.isThrowStatement) && findOwn(fn.body, ts.isReturnStatement).length === 0;
});

/** The condition of an imported `assert` or `invariant`, or of a function of this file that is typed `asserts`. */
export function assertedBy(call: ts.CallExpression): ts.Expression | undefined {
  const { type, parameters = [] } = localFunction(call) ?? {};
  if (type && ts.isTypePredicateNode(type) && type.assertsModifier && !type.type) {
    return call.arguments[parameters.findIndex(({ name }) => name.getText() === type.parameterName.getText())];
  }
  const method = methodCall(call);
  const callee = method?.name === 'ok' ? method.receiver : call.expression;
  const declaration = ts.isIdentifier(callee) && /^(?:assert|ok|invariant)$/.test(callee.text) && variableOf(callee);
  return declaration && ASSERTION_MODULE.test(moduleOf(declaration)?.getText() ?? '') ? call.arguments[0] : undefined;
}

function moduleOf(declaration: ts.Node): ts.Expression | undefined {
  const value = ts.findAncestor(declaration, ts.isVariableDeclaration)?.initializer;
  if (value && ts.isCallExpression(value) && calleeName(value) === 'require') return value.arguments[0];
  return ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
}

function localFunction({ expression: callee }: ts.CallExpression): FunctionNode | undefined {
  const declaration = variableOf(callee);
  const fn = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return declaration && fn && isFunction(fn) && !isReassigned(declaration) ? fn : undefined;
}
