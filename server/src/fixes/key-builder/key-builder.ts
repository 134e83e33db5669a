import { ts } from 'ts-morph';
import { hasNoEffect, isSurely } from '../../flow/certainty';
import { perAnalysis, type SourceContext } from '../../model/context';
import { constantsOf, type InlineKey, type Piece, shapeOf } from '../../patterns/keys/inline-keys';
import { contains, wrapped } from '../../syntax/nodes';
import { spanOf } from '../../syntax/span';
import { carriedComments } from '../edits/calls';
import { replace, type TextEdit } from '../edits/edit';
import { escapeTemplateText, styleOf } from '../edits/style';
import { builderName } from './builder-names';
import { insertBuilder } from './builder-place';
import { type Accepted, argumentCode, parameterType } from './builder-types';
import { type Builder, buildersByShape } from './existing-builders';
import { isInitialisedAt, rootDeclarationOf } from './initialised';
import { copiesByShape, needsLiteral } from './key-copies';
import { parameterNames } from './parameter-names';

const MAX_SIGNATURE_LENGTH = 90;

export interface BuilderEdits {
  name: string;
  isNew: boolean;
  /** Whether every part becomes the text that it became before, whatever its value. */
  isExact: boolean;
  edits: TextEdit[];
}

const resultsOf = perAnalysis(() => new Map<string, BuilderEdits | undefined>());

/** Sends every copy of an inline key through one builder. `renamed` gives that builder another key to make. */
export function useKeyBuilder(
  context: SourceContext,
  { shape }: InlineKey,
  renamed?: Piece[],
): BuilderEdits | undefined {
  const results = resultsOf(context);
  const id = JSON.stringify([shape, renamed && shapeOf(renamed)]);
  if (!results.has(id)) results.set(id, replaceCopies(context, shape, renamed));
  return results.get(id);
}

function replaceCopies(context: SourceContext, shape: string, renamed?: Piece[]): BuilderEdits | undefined {
  const uses = copiesByShape(context).get(shape) ?? [];
  const pieces = renamed ?? commonPieces(uses);
  if (!pieces || !areReplaceable(uses)) return undefined;
  const builders = buildersByShape(context).get(shapeOf(pieces)) ?? [];
  const reused = builders.map((builder) => reuse(context, builder, uses)).find(Boolean);
  return reused ?? create(context, shape, pieces, uses);
}

export function areReplaceable(uses: InlineKey[]): boolean {
  const isStuck = ({ node }: InlineKey, index: number): boolean =>
    needsLiteral(node) || uses.slice(index + 1, index + 2).some((next) => contains(node, next.node));
  return uses.length > 0 && !uses.some(isStuck);
}

/** The spelling with constants, if there is one. Two constants that are equal today may be meant to differ. */
function commonPieces(uses: InlineKey[]): Piece[] | undefined {
  const spelling = ({ pieces }: InlineKey): string[] => constantsOf(pieces).map((constant) => constant.getText());
  const model = uses.find((use) => spelling(use).length > 0) ?? uses[0];
  if (!model) return undefined;
  const fits = (use: InlineKey): boolean =>
    spelling(use).length > 0 ? spelling(use).join() === spelling(model).join() : hasConstantsAt(model.pieces, use.node);
  return uses.every(fits) ? model.pieces : undefined;
}

function hasConstantsAt(pieces: Piece[], place: ts.Node): boolean {
  return constantsOf(pieces)
    .flatMap((constant) => rootDeclarationOf(constant) ?? [])
    .every((constant) => constant.getSourceFile() !== place.getSourceFile() || isInitialisedAt(constant, place));
}

/** A builder that spells out a constant's text would cut the key loose from that constant. */
export function keepsConstants(builder: Piece[], { pieces }: InlineKey): boolean {
  return constantsOf(pieces).length === 0 || constantsOf(builder).length > 0;
}

function reuse(context: SourceContext, builder: Builder, uses: InlineKey[]): BuilderEdits | undefined {
  const isReordered = builder.order.some((parameter, index) => parameter !== index);
  const fits = (use: InlineKey): boolean =>
    builder.isUsableAt(use.node) &&
    hasConstantsAt(builder.pieces, use.node) &&
    keepsConstants(builder.pieces, use) &&
    (!isReordered || use.holes.every(hasNoEffect));
  const accepts = builder.accepts.map((each) => each ?? []);
  const edits = uses.every(fits) && callEdits(context, uses, builder.calleeCode, accepts, builder.order);
  if (!edits) return undefined;
  const adds = builder.pieces.some((piece) => 'hole' in piece && isAdded(piece.hole));
  const isExact = !builder.isOverridable && convertsAlike(context, uses, adds);
  return { name: builder.calleeCode, isNew: false, isExact, edits };
}

function create(context: SourceContext, shape: string, pieces: Piece[], uses: InlineKey[]): BuilderEdits | undefined {
  const name = builderName(context, pieces, shape);
  if (!name) return undefined;
  const types = parameterNames(pieces).map((_, index) => parameterType(context, holesAt(uses, index)));
  const adds = !convertsAlike(context, uses, false) && convertsAlike(context, uses, true);
  const code = builderCode(context.file, name, pieces, types, adds);
  const calls = callEdits(context, uses, name, types);
  const edits = calls && [...insertBuilder(context, shape, code), ...calls];
  return edits && { name, isNew: true, isExact: convertsAlike(context, uses, adds), edits };
}

export function holesAt(uses: InlineKey[], index: number): ts.Expression[] {
  return uses.flatMap((use) => use.holes[index] ?? []);
}

export function builderCode(
  file: ts.SourceFile,
  name: string,
  pieces: Piece[],
  types: string[][],
  adds: boolean,
): string {
  const { indent, newline, semicolon, hasTypes } = styleOf(file);
  const names = parameterNames(pieces);
  const parameters = names.map((each, index) => (hasTypes ? `${each}: ${types[index]?.join(' | ')}` : each));
  const isLong = name.length + parameters.join(', ').length > MAX_SIGNATURE_LENGTH;
  const list = isLong
    ? parameters.map((parameter) => `${newline}${indent}${parameter},`).join('') + newline
    : parameters.join(', ');
  const signature = `function ${name}(${list})${hasTypes ? ': string' : ''}`;
  return [`${signature} {`, `${indent}return ${keyCode(file, pieces, names, adds)}${semicolon}`, '}'].join(newline);
}

/** `order` gives the parameter for each part. Nothing when a part does not fit its parameter. */
export function callEdits(
  context: SourceContext,
  uses: InlineKey[],
  callee: string,
  types: Accepted[],
  order = [...types.keys()],
): TextEdit[] | undefined {
  const edits = uses.flatMap(({ node, holes }) => {
    const args = types.map((type, parameter) => {
      const hole = holes[order.indexOf(parameter)];
      return hole && argumentCode(context, hole, type);
    });
    const code = args.join(', ');
    return args.includes(undefined)
      ? []
      : replace(node, `${callee}(${carriedComments(node, spanOf(node), code)}${code})`);
  });
  return edits.length === uses.length ? edits : undefined;
}

/** `+` asks an object for `valueOf`, and a template or `String` for `toString`: a dayjs date gives two different texts. */
export function convertsAlike({ usage, file }: SourceContext, uses: InlineKey[], builderAdds: boolean): boolean {
  const doubtful = uses
    .flatMap(({ holes, pieces }) => [...holes, ...constantsOf(pieces)])
    .filter((hole) => !isSurely(usage, hole, 'string', 'number', 'boolean', 'null', 'undefined'));
  // In TypeScript such a part may go through `String` before the builder sees it.
  return doubtful.every((hole) => (isAdded(hole) ? builderAdds && !styleOf(file).hasTypes : !builderAdds));
}

function isAdded(hole: ts.Expression): boolean {
  return !ts.isTemplateSpan(wrapped(hole).parent);
}

function keyCode(file: ts.SourceFile, pieces: Piece[], names: string[], adds: boolean): string {
  const { quote } = styleOf(file);
  const remaining = [...names];
  const parts = pieces.map((piece) =>
    'hole' in piece ? { code: remaining.shift() } : { code: piece.constant?.getText(), text: piece.text },
  );
  if (parts.every(({ code }) => code === undefined)) return quote(parts.map(({ text }) => text).join(''));
  if (!adds)
    return `\`${parts.map(({ code, text = '' }) => (code ? `\${${code}}` : escapeTemplateText(text))).join('')}\``;
  const terms = parts.filter(({ code, text }) => code ?? text);
  // Two numbers at the start would be summed.
  const start = terms.slice(0, 2).every(({ text }) => text === undefined) ? [quote('')] : [];
  return [...start, ...terms.map(({ code, text = '' }) => code ?? quote(text))].join(' + ');
}
