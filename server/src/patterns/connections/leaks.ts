import { ts } from 'ts-morph';
import type { Settings } from '../../settings/settings';
import { hasSource } from '../../flow/sources';
import { jobQueuesIn, opensOwnConnection, sessionStoresIn } from '../../model/companions';
import type { SourceContext } from '../../model/context';
import { type Invocation, isAssignment, isFunction } from '../../syntax/nodes';
import { activityOf, isHandler, isInHandler } from '../activities';
import { callersOf } from '../callers';
import { NAMES_AN_ID, namesProcess } from '../vocabulary/data-names';
import { type ClientUses, escapes, usesOfClient } from './client-uses';
import { CLOSES } from './creations';
import { runsOnce } from './lifetimes';

/** The subscribers that are opened for each request, for a reason that may be good, and never closed. */
export function leakedSubscribers({ usage, settings }: SourceContext): Invocation[] {
  const connected = usage.creations.filter(({ connection }) => connection.opens !== 'never');
  return connected.map(({ node }) => node).filter((node) => isLeakedSubscriber(settings, node));
}

/** The same for session stores, each of which has a connection. */
export function leakedStores({ usage }: SourceContext): Invocation[] {
  return sessionStoresIn(usage).filter((node) => isInHandler(node) && isForgotten(node, usesOfClient(node)));
}

/** The same for job queues, in a handler or in a function that one calls. */
export function leakedQueues(context: SourceContext): Invocation[] {
  const isLeaked = (site: Invocation): boolean => {
    const [runner, uses] = [activityOf(site), usesOfClient(site)];
    if (ts.isSourceFile(runner) || uses.methods.length === 0 || escapes(uses) || !isForgotten(site, uses)) return false;
    if (runsOnce(context.settings, runner)) return false;
    // A queue that takes jobs is meant to stay, and the caller may see to it that there is only one.
    const listens = uses.methods.some(({ name }) => name === 'process');
    return isHandler(runner) || (!listens && callersOf(context, runner).some(isInHandler));
  };
  const queues = jobQueuesIn(context.usage).filter((queue) => opensOwnConnection(context.usage, queue));
  return queues.map(({ node }) => node).filter(isLeaked);
}

function isLeakedSubscriber(settings: Settings, site: Invocation): boolean {
  const uses = usesOfClient(site);
  const subscriptions = uses.methods.filter(({ name }) => /^[ps]?subscribe$/i.test(name));
  if (subscriptions.length === 0 || escapes(uses) || !isForgotten(site, uses)) return false;
  const runner = activityOf(site);
  if (ts.isSourceFile(runner) || runsOnce(settings, runner)) return false;
  // A function that listens for one record is called for each.
  const isRecordId = (source: ts.Node): boolean =>
    ts.isParameter(source) && source.parent === runner && namesRecordId(source.name.getText());
  return isHandler(runner) || subscriptions.some(({ node }) => hasSource(node.arguments.slice(0, 1), isRecordId));
}

function namesRecordId(name: string): boolean {
  return NAMES_AN_ID.test(name) && !namesProcess(name);
}

function isForgotten(site: Invocation, { methods, stores }: ClientUses): boolean {
  const isKept = stores.length > 0 || ts.findAncestor(site, (node) => (isFunction(node) ? 'quit' : isAssignment(node)));
  const closes =
    methods.some(({ name }) => CLOSES.test(name)) || /\.(?:quit|disconnect)\b/.test(activityOf(site).getText());
  return !isKept && !closes;
}
