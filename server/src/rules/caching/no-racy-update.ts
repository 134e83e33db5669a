import { DELETES } from '../../commands/table';
import { getDelInstead, singleUseEvidence } from '../../fixes/get-and-delete';
import { incrementInstead } from '../../fixes/increment';
import { messages } from '../../messages';
import { isFromLibrary, type Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { areAlternatives, isBefore } from '../../model/order';
import { VALUE_READS, VALUE_WRITES } from '../../patterns/caching/cache-commands';
import { isComputedFrom } from '../../patterns/caching/computed-values';
import { cacheFills } from '../../patterns/caching/fills';
import { mayRunAlone } from '../../patterns/caching/mutual-exclusion';
import { isWatching } from '../../patterns/expiry/watches';
import { callsAround } from '../../patterns/keys/key-history';
import { runsInTurn } from '../../patterns/sequences';
import { storedBy } from '../../patterns/values/stored-values';
import { NAMES_OAUTH_STATE } from '../../patterns/vocabulary/data-names';
import { partNamesOf } from '../../patterns/vocabulary/words';
import type { Report, Rule } from '../rule';

export const noRacyUpdate: Rule = {
  id: 'no-racy-update',
  summary: 'A counter that is read and written back, or a single-use value that is read and then deleted.',
  severity: 'warning',
  fix: 'INCRBY, GETDEL',
  seesThrough: true,
  *check(context) {
    const reported = new Set<Operation>();
    for (const call of context.operations) {
      if (!VALUE_WRITES.has(call.command) && !DELETES.has(call.command)) continue;
      const read = readBefore(context, call);
      if (!read || reported.has(read) || read.inScript || call.inScript) continue;
      const report = DELETES.has(call.command) ? doubleUse(context, read, call) : lostUpdate(context, read, call);
      if (!report || isWatching(context, call) || mayRunAlone(context, read.node)) continue;
      reported.add(read);
      yield runsInTurn(call.node) && call.via.length === 0
        ? { ...report, evidence: messages().evidence.inTurn }
        : report;
    }
  },
};

function readBefore(context: SourceContext, call: Operation): Operation | undefined {
  return call.keys
    .flatMap((key) => callsAround(context, call, key))
    .findLast(
      (read) => VALUE_READS.has(read.command) && !read.batch && isBefore(read, call) && !areAlternatives(read, call),
    );
}

function lostUpdate(context: SourceContext, read: Operation, write: Operation): Report | undefined {
  const isConditional = ['NX', 'IFEQ'].some((option) => write.options.has(option));
  if (isConditional || !storedBy(write).some((value) => isComputedFrom(value, read))) return undefined;
  if (cacheFills(context).has(write)) return undefined;
  return {
    calls: [write],
    message: messages().caching.lostUpdate,
    evidence: isFromLibrary(write) ? messages().evidence.noIncrement : undefined,
    fixes: () => [incrementInstead(context, read, write)],
  };
}

function doubleUse(context: SourceContext, read: Operation, removal: Operation): Report | undefined {
  const evidence = singleUseEvidence(context, read, removal);
  if (!evidence) return undefined;
  return {
    calls: [removal],
    atMost: evidence === 'weak' ? 'info' : undefined,
    evidence: read.key && NAMES_OAUTH_STATE.test(partNamesOf(read.key)) ? messages().evidence.oauthState : undefined,
    message: messages().caching.usedTwice({ command: removal.command }),
    fixes: () => [getDelInstead(context, read, removal)],
  };
}
