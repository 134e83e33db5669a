import { ts } from 'ts-morph';
import { perAnalysis, type SourceContext } from '../model/context';
import { shapeId } from '../model/sameness';
import { keysByPlace, type WrittenKey } from '../patterns/keys/spelt-keys';
import type { StringPart } from '../resolve/value';
import { addTo, contains, unwrap } from '../syntax/nodes';
import { textSpanOf } from '../syntax/span';
import { replace, type TextEdit } from './edits/edit';
import { escapeTemplateText, styleOf } from './edits/style';

type Literal = ts.StringLiteralLike | ts.TemplateHead | ts.TemplateMiddle | ts.TemplateTail;

export const SPECIAL = /[\s'"`\p{Cc}]/u;

export function fixedText(parts: StringPart[]): string {
  return parts.filter((part) => typeof part === 'string').join('');
}

/** The edits for each shape that has a special character. */
export const renamesByShape = perAnalysis((context) => {
  const groups = new Map<string | undefined, WrittenKey[]>();
  for (const key of keysByPlace(context).values()) {
    if (SPECIAL.test(fixedText(key.parts))) addTo(groups, shapeId(key.parts), key);
  }
  return new Map(Array.from(groups, ([shape, keys]) => [shape, rename(context, keys)]));
});

/** Renames every key of a shape, or none: a partial rename would part the readers from the writers. */
function rename(context: SourceContext, keys: WrittenKey[]): TextEdit[] | undefined {
  const edits = new Map<Literal, TextEdit>();
  for (const { value, parts } of keys) {
    const literals = literalsOf(context, value.node);
    const special = literals.filter(({ text }) => SPECIAL.test(text));
    const isWhole = specialsIn(literals.map(({ text }) => text).join('')) === specialsIn(fixedText(parts));
    if (!isWhole || !special.every((literal) => contains(context.file, literal))) return undefined;
    for (const literal of special) {
      const isFirst = literal === literals[0] && typeof parts[0] === 'string';
      const isLast = literal === literals.at(-1) && typeof parts.at(-1) === 'string';
      edits.set(literal, rewrite(literal, cleaned(literal.text, isFirst, isLast)));
    }
  }
  return [...edits.values()];
}

function specialsIn(text: string): string {
  return Array.from(text.matchAll(new RegExp(SPECIAL, 'gu'))).join('');
}

/** The pieces of text that make up a string, in order, through constants. */
function literalsOf(context: SourceContext, written: ts.Expression): Literal[] {
  const { evaluator } = context.usage;
  if (evaluator.evaluate(written).kind !== 'string') return [];
  const node = evaluator.definition(unwrap(written));
  if (ts.isStringLiteralLike(node)) return [node];
  if (ts.isBinaryExpression(node)) return [node.left, node.right].flatMap((side) => literalsOf(context, side));
  if (!ts.isTemplateExpression(node)) return [];
  const spans = node.templateSpans.flatMap((span) => [...literalsOf(context, span.expression), span.literal]);
  return [node.head, ...spans].filter(({ text }) => text !== '');
}

/** A gap between words becomes a dash. Beside a colon or at an end of the key it is dropped, as quotes are. */
function cleaned(text: string, isFirst: boolean, isLast: boolean): string {
  return text.replace(/['"`]/g, '').replace(/[\s\p{Cc}]+/gu, (gap: string, index: number, whole: string) => {
    const before = whole[index - 1] ?? (isFirst ? ':' : '');
    const after = whole[index + gap.length] ?? (isLast ? ':' : '');
    return before === ':' || after === ':' ? '' : '-';
  });
}

function rewrite(literal: Literal, text: string): TextEdit {
  if (ts.isStringLiteral(literal)) return replace(literal, styleOf(literal.getSourceFile()).quote(text));
  return { ...textSpanOf(literal), text: escapeTemplateText(text) };
}
