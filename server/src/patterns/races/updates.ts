import { ts } from 'ts-morph';
import { originsOf, THROUGH, type Way } from '../../flow/origins';
import { comesFrom } from '../../flow/sources';
import { chained } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { contains, unwrap, wrapped } from '../../syntax/nodes';
import { referencesToName } from '../../syntax/variables';
import { VALUE_READS, VALUE_WRITES } from '../caching/cache-commands';
import { passedFor } from '../values/passed-values';
import { storedBy } from '../values/stored-values';
import { convertedBy, isComputedFrom } from './computed-values';
import type { Decision, Gap } from './race';

const serialised: Way = (node) => [convertedBy(node) ?? []].flat();

/** A write of a value that is worked out from the one that was read. */
export function updateOf(context: SourceContext, { read, write }: Gap): Decision | undefined {
  const isWhole = VALUE_READS.has(read.command) && VALUE_WRITES.has(write.command);
  const isField = /^HGET(?:ALL)?$/.test(read.command) && /^HM?SET$/.test(write.command);
  if (read.batch || (!isWhole && !isField)) return undefined;
  // Only an object says which field of a whole hash a value is for.
  const values = valuesGivenTo(context, write)
    .slice(0, 1)
    .filter((value) => read.command !== 'HGETALL' || ts.isObjectLiteralExpression(unwrap(value)));
  if (values.some((value) => isComputedFrom(value, read))) return { kind: 'count' };
  return values.some((value) => isLongerList(context, value, read)) ? { kind: 'append' } : undefined;
}

/** What a write stores, as this file gives it: a wrapper may still turn it into text. */
export function valuesGivenTo(context: SourceContext, write: Operation): ts.Expression[] {
  return storedBy(write).flatMap((value) => {
    const argument = write.args.find(({ node }) => contains(node, value));
    return argument ? passedFor(context, write, argument, serialised, value) : [value];
  });
}

function isPushedTo(node: ts.Expression): boolean {
  const { parent } = wrapped(node);
  if (chained(wrapped(node), 'push', 'unshift')) return true;
  return ts.isPropertyAccessExpression(parent) && isPushedTo(parent);
}

/** `[...old, item]`, or `old` after `old.push(item)` or `old.items.push(item)`. */
function isLongerList({ usage }: SourceContext, value: ts.Expression, read: Operation): boolean {
  const isOld = (list: ts.Expression): boolean =>
    originsOf(usage, list, [THROUGH.names, THROUGH.branches, THROUGH.fallbacks]).some(
      (origin) => !ts.isArrayLiteralExpression(origin) && comesFrom(origin, read.node),
    );
  const list = unwrap(convertedBy(unwrap(value)) ?? value);
  const grows = (use: ts.Identifier): boolean => use.pos >= read.node.end && use.end <= value.pos && isPushedTo(use);
  if (ts.isIdentifier(list) && referencesToName(list).some(grows)) return isOld(list);
  return originsOf(usage, list, [THROUGH.names])
    .filter(ts.isArrayLiteralExpression)
    .some(({ elements }) => elements.length > 1 && elements.some((e) => ts.isSpreadElement(e) && isOld(e.expression)));
}
