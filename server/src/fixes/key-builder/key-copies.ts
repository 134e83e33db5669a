import { ts } from 'ts-morph';
import { functionBehind } from '../../flow/origins';
import { perAnalysis, type SourceContext } from '../../model/context';
import {
  constantsOf,
  type InlineKey,
  inlineKeysByShape,
  isBuilderBody,
  isText,
  readInlineKey,
} from '../../patterns/keys/inline-keys';
import { addTo, findAll, perNode, wrapped } from '../../syntax/nodes';

/** Every place where the file spells out a key, in order: also those that go to a wrapper or a log and not to a command. */
export const copiesByShape = perAnalysis((context): Map<string, InlineKey[]> => {
  const keys = [...inlineKeysByShape(context).values()].flat();
  const known = new Set(keys.map(({ node }) => node));
  const others = findAll(context.file, isWholeText)
    .filter((node) => !known.has(node) && !isBuilderBody(node))
    .flatMap((node) => readInlineKey(context, node) ?? [])
    .filter(({ node, pieces, holes, shape }) => {
      const isKey = holes.length + constantsOf(pieces).length > 0 && inlineKeysByShape(context).has(shape);
      return isKey && !needsLiteral(node) && takesAnyText(context, node);
    });
  const groups = new Map<string, InlineKey[]>();
  for (const copy of [...keys, ...others].sort((a, b) => a.node.pos - b.node.pos)) addTo(groups, copy.shape, copy);
  return groups;
});

function isWholeText(node: ts.Node): node is ts.Expression {
  if (!(ts.isTemplateExpression(node) || ts.isBinaryExpression(node)) || !isText(node)) return false;
  const { parent } = wrapped(node);
  return !ts.isTaggedTemplateExpression(parent) && !(ts.isBinaryExpression(parent) && isText(parent));
}

/** A name, an enum, `as const` or a type narrower than `string` needs the literal itself. */
export function needsLiteral(node: ts.Expression): boolean {
  if ((node.parent as ts.NamedDeclaration).name === node) return true;
  const { parent } = wrapped(node);
  if (ts.isEnumMember(parent)) return true;
  if (ts.isVariableDeclaration(parent) && parent.type && !isWide(parent.type)) return true;
  const claim = ts.findAncestor(node.parent, (outer) =>
    ts.isFunctionLike(outer) || ts.isCallExpression(outer)
      ? 'quit'
      : ts.isSatisfiesExpression(outer) || (ts.isAssertionExpression(outer) && ts.isConstTypeReference(outer.type)),
  );
  return claim !== undefined;
}

/** A builder gives a `string`, which a template literal type does not take. */
function takesAnyText({ usage, file }: SourceContext, node: ts.Expression): boolean {
  const argument = wrapped(node);
  const call = argument.parent;
  const callee = ts.isCallExpression(call) ? functionBehind(usage, call.expression) : undefined;
  const type = callee?.parameters[(call as ts.CallExpression).arguments.indexOf(argument)]?.type;
  return type ? isWide(type) : !hasTemplateType(file);
}

const hasTemplateType = perNode((file: ts.SourceFile) => findAll(file, ts.isTemplateLiteralTypeNode).length > 0);

function isWide(type: ts.TypeNode): boolean {
  if (ts.isArrayTypeNode(type)) return isWide(type.elementType);
  return ts.isUnionTypeNode(type) ? type.types.some(isWide) : /^(?:string|any|unknown|RedisKey)$/.test(type.getText());
}
