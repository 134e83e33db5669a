import { ts } from 'ts-morph';
import { carriedComments } from '../../edits/calls';
import { insertAfterImports } from '../../edits/declarations';
import { replace, spanOf, type TextEdit } from '../../edits/edit';
import { escapeTemplateText, styleOf } from '../../edits/style';
import { guardsOf } from '../../flow/guards';
import { shapeId } from '../../flow/sameness';
import { contains, wrapped } from '../../project/syntax';
import { present, type Primitive, primitivesOf } from '../../resolve/declared-types';
import { isReassigned } from '../../resolve/references';
import { declarationOf } from '../../resolve/scopes';
import { perAnalysis, type SourceContext } from '../rule';
import { builderName, parameterNames } from './builder-names';
import { type Builder, buildersByShape } from './existing-builders';
import { type InlineKey, inlineKeysByShape, type Piece } from './inline-keys';
const MAX_SIGNATURE_LENGTH = 90;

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
  const name = builderName(file, pieces);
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
    hasTypes ? `${parameter}: ${types[index]?.join(' | ') ?? 'unknown'}` : parameter,
  );
  const isLong = name.length + parameters.join(', ').length > MAX_SIGNATURE_LENGTH;
  const list = isLong
    ? parameters.map((parameter) => `${newline}${indent}${parameter},`).join('') + newline
    : parameters.join(', ');
  const signature = `function ${name}(${list})${hasTypes ? ': string' : ''}`;
  const code = [`${signature} {`, `${indent}return ${result}${semicolon}`, '}'].join(newline);

  const calls = uses.map((use) =>
    callEdit(
      use,
      name,
      use.holes.map((hole, index) => argumentCode(context, hole, types[index] ?? 'any') ?? ''),
    ),
  );
  return { name, isNew: true, edits: [insertAfterImports(file, code), ...calls] };
}

function callEdit({ node }: InlineKey, callee: string, args: string[]): TextEdit {
  const code = args.join(', ');
  return replace(node, `${callee}(${carriedComments(node, spanOf(node), code)}${code})`);
}

/** The types that the uses are seen to pass. Nothing when none shows one, since a guess might not compile. */
function parameterType(context: SourceContext, holes: ts.Expression[]): Primitive[] | undefined {
  const types = holes.map((hole) => typesOf(context, hole));
  if (types.every((each) => !each?.length)) return undefined;
  const passed = new Set(types.flatMap((each) => each ?? ['string']));
  return (['string', 'number', 'boolean', 'null', 'undefined'] as const).filter((type) => passed.has(type));
}

/** A part's declared types, less what `if (!id) return` rules out. */
function typesOf({ usage }: SourceContext, hole: ts.Expression): Primitive[] | undefined {
  const types = primitivesOf(usage.resolver, hole);
  const declaration = ts.isIdentifier(hole) ? declarationOf(hole) : undefined;
  if (!declaration || present(types)?.length === types?.length || isReassigned(declaration)) return types;
  const isTruthy = guardsOf(hole, { from: declaration.end }).some(
    ({ condition, holds }) => holds && ts.isIdentifier(condition) && declarationOf(condition) === declaration,
  );
  return isTruthy ? present(types) : types;
}

/** A part that may not fit the parameter goes through `String`, which gives the text that the template gave. */
function argumentCode(
  context: SourceContext,
  hole: ts.Expression,
  accepts: Builder['accepts'][number],
): string | undefined {
  const isSequence = ts.isBinaryExpression(hole) && hole.operatorToken.kind === ts.SyntaxKind.CommaToken;
  const code = isSequence ? `(${hole.getText()})` : hole.getText();
  if (accepts === 'any' || !styleOf(context.file).hasTypes) return code;
  if (typesOf(context, hole)?.every((type) => accepts?.includes(type))) return code;
  return accepts?.includes('string') ? `String(${code})` : undefined;
}
