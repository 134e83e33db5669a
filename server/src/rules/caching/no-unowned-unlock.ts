import { ts } from 'ts-morph';
import { flatten } from '../../commands/arguments';
import { DELETES, EXPIRES } from '../../commands/table';
import { compareAndDelete } from '../../fixes/compare-and-delete';
import { equalityOf } from '../../flow/comparisons';
import { destinationOf, isFinallyCallback } from '../../flow/destinations';
import { type Guard, guardsOf } from '../../flow/guards';
import { comesFrom } from '../../flow/sources';
import { messages } from '../../messages';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { areAlternatives, isBefore } from '../../model/order';
import { sameKey, shapeId } from '../../model/sameness';
import { activityOf, operationsByActivity } from '../../patterns/activities';
import { isClaim, isClaimedAt, VALUE_READS } from '../../patterns/caching/cache-commands';
import { cacheFills } from '../../patterns/caching/fills';
import { scopesAround } from '../../patterns/caching/neighbours';
import { type Caused, onePerCause } from '../../patterns/causes';
import { isWatching } from '../../patterns/expiry/watches';
import { callsAround } from '../../patterns/keys/key-history';
import { namesLock } from '../../patterns/vocabulary/data-names';
import { functionNameAt, labelOf } from '../../patterns/vocabulary/words';
import { namesOverride, namesRelease, namesTaking } from '../../patterns/vocabulary/work-names';
import { describeParts, textOf } from '../../resolve/value';
import { contains, enclosingFunction, enclosingScope, isAccess, returnedExpressions } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

/** Little work outlasts a lock of this length. */
const LONG_LOCK_SECONDS = 300;

export const noUnownedUnlock: Rule = {
  id: 'no-unowned-unlock',
  summary: 'A lock with a TTL that is released by a plain DEL.',
  severity: 'warning',
  fix: 'compare and delete',
  seesThrough: true,
  *check(context) {
    const faults: (Caused<Report> & { depth: number })[] = [];
    for (const release of context.operations) {
      if (lacksToken(release)) yield { calls: [release], message: messages().caching.unlockWithoutToken };
      if (!DELETES.has(release.command) || release.inScript) continue;
      for (const key of release.keys) {
        // A function that is handed back to release the lock runs in its own time.
        const outer = scopesAround(release.node)
          .slice(1)
          .flatMap((scope) => context.index.onKey(key, scope, release.node));
        const own = [...outer, ...callsAround(context, release, key)].findLast(
          (call) => isBefore(call, release) && takes(context, call),
        );
        const taking = own ?? takingElsewhere(context, release, key);
        if (!taking || (own && !isReleaseOf(own, release, key)) || isWatching(context, release)) continue;
        if (arePairInWrapper(taking, release)) continue;
        const seconds = taking.expiry?.seconds ?? 0;
        const checksOwner = callsAround(context, release, key).some((call) => isOwnerCheck(call, release));
        const report: Report = {
          calls: [release],
          message: checksOwner
            ? messages().caching.unlockAfterCheck({ command: release.command })
            : messages().caching.unownedUnlock({ command: release.command }),
          evidence:
            seconds >= LONG_LOCK_SECONDS
              ? messages().evidence.longLock({ seconds })
              : isTakenOnMiss(context, taking)
                ? messages().evidence.savesLoads
                : undefined,
          fixes: () => [compareAndDelete(context, taking, release)],
        };
        const depth = taking.via.length + release.via.length;
        faults.push({ report, place: release.name, cause: causeOf(taking, release, key), depth });
        break;
      }
    }
    // The call that is nearest to the commands stands for those above it.
    yield* onePerCause(faults.sort((a, b) => a.depth - b.depth));
  },
};

/** The calls that reach one DEL of one lock through wrappers are mended together. */
function causeOf(taking: Operation, release: Operation, key: Key): string | undefined {
  const removal = release.via.at(-1)?.node;
  const places =
    removal &&
    [taking.via.at(-1)?.node ?? taking.node, removal].map((node) => [node.getSourceFile().fileName, node.end]);
  return places && JSON.stringify([places, shapeId(key.parts) ?? describeParts(key.parts)]);
}

/** Whether the function first reads another key, returns that on a hit, and locks only on a miss. */
function isTakenOnMiss(context: SourceContext, taking: Operation): boolean {
  const fn = enclosingFunction(taking.node);
  const tests = guardsOf(taking.node).map(({ condition }) => condition);
  const hits = (fn ? returnedExpressions(fn) : []).filter((result) => result.end <= taking.node.pos);
  return (operationsByActivity(context).get(activityOf(taking.node)) ?? []).some(
    ({ command, key, node }) =>
      VALUE_READS.has(command) &&
      key &&
      taking.key &&
      !sameKey(key, taking.key) &&
      comesFrom(tests, node) &&
      comesFrom(hits, node),
  );
}

/** Whether a call claims its key for a limited time. */
function takes(context: SourceContext, call: Operation): boolean {
  if (!isClaim(call) || !call.key || cacheFills(context).has(call)) return false;
  return call.expiry !== undefined || callsAround(context, call, call.key).some(({ command }) => EXPIRES.has(command));
}

function isReleaseOf(taking: Operation, release: Operation, key: Key): boolean {
  // Deleting a lock that was refused breaks it on purpose.
  if (areAlternatives(taking, release) || isClaimedAt(taking, release.node) === false) return false;
  if (namesLock(labelOf(key)) || isInFinally(release.node)) return true;
  // Past `if (claim.won) return`, the DEL is not shown to follow a claim that succeeded.
  const isTurnedAway = ({ condition, holds }: Guard): boolean =>
    !holds && isAccess(condition) && comesFrom(condition, taking.node);
  if (guardsOf(release.node, { from: taking.node.end }).some(isTurnedAway)) return false;
  // A marker against duplicates is also taken with NX, but is deleted only when the work fails.
  const isConditional = guardsOf(release.node, { from: taking.node.end }).some(
    ({ condition }) => !comesFrom(condition, taking.node),
  );
  const isOnMainPath =
    enclosingScope(release.node) === enclosingScope(taking.node) && !ts.findAncestor(release.node, ts.isCatchClause);
  const isClaimUsed = !destinationOf(taking.node).isDiscarded;
  const name = functionNameAt(release.node);
  return namesLock(name) || namesTaking(name) || namesRelease(name) || (isOnMainPath && isClaimUsed && !isConditional);
}

/** The functions that take and release a lock are judged where they stand, and not again at each caller. */
function arePairInWrapper(taking: Operation, release: Operation): boolean {
  const [taker, releaser] = [taking, release].map(({ via, node }) => via.at(-1)?.node ?? node) as [ts.Node, ts.Node];
  const isPair = namesRelease(functionNameAt(releaser)) && namesTaking(functionNameAt(taker));
  return (
    isPair &&
    release.origin === 'wrapper' &&
    release.sentAs === 'direct' &&
    taker.getSourceFile() === releaser.getSourceFile()
  );
}

function isInFinally(node: ts.Node): boolean {
  const scope = enclosingScope(node);
  if (isFinallyCallback(scope)) return true;
  const block = ts.findAncestor(
    node,
    (each) => ts.isBlock(each) && (each.parent as ts.TryStatement).finallyBlock === each,
  );
  return block !== undefined && contains(scope, block);
}

/** The claim that a sibling function makes on a key of this kind. */
function takingElsewhere(context: SourceContext, release: Operation, key: Key): Operation | undefined {
  const name = functionNameAt(release.node);
  if (namesOverride(name)) return undefined;
  const shape = shapeId(key.parts);
  const taking = takingsByShape(context).get(shape);
  if (!taking?.key || scopesAround(release.node).includes(enclosingScope(taking.node))) return undefined;
  const takerName = functionNameAt(taking.node);
  const isPair = namesRelease(name) && namesTaking(takerName);
  const isLock = namesLock(labelOf(key)) || namesLock(labelOf(taking.key));
  if (shape !== undefined)
    return isPair || isLock || (namesTaking(takerName) && isInFinally(release.node)) ? taking : undefined;
  // With no fixed text to go by, the keys must be one field, or the functions a pair.
  return isPair || (isLock && sameKey(key, taking.key)) ? taking : undefined;
}

/** Where several claims have one shape, a function that is named for taking a lock wins. */
const takingsByShape = perAnalysis((context) => {
  const takings = new Map<string | undefined, Operation>();
  for (const call of context.operations.filter((each) => takes(context, each))) {
    const shape = shapeId(call.key?.parts ?? []);
    if (!takings.has(shape) || namesTaking(functionNameAt(call.node))) takings.set(shape, call);
  }
  return takings;
});

function isOwnerCheck(read: Operation, release: Operation): boolean {
  if (!VALUE_READS.has(read.command) || !isBefore(read, release)) return false;
  return guardsOf(release.node, { crossFunctions: true, from: read.name.pos }).some(
    ({ condition, holds }) =>
      ts.isBinaryExpression(condition) && equalityOf(condition) === holds && comesFrom(condition, read.node),
  );
}

const COMPARES_OWNER = /['"]get['"]\s*,\s*KEYS\[1\]\s*\)\s*[=~]=\s*ARGV\[1\][^]*['"](?:del|unlink)['"]/i;

/** A script that compares before it deletes, to which a wrapper's caller gives nothing to compare with. */
function lacksToken({ command, args, via }: Operation): boolean {
  const [script, ...rest] = command === 'EVAL' && via.length > 0 ? args : [];
  if (!COMPARES_OWNER.test(textOf(script?.value) ?? '')) return false;
  const token = flatten(rest.map((argument) => argument.property('arguments') ?? argument)).at(-1)?.value;
  return token?.kind === 'undefined' || textOf(token) === '';
}
