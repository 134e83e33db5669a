import { ts } from 'ts-morph';
import type { Settings } from '../../config/settings';
import { hasSource } from '../../flow/sources';
import { sessionStoresIn } from '../../model/companions';
import type { SourceContext } from '../../model/context';
import { type Invocation, isAssignment, isFunction } from '../../syntax/nodes';
import { activityOf, isHandler } from '../activities';
import { NAMES_AN_ID, namesProcess } from '../vocabulary/data-names';
import { type ClientUses, escapes, usesOfClient } from './client-uses';
import { CLOSES } from './creations';
import { runsOnce } from './lifetimes';

/** What opens a connection for each request, for a reason that may be good, and never closes it. */
export function leakedConnections({
  usage,
  settings,
}: SourceContext): { site: Invocation; kind: 'subscriber' | 'store' }[] {
  const subscribers = usage.creations
    .filter(({ connection }) => connection.opens !== 'never')
    .map(({ node }) => node)
    .filter((node) => isLeakedSubscriber(settings, node));
  const stores = sessionStoresIn(usage).filter((node) => isInHandler(node) && isForgotten(node, usesOfClient(node)));
  return [
    ...subscribers.map((site) => ({ site, kind: 'subscriber' as const })),
    ...stores.map((site) => ({ site, kind: 'store' as const })),
  ];
}

function isLeakedSubscriber(settings: Settings, site: Invocation): boolean {
  const uses = usesOfClient(site);
  const subscriptions = uses.methods.filter(({ name }) => /^[ps]?subscribe$/i.test(name));
  if (subscriptions.length === 0 || escapes(uses) || !isForgotten(site, uses)) return false;
  const runner = activityOf(site);
  if (ts.isSourceFile(runner) || runsOnce(settings, runner)) return false;
  // A function that listens for one record is called for each.
  const isForOne = ({ node }: { node: ts.CallExpression }): boolean =>
    hasSource(
      node.arguments.slice(0, 1),
      (source) =>
        ts.isParameter(source) &&
        source.parent === runner &&
        NAMES_AN_ID.test(source.name.getText()) &&
        !namesProcess(source.name.getText()),
    );
  return isHandler(runner) || subscriptions.some(isForOne);
}

function isInHandler(node: ts.Node): boolean {
  const runner = activityOf(node);
  return !ts.isSourceFile(runner) && isHandler(runner);
}

function isForgotten(site: Invocation, { methods, stores }: ClientUses): boolean {
  const isKept = stores.length > 0 || ts.findAncestor(site, (node) => (isFunction(node) ? 'quit' : isAssignment(node)));
  const closes =
    methods.some(({ name }) => CLOSES.test(name)) || /\.(?:quit|disconnect)\b/.test(activityOf(site).getText());
  return !isKept && !closes;
}
