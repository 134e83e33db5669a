import { ts } from 'ts-morph';
import { resultOf } from './calls';
import { valueOfTargets } from './declarations';
import { valueOf } from './expressions';
import {
  agreed,
  type Bindings,
  GAP,
  type Handed,
  known,
  type Meaning,
  memberOf,
  type Outside,
  type Resolver,
  type Target,
} from './meaning';
import { memberTargets } from './members';
import { typeOf } from './types';

const MAX_DEPTH = 200;
const MAX_STEPS_PER_QUESTION = 20_000;
const MAX_MEANINGS = 32;
/** A generic function may be applied to its own result. Beyond that, meeting a node again is recursion. */
const MAX_REENTRIES = 2;

export const NOTHING_OUTSIDE: Outside = { isHanded: () => false, possibleCalls: () => [], filesAssigning: () => [] };

/** A resolver serves one analysis of one file: its answers are dropped with it, so none can go stale. */
export function createResolver(
  surroundings: Pick<Resolver, 'project' | 'outside' | 'isOpaque' | 'isAlike'>,
  trusts: Resolver['trusts'],
): Resolver {
  const answers = new Map<Bindings | undefined, Map<ts.Node, Meaning[]>>();
  const stack: { node: ts.Node; bindings: Bindings | undefined }[] = [];
  const members = new Map<Handed, Map<string, Target[]>>();
  const nodes: ts.Node[] = [];
  let steps = 0;
  let cycles = 0;
  let isOverLimit = false;
  // The lowest place in the stack that a cycle led back to. Answers above it are partial, and are not kept.
  let cutAt = Infinity;
  // They do serve until the cycle is closed, or each way round it would be walked anew.
  const partial = new Map<ts.Node, { meanings: Meaning[]; cutAt: number }>();

  function guard<T>(node: ts.Node, bindings: Bindings | undefined, work: () => T[]): T[] {
    if (stack.length === 0) [steps, isOverLimit] = [0, false];
    const visits = nodes.includes(node) ? stack.filter((entry) => entry.node === node) : undefined;
    const repeated = visits?.find((entry) => entry.bindings === bindings) ?? visits?.at(-MAX_REENTRIES - 1);
    if (repeated || stack.length >= MAX_DEPTH || ++steps > MAX_STEPS_PER_QUESTION) {
      cutAt = Math.min(cutAt, repeated ? stack.indexOf(repeated) : 0);
      if (repeated) cycles++;
      else isOverLimit = true;
      return [];
    }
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

  function remembered(node: ts.Node, bindings: Bindings | undefined, work: () => Meaning[]): Meaning[] {
    let byNode = answers.get(bindings);
    if (!byNode) answers.set(bindings, (byNode = new Map<ts.Node, Meaning[]>()));
    let meanings = byNode.get(node);
    const provisional = meanings || bindings ? undefined : partial.get(node);
    if (provisional && provisional.cutAt < stack.length) {
      cutAt = Math.min(cutAt, provisional.cutAt);
      cycles++;
      return provisional.meanings;
    }
    if (!meanings) {
      meanings = tidied(guard(node, bindings, work));
      // Past a limit, `guard` has given up on some part.
      if (stack.length === 0 && isOverLimit) meanings = tidied([...meanings, ...GAP]);
      if (cutAt === Infinity) byNode.set(node, meanings);
      else if (!bindings) partial.set(node, { meanings, cutAt });
    }
    return meanings;
  }

  /** An expression that gives nothing is unknown, unless it is no value at all or only leads back to itself. */
  function valueOrGap(node: ts.Expression, bindings: Bindings | undefined): Meaning[] {
    const cyclesBefore = cycles;
    const meanings = valueOf(resolver, node, bindings);
    return meanings.length > 0 || cycles > cyclesBefore || isNothing(node) ? meanings : GAP;
  }

  /** An object that many callers pass has a member in each of their objects. */
  function rememberedMember(owner: Handed, name: string): Target[] {
    const byName = members.get(owner) ?? new Map<string, Target[]>();
    const targets =
      byName.get(name) ?? shared(owner, name, (each) => agreed(each, memberOf(each, owner.objects, name)));
    if (cutAt === Infinity) members.set(owner, byName.set(name, targets));
    return targets;
  }

  function shared(subject: object, question: string, work: (resolver: Resolver) => Meaning[]): Meaning[] {
    const afresh = (outside: Outside): Meaning[] | undefined => {
      // Sharing again inside would never end in a ring.
      const meanings = work(createResolver({ ...surroundings, outside: { ...outside, share: undefined } }, trusts));
      return meanings.every(isPlain) ? meanings : undefined;
    };
    return surroundings.outside.share?.(subject, `${trusts} ${question}`, afresh) ?? work(resolver);
  }

  const resolver: Resolver = {
    ...surroundings,
    trusts,
    guard,
    shared,
    valueOf: (node, bindings) => remembered(node, bindings, () => valueOrGap(node, bindings)),
    typeOf: (node, bindings) => remembered(node, bindings, () => typeOf(resolver, node, bindings)),
    valueOfTargets: (targets) => valueOfTargets(resolver, targets),
    memberTargets: (owner, name) =>
      owner.kind === 'handed' ? rememberedMember(owner, name) : memberTargets(resolver, owner, name),
    remembered,
    resultOf: (callee, call, bindings) => resultOf(resolver, callee, call, bindings),
  };
  return resolver;
}

/** Whether nothing in a meaning is left to be worked out by the resolver that made it. */
function isPlain(meaning: Meaning): boolean {
  if (meaning.kind === 'handed') return meaning.objects.every(isPlain);
  return !('content' in meaning) && !('bindings' in meaning && meaning.bindings);
}

/** Each meaning once, and at most one gap, which comes last. */
function tidied(meanings: Meaning[]): Meaning[] {
  if (meanings.length < 2) return meanings;
  const distinct = [...new Set(known(meanings))];
  const isWhole = distinct.length <= MAX_MEANINGS && meanings.every(({ kind }) => kind !== 'gap');
  return isWhole ? distinct : [...distinct.slice(0, MAX_MEANINGS), ...GAP];
}

function isNothing(node: ts.Expression): boolean {
  return node.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === 'undefined');
}
