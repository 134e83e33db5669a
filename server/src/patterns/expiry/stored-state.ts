import { ts } from 'ts-morph';
import { DELETES, does } from '../../commands/table';
import { comparisonOf } from '../../flow/comparisons';
import { isTested } from '../../flow/guards';
import { variablesIn } from '../../flow/sources';
import { messages } from '../../messages';
import type { Key, Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { textOf } from '../../resolve/value';
import { enclosingScope } from '../../syntax/nodes';
import { hasNx } from '../caching/cache-commands';
import { cacheFills } from '../caching/fills';
import { historyOf } from '../keys/key-history';
import { entryOf } from '../keys/other-uses';
import { perSubject } from '../lookups';
import { replyTrail } from '../replies/reply-trail';
import { holesOf } from '../string-parts';
import { storedBy } from '../values/stored-values';
import {
  MENTIONS_CACHE,
  namesBookmark,
  namesClaim,
  namesCopy,
  namesCreation,
  namesLock,
  namesPermanent,
  namesTimedEntry,
} from '../vocabulary/data-names';
import { functionNameAt, labelOf, nameOf, wordsOf } from '../vocabulary/words';
import { namesTaking } from '../vocabulary/work-names';

/** What shows that a write is of state that the application keeps on purpose, which a TTL could lose. */
export function stateEvidence(context: SourceContext, write: Operation, key: Key): string | undefined {
  const [words, label] = [messages().evidence, labelOf(key)];
  if (MENTIONS_CACHE.test(label) || write.cache) return undefined;
  // One fixed key cannot fill memory.
  const isSingle = textOf(key.value) !== undefined;
  if (isSingle && namesBookmark(label)) return words.bookmark;
  if (isSingle && historyOf(context, write, key).earlier.some(({ command }) => DELETES.has(command)))
    return words.rebuilt;
  if (isIndexed(context, write)) return words.indexed;
  if (remembersCreated(context, write, key)) return words.created;
  // A lock or a session with no TTL is a fault, whatever else its name says.
  const work = functionNameAt(write.node);
  if (cacheFills(context).has(write) || namesCopy(work) || namesLock(`${label} ${work}`) || namesTimedEntry(label))
    return undefined;
  const mayBeLock =
    namesTaking(work) ||
    namesClaim(label) ||
    replyTrail(write).reads.some((read) => isTested(read) || comparisonOf(read));
  if (hasNx(write) && !mayBeLock) return words.marker;
  const word = wordsOf(label).find(namesPermanent);
  if (word) return words.permanentName({ word });
  if (entryOf(context, key)?.uses.some(({ command }) => does(command, 'increment', 'persist'))) return words.builtUp;
  return isBesideRecord(context, write) ? words.indexed : undefined;
}

/** A look-up key that is written with a hash which never expires, and that holds that hash's id. */
function isBesideRecord(context: SourceContext, write: Operation): boolean {
  const ids = recordIds(context, enclosingScope(write.node));
  return storedBy(write).some((value) => variablesIn(value).some((variable) => ids.has(variable)));
}

/** The variables in the keys of the hashes that a function writes for good. */
const recordIds = perSubject((context, scope: ts.Node): Set<ts.Node> => {
  const hashes = context.index
    .inScope(scope)
    .flatMap(({ command, key }) => (key && /^HM?SET$/.test(command) ? key : []));
  const lasting = hashes.filter((key) => entryOf(context, key)?.expiry === 'never');
  return new Set(lasting.flatMap(({ parts }) => holesOf(parts)).flatMap(variablesIn));
});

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
