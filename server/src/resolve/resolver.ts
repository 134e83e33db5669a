import type { ts } from 'ts-morph';
import { resultOf } from './calls';
import { valueOfTargets } from './declarations';
import { valueOf } from './expressions';
import type { Bindings, Meaning, Resolver } from './meaning';
import { memberTargets } from './members';
import { typeOf } from './types';

const MAX_DEPTH = 200;
const MAX_STEPS_PER_QUESTION = 20_000;
const MAX_MEANINGS = 32;
/** A generic function may be applied to its own result. Beyond that, meeting a node again is recursion. */
const MAX_REENTRIES = 2;

/** A resolver serves one analysis of one file: its answers are dropped with it, so none can go stale. */
export function createResolver(
  surroundings: Pick<Resolver, 'project' | 'outside' | 'isOpaque'>,
  trusts: Resolver['trusts'],
): Resolver {
  const answers = new Map<Bindings | undefined, Map<ts.Node, Meaning[]>>();
  const stack: { node: ts.Node; bindings: Bindings | undefined }[] = [];
  let steps = 0;
  // The lowest place in the stack that a cycle led back to. Answers above it are partial, and are not kept.
  let cutAt = Infinity;

  function guard<T>(node: ts.Node, bindings: Bindings | undefined, work: () => T[]): T[] {
    if (stack.length === 0) steps = 0;
    const visits = stack.filter((entry) => entry.node === node);
    const repeated = visits.find((entry) => entry.bindings === bindings) ?? visits.at(-MAX_REENTRIES - 1);
    if (repeated || stack.length >= MAX_DEPTH || ++steps > MAX_STEPS_PER_QUESTION) {
      cutAt = Math.min(cutAt, repeated ? stack.indexOf(repeated) : 0);
      return [];
    }
    stack.push({ node, bindings });
    try {
      return work();
    } finally {
      stack.pop();
      if (cutAt >= stack.length) cutAt = Infinity;
    }
  }

  function remembered(node: ts.Node, bindings: Bindings | undefined, work: () => Meaning[]): Meaning[] {
    let known = answers.get(bindings);
    if (!known) answers.set(bindings, (known = new Map<ts.Node, Meaning[]>()));
    let meanings = known.get(node);
    if (!meanings) {
      meanings = guard(node, bindings, work);
      if (meanings.length > 1) meanings = [...new Set(meanings)].slice(0, MAX_MEANINGS);
      if (cutAt === Infinity) known.set(node, meanings);
    }
    return meanings;
  }

  const resolver: Resolver = {
    ...surroundings,
    trusts,
    guard,
    valueOf: (node, bindings) => remembered(node, bindings, () => valueOf(resolver, node, bindings)),
    typeOf: (node, bindings) => remembered(node, bindings, () => typeOf(resolver, node, bindings)),
    valueOfTargets: (targets) => valueOfTargets(resolver, targets),
    memberTargets: (owner, name) => memberTargets(resolver, owner, name),
    resultOf: (callee, call, bindings) => resultOf(resolver, callee, call, bindings),
  };
  return resolver;
}
