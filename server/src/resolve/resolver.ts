import { ts } from 'ts-morph';
import { resultOf } from './calls';
import { valueOfTargets } from './declarations';
import { valueOf } from './expressions';
import {
  agreed,
  type Bindings,
  GAP,
  type Passed,
  known,
  type Resolved,
  memberOf,
  type Resolver,
  type Target,
} from './resolved';
import { memberTargets } from './members';
import { typeOf } from './types';

/** Keeps the call stack short. Where that is not enough, what lies past `DEEP` is answered first, on a stack of its own. */
const MAX_DEPTH = 320;
const DEEP = 280;
const MAX_STEPS_PER_QUESTION = 20_000;
const MAX_ALTERNATIVES = 32;
/** A generic function may be applied to its own result. Beyond that, meeting a node again is recursion. */
const MAX_REENTRIES = 2;

interface Question {
  node: ts.Node;
  work: () => Resolved[];
}

/** A resolver serves one analysis of one file: its answers are dropped with it, so none can go stale. */
export function createResolver(
  surroundings: Pick<Resolver, 'project' | 'outside' | 'isOpaque' | 'isAlike' | 'isSoughtMember' | 'variant'>,
  trusts: Resolver['trusts'],
  isShared = false,
): Resolver {
  const answers = new Map<Bindings | undefined, Map<ts.Node, Resolved[]>>();
  const stack: { node: ts.Node; bindings: Bindings | undefined }[] = [];
  const members = new Map<Passed, Map<string, Target[]>>();
  const nodes: ts.Node[] = [];
  let steps = 0;
  let cycles = 0;
  let isOverLimit = false;
  let deep: Question | undefined;
  let tooDeep: Question | undefined;
  // The lowest place in the stack that a cycle led back to. Answers above it are partial, and are not kept.
  let cutAt = Infinity;
  // They do serve until the cycle is closed, or each way round it would be walked anew.
  const partial = new Map<ts.Node, { resolved: Resolved[]; cutAt: number }>();

  function guard<T>(node: ts.Node, bindings: Bindings | undefined, work: () => T[]): T[] {
    let result = enter(node, bindings, work);
    if (stack.length > 0 || !tooDeep) return result;
    const begun = new Set([node]);
    while (answerDeepest(begun)) result = enter(node, bindings, work);
    return result;
  }

  /** False when the last question met nothing new that was too deep for it. */
  function answerDeepest(begun: Set<ts.Node>): boolean {
    const waiting: Question[] = [];
    const descend = (): boolean =>
      !!tooDeep && !begun.has(tooDeep.node) && !!begun.add(tooDeep.node) && waiting.push(tooDeep) > 0;
    if (!descend()) return false;
    for (let question; (question = waiting.at(-1));) {
      const resolved = enter(question.node, undefined, question.work);
      if (descend()) continue;
      answersUnder(undefined).set(question.node, tidied(isOverLimit ? [...resolved, ...GAP] : resolved));
      waiting.pop();
    }
    return true;
  }

  function enter<T>(node: ts.Node, bindings: Bindings | undefined, work: () => T[]): T[] {
    if (stack.length === 0) [isOverLimit, deep, tooDeep] = [false, undefined, undefined];
    // Each part of a question has its own steps, so that no number of callers uses them up.
    if (stack.length <= 1) steps = 0;
    const visits = nodes.includes(node) ? stack.filter((entry) => entry.node === node) : undefined;
    const repeated = visits?.find((entry) => entry.bindings === bindings) ?? visits?.at(-MAX_REENTRIES - 1);
    if (repeated || stack.length >= MAX_DEPTH || ++steps > MAX_STEPS_PER_QUESTION) {
      cutAt = Math.min(cutAt, repeated ? stack.indexOf(repeated) : 0);
      if (repeated) cycles++;
      else isOverLimit = true;
      if (stack.length >= MAX_DEPTH) tooDeep ??= deep;
      return [];
    }
    surroundings.project.memo.enter(node);
    stack.push({ node, bindings });
    nodes.push(node);
    try {
      return work();
    } finally {
      stack.pop();
      nodes.pop();
      if (cutAt === stack.length) partial.clear();
      if (cutAt >= stack.length) cutAt = Infinity;
    }
  }

  function remembered(node: ts.Node, bindings: Bindings | undefined, work: () => Resolved[]): Resolved[] {
    const byNode = answersUnder(bindings);
    let resolved = byNode.get(node);
    const provisional = resolved || bindings ? undefined : partial.get(node);
    if (provisional && provisional.cutAt < stack.length) {
      cutAt = Math.min(cutAt, provisional.cutAt);
      cycles++;
      return provisional.resolved;
    }
    if (!resolved) {
      const outer = deep;
      if (stack.length >= DEEP && !bindings) deep ??= { node, work };
      resolved = tidied(guard(node, bindings, work));
      deep = outer;
      // Past a limit, `guard` has given up on some part.
      if (stack.length === 0 && isOverLimit) resolved = tidied([...resolved, ...GAP]);
      if (cutAt === Infinity) byNode.set(node, resolved);
      else if (!bindings) partial.set(node, { resolved, cutAt });
    }
    return resolved;
  }

  function answersUnder(bindings: Bindings | undefined): Map<ts.Node, Resolved[]> {
    let byNode = answers.get(bindings);
    if (!byNode) answers.set(bindings, (byNode = new Map<ts.Node, Resolved[]>()));
    return byNode;
  }

  /** An expression that gives nothing is unknown, unless it is no value at all or only leads back to itself. */
  function valueOrGap(node: ts.Expression, bindings: Bindings | undefined): Resolved[] {
    const cyclesBefore = cycles;
    const resolved = valueOf(resolver, node, bindings);
    return resolved.length > 0 || cycles > cyclesBefore || isNothing(node) ? resolved : GAP;
  }

  /** An object that many callers pass has a member in each of their objects. */
  function rememberedMember(owner: Passed, name: string): Target[] {
    const byName = members.get(owner) ?? new Map<string, Target[]>();
    const targets = byName.get(name) ?? agreed(resolver, memberOf(resolver, owner.objects, name));
    if (cutAt === Infinity) members.set(owner, byName.set(name, targets));
    return targets;
  }

  function shared<T>(ask: (resolver: Resolver) => T): T {
    const { outside, variant } = surroundings;
    if (isShared || !outside) return ask(resolver);
    return outside.share(`${trusts} ${variant}`, () => createResolver(surroundings, trusts, true), ask);
  }

  const questions: Omit<Resolver, 'near'> = {
    ...surroundings,
    trusts,
    isShared,
    guard,
    shared,
    valueOf: (node, bindings) => remembered(node, bindings, () => valueOrGap(node, bindings)),
    typeOf: (node, bindings) => remembered(node, bindings, () => typeOf(resolver, node, bindings)),
    valueOfTargets: (targets) => valueOfTargets(resolver, targets),
    memberTargets: (owner, name) =>
      owner.kind !== 'passed'
        ? memberTargets(resolver, owner, name)
        : shared((each) => (each === resolver ? rememberedMember(owner, name) : each.memberTargets(owner, name))),
    remembered,
    resultOf: (callee, call, bindings) => resultOf(resolver, callee, call, bindings),
  };
  // A getter would give each resolver a shape of its own, and slow every use of one.
  const resolver: Resolver = Object.assign(questions, { near: questions as Resolver });
  if (!surroundings.outside) return resolver;
  return Object.assign(resolver, { near: createResolver({ ...surroundings, outside: undefined }, trusts) });
}

/** Each alternative once, and at most one gap, which comes last. */
function tidied(resolved: Resolved[]): Resolved[] {
  if (resolved.length < 2) return resolved;
  const distinct = [...new Set(known(resolved))];
  const isWhole = distinct.length <= MAX_ALTERNATIVES && resolved.every(({ kind }) => kind !== 'gap');
  return isWhole ? distinct : [...distinct.slice(0, MAX_ALTERNATIVES), ...GAP];
}

function isNothing(node: ts.Expression): boolean {
  return node.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === 'undefined');
}
