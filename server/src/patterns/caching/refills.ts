import { ts } from 'ts-morph';
import { EXPIRES } from '../../commands/table';
import { destinationOf, isIgnored, usesOf } from '../../flow/destinations';
import { areExclusive, type Guard, guardsOf } from '../../flow/guards';
import { isPresenceTest, presenceOf } from '../../flow/presence';
import { comesFrom, hasResultOf, sourcesOf } from '../../flow/sources';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { areAlternatives, isBefore } from '../../model/order';
import { sameExpression } from '../../model/sameness';
import type { Placed } from '../../resolve/frames';
import {
  contains,
  enclosingScope,
  findAll,
  isAccess,
  isAssignment,
  isFunction,
  perNode,
  returnedExpressions,
} from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { callsAround } from '../keys/key-history';
import { storedBy } from '../values/stored-values';
import { namesLock, namesSecret, namesTimedEntry } from '../vocabulary/data-names';
import { labelOf } from '../vocabulary/words';
import { hasNx } from './cache-commands';
import { type Call, type Ingredients, ingredientsOf, isNodeCallback, isPartOf } from './ingredients';
import { callsIn, reachesRedis, readingOf, rootNameOf } from './loads';

/** A longer function is no plain cache-aside, and would take long to judge. */
const MAX_CALLS = 80;

/** For each write, the reads whose miss it mends. */
const READS: Record<string, RegExp> = {
  SET: /^GET(?:EX)?$/,
  SETEX: /^GET(?:EX)?$/,
  PSETEX: /^GET(?:EX)?$/,
  HSET: /^HGET(?:ALL)?$/,
  HMSET: /^HGET(?:ALL)?$/,
};

/** The calls at which the ways to a read and to a write part: their own, or those inside a wrapper of both. */
interface Pair {
  read: ts.CallExpression;
  write: ts.CallExpression;
}

/**
 * The reads and writes that are shown to be cache-aside, so that the key's lapse costs one more load and nothing else.
 * Each has the number of wrappers that lie above the function that tests for the miss.
 */
export const refills = perAnalysis((context): Map<Operation, number> => {
  const found = new Map<Operation, number>();
  for (const write of context.operations) {
    const { key } = write;
    const before = key && !hasNx(write) ? readBefore(context, write, key) : undefined;
    if (!key || !before) continue;
    const { read, pair, depth } = before;
    if (wayTo(write).slice(0, depth).filter(ts.isCallExpression).some(isIgnored)) continue;
    if (isRefill(context, write, key, pair)) found.set(read, depth).set(write, depth);
  }
  return found;
});

/** Whether a write runs only when a read of its key has found nothing, and a hit is used in its place. */
export function followsMiss(context: SourceContext, write: Operation, key: Key): boolean {
  const { pair } = readBefore(context, write, key) ?? {};
  return !!pair && contains(enclosingScope(pair.read), pair.write) && isHitUsed(pair.read) && !!missTest(pair);
}

function readBefore(
  context: SourceContext,
  write: Operation,
  key: Key,
): { read: Operation; pair: Pair; depth: number } | undefined {
  const reads = READS[write.command];
  if (!reads || write.options.has('GET') || write.inScript) return undefined;
  const read = callsAround(context, write, key).findLast(
    (call) => reads.test(call.command) && isBefore(call, write) && !areAlternatives(call, write),
  );
  if (!read || read.batch || read.inScript || !isSameField(read, write)) return undefined;
  const [down, up] = [wayTo(read), wayTo(write)];
  const depth = down.findIndex((node, at) => node !== up[at]);
  const [one, other] = [down[depth], up[depth]];
  if (!one || !other || !ts.isCallExpression(one) || !ts.isCallExpression(other)) return undefined;
  return { read, pair: { read: one, write: other }, depth };
}

function wayTo({ node, via }: Operation): ts.Node[] {
  return [node, ...via.map((hop) => hop.node)];
}

function isSameField({ command, args: [, field] }: Operation, { args: [, written, ...rest] }: Operation): boolean {
  return command !== 'HGET' || (!!field && !!written && rest.length === 1 && sameExpression(field.node, written.node));
}

function isRefill(context: SourceContext, write: Operation, key: Key, pair: Pair): boolean {
  const label = labelOf(key);
  if (namesLock(label) || namesSecret(label) || namesTimedEntry(label)) return false;
  const scope = enclosingScope(pair.read);
  if (!contains(scope, pair.write) || !isHitUsed(pair.read)) return false;
  const later = callsOf(scope).filter((call) => call.getStart() >= pair.read.expression.end);
  const isOnMiss = later.length <= MAX_CALLS && missTest(pair);
  if (!isOnMiss) return false;

  const stored = storedBy(write);
  const values = write.args.filter(({ node }) => stored.some((each) => contains(node, each))).map(placed);
  const field = write.command.startsWith('H') && write.args.length === 3 ? write.args.slice(1, 2) : [];
  const named = ingredientsOf([key, ...field].map(placed));
  const made = ingredientsOf(values, pair.read);
  const loads = named && made && loadsOf(context, made, named);
  const ownLoads = callsOf(scope).filter((call) => loads?.includes(call));
  // What a hit loads too is not what the key saves: the stored value is something to compare it with.
  if (ownLoads.length === 0 || !ownLoads.every(isOnMiss)) return false;
  const first = Math.min(...ownLoads.map(({ pos }) => pos));

  // Once the value is loaded, a test only decides whether it is kept.
  const isReloaded = guardsAfter(pair.read, pair.write).every(
    (guard) => guard.condition.pos >= first || isFound(pair.read, guard) === false || isErrorTest(pair.read, guard),
  );
  // What a hit calls too, such as `res.json`, is the answer and no effect of the miss.
  const answers = new Set(later.filter((call) => isOnHit(pair.read, call)).map(calledVariable));
  const isOwn = (call: Call): boolean =>
    contains(call, pair.write) ||
    callsAround(context, write, key).some(
      (each) => EXPIRES.has(each.command) && wayTo(each).some((node) => contains(call, node)),
    ) ||
    contains(pair.write.expression, call) ||
    made?.calls.some(({ node, isSource }) => node === call && !isSource) === true;
  const isAnswer = (call: Call): boolean =>
    answers.has(calledVariable(call)) && variableOf(rootOfCall(call), ts.isParameter) !== undefined;
  const others = later.filter((call) => isOnMiss(call) && !isOwn(call) && !isAnswer(call));
  const frame = values[0]?.frame ?? key.evaluator.frame;
  return (
    isReloaded &&
    isResult(
      ownLoads,
      scope,
      later.filter((call) => !isOwn(call) && (!isOnMiss(call) || isAnswer(call))),
    ) &&
    readingOf(
      context,
      others.map((node) => ({ node, frame })),
    ) !== undefined
  );
}

/** Whether a miss goes on with what it has loaded: it returns it, puts it in a field, or hands it to one of `takers`. */
function isResult(loads: Call[], scope: ts.Node, takers: Call[]): boolean {
  const fields = findAll(scope, isAssignment).filter(({ left }) => isAccess(left));
  const sources = sourcesOf([
    ...(isFunction(scope) ? returnedExpressions(scope) : []),
    ...fields.map(({ right }) => right),
    ...takers,
  ]);
  return loads.some((load) => (ts.isCallExpression(load) ? hasResultOf(sources, load) : sources.has(load)));
}

const callsOf = perNode(callsIn);

function placed({ node, evaluator }: Pick<Key, 'node' | 'evaluator'>): Placed {
  return { node, frame: evaluator.frame };
}

function rootOfCall(call: Call): ts.Expression {
  return rootNameOf(ts.isTaggedTemplateExpression(call) ? call.tag : call.expression);
}

function calledVariable(call: Call): ts.Node | undefined {
  return variableOf(rootOfCall(call));
}

/** The loads of a value that follows from its key and from nothing else, and in which each part of the key has a say. */
function loadsOf(context: SourceContext, made: Ingredients, key: Ingredients): Call[] | undefined {
  const calls = made.calls.filter(({ node }) => !key.calls.some((each) => each.node === node));
  if (calls.some(({ node }) => reachesRedis(context, node))) return undefined;
  const reading = readingOf(
    context,
    calls.filter(({ isSource }) => !isSource),
  );
  const results = reading && ingredientsOf(reading.results);
  if (!results) return undefined;
  const inputs = [...made.inputs, ...results.inputs];
  const isFromKey = inputs.every((input) => input.root !== 'clock' && key.inputs.some((part) => isPartOf(input, part)));
  // The price of a product, kept for an order, is a record of that moment.
  const isAsked = key.inputs.every((part) => [...inputs, ...made.sources].some((input) => isPartOf(input, part)));
  return isFromKey && isAsked ? reading.loads : undefined;
}

/** A key whose value is only tested is a mark that something has been done. */
export function isHitUsed(read: ts.CallExpression): boolean {
  const reply = callbackOf(read)?.parameters[1];
  const uses = reply ? usesOf(reply.name) : destinationOf(read).uses;
  return uses.some((use) => !isPresenceTest(use));
}

/** Tells the places that only a miss reaches. Nothing unless the write is one of them. */
function missTest({ read, write }: Pair): ((node: ts.Node) => boolean) | undefined {
  const isGuarded = (node: ts.Node): boolean => firstTestAt(read, node) === false;
  if (isGuarded(write)) return isGuarded;
  // No guard of the write shows a hit that returns from inside `try` or a block.
  const exit = findAll(enclosingScope(read), ts.isReturnStatement).find((each) => {
    const guards = each.pos >= read.end && each.end <= write.pos ? guardsAfter(read, each) : [];
    return guards.length > 0 && guards.every((guard) => isFound(read, guard)) && areExclusive(each, write);
  });
  return exit && ((node) => node.pos >= exit.end);
}

function isOnHit(read: ts.CallExpression, node: ts.Node): boolean {
  return firstTestAt(read, node) === true;
}

function firstTestAt(read: ts.CallExpression, node: ts.Node): boolean | undefined {
  return guardsAfter(read, node)
    .sort((a, b) => a.condition.pos - b.condition.pos)
    .map((guard) => isFound(read, guard))
    .find((answer) => answer !== undefined);
}

function guardsAfter(read: ts.CallExpression, node: ts.Node): Guard[] {
  return guardsOf(node, { crossFunctions: true, from: read.expression.end });
}

/** Whether a guard says that the read found something, or nothing. */
function isFound(read: ts.CallExpression, guard: Guard): boolean | undefined {
  const presence = presenceOf(guard);
  if (!presence || isAccess(presence.subject) || isErrorTest(read, guard)) return undefined;
  const isReply = !ts.isCallExpression(presence.subject) && comesFrom(presence.subject, read);
  // `const isFresh = reply && ...` is more than a test for the reply.
  const given = variableOf(presence.subject, ts.isVariableDeclaration)?.initializer;
  const isVerdict = given !== undefined && (ts.isBinaryExpression(given) || isAccess(given));
  return isReply && !isVerdict ? presence.isPresent : undefined;
}

function isErrorTest(read: ts.CallExpression, guard: Guard): boolean {
  const tested = variableOf(presenceOf(guard)?.subject);
  return tested !== undefined && tested === callbackOf(read)?.parameters[0];
}

function callbackOf(read: ts.CallExpression): ts.SignatureDeclaration | undefined {
  const last = read.arguments.at(-1);
  return last && isFunction(last) && isNodeCallback(last) ? last : undefined;
}
