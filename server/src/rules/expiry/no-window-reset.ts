import { ts } from 'ts-morph';
import { serverHas } from '../../settings/settings';
import { addOptions } from '../../fixes/edits/options';
import { type Fix, manualFix } from '../../fixes/fix';
import { isBinary } from '../../flow/arithmetic';
import { ORDERINGS, readingsOf } from '../../flow/comparisons';
import { destinationOf } from '../../flow/destinations';
import { areExclusive, type Guard, guardsBetween } from '../../flow/guards';
import { hasResultOf, hasSource, sourcesOf } from '../../flow/sources';
import { messages } from '../../messages';
import type { Key, Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { shapeId } from '../../model/sameness';
import { activityOf } from '../../patterns/activities';
import { historyOf } from '../../patterns/keys/key-history';
import { perSubject } from '../../patterns/lookups';
import { holesOf } from '../../patterns/string-parts';
import {
  NAMES_A_PERIOD,
  namesLimit,
  namesRateLimit,
  namesStreak,
  namesTimeLeft,
} from '../../patterns/vocabulary/data-names';
import { functionNameAt, labelOf, wordsOf } from '../../patterns/vocabulary/words';
import { nameOfPart, numberOf } from '../../resolve/value';
import { findAll } from '../../syntax/nodes';
import type { Rule } from '../rule';

const COUNTS_UP = /^H?INCR(?:BY)?$/;
const CLOCK = /^(?:Date|dayjs|moment|DateTime|Temporal)$/;

export const noWindowReset: Rule = {
  id: 'no-window-reset',
  summary: 'A rate limit whose EXPIRE restarts the window on every hit.',
  severity: 'warning',
  fix: 'EXPIRE NX',
  seesThrough: true,
  *check(context) {
    for (const call of context.operations) {
      if (!/^P?EXPIRE$/.test(call.command) || !call.key || !restartsWindow(context, call, call.key)) continue;
      yield {
        calls: [call],
        message: messages().expiry.windowReset({ command: call.command }),
        fixes: () => [addNx(context, call)],
      };
    }
  },
};

function restartsWindow(context: SourceContext, expire: Operation, key: Key): boolean {
  if (!expire.expiry || expire.hasUnknownOptions || expire.options.has('NX') || expire.options.has('LT')) return false;
  const { earlier, later } = historyOf(context, expire, key);
  const others = [...earlier, ...later];
  const counters = others.filter(({ command }) => COUNTS_UP.test(command));
  const [counter] = counters;
  // A hit that is counted in another branch leaves the window alone.
  if (!counter || counters.some(({ node }) => areExclusive(node, expire.node))) return false;
  if ((expire.expiry.seconds ?? 1) <= 0) return false;
  if (expire.inScript?.conditions.some((each) => !counter.inScript?.conditions.includes(each))) return false;
  if (!guardsBetween(counter.node, expire.node).every((guard) => meansWithinLimit(context, counter, guard)))
    return false;

  const isCompared = [...counters, ...others.filter(({ command }) => /^H?GET$/.test(command))].some((call) =>
    isComparedWithLimit(context, call),
  );
  const names = `${labelOf(key)} ${functionNameAt(expire.node)}`;
  if (!namesRateLimit(names) && (!isCompared || namesStreak(names))) return false;
  if (countsDown(context).has(shapeId(key.parts) ?? activityOf(expire.node))) return false;
  const ttl = expire.expiry.argument.node;
  return !hasKeyPerPeriod(key, ttl) && (expire.expiry.seconds !== undefined || !endsAtFixedTime(context, ttl));
}

/** After `if (hits > limit) throw`, the EXPIRE still runs on every hit that is let through. */
function meansWithinLimit({ usage }: SourceContext, counter: Operation, { condition, holds }: Guard): boolean {
  if (!isBinary(condition, ...ORDERINGS)) return false;
  return readingsOf(condition).some(({ subject, operator, other }) => {
    const limit = usage.evaluator.evaluate(other);
    const isLimit = limit.kind === 'number' ? limit.number > 2 : namesLimit(other.getText());
    return isLimit && operator.startsWith('<') === holds && sourcesOf(subject).has(counter.node);
  });
}

/** The counters that also go down, by shape or else by function. They count work in progress, not hits. */
const countsDown = perAnalysis(
  (context) =>
    new Set(
      context.operations.flatMap(({ command, key, node }) =>
        command.startsWith('DECR') && key ? [shapeId(key.parts) ?? activityOf(node)] : [],
      ),
    ),
);

function hasKeyPerPeriod(key: Key, ttl: ts.Expression): boolean {
  const parts = holesOf(key.parts).filter((part) => part.getText() !== ttl.getText());
  const isNamed = parts.some((part) => NAMES_A_PERIOD.test(wordsOf(nameOfPart(part)).join(' ')));
  return isNamed || hasSource([key.node, ...parts], readsClock);
}

/** A TTL that is the time left in the window gives the same end at each hit. */
function endsAtFixedTime({ index }: SourceContext, ttl: ts.Expression): boolean {
  const isTimeLeft = (node: ts.Node): boolean => ts.isIdentifier(node) && namesTimeLeft(node.text);
  return hasSource(
    ttl,
    (node) => readsClock(node) || isTimeLeft(node) || /^P?TTL$/.test(index.at(node)?.command ?? ''),
  );
}

function readsClock(node: ts.Node): boolean {
  return ts.isIdentifier(node) && CLOCK.test(node.text);
}

function isComparedWithLimit(context: SourceContext, call: Operation): boolean {
  const compared = comparedValues(context, activityOf(call.node));
  return [call.node, ...(call.batch?.runs ?? [])].some((node) => hasResultOf(compared, node));
}

/** For a function, everything that goes into its comparisons with a limit. */
const comparedValues = perSubject(({ usage: { evaluator } }, work: ts.Node) => {
  const isAgainstLimit = ({ left, right }: ts.BinaryExpression): boolean =>
    [left, right].every((side) => !side.getText().endsWith('.length')) &&
    // `count > 1` asks whether the key is new, but `limit - count >= 0` is a limit.
    ([left, right].every((side) => (numberOf(evaluator.evaluate(side)) ?? Infinity) > 1) ||
      [left, right].some((side) => ts.isBinaryExpression(evaluator.definition(side))));
  return sourcesOf(findAll(work, (node) => isBinary(node, ...ORDERINGS)).filter(isAgainstLimit));
});

function addNx({ settings }: SourceContext, call: Operation): Fix | undefined {
  if (!serverHas(settings, '7.0') || call.options.size > 0) return undefined;
  // With NX, the reply is 0 on every hit but the first.
  if (!call.batch && destinationOf(call.node).uses.length > 0) return undefined;
  return manualFix(messages().expiry.expireOnFirstHit, addOptions(call, [['NX']]));
}
