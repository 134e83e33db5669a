import { ts } from 'ts-morph';
import { commandHasFlag, does } from '../../commands/table';
import { awaitFix } from '../../fixes/add-await';
import { destinationOf } from '../../flow/destinations';
import { callableAround } from '../../flow/functions';
import { exits, isTested, statementsOf } from '../../flow/guards';
import { functionBehind } from '../../flow/origins';
import { isPresenceTest } from '../../flow/presence';
import { memberTrail, trailOf } from '../../flow/trail';
import { messages } from '../../messages';
import { type Operation, returnsPromise } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { answersPredicate, isChained, needsValue } from '../../patterns/replies/promise-uses';
import { isReplyUntouched } from '../../patterns/replies/reply-levels';
import { replyCall } from '../../patterns/replies/reply-trail';
import {
  contains,
  enclosingScope,
  findOwn,
  hasModifier,
  isAccess,
  isAssignment,
  methodCall,
  nameOfCall,
} from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import type { Report, Rule } from '../rule';

export const requireAwait: Rule = {
  id: 'require-await',
  summary: "A command's promise used as a condition or as its reply.",
  severity: 'error',
  fix: 'await it',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.operations) {
      const isWrapped = call.origin === 'wrapper' || call.origin === 'library';
      const isJudged = isWrapped || (call.via.length === 0 && mustBeAwaited(call));
      const misuse = isJudged && !reported.has(call.node) && misuseOf(context, replyCall(call));
      if (!misuse || (call.origin === 'wrapper' && !givesPromise(context, call))) continue;
      reported.add(call.node);
      const returnsPromises = isWrapped || returnsPromise(call);
      const fixes: Report['fixes'] = () => [awaitFix(context, messages().replies.awaitReply, replyCall(call))];
      yield {
        at: call.name,
        // The fault is the caller's, whatever it passes to a wrapper.
        calls: isWrapped ? [] : [call],
        message: returnsPromises
          ? messages().replies.unawaitedCommand({ command: call.command, misuse })
          : messages().replies.replyGoesToCallback({ command: call.command }),
        fixes,
        callerFixes: isWrapped ? fixes : undefined,
      };
    }
    for (const { runs, client } of context.usage.batches) {
      for (const run of client.dialect.returnsPromises ? runs : []) {
        const misuse = misuseOf(context, run);
        if (!misuse) continue;
        yield {
          at: nameOfCall(run),
          message: messages().replies.unawaitedBatch({ misuse }),
          fixes: () => [awaitFix(context, messages().replies.awaitReplies, run)],
        };
      }
    }
  },
};

function mustBeAwaited(call: Operation): boolean {
  const { batch, form, command, hasExtraArguments } = call;
  // Upstash's `subscribe` gives an emitter at once.
  if (batch || form === 'iterator' || does(command, 'subscribe', 'unsubscribe')) return false;
  // A call in node-redis 3 says whether it was sent at once, which a writer may want to know.
  return returnsPromise(call) || (commandHasFlag(command, 'readonly') && !hasExtraArguments);
}

/** Whether a wrapper is `async`, or hands on the command's own promise. */
function givesPromise({ usage }: SourceContext, call: Operation): boolean {
  const fn = functionBehind(usage, call.node.expression);
  if (!fn || fn.asteriskToken) return false;
  if (hasModifier(fn, ts.SyntaxKind.AsyncKeyword)) return true;
  const isOwn = call.via.slice(0, 1).every(({ node }) => callableAround(node) === fn);
  return isOwn && returnsPromise(call) && mustBeAwaited(call) && isReplyUntouched(call);
}

function misuseOf(context: SourceContext, call: ts.CallExpression): 'condition' | 'value' | undefined {
  const { expression, isAwaited } = destinationOf(call);
  if (isAwaited) return undefined;
  const trail = trailOf(expression);
  // A variable that is assigned later, or a call through `?.`, may hold nothing: testing for that is sound.
  const isDeclared = trail.names.every(({ parent }) => ts.isVariableDeclaration(parent));
  const isSettled = trail.reads.some((read) => ts.isAwaitExpression(read.parent) || isChained(read));
  const isCertain =
    isDeclared && (!ts.isOptionalChain(call) || trail.reads.some((read) => goesOnWithClient(call, read)));
  const mayBeReset = (read: ts.Expression): boolean =>
    enclosingScope(read) !== enclosingScope(call) && trail.names.some(({ parent }) => isReassigned(parent));
  const isCondition = (read: ts.Expression): boolean =>
    isCertain ? isPresenceTest(read) && !isSettled && !mayBeReset(read) : read === expression && isTested(read);
  if (trail.reads.some((read) => isCondition(read) || answersPredicate(context, read))) return 'condition';
  if (!isDeclared && !trail.names.every((name) => trail.reads.every((read) => isInBlockOf(name, read))))
    return undefined;
  const isTakenApart = trail.patterns.length > 0 && memberTrail(trail, (name) => name === 'then').names.length === 0;
  return isTakenApart || trail.reads.some((read) => needsValue(context, read)) ? 'value' : undefined;
}

/** After `if (reply) return`, a test for the client's presence would leave a further call on that client no purpose. */
function goesOnWithClient(call: ts.CallExpression, read: ts.Expression): boolean {
  const { parent: test } = read;
  const client = methodCall(call)?.receiver;
  if (!client || !ts.isIfStatement(test) || test.elseStatement || !exits(test.thenStatement)) return false;
  const later = statementsOf(test.parent).filter(({ pos }) => pos >= test.end);
  const uses = later
    .flatMap((statement) => findOwn(statement, isAccess))
    .filter((use) => sameExpression(use.expression, client));
  const isMadeAnew = later.some((statement) =>
    findOwn(statement, isAssignment).some(({ left }) => sameExpression(left, client)),
  );
  return uses.length > 0 && !isMadeAnew;
}

/** Outside the block that assigns it, a variable may hold something else. */
function isInBlockOf(name: ts.Identifier, read: ts.Expression): boolean {
  const block = ts.findAncestor(name, ts.isStatement)?.parent;
  return block !== undefined && !ts.isIfStatement(block) && contains(block, read);
}
