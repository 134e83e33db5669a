import { ts } from 'ts-morph';
import { STRING_WRITES } from '../commands/table';
import { callableAround } from '../flow/functions';
import { messages } from '../messages';
import type { Hop, Operation } from '../model/operation';
import { contextOf, type SourceContext } from '../model/context';
import { isPassedThrough } from '../model/pass-throughs';
import { senderAt } from '../model/senders';
import { groupBy } from '../patterns/lookups';
import { type Report, type Rule, spanOfReport } from '../rules/rule';
import { contains } from '../syntax/nodes';
import { placeIn } from '../syntax/span';

/**
 * Lets rules judge operations that are no direct calls. A rule that sees through runs over all of them.
 * Fixes rewrite a client's own syntax, so they come only from its run over the direct calls.
 */
export function withIndirect(rules: Rule[], direct: SourceContext, whole: SourceContext): Rule[] {
  const widened = (isTaken: (operation: Operation) => boolean): SourceContext | undefined => {
    const taken = whole.operations.filter(isTaken);
    return taken.length > direct.operations.length ? contextOf(direct, taken) : undefined;
  };
  const isNamed = ({ origin }: Operation): boolean => origin === 'direct' || origin === 'alias';
  const withAliases = widened(isNamed);
  // A cache's `wrap` sends two commands, and shares one load between its callers.
  const counts = groupBy(whole.operations, ({ node }) => [node]);
  const isCacheCommand = ({ origin, node }: Operation): boolean =>
    origin === 'library' && counts.get(node)?.length === 1;
  const withPassed = widened((each) => isNamed(each) || isPassedThrough(each) || isCacheCommand(each));
  return rules.map((rule) => {
    const wider = rule.seesThrough === true ? whole : rule.seesThrough ? withPassed : withAliases;
    return wider ? { ...rule, check: () => reportsOf(rule, direct, wider) } : rule;
  });
}

function* reportsOf(rule: Rule, direct: SourceContext, wider: SourceContext): Iterable<Report> {
  // Most rules find nothing in a file, and then need no second run.
  let fixable: Map<string, Report> | undefined;
  const seen = new Set<number | ts.Node>();
  for (const found of rule.check(wider)) {
    const operation = found.calls?.find(({ origin }) => origin !== 'direct');
    fixable ??= new Map(Array.from(rule.check(direct), (report) => [identity(report), report]));
    const own = fixable.get(identity(found));
    if (!operation || (own && rule.seesThrough === 'pass-throughs')) {
      yield own ?? { ...found, fixes: found.callerFixes };
      continue;
    }
    const report = atCaller(found, operation);
    // The branches of one wrapper have one fault between them.
    const isFar = isFarCaller(report, operation);
    const place = (isFar && operation.via.at(-1)?.node) || spanOfReport(report).start;
    if (seen.has(place) || isWrappersOwn(rule, direct, operation)) continue;
    seen.add(place);
    yield isFar ? { ...report, evidence: messages().evidence.farCaller } : report;
  }
}

/** A caller that passes nothing, some levels above the write, hardly knows that it writes one. */
function isFarCaller({ callerFixes }: Report, { node, via, expiry, command, origin }: Operation): boolean {
  return (
    !!callerFixes &&
    STRING_WRITES.has(command) &&
    !expiry &&
    origin === 'wrapper' &&
    via.length > 1 &&
    node.arguments.length === 0
  );
}

/** Whether the wrapper has the fault whatever it is passed. It is then reported once, inside. */
function isWrappersOwn(rule: Rule, context: SourceContext, operation: Operation): boolean {
  const command = operation.via.at(-1)?.node;
  if (rule.seesThrough === 'pass-throughs' && command && ts.isCallExpression(command)) {
    // Such a rule reads the code round a call, so the command is judged where it is written.
    const inside = senderAt(context.usage, command)?.(context.usage.evaluator) ?? [];
    return [...rule.check(contextOf(context, inside))].some(({ calls }) => calls?.[0]?.node === command);
  }
  const unbound = operation.whateverIsPassed?.();
  const reports = unbound ? [...rule.check(contextOf(context, unbound))] : [];
  return reports.some(({ calls = [] }) => calls.some(({ via }) => via.at(-1)?.node === command));
}

function atCaller(report: Report, operation: Operation): Report {
  const { at = operation.name, callerFixes, related = [] } = report;
  const { node, name, via, command, origin } = operation;
  const isHere =
    !('kind' in at) || (at.getSourceFile() === node.getSourceFile() && !via.some((hop) => isInside(hop, at)));
  const moved = { ...report, at: isHere ? at : name, fixes: callerFixes };
  const named = via.at(-1);
  if (!named) return moved;
  const file = named.node.getSourceFile();
  const isInText = origin === 'script' && at === name && file === node.getSourceFile();
  if (isInText) return { ...moved, at: named.name };
  const message = operation.cache ? messages().editor.cacheMadeHere : messages().editor.sentHere({ command });
  return { ...moved, related: [{ ...placeIn(file, named.name.start), message }, ...related] };
}

function isInside(hop: Hop, node: ts.Node): boolean {
  return contains(callableAround(hop.node) ?? hop.node, node);
}

function identity(report: Report): string {
  return `${spanOfReport(report).start} ${report.atMost} ${report.evidence} ${report.message}`;
}
