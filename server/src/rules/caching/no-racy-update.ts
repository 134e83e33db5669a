import { ts } from 'ts-morph';
import { COLLECTION_WRITES } from '../../commands/table';
import { getDelInstead } from '../../fixes/get-and-delete';
import { incrementInstead } from '../../fixes/increment';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { isFromLibrary, type Operation } from '../../model/operation';
import { activityOf, isHandler } from '../../patterns/activities';
import type { Race } from '../../patterns/races/race';
import { racesIn } from '../../patterns/races/races';
import { runsInTurn } from '../../patterns/sequences';
import { NAMES_OAUTH_STATE } from '../../patterns/vocabulary/data-names';
import { partNamesOf } from '../../patterns/vocabulary/words';
import type { Report, Rule } from '../rule';

export const noRacyUpdate: Rule = {
  id: 'no-racy-update',
  summary: 'A value that is read and written back, or read and then deleted, while others can change it.',
  severity: 'warning',
  fix: 'INCRBY, GETDEL',
  seesThrough: true,
  *check(context) {
    for (const race of racesIn(context)) {
      const report = reportOf(context, race);
      if (!report) continue;
      const isAlone = race.kind !== 'drain' && race.write.via.length === 0 && runsInTurn(race.write.node);
      yield isAlone ? { ...report, evidence: messages().evidence.inTurn } : report;
    }
  },
};

function reportOf(context: SourceContext, race: Race): Report | undefined {
  const { read, write } = race;
  const { caching, evidence } = messages();
  switch (race.kind) {
    case 'count':
      if (read.command.startsWith('HGET'))
        return { calls: [write], atMost: ceilingFor([write]), message: caching.lostField };
      return {
        calls: [write],
        message: caching.lostUpdate,
        evidence: isFromLibrary(write) ? evidence.noIncrement : undefined,
        fixes: () => [incrementInstead(context, read, write)],
      };
    case 'append':
      return { calls: [write], atMost: ceilingFor([write]), message: caching.lostElement };
    case 'single use':
      return {
        calls: [write],
        atMost: race.evidence === 'weak' ? 'info' : undefined,
        evidence: read.key && NAMES_OAUTH_STATE.test(partNamesOf(read.key)) ? evidence.oauthState : undefined,
        message: caching.usedTwice({ command: write.command }),
        fixes: () => [getDelInstead(context, read, write)],
      };
    case 'drain':
      return {
        calls: [write],
        atMost: ceilingFor(read.key ? context.index.onShape(read.key, COLLECTION_WRITES) : []),
        message: caching.lostInDrain({ read: read.command, command: write.command }),
      };
    default:
      return undefined;
  }
}

/** A write that can be lost is worth a warning when a handler sends it, since requests and messages overlap. */
function ceilingFor(writes: Operation[]): 'info' | undefined {
  const activities = writes.map(({ node }) => activityOf(node));
  return activities.some((activity) => !ts.isSourceFile(activity) && isHandler(activity)) ? undefined : 'info';
}
