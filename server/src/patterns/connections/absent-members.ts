import { ts } from 'ts-morph';
import { STATE_PROPERTIES } from '../../clients/dialect';
import { clientTitle } from '../../clients/libraries';
import { comparisonOf } from '../../flow/comparisons';
import { isTested } from '../../flow/guards';
import { callOf, stepForward } from '../../flow/step-forward';
import type { Absent } from '../../messages/en/connections';
import { absentCacheMethodsIn, isMadeBy } from '../../model/caches/absent-methods';
import type { SourceContext } from '../../model/context';
import { textOf } from '../../resolve/value';
import { type Access, contains, enclosingScope, methodCall, wrapped } from '../../syntax/nodes';
import { accessesNamed } from '../../syntax/references';
import { isHandle, mayBeGiven, stockClient, unalteredClient } from './stock-clients';

export type AbsentMember = Absent & { node: ts.Node };

/** Where the code asks whether a client is connected by a property that it lacks. */
export function* absentProperties(context: SourceContext): Iterable<AbsentMember> {
  const { file, usage } = context;
  for (const name of STATE_PROPERTIES) {
    for (const node of accessesNamed(file, name).filter(isCondition)) {
      if (!usage.clientOf(node.expression)?.dialect.api?.absentProperties.has(name)) continue;
      const stock = unalteredClient(context, node.expression);
      if (stock?.client.topology !== 'single') continue;
      const { client, api, creations } = stock;
      // Code that serves several clients asks in each one's way.
      const asksOwn = STATE_PROPERTIES.filter((each) => !api.absentProperties.has(each))
        .flatMap((each) => accessesNamed(file, each))
        .some((other) => contains(enclosingScope(node), other) && usage.clientOf(other.expression));
      const homes = [file, ...creations.map((each) => each.node.getSourceFile())];
      if (asksOwn || mayBeGiven(usage, homes, name, (each) => isHandle(usage, each))) continue;
      yield { node, client: clientTitle(client), name, own: api.absentProperties.get(name)?.own };
    }
  }
}

/** Tested, compared with a state, or returned. A comparison with `false` or `undefined` allows for its absence. */
function isCondition(read: ts.Expression): boolean {
  const place = wrapped(read);
  const other = comparisonOf(place)?.other;
  if (other) return ts.isStringLiteralLike(other) || other.kind === ts.SyntaxKind.TrueKeyword;
  const step = stepForward(place);
  return isTested(place) || step.kind === 'returned' || (step.kind === 'chosen' && isCondition(step.node));
}

/** The listeners for messages on a client that emits none. */
export function* absentEvents(context: SourceContext): Iterable<AbsentMember> {
  const { file, usage } = context;
  for (const access of ['on', 'once', 'addListener'].flatMap((method) => accessesNamed(file, method))) {
    const call = callOf(access);
    const [node] = call?.arguments ?? [];
    const api = node && usage.clientOf(access.expression)?.dialect.api;
    const name = node && api?.absentEvents.length ? textOf(usage.evaluator.evaluate(node)) : undefined;
    if (!call || !node || !name || !api?.absentEvents.includes(name)) continue;
    const stock = stockClient(context, access.expression, methodCall(call)?.name ?? '');
    if (!stock) continue;
    // An application may emit the event itself, from the listener that it subscribes with.
    const homes = [file, ...stock.creations.map((each) => each.node.getSourceFile())];
    const emits = homes.flatMap((home) => accessesNamed(home, 'emit')).some((emit) => usage.clientOf(emit.expression));
    if (!emits) yield { node, client: clientTitle(stock.client), name };
  }
}

/** The methods that a cache's library lacks, and that the application does not add. */
export function absentOnCaches({ file, usage }: SourceContext): (Absent & { node: Access })[] {
  return [...absentCacheMethodsIn(usage)].filter(
    ({ name, made }) => !mayBeGiven(usage, [file, made.getSourceFile()], name, (each) => isMadeBy(each, made)),
  );
}
