import type { Argument } from '../../commands/arguments';
import type { Operation } from '../../model/operation';
import { type TypeName, typesOf } from '../../resolve/types-of';
import { isJavaScript } from '../../syntax/nodes';
import { NAMES_OPTIONS } from '../vocabulary/data-names';

/**
 * Whether ZADD is given a score and then a member, as Redis takes them. It is `likely` when nothing shows the type of
 * either, and the second is not named as options, which are all that may follow `{ score, value }`.
 */
export function looseScore({ command, form, args, node }: Operation): 'shown' | 'likely' | undefined {
  const [, first, second] = args;
  if (command !== 'ZADD' || form !== 'method' || !first || args.some(({ isSpread }) => isSpread)) return undefined;
  if ([first.items()?.[0] ?? first, second].some((each) => each && typesAt(each)?.every(isPlain))) return 'shown';
  if (!second || !isJavaScript(node.getSourceFile())) return undefined;
  const isOpen = (each: Argument): boolean => each.value.kind === 'unknown' && !typesAt(each);
  return isOpen(first) && isOpen(second) && !NAMES_OPTIONS.test(second.node.getText()) ? 'likely' : undefined;
}

function typesAt({ evaluator, node }: Argument): TypeName[] | undefined {
  const types = typesOf({ evaluator, resolver: evaluator.resolver }, node);
  return types?.length ? types : undefined;
}

function isPlain(type: TypeName): boolean {
  return type === 'number' || type === 'string';
}
