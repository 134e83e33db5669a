import { ts } from 'ts-morph';
import { functionName } from '../flow/functions';
import { perAnalysis } from '../model/context';
import { calleeName, enclosingScope, type FunctionNode, methodCall, perNode, wrapped } from '../syntax/nodes';
import { groupBy, perSubject } from './lookups';
import { HANDLER_NAME } from './vocabulary/work-names';

const HANDLER_DECORATOR =
  /^(?:Get|Post|Put|Patch|Delete|All|Query|Mutation|MessagePattern|EventPattern|SubscribeMessage|Process)$/;
const ROUTE_METHOD = /^(?:get|post|put|patch|delete|all)$/;
const TAKES_JOB = /^(?:process|consume|schedule|scheduleJob)$/;
const REPEATED_EVENT = /^(?:connection|request|message|data)$/;

const LISTENS = /^(?:on|once|add(?:Event)?Listener)$/;

/** One piece of work: a function with the callbacks that carry it on, or a file's top level. */
type Activity = FunctionNode | ts.SourceFile;

export function activityOf(node: ts.Node): Activity {
  let scope = enclosingScope(node);
  while (!ts.isSourceFile(scope) && isStep(scope)) scope = enclosingScope(scope);
  return scope;
}

/** The operations of each activity, in source order. */
export const operationsByActivity = perAnalysis(({ operations }) =>
  groupBy(operations, ({ node }) => [activityOf(node)]),
);

/** The activities that send a command. */
export const activitiesSending = perSubject(({ operations }, command: string): Set<Activity> => {
  const senders = operations.filter((call) => call.command === command);
  return new Set(senders.map(({ node }) => activityOf(node)));
});

/** A callback of a promise, a loop or a transaction. A handler or a listener runs in its own time. */
const isStep = perNode(
  (fn: FunctionNode): boolean =>
    functionName(fn) === undefined &&
    !ts.isReturnStatement(fn.parent) &&
    !isHandler(fn) &&
    !isWrappedAndNamed(fn) &&
    !LISTENS.test(methodCall(fn.parent)?.name ?? ''),
);

/** Whether a function's shape shows that it runs for each request, message or tick. */
export function isHandler(fn: FunctionNode): boolean {
  if (HANDLER_NAME.test(functionName(fn) ?? '')) return true;
  if (!ts.isConstructorDeclaration(fn) && /^_?(?:req|request)$/.test(fn.parameters[0]?.name.getText() ?? ''))
    return true;
  const decorators = ts.canHaveDecorators(fn) ? (ts.getDecorators(fn) ?? []) : [];
  if (decorators.some(({ expression }) => HANDLER_DECORATOR.test(calleeName(expression)))) return true;

  const call = ts.isExpression(fn) ? wrapped(fn).parent : undefined;
  if (call && ts.isNewExpression(call)) return /^(?:Worker|CronJob)$/.test(call.expression.getText());
  if (!call || !ts.isCallExpression(call)) return false;
  const [first] = call.arguments;
  const subject = first && ts.isStringLiteralLike(first) ? first.text : '';
  const method = methodCall(call)?.name ?? '';
  if (method === 'on') return REPEATED_EVENT.test(subject);
  if (method === 'use') return /^(?:c|ctx|context|socket)$/.test(fn.parameters[0]?.name.getText() ?? '');
  // A procedure of tRPC takes only its function. A database's `query` takes the statement first.
  if (method === 'query' || method === 'mutation') return first === fn;
  if (TAKES_JOB.test(method)) return first !== fn || method === 'process';
  return calleeName(call) === 'setInterval' || (ROUTE_METHOD.test(method) && subject.startsWith('/'));
}

export function isInHandler(node: ts.Node): boolean {
  const runner = activityOf(node);
  return !ts.isSourceFile(runner) && isHandler(runner);
}

/** `export const load = traced(async (id) => ...)`. Without parameters it may be a memoised one. */
function isWrappedAndNamed(fn: FunctionNode): boolean {
  const call = fn.parent;
  const isWrapper =
    ts.isCallExpression(call) && ts.isIdentifier(call.expression) && !/plugin|^fp$/i.test(call.expression.text);
  return isWrapper && ts.isVariableDeclaration(call.parent) && fn.parameters.length > 0;
}
