import { ts } from 'ts-morph';
import { JOB_QUEUES, NEVER_CONNECT, SESSION_STORES } from '../clients/companions';
import { KEY_WRITERS } from '../clients/key-writers';
import { may } from '../resolve/resolved';
import { mayHaveProperty, propertyOf } from '../resolve/value';
import { calledName, callsInOrder, type Invocation } from '../syntax/nodes';
import { isAddress } from './addresses';
import { entryFor, type PackageCall } from './package-calls';
import { type RedisUsage } from './usage';

const MAKES_QUEUE = /\bnew\s+[\w.]*(?:Queue|Bull|Worker)\w*\s*[(<]|\bregisterQueue(?:Async)?\(|=\s*(?:Queue|Bull)\(/;
const SETTLES_A_RULE = /removeOnComplete|NOSCRIPT|[qQ]ueue\w*\.(?:clean|obliterate)\(/;

export interface JobQueue {
  node: Invocation;
  /** The argument that has, or may have, its options. */
  options: ts.Expression | undefined;
  /** True when a framework makes the queue, and hands it to whoever asks. */
  isRegistered: boolean;
}

/** Whether a file that may have no client is worth reading all the same. */
export function mayUseCompanion(text: string, specifiers: string[]): boolean {
  const importsQueue = JOB_QUEUES.some(({ modules }) => modules.some((module) => specifiers.includes(module)));
  return (
    KEY_WRITERS.some(({ queue, modules }) => !queue && modules.some((module) => specifiers.includes(module))) ||
    (importsQueue && (MAKES_QUEUE.test(text) || text.includes('.clean('))) ||
    SETTLES_A_RULE.test(text) ||
    /CacheModule\.|@CacheTTL|CACHE_MANAGER/.test(text)
  );
}

export function jobQueuesIn(usage: RedisUsage): JobQueue[] {
  return candidates(usage, JOB_QUEUES).flatMap((node) => jobQueueAt(usage, node) ?? []);
}

export function jobQueueAt(usage: RedisUsage, node: Invocation): JobQueue | undefined {
  const kind = entryFor(usage, node, JOB_QUEUES);
  const last = node.arguments?.slice(kind?.optionsFrom).at(-1);
  return kind && { node, options: last, isRegistered: kind.optionsFrom === 0 };
}

/** Whether a queue is shown to have only an address or settings, and so connects by itself. */
export function opensOwnConnection(usage: RedisUsage, { node, options }: JobQueue): boolean {
  const option = entryFor(usage, node, JOB_QUEUES)?.clientOption;
  if (!option) return false;
  if (!options || isAddress(usage.evaluator, options)) return true;
  const value = usage.evaluator.evaluate(options);
  return !mayHaveProperty(value, option) || propertyOf(value, option)?.kind === 'object';
}

/** The session stores that open a connection of their own. */
export function sessionStoresIn(usage: RedisUsage): Invocation[] {
  return candidates(usage, SESSION_STORES).filter((node) => {
    if (!entryFor(usage, node, SESSION_STORES)) return false;
    const [options] = node.arguments ?? [];
    return !options || !mayHaveProperty(usage.evaluator.evaluate(options), 'client');
  });
}

/** Whether a call goes to a package that uses a client without connecting it. */
export function needsConnectedClient({ resolver }: RedisUsage, node: Invocation): boolean {
  const callees = resolver.valueOf(node.expression);
  return may(callees, (callee) => callee.kind === 'external' && NEVER_CONNECT.includes(callee.specifier));
}

/** The calls that may be those of some packages, in a file that names one. */
export function candidates({ file }: RedisUsage, entries: PackageCall[]): Invocation[] {
  const isImported = entries
    .flatMap(({ modules }) => modules)
    .some((module) => [`'${module}'`, `"${module}"`].some((text) => file.text.includes(text)));
  return isImported
    ? callsInOrder(file).filter(
        (node) => /queue|bull|store|redis|session/i.test(calledName(node)) || ts.isNewExpression(node),
      )
    : [];
}
