import { ts } from 'ts-morph';
import { originOf } from '../flow/origins';
import { type JobQueue, jobQueueAt } from '../model/companions';
import { entryFor } from '../model/package-calls';
import type { RedisUsage } from '../model/usage';
import { propertyOf, textOf } from '../resolve/value';
import { type Invocation, isFunction, isInvocation, methodCall } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { isExported } from '../syntax/variables';

const WORKERS = [{ modules: ['bullmq'], path: /^\.Worker#$/ }];

/** Whether an option or a method's name is surely about another queue: in its options, its worker's or a call on it. */
export function isForOtherQueue(usage: RedisUsage, mention: ts.Node, queue: JobQueue): boolean {
  const seen = new Set<ts.Node>();
  const own = nameOfQueue(usage, queue.node);
  const isOthers = (place: ts.Node): boolean => {
    const holder = ts.findAncestor(place, (n) => isInvocation(n) || ts.isVariableDeclaration(n) || isFunction(n));
    if (!holder || isFunction(holder)) return false;
    if (!isInvocation(holder)) {
      if (seen.has(holder) || !ts.isVariableDeclaration(holder) || isExported(holder)) return false;
      seen.add(holder);
      const uses = referencesTo(holder);
      return uses.length > 0 && uses.every(isOthers);
    }
    if (jobQueueAt(usage, holder)) return holder !== queue.node;
    const receiver = methodCall(holder)?.receiver;
    const made = receiver ? originOf(usage, receiver) : holder;
    const name = isInvocation(made) ? nameOfQueue(usage, made) : undefined;
    return own !== undefined && name !== undefined && name !== own;
  };
  return isOthers(mention);
}

/** The name in Redis of the queue that a call makes, or makes a worker for. */
function nameOfQueue(usage: RedisUsage, made: Invocation): string | undefined {
  const queue = jobQueueAt(usage, made);
  const [first, ...others] = made.arguments ?? [];
  if (!first || (!queue && !entryFor(usage, made, WORKERS))) return undefined;
  const value = usage.evaluator.evaluate(first);
  if (!queue?.isRegistered) return textOf(value);
  return others.length === 0 ? textOf(propertyOf(value, 'name')) : undefined;
}
