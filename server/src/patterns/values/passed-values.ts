import { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import { stepBack, THROUGH, type Way } from '../../flow/origins';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { asWritten, type Placed, TOP } from '../../resolve/frames';
import { contains, unwrap } from '../../syntax/nodes';

/**
 * What a wrapper's caller wrote for an argument of the command, or for a `part` of one. On its way in, the wrappers may
 * name it, choose it, and change it in one more `way`.
 */
export function passedFor(
  { usage }: SourceContext,
  call: Operation,
  { node, evaluator }: Argument,
  way: Way,
  part = node,
): ts.Expression[] {
  if (call.origin !== 'wrapper') return [part];
  const seen = new Set<ts.Node>();
  const follow = (placed: Placed): ts.Expression[] => {
    const { node: written, frame } = asWritten(placed);
    if (seen.has(written)) return [];
    seen.add(written);
    if (frame === TOP) return contains(call.node, written) ? [written] : [];
    const inner = unwrap(written);
    const ways = ts.isIdentifier(inner) ? [THROUGH.names] : [THROUGH.branches, way];
    return stepBack(usage, inner, ways).flatMap((source) => follow({ node: source, frame }));
  };
  return follow({ node: part, frame: evaluator.frame });
}
