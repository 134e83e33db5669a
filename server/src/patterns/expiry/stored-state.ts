import { ts } from 'ts-morph';
import { DELETES } from '../../commands/table';
import { variablesIn } from '../../flow/sources';
import type { Key, Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { textOf } from '../../resolve/value';
import { cacheFills } from '../caching/fills';
import { historyOf } from '../keys/key-history';
import { storedBy } from '../values/stored-values';
import { MENTIONS_CACHE, namesBookmark, namesCreation, namesTimedEntry } from '../vocabulary/data-names';
import { labelOf, nameOf, wordsOf } from '../vocabulary/words';

/** Whether a write looks like state that the application keeps on purpose, which a TTL could lose. */
export function looksLikeState(context: SourceContext, write: Operation, key: Key): boolean {
  if (MENTIONS_CACHE.test(labelOf(key))) return false;
  return isSingleSlot(context, write, key) || isIndexed(context, write) || remembersCreated(context, write, key);
}

/** One fixed key cannot fill memory. It records how far a job has come, or the job clears it on each run. */
function isSingleSlot(context: SourceContext, write: Operation, key: Key): boolean {
  if (textOf(key.value) === undefined) return false;
  const isCleared = historyOf(context, write, key).earlier.some(({ command }) => DELETES.has(command));
  return isCleared || namesBookmark(labelOf(key));
}

/** A record that enters a sorted set in the same transaction can be found there, and removed when its time comes. */
function isIndexed(context: SourceContext, { batch, args }: Operation): boolean {
  const members = batch && indexedMembers(context).get(batch);
  return args.some(({ node }) => variablesIn(node).some((variable) => members?.has(variable)));
}

/** For each transaction, the variables that it adds to a sorted set. */
const indexedMembers = perAnalysis(({ operations }) => {
  const members = new Map<Operation['batch'], Set<ts.Node>>();
  for (const { command, batch, args } of operations) {
    const member = args.at(-1);
    if (command !== 'ZADD' || batch?.kind !== 'multi' || !member) continue;
    const known = members.get(batch) ?? new Set();
    for (const variable of variablesIn(member.node)) known.add(variable);
    members.set(batch, known);
  }
  return members;
});

/** The id of something that a miss creates elsewhere. Were it to lapse, a second one would be created. */
function remembersCreated(context: SourceContext, write: Operation, key: Key): boolean {
  const loads = cacheFills(context).get(write)?.loads ?? [];
  const isId = storedBy(write).some((value) => wordsOf(nameOf(value)).at(-1) === 'id');
  const creates = loads.some((load) => ts.isCallExpression(load) && namesCreation(nameOf(load.expression)));
  return isId && creates && !namesTimedEntry(labelOf(key));
}
