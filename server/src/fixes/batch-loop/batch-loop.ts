import { ts } from 'ts-morph';
import { mayBeSharded } from '../../clients/dialect';
import { isRepeatable } from '../../flow/certainty';
import { destinationOf } from '../../flow/destinations';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { sameClient } from '../../model/sameness';
import { enclosingScope, findOwn, perNode, unwrap } from '../../syntax/nodes';
import { freeName, useHelper } from '../edits/declarations';
import { type Fix, manualFix } from '../fix';
import { canTakeSteps } from '../round-trips';
import { pipelinedHelper, pipelinedStreamHelper } from './loop-helpers';
import {
  asItemLoop,
  countWaits,
  dependsOnTurn,
  type ItemLoop,
  namesAndMembersIn,
  replaceHeader,
} from './rewritable-loop';
import { sendAhead } from './send-ahead';

/**
 * Keeps the loop, and has it go over a helper that talks to Redis a chunk at a time. Commands then run before or after the rest
 * of their turn, and past a failure or an early exit. Only the author knows whether that matters.
 */
export function batchLoop(context: SourceContext, node: ts.IterationStatement): Fix | undefined {
  return fixerOf(context)(node);
}

/** The findings of one loop share one fix. */
const fixerOf = perAnalysis((context) => perNode((node: ts.IterationStatement) => fixLoop(context, node)));

function fixLoop(context: SourceContext, node: ts.IterationStatement): Fix | undefined {
  const loop = asItemLoop(context, node);
  const call = loop?.calls[0];
  if (!loop || !call || !loop.calls.every((each) => isMovable(context, each)) || !onlySendsCommands(loop))
    return undefined;
  if (dependsOnTurn(call.receiver, loop)) return undefined;

  const isCluster = mayBeSharded(call.client.topology);
  return destinationOf(call.node).isDiscarded && !isCluster
    ? queueInPipeline(context, call, loop)
    : sendAhead(context, call, loop, isCluster);
}

function isMovable(context: SourceContext, call: Operation): boolean {
  return canTakeSteps(context, call) && !ts.isOptionalChain(call.node) && isRepeatable(call.receiver);
}

/** The client will be named before the loop, so the loop must not test it first, or hand it to other code. */
function onlySendsCommands({ node, calls }: ItemLoop): boolean {
  const receivers = new Set<ts.Node>(calls.map(({ receiver }) => unwrap(receiver)));
  const clients = new Set([...receivers].map((receiver) => receiver.getText()));
  return namesAndMembersIn(node.statement).every((name) => receivers.has(name) || !clients.has(name.getText()));
}

/** For a loop that waits for nothing but commands whose replies it drops. */
function queueInPipeline(context: SourceContext, call: Operation, loop: ItemLoop): Fix | undefined {
  const { node, calls } = loop;
  const isQueueable = (each: Operation): boolean =>
    sameClient(each, call) &&
    enclosingScope(each.node) === enclosingScope(node) &&
    ts.isAwaitExpression(each.node.parent) &&
    ts.isExpressionStatement(each.node.parent.parent);
  const hasTry = findOwn(node.statement, ts.isTryStatement).length > 0;
  if (!calls.every(isQueueable) || countWaits(node.statement) > calls.length || hasTry) return undefined;

  const size = context.settings.limits.maxBatchSize;
  const helper = loop.isStream
    ? useHelper(node, 'pipelinedStream', (name) => pipelinedStreamHelper(name, call.client.dialect, size))
    : useHelper(node, 'pipelined', (name) => pipelinedHelper(name, call.client.dialect, size));
  const pipeline = freeName(context.file, 'queue');
  return manualFix(messages().commands.sendInPipelines({ size }), [
    replaceHeader(
      loop,
      `for await (const [${loop.item.getText()}, ${pipeline}] of ${helper.name}(${call.receiver.getText()}, ${loop.items}))`,
    ),
    ...calls.map((each) => ({ start: each.node.parent.getStart(), end: each.receiver.end, text: pipeline })),
    ...helper.edits,
  ]);
}
