import { ts } from 'ts-morph';
import { DELETES, does, factsOf } from '../../commands/table';
import { callableAround } from '../../flow/functions';
import { areExclusive, guardsBetween } from '../../flow/guards';
import { isPresenceTest } from '../../flow/presence';
import { comesFrom } from '../../flow/sources';
import { destinationOf } from '../../flow/destinations';
import { measuredList } from '../../flow/loops';
import { passedTo } from '../../flow/step-forward';
import { pastFallbacks } from '../../flow/trail';
import type { SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { mayBeSameKey, sameKey } from '../../model/sameness';
import { readsWholeCollection } from '../../model/whole-reads';
import { contains, returnedExpressions } from '../../syntax/nodes';
import { activityOf, operationsByActivity } from '../activities';
import { VALUE_READS } from '../caching/cache-commands';
import { LISTS_FIELDS } from '../replies/empty-hashes';
import { replyLevels, resultTrail } from '../replies/reply-levels';
import { namesCopy } from '../vocabulary/data-names';
import { functionNameAt, labelOf } from '../vocabulary/words';
import { namesRemoval } from '../vocabulary/work-names';
import type { Decision, Gap } from './race';
import { singleUseEvidence } from './single-use';
import { FOUND, supposing } from './supposed-replies';

/** A delete of what was read, as the way to take it. */
export function takingOf(context: SourceContext, gap: Gap): Decision | undefined {
  const { read, write } = gap;
  if (readsWholeCollection(read)) return isDrain(context, gap) ? { kind: 'drain' } : undefined;
  const evidence = VALUE_READS.has(read.command) && !read.batch ? singleUseEvidence(context, read, write) : undefined;
  return evidence && { kind: 'single use', evidence };
}

function isDrain(context: SourceContext, gap: Gap): boolean {
  const { key, node } = gap.read;
  if (!key || namesCopy(labelOf(key)) || gap.read.keys.length > 1) return false;
  const name = functionNameAt(node);
  const isRemoval = namesRemoval(name) && !/^(?:get|read|fetch|flush)/.test(name);
  return !isRemoval && usesElements(gap) && runsWhenFilled(gap) && !isTeardown(context, gap) && !isCopy(context, key);
}

/** A hash is a collection where its fields are gone through, and otherwise a record. */
function usesElements({ read, write }: Gap): boolean {
  const isReturned = ({ call }: { call: ts.CallExpression }): boolean => {
    const fn = callableAround(call);
    return fn !== undefined && comesFrom(returnedExpressions(fn), call);
  };
  if (!replyLevels(read).slice(0, -1).every(isReturned) || destinationOf(read.node).isReturned) return false;
  const uses = pastFallbacks(resultTrail(read)).reads.filter((use) => !areExclusive(use, write.node));
  if (factsOf(read.command).reply !== 'record')
    return uses.some((use) => !isPresenceTest(use) && !measuredList(use.parent as ts.Expression));
  return uses.some((use) => {
    const fields = passedTo(use, LISTS_FIELDS);
    return fields ? !measuredList(fields.parent as ts.Expression) : ts.isForInStatement(use.parent);
  });
}

/** A delete on an error, or on some other condition than that there are elements, throws them away on purpose. */
function runsWhenFilled({ read, write }: Gap): boolean {
  const handler = ts.findAncestor(write.node, ts.isCatchClause);
  if (handler && !contains(handler, read.node)) return false;
  const stops = supposing(read, FOUND);
  return guardsBetween(read.node, write.node).every((guard) => {
    const branch = ts.findAncestor(guard.condition, ts.isStatement);
    const isEarlyExit = branch !== undefined && !contains(branch, write.node);
    return isEarlyExit ? !stops(guard) : stops({ ...guard, holds: !guard.holds });
  });
}

/** Work that also deletes keys which it has not read removes something for good, with all that belongs to it. */
function isTeardown(context: SourceContext, { write }: Gap): boolean {
  const calls = operationsByActivity(context).get(activityOf(write.node)) ?? [];
  const keysOf = (test: (call: Operation) => boolean): Key[] => calls.filter(test).flatMap(({ keys }) => keys);
  const read = keysOf(readsWholeCollection);
  return keysOf(({ command }) => DELETES.has(command)).some((key) => !read.some((other) => sameKey(key, other)));
}

/** Nobody adds to a key that a collection was moved or copied to. */
function isCopy({ operations }: SourceContext, key: Key): boolean {
  return operations.some(
    ({ command, keys }) => does(command, 'rename', 'store', 'move') && keys.some((other) => mayBeSameKey(key, other)),
  );
}
