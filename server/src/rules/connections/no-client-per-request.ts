import { ts } from 'ts-morph';
import { loopsAround } from '../../flow/loops';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { activityOf } from '../../patterns/activities';
import { callersOf } from '../../patterns/callers';
import { onePerCause } from '../../patterns/causes';
import { usesOfClient } from '../../patterns/connections/client-uses';
import { requestMaking } from '../../patterns/connections/containers';
import { CLOSES, headOf } from '../../patterns/connections/creations';
import { leakedQueues, leakedStores, leakedSubscribers } from '../../patterns/connections/leaks';
import { occasionOf, sitesOf } from '../../patterns/connections/occasions';
import type { Invocation } from '../../syntax/nodes';
import { placeIn } from '../../syntax/span';
import type { Report, Rule } from '../rule';

export const noClientPerRequest: Rule = {
  id: 'no-client-per-request',
  summary: 'A client that is made anew for each call, request or iteration.',
  severity: 'warning',
  needsNoOperation: true,
  isAboutServing: true,
  *check(context) {
    for (const site of leakedSubscribers(context))
      yield { at: headOf(site), message: messages().connections.leakedConnection({ kind: 'subscriber' }) };
    for (const site of leakedStores(context))
      yield { at: headOf(site), message: messages().connections.leakedConnection({ kind: 'store' }) };
    for (const site of leakedQueues(context)) yield { at: headOf(site), message: messages().connections.leakedQueue };
    const faults = [...sitesOf(context)].flatMap(([site, creation]) => {
      const report = creation.connection.opens === 'never' ? undefined : reportOn(context, site);
      // Each call of a factory has the same cause.
      return report ? [{ report, place: site, cause: creation }] : [];
    });
    // A milder fault must not stand for a graver one.
    yield* onePerCause(faults.sort((a, b) => Number(!!a.report.evidence) - Number(!!b.report.evidence)));
  },
};

function reportOn(context: SourceContext, site: Invocation): Report | undefined {
  const [at, words] = [headOf(site), messages().connections];
  const occasion = occasionOf(context, site);
  if (occasion) {
    const evidence = occasion === 'call' && isOccasional(context, site) ? messages().evidence.closedAgain : undefined;
    return { at, message: words.clientPerUse({ occasion }), evidence };
  }
  const making = requestMaking(context, site);
  if (!making) return undefined;
  const related = [{ ...placeIn(making.getSourceFile(), making.getStart()), message: words.madeForRequest }];
  return { at, message: words.clientPerContainer, related };
}

/** A client that is closed again does harm only under load, which one call outside any loop does not show. */
function isOccasional(context: SourceContext, site: Invocation): boolean {
  const runner = activityOf(site);
  if (ts.isSourceFile(runner) || !usesOfClient(site).methods.some(({ name }) => CLOSES.test(name))) return false;
  const [only, ...others] = callersOf(context, runner);
  return only !== undefined && others.length === 0 && loopsAround(only).length === 0;
}
