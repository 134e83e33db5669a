import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { sourcesOf } from '../../flow/sources';
import { stepForward } from '../../flow/step-forward';
import type { Key } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { shapeId } from '../../model/sameness';
import { type StringPart, textOf } from '../../resolve/value';
import { listCalledBy } from '../../syntax/list-methods';
import { isAccess, methodCall, perNode, unwrap, wrapped } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { groupBy } from '../lookups';
import { NAMES_A_PREFIX } from '../vocabulary/data-names';

/** Ends the text that stands in for an unknown prefix, which is equal only for the same constant. */
const END_OF_PREFIX = '\uffff';

/** A string literal, a template or a concatenation that is written out where a key is needed. */
export interface InlineKey {
  node: ts.Expression;
  pieces: Piece[];
  /** The variable parts, which become a builder's arguments. */
  holes: ts.Expression[];
  /** Equal for inline keys that one builder can make. */
  shape: string;
}

/** Literal text, a top-level constant with its text, or a variable part. */
export type Piece = { text: string; constant?: ts.Expression } | { hole: ts.Expression };

export function shapeOf(pieces: Piece[]): string {
  return shapeId(pieces.map((piece) => ('hole' in piece ? piece.hole : piece.text))) ?? '';
}

export function constantsOf(pieces: Piece[]): ts.Expression[] {
  return pieces.flatMap((piece) => ('hole' in piece ? [] : (piece.constant ?? [])));
}

/** The inline key that a call's key is: written in the call, or in a variable that the call is given. */
export function inlineKeyOf(context: SourceContext, key: Key): InlineKey | undefined {
  const node = context.usage.evaluator.definition(key.node);
  return node.getSourceFile() === context.file && !isBuilderBody(node) ? readInlineKey(context, node) : undefined;
}

/** Every inline key that reaches a Redis call in this file, also by way of a list, grouped by shape. */
export const inlineKeysByShape = perAnalysis((context): Map<string, InlineKey[]> => {
  const keys = context.operations.flatMap((call) => call.keys);
  const direct = keys.flatMap((key) => inlineKeyOf(context, key)?.node ?? []);
  const lists = keys.filter((key) => key.value.kind !== 'string').map((key) => key.node);
  const listed = [...sourcesOf(lists)].filter(isListElement);
  const inline = [...new Set([...direct, ...listed])].flatMap((node) => readInlineKey(context, node) ?? []);
  return groupBy(inline, ({ shape }) => [shape]);
});

export function readInlineKey(context: SourceContext, node: ts.Expression): InlineKey | undefined {
  if (!isText(node)) return undefined;
  const written = writtenParts(node).map((part): Piece => {
    if (typeof part === 'string') return { text: part };
    const text = isTopLevelName(part) ? textOf(context.usage.evaluator.evaluate(part)) : undefined;
    return text === undefined ? { hole: part } : { text, constant: part };
  });
  if (shapeOf(written) === '') return undefined;
  const first = written.find((piece) => 'hole' in piece || piece.text !== '');
  const pieces = written.map((piece) => (piece === first && 'hole' in piece ? (asPrefix(piece.hole) ?? piece) : piece));
  const holes = pieces.flatMap((piece) => ('hole' in piece ? [piece.hole] : []));
  return { node, pieces, holes, shape: shapeOf(pieces) };
}

/** A prefix that the whole file shares belongs in the builder, even when its text comes from the environment. */
function asPrefix(name: ts.Expression): Piece | undefined {
  if (!ts.isIdentifier(name) || !NAMES_A_PREFIX.test(name.text) || !isTopLevelName(name)) return undefined;
  const declaration = variableOf(name);
  if (!declaration || isReassigned(declaration)) return undefined;
  return { constant: name, text: `${name.getSourceFile().fileName} ${name.text}${END_OF_PREFIX}` };
}

/** A shape with a gap in place of a prefix whose text is unknown. */
export function readableShape(shape: string): string {
  return shape.includes(END_OF_PREFIX) ? `\0${shape.slice(shape.indexOf(END_OF_PREFIX) + 1)}` : shape;
}

/** `a + b` is a sum unless text comes into it. */
export const isText = perNode((node: ts.Expression): boolean =>
  isBinary(node, '+')
    ? isText(unwrap(node.right)) || isText(unwrap(node.left))
    : ts.isStringLiteralLike(node) || ts.isTemplateExpression(node),
);

function writtenParts(written: ts.Expression): StringPart[] {
  const node = unwrap(written);
  if (!isText(node)) return [ts.isParenthesizedExpression(written) ? written.expression : written];
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (isBinary(node, '+')) return [...writtenParts(node.left), ...writtenParts(node.right)];
  const { head, templateSpans } = node as ts.TemplateExpression;
  return [head.text, ...templateSpans.flatMap((span) => [...writtenParts(span.expression), span.literal.text])];
}

function isTopLevelName(node: ts.Expression): boolean {
  if (isAccess(node)) return ts.isPropertyAccessExpression(node) && isTopLevelName(node.expression);
  const declaration = variableOf(node);
  if (!declaration) return false;
  const statement = ts.findAncestor(declaration, (ancestor) => ts.isSourceFile(ancestor.parent));
  const isLocal = ts.findAncestor(
    declaration.parent,
    (ancestor) => ts.isBlock(ancestor) || ts.isFunctionLike(ancestor) || ts.isModuleBlock(ancestor),
  );
  return statement !== undefined && !isLocal && !ts.isIterationStatement(statement, false);
}

/** Whether this is all that a named function or a getter returns, which makes that function a key builder already. */
export function isBuilderBody(node: ts.Expression): boolean {
  const step = stepForward(wrapped(node));
  return step.kind === 'returned' && !ts.isCallExpression(step.node?.parent ?? node);
}

/** An element of an array literal, the argument of `push`, or the result of a `map` callback. */
function isListElement(node: ts.Node): node is ts.Expression {
  if (!ts.isExpression(node) || !isText(node)) return false;
  const step = stepForward(wrapped(node));
  if (step.kind === 'listed') return !isAccess(wrapped(step.node).parent);
  if (step.kind === 'passed') return listCalledBy(step.node, 'add') !== undefined;
  return step.kind === 'returned' && /^(?:map|flatMap)$/.test(methodCall(step.node?.parent ?? node)?.name ?? '');
}
