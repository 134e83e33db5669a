import { ts } from 'ts-morph';
import { carriedComments } from '../../edits/calls';
import { freeName, insertAfterImports } from '../../edits/declarations';
import { replace, spanOf, type TextEdit } from '../../edits/edit';
import { escapeTemplateText, styleOf } from '../../edits/style';
import { shapeId } from '../../flow/sameness';
import { contains, wrapped } from '../../project/syntax';
import { primitivesOf } from '../../resolve/declared-types';
import { nameOfPart } from '../../resolve/value';
import { perAnalysis, type SourceContext } from '../rule';
import { type Builder, buildersByShape } from './existing-builders';
import { type InlineKey, inlineKeysByShape, type Piece } from './inline-keys';

const MAX_NAME_WORDS = 4;

export interface BuilderEdits {
  name: string;
  isNew: boolean;
  edits: TextEdit[];
}

const resultsOf = perAnalysis(() => new Map<string, BuilderEdits | undefined>());

/** Sends every use of an inline key's shape through one builder, which makes the key from `pieces`. */
export function useKeyBuilder(context: SourceContext, key: InlineKey, pieces: Piece[]): BuilderEdits | undefined {
  const shape = shapeId(pieces.map((piece) => ('hole' in piece ? piece.hole : piece.text))) ?? '';
  const results = resultsOf(context);
  const id = JSON.stringify([key.shape, shape]);
  if (!results.has(id)) {
    const uses = inlineKeysByShape(context).get(key.shape) ?? [];
    const canReplace =
      uses.length > 0 && uses.every(({ node }, index) => isReplaceable(node, uses[index - 1], uses[index + 1]));
    const builders = buildersByShape(context).get(shape) ?? [];
    const reused = canReplace ? builders.map((builder) => reuse(context, builder, uses)).find(Boolean) : undefined;
    results.set(id, reused ?? (canReplace ? create(context, pieces, uses) : undefined));
  }
  return results.get(id);
}

/** A constant context, such as an enum or `as const`, needs the literal itself. */
function isReplaceable(node: ts.Expression, ...neighbours: (InlineKey | undefined)[]): boolean {
  const needsLiteral =
    ts.isEnumMember(wrapped(node).parent) ||
    (ts.isAssertionExpression(node.parent) && ts.isConstTypeReference(node.parent.type)) ||
    (node.parent as ts.NamedDeclaration).name === node;
  return !needsLiteral && !neighbours.some((other) => other && contains(node, other.node));
}

function reuse(context: SourceContext, builder: Builder, uses: InlineKey[]): BuilderEdits | undefined {
  const edits: TextEdit[] = [];
  for (const use of uses) {
    const args: (string | undefined)[] = [];
    for (const [index, hole] of use.holes.entries()) {
      const parameter = builder.order[index] ?? index;
      args[parameter] = argumentCode(context, hole, builder.accepts[parameter]);
    }
    if (!builder.isUsableAt(use.node) || !args.every((code) => code !== undefined)) return undefined;
    edits.push(callEdit(use, builder.calleeCode, args));
  }
  return { name: builder.calleeCode, isNew: false, edits };
}

function create(context: SourceContext, pieces: Piece[], uses: InlineKey[]): BuilderEdits {
  const { file } = context;
  const { indent, newline, semicolon, hasTypes, quote } = styleOf(file);
  const name = freeName(file, builderName(pieces));
  const names = parameterNames(pieces);
  const types = names.map((_, index) =>
    parameterType(
      context,
      uses.flatMap((use) => use.holes[index] ?? []),
    ),
  );

  const remaining = [...names];
  const template = pieces.map((piece) => {
    if ('hole' in piece) return `\${${remaining.shift()}}`;
    return piece.constant ? `\${${piece.constant.getText()}}` : escapeTemplateText(piece.text);
  });
  const plainText = pieces.map((piece) => ('hole' in piece || piece.constant ? undefined : piece.text));
  const result = plainText.includes(undefined) ? `\`${template.join('')}\`` : quote(plainText.join(''));
  const parameters = names.map((parameter, index) =>
    hasTypes ? `${parameter}: ${types[index]?.join(' | ')}` : parameter,
  );
  const signature = `function ${name}(${parameters.join(', ')})${hasTypes ? ': string' : ''}`;
  const code = [`${signature} {`, `${indent}return ${result}${semicolon}`, '}'].join(newline);

  const calls = uses.map((use) =>
    callEdit(
      use,
      name,
      use.holes.map((hole, index) => argumentCode(context, hole, hasTypes ? types[index] : 'any') ?? ''),
    ),
  );
  return { name, isNew: true, edits: [insertAfterImports(file, code), ...calls] };
}

function callEdit({ node }: InlineKey, callee: string, args: string[]): TextEdit {
  const code = args.join(', ');
  return replace(node, `${callee}(${carriedComments(node, spanOf(node), code)}${code})`);
}

function parameterType(context: SourceContext, holes: ts.Expression[]): ('string' | 'number')[] {
  const isNumber = holes.map((hole) => primitivesOf(context.usage.resolver, hole)?.join() === 'number');
  return isNumber.every(Boolean) ? ['number'] : isNumber.includes(true) ? ['string', 'number'] : ['string'];
}

/** A part whose type is not plain to see goes through `String`, which gives the text that the template gave. */
function argumentCode(
  context: SourceContext,
  hole: ts.Expression,
  accepts: Builder['accepts'][number],
): string | undefined {
  const isSequence = ts.isBinaryExpression(hole) && hole.operatorToken.kind === ts.SyntaxKind.CommaToken;
  const code = isSequence ? `(${hole.getText()})` : hole.getText();
  if (accepts === 'any' || !styleOf(context.file).hasTypes) return code;
  if (primitivesOf(context.usage.resolver, hole)?.every((type) => accepts?.includes(type))) return code;
  return accepts?.includes('string') ? `String(${code})` : undefined;
}

/** `userOrdersKey` for `shop:user:<id>:orders`: the owner's segment is left out when there are others. */
function builderName(pieces: Piece[]): string {
  const segments = pieces
    .map((piece) => ('hole' in piece ? ' ' : piece.text))
    .join('')
    .split(':');
  const words = segments
    .map((segment) => segment.match(/\p{L}[\p{L}\p{Nd}]*/gu) ?? [])
    .filter((list) => list.length > 0);
  const [first = 'redis', ...rest] = (words.length > 1 ? words.slice(1) : words)
    .flat()
    .slice(0, MAX_NAME_WORDS)
    .map(asWord);
  return [first, ...[...rest, 'key'].map((word) => word.charAt(0).toUpperCase() + word.slice(1))]
    .join('')
    .replace(/KeyKey$/, 'Key');
}

function asWord(word: string): string {
  return word === word.toUpperCase() ? word.toLowerCase() : word.charAt(0).toLowerCase() + word.slice(1);
}

function parameterNames(pieces: Piece[]): string[] {
  const constants = pieces.flatMap((piece) => ('hole' in piece ? [] : (piece.constant?.getText().split('.')[0] ?? [])));
  const taken = new Set(constants);
  return pieces.flatMap((piece) => {
    if (!('hole' in piece)) return [];
    const wanted = isPlainIdentifier(nameOfPart(piece.hole)) ? nameOfPart(piece.hole) : 'value';
    let name = wanted;
    for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}${suffix}`;
    taken.add(name);
    return [name];
  });
}

/** A property may be called `class` or `0`, and a parameter may not. */
function isPlainIdentifier(name: string): boolean {
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, false, ts.LanguageVariant.Standard, name);
  const token = scanner.scan();
  const isReserved = token >= ts.SyntaxKind.FirstFutureReservedWord && token <= ts.SyntaxKind.LastFutureReservedWord;
  return (
    scanner.isIdentifier() &&
    scanner.getTokenEnd() === name.length &&
    !isReserved &&
    !/^(?:await|eval|arguments)$/.test(name)
  );
}
