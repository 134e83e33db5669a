import { ts } from 'ts-morph';
import { originOf } from '../flow/origins';
import { type JobQueue, jobQueueAt } from '../model/companions';
import { entryFor } from '../model/package-calls';
import { sameExpression } from '../model/sameness';
import type { RedisUsage } from '../model/usage';
import { declarationBehind } from '../resolve/declaration-lookup';
import { only } from '../resolve/resolved';
import { propertyOf, textOf, type Value } from '../resolve/value';
import { type Invocation, isFunction, isInvocation, methodCall } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { isExported } from '../syntax/variables';

const NAME_A_QUEUE = [
  { modules: ['bullmq'], path: /^\.Worker#$/ },
  { modules: ['@nestjs/bullmq', '@nestjs/bull'], path: /^\.InjectQueue\(\)$/ },
];

/** Whether an option or a method's name is surely about another queue: in its options, its worker's or a call on it. */
export function isForOtherQueue(usage: RedisUsage, mention: ts.Node, queue: JobQueue): boolean {
  const seen = new Set<ts.Node>();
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
    const made = receiver ? queueBehind(usage, receiver) : holder;
    return made !== undefined && areOtherNames(nameOfQueue(usage, made), nameOfQueue(usage, queue.node));
  };
  return isOthers(mention);
}

/** The call that makes or injects the queue that a receiver is, or that it is a job of. */
function queueBehind(usage: RedisUsage, receiver: ts.Expression): Invocation | undefined {
  const declaration = declarationBehind(usage.resolver, receiver);
  const decorators = declaration && ts.canHaveDecorators(declaration) ? ts.getDecorators(declaration) : undefined;
  const injection = decorators?.map(({ expression }) => expression).find(isInvocation);
  if (injection) return injection;
  const made = originOf(usage, receiver);
  if (isInvocation(made) && nameOfQueue(usage, made)) return made;
  const value = only(usage.tracer.valueOf(receiver));
  for (let step = value?.kind === 'external' ? value.step : undefined; step; step = step.from.step)
    if (step.kind === 'instance') return step.node;
  return undefined;
}

/** Names that cannot be read differ when one function makes them of different words. */
function areOtherNames(one: Value | undefined, other: Value | undefined): boolean {
  if (!one || !other) return false;
  const [ours, theirs] = [textOf(one), textOf(other)];
  if (ours !== undefined && theirs !== undefined) return ours !== theirs;
  const [a, b] = [one, other].map(({ node }) => (ts.isCallExpression(node) ? node : undefined));
  if (!a || !b || a.getSourceFile() !== b.getSourceFile() || !sameExpression(a.expression, b.expression)) return false;
  return [...a.arguments, ...b.arguments].every(ts.isStringLiteral) && a.getText() !== b.getText();
}

/** The name in Redis of the queue that a call makes, injects, or makes a worker for. */
function nameOfQueue(usage: RedisUsage, made: Invocation): Value | undefined {
  const queue = jobQueueAt(usage, made);
  const [first, ...others] = made.arguments ?? [];
  if (!first || (!queue && !entryFor(usage, made, NAME_A_QUEUE))) return undefined;
  const value = usage.evaluator.evaluate(first);
  if (!queue?.isRegistered) return value;
  return others.length === 0 ? propertyOf(value, 'name') : undefined;
}
