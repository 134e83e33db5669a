import { ts } from 'ts-morph';
import { isPresenceTest } from '../../flow/presence';
import { chained } from '../../flow/step-forward';
import { elementTrail, memberTrail, parameterTrail, pastFallbacks, settledTrail, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import { LIST_METHODS } from '../../syntax/list-methods';
import { accessedName, isAccess, nameOfCall } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const requireExecCheck: Rule = {
  id: 'require-exec-check',
  summary: 'An ioredis pipeline or MULTI whose errors nobody reads.',
  severity: 'info',
  *check({ usage }) {
    for (const { runs, client, kind } of usage.batches) {
      for (const run of client.dialect.batchReplies === 'pairs' ? runs : []) {
        // A callback that is passed by name gets the replies too.
        const hasUnseenCallback = run.arguments.length > 0 && !parameterTrail(run.arguments[0], 1);
        const replies = hasUnseenCallback ? undefined : settledTrail(run);
        if (!replies || mayReadErrors(pastFallbacks(replies))) continue;
        // A failed command's value is null, which code that reads the values takes for an answer.
        const readsValues = replies.reads.some((read) => !isPresenceTest(read)) || replies.patterns.length > 0;
        const message = messages().replies.uncheckedBatch({ isMulti: kind === 'multi' });
        yield { at: nameOfCall(run), message, byDefault: readsValues ? undefined : 'hint' };
      }
    }
  },
};

function mayReadErrors(replies: Trail): boolean {
  const pairs = pastFallbacks(elementTrail(replies));
  if (!replies.reads.every(onlyReachesPairs) || !pairs.reads.every(onlyReachesValue)) return true;
  if ([...replies.patterns, ...pairs.patterns].some((pattern) => pattern.getText().includes('...'))) return true;
  const errors = memberTrail(pairs, (name) => name === '0');
  return errors.reads.length > 0 || errors.patterns.length > 0;
}

function onlyReachesPairs(read: ts.Expression): boolean {
  const { parent } = read;
  const visit = chained(read, ...LIST_METHODS.map, 'some', 'every');
  if (visit) return parameterTrail(visit.arguments[0], 0) !== undefined;
  const isLength = isAccess(parent) && accessedName(parent) === 'length';
  return isLength || ts.isElementAccessExpression(parent) || ts.isForOfStatement(parent) || isPresenceTest(read);
}

function onlyReachesValue(read: ts.Expression): boolean {
  return isAccess(read.parent) ? accessedName(read.parent) === '1' : isPresenceTest(read);
}
