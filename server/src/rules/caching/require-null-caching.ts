import { ts } from 'ts-morph';
import { equalityOf, readingsOf } from '../../flow/comparisons';
import { areExclusive, countEndedBy, type Guard, guardsOf } from '../../flow/guards';
import { presenceOf } from '../../flow/presence';
import { awaitedSourcesOf, sourcesOf } from '../../flow/sources';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { type CacheFill, cacheFills, ENTRY_WRITES } from '../../patterns/caching/fills';
import { storedBy } from '../../patterns/values/stored-values';
import { nameOf } from '../../patterns/vocabulary/words';
import { namesCaching, THROWS_WHEN_MISSING } from '../../patterns/vocabulary/work-names';
import { enclosingScope, findAll, isAccess, methodCall, perNode } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

/** Looking further would make a function with thousands of fills quadratic. */
const CALLS_IN_SIGHT = 100;

export const requireNullCaching: Rule = {
  id: 'require-null-caching',
  summary: 'A cache fill that stores nothing when the source has no such record.',
  severity: 'hint',
  seesThrough: 'pass-throughs',
  *check(context) {
    for (const fill of cacheFills(context).values()) {
      if (!skipsNotFound(fill) || recordsNotFound(context, fill)) continue;
      yield { calls: [fill.write], message: messages().caching.missNotCached };
    }
  },
};

function skipsNotFound(fill: CacheFill): boolean {
  if (fill.loads.some((load) => THROWS_WHEN_MISSING.test(methodCall(load)?.name ?? ''))) return true;
  const loadStart = Math.min(...fill.loads.map((load) => load.pos));
  return guardsOf(fill.write.node, { crossFunctions: true, from: loadStart }).some((guard) => {
    const subject = subjectFoundBy(guard);
    const declaration = variableOf(subject);
    if (!subject || !declaration || !sourcesOf(storedBy(fill.write)).has(declaration)) return false;
    return awaitedSourcesOf([subject]).some((source) => fill.loads.includes(source));
  });
}

/** The value that a guard shows to exist: the `user` of `if (user)`, or the `response` whose status is not 404. */
function subjectFoundBy(guard: Guard): ts.Expression | undefined {
  const { condition, holds } = guard;
  const readings = ts.isBinaryExpression(condition) && equalityOf(condition) === !holds ? readingsOf(condition) : [];
  const status = readings.find(({ other }) => other.getText() === '404')?.subject;
  if (status) return isAccess(status) ? status.expression : undefined;
  const presence = presenceOf(guard);
  return presence?.isPresent ? presence.subject : undefined;
}

/** Whether another branch after the load writes a marker, itself or through a helper. */
function recordsNotFound({ index }: SourceContext, { key, read, loads, write }: CacheFill): boolean {
  const loadStart = Math.min(...loads.map((load) => load.getStart()));
  const calls = callsIn(enclosingScope(read.node));
  const first = countEndedBy(calls, loadStart);
  return calls.slice(first, first + CALLS_IN_SIGHT).some((node) => {
    if (node.getStart() <= loadStart || !isOnOtherPath(node, write.node)) return false;
    const call = index.at(node);
    if (call) return ENTRY_WRITES.has(call.command) || call.command === 'SADD';
    const isLogging = /^(?:log|debug|info|warn|error|trace)$/.test(nameOf(node.expression));
    const takesKey = node.arguments.some((argument) => sameExpression(argument, key.node));
    return !isLogging && (namesCaching(nameOf(node.expression)) || (takesKey && nameOf(node.expression) !== 'delete'));
  });
}

function isOnOtherPath(node: ts.Node, write: ts.Node): boolean {
  return areExclusive(node, write) || ts.findAncestor(node, ts.isCatchClause) !== undefined;
}

const callsIn = perNode((scope: ts.Node) => findAll(scope, ts.isCallExpression).sort((a, b) => a.end - b.end));
