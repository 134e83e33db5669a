import { ts } from 'ts-morph';
import type { Analysis } from './analysis';
import { type Primitive, primitivesOf, primitivesOfType } from './declared-types';
import { ANY_NAME } from './members';
import { type Structure, structureOf, structureOfType } from './structures';

/** A `set` is a Set or a Map. A `record` has a fixed set of fields, and a `dictionary` takes any name. */
export type TypeName = Primitive | 'array' | 'set' | 'record' | 'dictionary';

/**
 * The types that an expression may have, or that an annotation allows once it is awaited. Nothing when that is not known.
 * It believes what the source declares. For a proof, ask `isSurely`.
 */
export function typesOf(analysis: Analysis, node: ts.Expression | ts.TypeNode | undefined): TypeName[] | undefined {
  const { evaluator, resolver } = analysis;
  if (!node) return undefined;
  if (ts.isTypeNode(node)) {
    const type = ts.isJSDocTypeExpression(node) ? node.type : node;
    if (ts.isTypeReferenceNode(type) && type.typeName.getText() === 'Promise')
      return typesOf(analysis, type.typeArguments?.[0]);
    return primitivesOfType(resolver, type) ?? nameOfStructure(structureOfType(resolver, type));
  }
  const { kind } = evaluator.evaluate(node);
  if (kind === 'string' || kind === 'number' || kind === 'boolean') return [kind];
  if (kind === 'unknown' && isArithmetic(evaluator.definition(node))) return ['number'];
  return primitivesOf(resolver, node) ?? nameOfStructure(structureOf(resolver, node));
}

export function hasType(analysis: Analysis, node: ts.Expression | ts.TypeNode | undefined, type: TypeName): boolean {
  return typesOf(analysis, node)?.join() === type;
}

function isArithmetic(node: ts.Expression): boolean {
  if (ts.isPrefixUnaryExpression(node)) return node.operator === ts.SyntaxKind.PlusToken;
  return ts.isBinaryExpression(node) && /^[-*/%]$/.test(node.operatorToken.getText());
}

function nameOfStructure(structure: Structure | undefined): TypeName[] | undefined {
  if (structure?.kind !== 'object') return structure && [structure.kind === 'list' ? 'array' : 'set'];
  const { fields, hasFixedNames } = structure;
  return [fields.size === 1 && fields.has(ANY_NAME) && !hasFixedNames ? 'dictionary' : 'record'];
}
