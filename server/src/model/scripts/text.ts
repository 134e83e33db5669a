import { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import type { Evaluator } from '../../resolve/evaluator';
import { asWritten } from '../../resolve/frames';
import { partsOf } from '../../resolve/value';
import { type Lua, parseLua } from '../../syntax/lua';
import { methodCall } from '../../syntax/nodes';
import { type Span, spanOf, textSpanOf } from '../../syntax/span';
import { luaFileText } from './lua-files';

/** Stands in the Lua for a part that is not known. It is a name, so that it parses as a value and inside a string. */
export const HOLE = /__hole(\d+)__/;
const MAX_PIECES = 400;
const MAX_LENGTH = 200_000;
const KEEPS_TEXT = /^(?:String\.raw|lua|dedent|outdent|stripIndents?)$/;
const RAW_CHARACTER = /\\(?:\r\n|u\{[^}]*\}|u.{4}|x.{2}|[^])|\r\n|[^]/g;

/** A script's Lua, and where each part of it is written. */
export interface ScriptText {
  source: string;
  lua: Lua;
  /** The expressions whose text is unknown, by the numbers in `HOLE`. */
  holes: ts.Expression[];
  /** The place in the source of a stretch of the Lua. */
  placeOf(span: Span): { node: ts.Expression; name: Span };
}

interface Piece {
  text: string;
  node: ts.Expression;
  /** The text as it is written, with its escapes. Absent when it is worked out. */
  written?: Span;
  isRaw?: boolean;
}

/** Nothing when none of the text is known. */
export function readScriptText({ evaluator, node }: Pick<Argument, 'evaluator' | 'node'>): ScriptText | undefined {
  const holes: ts.Expression[] = [];
  const pieces: Piece[] = [];
  let steps = 0;
  let isStartTrimmed = false;

  function addTemplate(view: Evaluator, template: ts.StringLiteralLike | ts.TemplateExpression, isRaw = false): void {
    const addLiteral = (literal: ts.LiteralLikeNode): void => {
      const written = textSpanOf(literal);
      const text = isRaw ? literal.getSourceFile().text.slice(written.start, written.end) : literal.text;
      pieces.push({ text, node: template, written, isRaw });
    };
    if (!ts.isTemplateExpression(template)) return addLiteral(template);
    addLiteral(template.head);
    for (const { expression, literal } of template.templateSpans) {
      add(view, expression);
      addLiteral(literal);
    }
  }

  function add(outer: Evaluator, written: ts.Expression): void {
    if (++steps > MAX_PIECES) return;
    const passed = asWritten({ node: written, frame: outer.frame });
    const view = outer.within(passed.frame);
    const made = view.definition(passed.node);
    const method = methodCall(made);
    const value = view.evaluate(passed.node);
    if (ts.isStringLiteralLike(made) || ts.isTemplateExpression(made)) return addTemplate(view, made);
    if (pieces.every(({ text }) => text === '') && trimsStart(made)) isStartTrimmed = true;
    if (ts.isTaggedTemplateExpression(made) && KEEPS_TEXT.test(made.tag.getText()))
      return addTemplate(view, made.template, made.tag.getText() === 'String.raw');
    if (method?.name.startsWith('trim')) return add(view, method.receiver);
    if (value.kind === 'string' && ts.isBinaryExpression(made) && made.operatorToken.kind === ts.SyntaxKind.PlusToken)
      return [made.left, made.right].forEach((side) => add(view, side));
    const lines = value.kind === 'string' && method?.name === 'join' ? view.definition(method.receiver) : undefined;
    const [separator] = ts.isCallExpression(made) ? made.arguments : [];
    if (lines && separator && ts.isArrayLiteralExpression(lines) && !lines.elements.some(ts.isSpreadElement))
      return lines.elements
        .flatMap((line, index) => (index > 0 ? [separator, line] : [line]))
        .forEach((each) => add(view, each));
    const fromFile = value.kind === 'unknown' ? luaFileText(view, passed.node) : undefined;
    if (fromFile !== undefined) return void pieces.push({ text: fromFile, node: passed.node });
    for (const part of partsOf(value)) {
      const text =
        typeof part === 'string' ? part : `__hole${holes.push(value.kind === 'string' ? part : passed.node) - 1}__`;
      pieces.push({ text, node: passed.node });
    }
  }

  add(evaluator, node);
  const text = pieces.map((piece) => piece.text).join('');
  if (steps > MAX_PIECES || text.length > MAX_LENGTH || /^(?:\s|__hole\d+__)*$/.test(text)) return undefined;
  return {
    source: text,
    // Trimming brings a `#!lua` line to the front, where it is no Lua. Spaces keep the positions.
    lua: parseLua(isStartTrimmed ? text.replace(/^\s*#!.*/, (line) => line.replace(/\S/g, ' ')) : text),
    holes,
    placeOf: (span) => placeAmong(pieces, span) ?? { node, name: spanOf(node) },
  };
}

function trimsStart(node: ts.Expression): boolean {
  if (ts.isTaggedTemplateExpression(node)) return node.tag.getText() !== 'String.raw';
  return /^trim(?:Start|Left)?$/.test(methodCall(node)?.name ?? '');
}

function placeAmong(pieces: Piece[], { start, end }: Span): ReturnType<ScriptText['placeOf']> | undefined {
  let offset = 0;
  for (const { text, node, written, isRaw } of pieces) {
    if (start < offset + text.length) {
      if (!written) return { node, name: spanOf(node) };
      const raw = node.getSourceFile().text.slice(written.start, written.end);
      const at = (index: number): number => written.start + (isRaw ? index : rawOffset(raw, index));
      return { node, name: { start: at(start - offset), end: at(Math.min(end - offset, text.length)) } };
    }
    offset += text.length;
  }
  return undefined;
}

/** Where a string's character is in the literal that spells it. */
function rawOffset(raw: string, index: number): number {
  if (!/[\\\r]/.test(raw)) return index;
  let count = 0;
  for (const { 0: spelt, index: offset } of raw.matchAll(RAW_CHARACTER)) {
    if (count >= index) return offset;
    const isAstral = spelt.startsWith('\\u{') && parseInt(spelt.slice(3), 16) > 0xffff;
    count += /^\\[\r\n]/.test(spelt) ? 0 : isAstral ? 2 : 1;
  }
  return raw.length;
}
