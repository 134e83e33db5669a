import calculateSlot from 'cluster-key-slot';
import { ts } from 'ts-morph';
import { hasSource } from '../../flow/sources';
import type { SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { joinParts, nameOfPart, partsOf, type StringPart } from '../../resolve/value';
import { calleeName, isAccess, methodCall } from '../../syntax/nodes';
import { MAY_NAME_A_TAG, NAMES_AN_ID } from '../vocabulary/data-names';

const GAP = '\0';
const PLAIN_CALLS = /^(?:String|Number|encodeURIComponent|Date\.now|Math\.\w+|(?:crypto\.)?randomUUID)$/;

/** Text with gaps in it, and the expressions that fill them. */
interface Pattern {
  text: string;
  holes: ts.Expression[];
}

/** A key, and the part of it that decides its slot: the hash tag, or else the whole. */
export interface Routing {
  whole: Pattern;
  hashed: Pattern;
  isTagged: boolean;
}

/** Nothing when an unknown part may bring a hash tag of its own. */
export function routingOf(context: SourceContext, node: ts.Expression, pieces: StringPart[]): Routing | undefined {
  const parts = partsOf(joinParts(node, pieces));
  const text = parts.map((part) => (typeof part === 'string' ? part.replaceAll(GAP, ' ') : GAP)).join('');
  const holes = parts.filter((part) => typeof part !== 'string');
  const holesBefore = (offset: number): number => text.slice(0, offset).split(GAP).length - 1;
  const whole = { text, holes };

  const open = text.indexOf('{');
  const close = open === -1 ? -1 : text.indexOf('}', open);
  const isTagged = close > open + 1;
  const leading = holes.slice(0, isTagged ? holesBefore(open) : undefined);
  if (text === GAP || leading.some((hole) => mayHoldTag(context, hole, hole === parts[0]))) return undefined;
  if (!isTagged) return open !== -1 && close === -1 ? undefined : { whole, hashed: whole, isTagged };
  const hashed = { text: text.slice(open + 1, close), holes: holes.slice(holesBefore(open), holesBefore(close)) };
  return { whole, hashed, isTagged };
}

/** Ids hold no braces. A prefix, a setting or the result of a function may. */
function mayHoldTag({ usage }: SourceContext, hole: ts.Expression, isFirst: boolean): boolean {
  const hasBrace = (node: ts.Node): boolean =>
    (ts.isStringLiteralLike(node) || ts.isTemplateHead(node) || ts.isTemplateMiddle(node)) && node.text.includes('{');
  const defined = usage.evaluator.definition(hole);
  if (hasSource([hole, defined], hasBrace)) return true;
  if (ts.isCallExpression(defined) && !PLAIN_CALLS.test(calleeName(defined))) {
    if (!/^(?:to[A-Z]|trim$|slice$)/.test(methodCall(defined)?.name ?? '')) return true;
  }
  const name = nameOfPart(hole);
  if (NAMES_AN_ID.test(name)) return false;
  const isSetting = isAccess(defined) && /^(?:this|process\.env|env|config)\b/.test(defined.getText());
  return isFirst || isSetting || MAY_NAME_A_TAG.test(name);
}

/** Whether two keys are in different slots: for certain, or but for one chance in 16,384. */
export function areInDifferentSlots(context: SourceContext, a: Routing, b: Routing): boolean {
  if (a.hashed.holes.length + b.hashed.holes.length === 0) {
    return calculateSlot(a.whole.text) !== calculateSlot(b.whole.text);
  }
  const pairs = a.hashed.holes.map((hole, index) => [hole, b.hashed.holes[index]] as const);
  if (a.hashed.text === b.hashed.text) {
    // Two names may hold one value, unless they are all that tells two keys of a kind apart.
    const isOneKind = a.whole.text === b.whole.text && a.hashed.holes.length === a.whole.holes.length;
    if (isOwnId(a, b) && isOwnId(b, a)) return true;
    return isOneKind && pairs.some(([hole, other]) => other && areUnrelated(context, hole, other));
  }
  if (!a.isTagged && !b.isTagged) return true;
  const hasSameHoles =
    a.hashed.holes.length === b.hashed.holes.length &&
    pairs.every(([hole, other]) => other && sameExpression(hole, other));
  return hasSameHoles || startDifferently(a.hashed.text, b.hashed.text);
}

/** Whether a tag is the id of what its key alone is about, as in `order:{orderId}` beside a key that names no order. */
function isOwnId({ whole, hashed }: Routing, other: Routing): boolean {
  const [, kind] = /^([a-z]+)(?:Id|_id|\.id)$/.exec(hashed.holes[0]?.getText() ?? '') ?? [];
  return kind !== undefined && whole.text.includes(kind) && !other.whole.text.includes(kind);
}

/** `from` and `to` are, but `user.id` and `userId` are not. */
function areUnrelated({ usage }: SourceContext, a: ts.Expression, b: ts.Expression): boolean {
  const letters = (node: ts.Expression): string => node.getText().replace(/\P{ID_Continue}|_/gu, '');
  const lettersOf = (node: ts.Expression): string[] =>
    [node, usage.evaluator.definition(node)].map((each) => letters(each).toLowerCase());
  return lettersOf(a).every((one) => lettersOf(b).every((other) => !one.endsWith(other) && !other.endsWith(one)));
}

function startDifferently(a: string, b: string): boolean {
  const [[first = ''], [second = '']] = [a.split(GAP), b.split(GAP)];
  return !first.startsWith(second) && !second.startsWith(first);
}
