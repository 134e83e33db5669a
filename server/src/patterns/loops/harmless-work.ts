import { ts } from 'ts-morph';
import { commandOfMethod } from '../../commands/methods';
import { commandHasFlag } from '../../commands/table';
import { functionBehind } from '../../flow/origins';
import { variablesIn } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import {
  calleeName,
  findAll,
  findOwn,
  type Invocation,
  isAssignment,
  isInvocation,
  methodCall,
} from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { CLOSES } from '../connections/creations';
import { listsOf } from '../lists/lists';

const MAX_NESTING = 2;
const BUILT_IN =
  /^(?:(?:console|JSON|Math|Number|Object|Array|Date|Buffer|Promise)\.\w+|String|Number|Boolean|BigInt|parse(?:Int|Float)|isNaN|(?:en|de)codeURIComponent)$/;
const BUILT_IN_CLASS = /^(?:Date|Map|Set|\w*Error)$/;
const TEXT_OR_LIST_METHOD =
  /^(?:to(?:String|LowerCase|UpperCase|ISOString|Fixed)|getTime|trim|split|slice|substring|replace(?:All)?|(?:starts|ends)With|pad(?:Start|End)|includes|indexOf|join|concat|map|flat|filter|some|every)$/;

function onlyReads({ command }: Operation): boolean {
  return commandHasFlag(command, 'readonly');
}

export function invocationsIn(node: ts.Node): Invocation[] {
  return findAll(node, isInvocation);
}

/** Whether a call is known to write nothing to Redis and to do nothing that outlasts the process. Its arguments are not judged. */
export function isHarmless(context: SourceContext, node: Invocation, nesting = MAX_NESTING): boolean {
  const command = context.index.at(node);
  if (command) return onlyReads(command);
  if (ts.isNewExpression(node)) return BUILT_IN_CLASS.test(node.expression.getText());
  const computes = (callee: ts.Expression): boolean => onlyComputes(context, callee, nesting);
  const isOwnFunction = (value: ts.Expression): boolean => functionBehind(context.usage, value) !== undefined;
  if (isOwnFunction(node.expression)) return computes(node.expression);
  if (!node.arguments.filter(isOwnFunction).every(computes)) return false;
  if (BUILT_IN.test(calleeName(node))) return true;
  const method = methodCall(node);
  return method !== undefined && (TEXT_OR_LIST_METHOD.test(method.name) || isCollection(context, method.receiver));
}

/** Whether a call writes to Redis or closes a client, itself or through the functions of this file. */
export function visiblyWrites(context: SourceContext, node: Invocation): boolean {
  const { index, usage } = context;
  return [node, ...bodiesRunBy(context, [node]).flatMap(invocationsIn)].some((each) => {
    const command = index.at(each);
    if (command) return !onlyReads(command);
    const method = methodCall(each);
    return method !== undefined && CLOSES.test(method.name) && usage.clientOf(method.receiver) !== undefined;
  });
}

/** The same for a call in another file. A callback that it registers, such as a shutdown handler, does not run with it. */
export function writesElsewhere({ usage }: SourceContext, node: Invocation): boolean {
  const calls = new Set([node]);
  for (const call of calls) {
    const method = methodCall(call);
    if (method && usage.clientOf(method.receiver)) {
      const command = commandOfMethod(method.name)?.command;
      if (CLOSES.test(method.name) || (command && commandHasFlag(command, 'write'))) return true;
    } else {
      const body = functionBehind(usage, call.expression)?.body;
      for (const inner of body ? findOwn(body, isInvocation) : []) calls.add(inner);
    }
  }
  return false;
}

/** The bodies of this file's functions that some calls run or are given, directly or not. */
export function bodiesRunBy({ usage, file, index }: SourceContext, calls: Invocation[]): ts.Node[] {
  const pending = new Set(calls);
  const bodies = new Set<ts.Node>();
  for (const call of pending) {
    for (const callee of index.at(call) ? [] : [call.expression, ...(call.arguments ?? [])]) {
      const body = functionBehind(usage, callee)?.body;
      if (body?.getSourceFile() !== file || bodies.has(body)) continue;
      bodies.add(body);
      for (const inner of invocationsIn(body)) pending.add(inner);
    }
  }
  return [...bodies];
}

/** An array, a Set or a Map. On anything else, `set` or `push` may be a wrapper of a command. */
function isCollection(context: SourceContext, value: ts.Expression): boolean {
  const origin = context.usage.evaluator.definition(value);
  if (ts.isNewExpression(origin)) return /^(?:Map|Set|Array)$/.test(origin.expression.getText());
  return /^(?:array|set)$/.test(listsOf(context).listOf(value).form ?? '');
}

/** A function such as a key builder, which neither reads nor changes a variable that changes. */
function onlyComputes(context: SourceContext, callee: ts.Expression, nesting: number): boolean {
  const body = nesting > 0 ? functionBehind(context.usage, callee)?.body : undefined;
  if (!body || findAll(body, isAssignment).length > 0) return false;

  return (
    !variablesIn(body).some((variable) => isReassigned(variable)) &&
    invocationsIn(body).every((inner) => isHarmless(context, inner, nesting - 1))
  );
}
