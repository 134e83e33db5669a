import { ts } from 'ts-morph';
import { functionName, isPrivateFunction, mentionsOf } from '../../flow/functions';
import { loopsAround } from '../../flow/loops';
import { calleeName, enclosingFunction, type FunctionNode, methodCall, perNode, wrapped } from '../../syntax/nodes';
import { HANDLER_NAME, ONE_OFF_FILE, START_UP_NAME, START_UP_TASK, START_UP_VERB } from '../vocabulary/work-names';

const HANDLER_DECORATOR =
  /^(?:Get|Post|Put|Patch|Delete|All|Query|Mutation|MessagePattern|EventPattern|SubscribeMessage|Process)$/;
const ROUTE_METHOD = /^(?:get|post|put|patch|delete|all)$/;
const TAKES_JOB = /^(?:process|consume|schedule|scheduleJob)$/;
const REPEATED_EVENT = /^(?:connection|request|message|data)$/;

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

/** The function whose runs decide how often `node` runs: a plain callback runs with the function around it. */
export function runnerOf(node: ts.Node): FunctionNode | undefined {
  const fn = enclosingFunction(node);
  return !fn || functionName(fn) !== undefined || isHandler(fn) || isWrappedAndNamed(fn) ? fn : runnerOf(fn);
}

/** Whether a function looks like start-up code or a script's body, by its name, its folder or who calls it here. */
export const runsOnce = perNode((fn: FunctionNode): boolean => {
  if (isHandler(fn)) return false;
  const name = functionName(fn) ?? '';
  const isDefaultWithInput = name === 'default' && fn.parameters.length > 0;
  if ((isStartUp(name) && !isDefaultWithInput) || ONE_OFF_FILE.test(fn.getSourceFile().fileName)) return true;
  const mentions = mentionsOf(fn).filter((mention) => !isExport(mention));
  const [only, ...others] = mentions;
  if (!only || others.length > 0 || loopsAround(only).length > 0) return false;
  const caller = runnerOf(only);
  const isCalled = ts.isCallExpression(only.parent) && only.parent.expression === only;
  if (!caller) return isCalled || /^(?:then|action|listen|once)$/.test(methodCall(only.parent)?.name ?? '');
  return isCalled && isPrivateFunction(fn) && !isHandler(caller) && isStartUp(functionName(caller) ?? '');
});

function isStartUp(name: string): boolean {
  return [START_UP_NAME, START_UP_VERB, START_UP_TASK].some((pattern) => pattern.test(name));
}

function isExport(mention: ts.Expression): boolean {
  const { parent } = mention;
  return ts.isExportSpecifier(parent) || ts.isShorthandPropertyAssignment(parent);
}

/** `export const load = traced(async (id) => ...)`. Without parameters it may be a memoised one. */
function isWrappedAndNamed(fn: FunctionNode): boolean {
  const call = fn.parent;
  const isWrapper =
    ts.isCallExpression(call) && ts.isIdentifier(call.expression) && !/plugin|^fp$/i.test(call.expression.text);
  return isWrapper && ts.isVariableDeclaration(call.parent) && fn.parameters.length > 0;
}
