import { ts } from 'ts-morph';
import type { Resolver } from '../resolve/resolved';
import { only } from '../resolve/resolved';
import { findOwn, type FunctionNode, isFunction, returnedExpressions, unwrap, wrapped } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { exits, isEndless } from './guards';
import { callTaking, stepForward } from './step-forward';
import { trailOf } from './trail';

/** The call that gives a call's result to the code round it: itself, or the runner in `withRetry(() => call)`. */
export function pastRunners(resolver: Resolver, call: ts.CallExpression): ts.CallExpression {
  const first = stepForward(wrapped(call));
  const step = first.kind === 'awaited' ? stepForward(wrapped(first.node)) : first;
  const runner = step.kind === 'returned' && step.node ? callTaking(step.node) : undefined;
  return runner && workRunBy(resolver, runner) === call ? pastRunners(resolver, runner) : call;
}

/** The `work` of `withRetry(() => work)`, when the callee is shown to end with that result or with an error. */
export function workRunBy(resolver: Resolver, call: ts.CallExpression): ts.Expression | undefined {
  const position = call.arguments.findIndex((argument) => isFunction(unwrap(argument)));
  const callback = call.arguments[position] && unwrap(call.arguments[position]);
  const [result, ...others] = callback && isFunction(callback) ? (resultsOf(callback) ?? []) : [];
  if (!result || others.length > 0) return undefined;
  const callee = only(resolver.valueOf(call.expression));
  if (callee?.kind !== 'function' || !isFunction(callee.node)) return undefined;
  resolver.project.memo.enter(callee.node);
  return givesResultOf(callee.node, position) ? result : undefined;
}

function givesResultOf(runner: FunctionNode, position: number): boolean {
  const parameter = runner.parameters[position];
  if (!parameter || isReassigned(parameter)) return false;
  const isWork = (node: ts.Expression | undefined): boolean => variableOf(node) === parameter;
  const isResult = (node: ts.Expression): boolean => {
    if (ts.isCallExpression(node))
      return isWork(node.expression) || (callsItself(runner, node) && isWork(node.arguments[position]));
    const variable = variableOf(node, ts.isVariableDeclaration);
    const given = variable?.initializer;
    if (!given || isReassigned(variable)) return false;
    return ts.isCallExpression(settled(given)) && isResult(settled(given)) && isOnlyReturned(given);
  };
  return resultsOf(runner)?.every(isResult) ?? false;
}

function callsItself(fn: FunctionNode, { expression }: ts.CallExpression): boolean {
  const callee = variableOf(expression);
  return callee === fn || (callee !== undefined && ts.isVariableDeclaration(callee) && callee === fn.parent);
}

function isOnlyReturned(value: ts.Expression): boolean {
  return trailOf(value).reads.every((read) => stepForward(read).kind === 'returned');
}

/** What a function may end with. Nothing when it may end with no value, as after a `catch` that only logs. */
function resultsOf(fn: FunctionNode): ts.Expression[] | undefined {
  const results = returnedExpressions(fn);
  if (!fn.body || fn.asteriskToken || results.length === 0) return undefined;
  const mayGiveNothing =
    ts.isBlock(fn.body) && (!isLeft(fn.body) || findOwn(fn.body, ts.isReturnStatement).length > results.length);
  return mayGiveNothing ? undefined : results.map(settled);
}

/** Whether no path comes to a block's end. */
function isLeft(block: ts.Block): boolean {
  const last = block.statements.at(-1);
  if (last && ts.isTryStatement(last))
    return isLeft(last.tryBlock) && (!last.catchClause || isLeft(last.catchClause.block));
  if (last && ts.isIterationStatement(last, false))
    return isEndless(last) && findOwn(last, ts.isBreakStatement).length === 0;
  return exits(block);
}

function settled(written: ts.Expression): ts.Expression {
  const node = unwrap(written);
  return ts.isAwaitExpression(node) ? unwrap(node.expression) : node;
}
