import { ts } from 'ts-morph';
import { RAW_METHODS } from '../../clients/libraries';
import { commandOfMethod, MODULE_NAMESPACES } from '../../commands/methods';
import { destinationOf } from '../../flow/destinations';
import { isTested } from '../../flow/guards';
import { functionBehind, originOf } from '../../flow/origins';
import { callOf, callTaking, passedTo, stepForward } from '../../flow/step-forward';
import { createIds, Walk } from '../../flow/walk';
import type { Client } from '../../model/clients';
import { RUNS_BATCH } from '../../model/command-calls';
import type { SourceContext } from '../../model/context';
import { listCalledBy } from '../../syntax/list-methods';
import {
  accessedName,
  calledName,
  callsInOrder,
  contains,
  type Invocation,
  isInvocation,
  methodCall,
  returnedExpressions,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { isWrite, referencesTo } from '../../syntax/references';
import { isExported, variableOf } from '../../syntax/variables';
import { isDropped } from '../replies/rejections';

/** A batch that is filled and then forgotten. */
export interface UnsentBatch {
  /** The call or the construction that opens it. */
  start: Invocation;
  /** Each place in the file where it is dropped. None when it is taken for its own replies. */
  ends: ts.Expression[];
  client: Client;
}

/** The batches whose every use is in sight, and which none of those runs. */
export function unsentBatches(context: SourceContext): UnsentBatch[] {
  const { usage, file } = context;
  const starts = new Map<Invocation, Client>();
  for (const call of context.operations) {
    const start = call.batch && call.origin === 'direct' ? startOf(context, call.receiver) : undefined;
    if (start) starts.set(start, call.client);
  }
  // One that gets its commands as a list, or from a helper, has none here.
  for (const node of OPENS_BATCH.test(file.text) ? callsInOrder(file) : []) {
    const receiver = OPENS_BATCH.test(`.${calledName(node)}(`) ? methodCall(node)?.receiver : undefined;
    const client = receiver && usage.batchAt(node) && usage.clientOf(receiver);
    if (client) starts.set(node, client);
  }
  return [...starts].flatMap(([start, client]) => {
    const flow = flowOf(context, start);
    const [first] = start.arguments ?? [];
    // `multi({ pipeline: false })` opens a transaction on the connection itself.
    const given = first && ts.isCallExpression(start) && usage.evaluator.evaluate(first).kind;
    const isFilled = flow?.isFilled || (given && OPENS_BATCH.test(`.${calledName(start)}(`));
    return flow && isFilled && given !== 'object' ? [{ start, client, ends: flow.isMisread ? [] : flow.ends }] : [];
  });
}

const OPENS_BATCH = /\.(?:multi|MULTI|pipeline|batch)\(/;

/** Where the batch that an expression is was made for this code alone: by `new`, or by a function that only returns it. */
function startOf(context: SourceContext, receiver: ts.Expression): Invocation | undefined {
  const { usage, index, file } = context;
  let node = originOf(usage, receiver);
  for (let link; (link = index.at(node))?.batch && link.origin === 'direct';) node = originOf(usage, link.receiver);
  if (!isInvocation(node) || !contains(file, node)) return undefined;
  if (ts.isNewExpression(node)) return node;
  const fn = functionBehind(usage, node.expression);
  const results = fn ? returnedExpressions(fn).map(unwrap) : [];
  const opens = (result: ts.Expression): boolean => OPENS_BATCH.test(`.${methodCall(result)?.name}(`);
  return (results.length > 0 ? results : [node]).every(opens) ? node : undefined;
}

interface Flow {
  ends: ts.Expression[];
  isFilled: boolean;
  isMisread?: boolean;
}

/** Nothing when the batch is run, or goes where it may be. */
function flowOf(context: SourceContext, start: ts.Expression): Flow | undefined {
  const flow: Flow = { ends: [], isFilled: false };
  const idOf = createIds();
  const walk = new Walk<{ node: ts.Expression; isInHelper: boolean }>(({ node, isInHelper }) => idOf(node, isInHelper));
  walk.reach([{ node: start, isInHelper: false }]);
  const lost = walk.until(({ node, isInHelper }) => {
    const reach = (nodes: readonly ts.Expression[], isInside = isInHelper): void =>
      walk.reach(nodes.map((each) => ({ node: each, isInHelper: isInside })));
    const place = wrapped(node);
    const step = stepForward(place);
    // What a helper drops, its caller still has.
    const ends = isInHelper ? [] : flow.ends;
    if (isDropped(place)) ends.push(place);
    else if (isReadAsReplies(place)) flow.isMisread ||= !isInHelper;
    else if (step.kind === 'awaited' || step.kind === 'chosen') reach([step.node]);
    else if (step.kind === 'accessed') {
      const name = accessedName(step.node) ?? '';
      const owner = MODULE_NAMESPACES.has(name) ? step.node.parent : step.node;
      const call = callOf(owner);
      const isCommand = commandOfMethod(name) || RAW_METHODS.has(name) || owner !== step.node;
      if (call && isCommand && !RUNS_BATCH.has(name)) {
        flow.isFilled = true;
        reach([call]);
      } else if (call || (name !== 'length' && !destinationOf(step.node).isDiscarded)) return true;
    } else if (step.kind === 'assigned') {
      const declaration = variableOf(step.target, ts.isVariableDeclaration);
      if (!declaration || isExported(declaration)) return true;
      if (ts.isBinaryExpression(step.node)) reach([step.node]);
      reach(referencesTo(declaration).filter((use) => !isWrite(use)));
    } else if (step.kind === 'passed') {
      const fn = functionBehind(context.usage, step.node.expression);
      const parameter = fn?.body && fn.parameters[step.index];
      if (!parameter || parameter.dotDotDotToken || !ts.isIdentifier(parameter.name)) return true;
      reach(referencesTo(parameter), true);
      ends.push(place);
    } else {
      const gathering = gatheringOf(place);
      if (!gathering || !isDropped(destinationOf(gathering).expression)) return !isTested(place);
      ends.push(gathering);
    }
    return false;
  });
  return lost ? undefined : flow;
}

/** The `Promise.all` that a value is listed in, or mapped into. A batch is no promise, so that runs nothing. */
function gatheringOf(place: ts.Expression): ts.CallExpression | undefined {
  const step = stepForward(place);
  const map = step.kind === 'returned' && step.node ? callTaking(step.node) : undefined;
  const list = step.kind === 'listed' ? step.node : map && listCalledBy(map, 'map') && map;
  return list && passedTo(list, /^Promise\.all(?:Settled)?$/);
}

/** `const [a, b] = batch` and `batch[0]`, where the `exec` has been forgotten. */
function isReadAsReplies(place: ts.Expression): boolean {
  const { parent } = place;
  if (ts.isVariableDeclaration(parent)) return ts.isArrayBindingPattern(parent.name);
  return ts.isElementAccessExpression(parent) && ts.isNumericLiteral(parent.argumentExpression);
}
