import { ts } from 'ts-morph';
import { isAssignment, isFunction, methodCall, wrapped } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';

/** Where the result of a call goes. */
export interface Destination {
  /** The call with its `await`, casts, parentheses and `.catch(...)`. */
  expression: ts.Expression;
  isAwaited: boolean;
  /** Nobody can see the value: the expression is a statement of its own, or under `void`. */
  isDiscarded: boolean;
  isReturned: boolean;
  /** The variable, the pattern or the `.then` parameter that receives the settled value. */
  binding: ts.BindingName | undefined;
  /** Each place where the whole settled value is read: the uses of its variable, or else the awaited expression. */
  uses: ts.Expression[];
}

/** For a command in a batch, ask about the batch's `exec()` instead: the command's own call only gives the batch. */
export function destinationOf(call: ts.CallExpression): Destination {
  let expression = wrapped(call);
  for (let next = chained(expression, 'catch', 'finally'); next; next = chained(expression, 'catch', 'finally')) {
    expression = wrapped(next);
  }
  const isAwaited = ts.isAwaitExpression(expression.parent);
  if (isAwaited) expression = wrapped(expression.parent as ts.AwaitExpression);

  const { parent } = expression;
  const binding = isAwaited ? receivingName(expression) : thenParameter(expression);
  const isDiscarded = ts.isExpressionStatement(parent) || ts.isVoidExpression(parent);
  const isReturned = ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === expression);
  const direct = isAwaited && !isDiscarded ? [expression] : [];
  return {
    expression,
    isAwaited,
    isDiscarded,
    isReturned,
    binding,
    // Lazy, because a variable that is used again and again has many uses, and few callers want them.
    get uses() {
      return binding ? usesOf(binding) : direct;
    },
  };
}

/** The reads of a variable after the place where `name` gives it a value. A pattern has none. */
export function usesOf(name: ts.BindingName): ts.Identifier[] {
  const declaration = ts.isIdentifier(name) ? declarationOf(name) : undefined;
  const isRead = (use: ts.Identifier): boolean => !isAssignment(use.parent) || use.parent.left !== use;
  return declaration ? referencesTo(declaration).filter((use) => use.pos >= name.end && isRead(use)) : [];
}

/** The call `expression.name(...)`, for one of the names. */
export function chained(expression: ts.Expression, ...names: string[]): ts.CallExpression | undefined {
  const call = expression.parent.parent as ts.Node | undefined;
  const method = call && methodCall(call);
  return method?.receiver === expression && names.includes(method.name) ? (call as ts.CallExpression) : undefined;
}

function receivingName(expression: ts.Expression): ts.BindingName | undefined {
  const { parent } = expression;
  if (ts.isVariableDeclaration(parent)) return parent.name;
  const isPlainAssignment = isAssignment(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return isPlainAssignment && ts.isIdentifier(parent.left) ? parent.left : undefined;
}

function thenParameter(expression: ts.Expression): ts.BindingName | undefined {
  const callback = chained(expression, 'then')?.arguments[0];
  return callback && isFunction(callback) ? callback.parameters[0]?.name : undefined;
}
