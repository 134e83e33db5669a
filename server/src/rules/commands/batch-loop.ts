import { ts } from 'ts-morph';
import { isRepeatable } from '../../edits/safety';
import { freeName, useHelper } from '../../edits/declarations';
import { losesComment } from '../../edits/edit';
import { replyOf } from '../../flow/replies';
import { sameClient } from '../../flow/sameness';
import { enclosingScope, findAll, findOwn, perNode, unwrap } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { type Fix, perAnalysis, type SourceContext, unsafeFix } from '../rule';
import { asItemLoop, dependsOnTurn, type ItemLoop, replaceHeader } from './item-loop';
import { pipelinedHelper, pipelinedStreamHelper } from './loop-helpers';
import { isReplaceable } from './replaceable';
import { sendAhead } from './send-ahead';

/** Keeps the loop, and has it go over a helper that talks to Redis a chunk at a time. */
export function batchLoop(context: SourceContext, node: ts.IterationStatement): Fix | undefined {
  return fixerOf(context)(node);
}

/** The findings of one loop share one fix. */
const fixerOf = perAnalysis((context) => perNode((node: ts.IterationStatement) => fixLoop(context, node)));

function fixLoop(context: SourceContext, node: ts.IterationStatement): Fix | undefined {
  const loop = asItemLoop(context, node);
  const call = loop?.calls[0];
  if (!loop || !call || !loop.calls.every(isMovable) || !onlySendsCommands(loop)) return undefined;
  if (dependsOnTurn(call.receiver, loop)) return undefined;

  const isCluster = call.client.topology === 'cluster' || call.client.topology === 'either';
  const fix =
    replyOf(call.node).isDiscarded && !isCluster
      ? queueInPipeline(context, call, loop)
      : sendAhead(context, call, loop, isCluster);
  return fix?.edits.some((edit) => edit.end <= node.end && losesComment(node, edit)) ? undefined : fix;
}

function isMovable(call: RedisCall): boolean {
  return isReplaceable(call) && call.form === 'method' && !ts.isOptionalChain(call.node) && isRepeatable(call.receiver);
}

/** The client will be named before the loop, so the loop must not test it first, or hand it to other code. */
function onlySendsCommands({ node, calls }: ItemLoop): boolean {
  const receivers = new Set<ts.Node>(calls.map(({ receiver }) => unwrap(receiver)));
  const clients = new Set([...receivers].map((receiver) => receiver.getText()));
  const names = [
    ...findAll(node.statement, ts.isIdentifier),
    ...findAll(node.statement, ts.isPropertyAccessExpression),
  ];
  return names.every((name) => receivers.has(name) || !clients.has(name.getText()));
}

/** For a loop that waits for nothing but commands whose replies it drops. */
function queueInPipeline(context: SourceContext, call: RedisCall, loop: ItemLoop): Fix | undefined {
  const { node, calls } = loop;
  const isQueueable = (each: RedisCall): boolean =>
    sameClient(each, call) &&
    enclosingScope(each.node) === enclosingScope(node) &&
    ts.isAwaitExpression(each.node.parent) &&
    ts.isExpressionStatement(each.node.parent.parent);
  const waits =
    findOwn(node.statement, ts.isAwaitExpression).length + findOwn(node.statement, ts.isYieldExpression).length;
  if (!calls.every(isQueueable) || waits > calls.length || findOwn(node.statement, ts.isTryStatement).length > 0)
    return undefined;

  const size = context.settings.limits.maxBatchSize;
  const helper = loop.isStream
    ? useHelper(node, 'pipelinedStream', (name) => pipelinedStreamHelper(name, call.client.dialect, size))
    : useHelper(node, 'pipelined', (name) => pipelinedHelper(name, call.client.dialect, size));
  const pipeline = freeName(context.file, 'queue');
  return unsafeFix(`Send the commands in pipelines of ${size} items`, [
    replaceHeader(
      loop,
      `for await (const [${loop.item.getText()}, ${pipeline}] of ${helper.name}(${call.receiver.getText()}, ${loop.items}))`,
    ),
    ...calls.map((each) => ({ start: each.node.parent.getStart(), end: each.receiver.end, text: pipeline })),
    ...helper.edits,
  ]);
}
