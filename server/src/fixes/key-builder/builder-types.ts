import { ts } from 'ts-morph';
import { guardsOf } from '../../flow/guards';
import type { SourceContext } from '../../model/context';
import { present, type Primitive, primitivesOf } from '../../resolve/declared-types';
import { isAccess } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { declarationOf, lookUp } from '../../syntax/scopes';
import { variableOf } from '../../syntax/variables';
import { styleOf } from '../edits/style';

/** The alternatives of a parameter's type, as code. */
export type Accepted = string[] | 'any';

const ORDER = ['string', 'number', 'bigint', 'boolean', 'null', 'undefined'];

/**
 * The types that the uses are seen to pass. Where one shows none, `unknown` lets every call compile as it is.
 * The name of a type means something only in the file of the uses.
 */
export function parameterType(context: SourceContext, holes: ts.Expression[], isInFile = true): string[] {
  const known = holes
    .filter((hole) => !isDeclaredAny(hole))
    .map((hole) => (isInFile ? namedType(hole) : undefined) ?? typesAsWritten(context, hole));
  if (known.length === 0) return ['string', 'number'];
  if (known.some((types) => !types?.length)) return ['unknown'];
  return [...new Set(known.flatMap((types) => types ?? []))].sort((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b));
}

/** A part that may not fit an existing builder's parameter goes through `String`, which gives the text that a template gives. */
export function argumentCode(context: SourceContext, hole: ts.Expression, accepts: Accepted): string | undefined {
  const isSequence = ts.isBinaryExpression(hole) && hole.operatorToken.kind === ts.SyntaxKind.CommaToken;
  const code = isSequence ? `(${hole.getText()})` : hole.getText();
  if (accepts === 'any' || accepts.includes('unknown') || !styleOf(context.file).hasTypes || isDeclaredAny(hole))
    return code;
  const fits = (types: string[] | undefined): boolean => types?.every((type) => accepts.includes(type)) ?? false;
  if (fits(namedType(hole)) || fits(typesAsWritten(context, hole))) return code;
  return accepts.includes('string') ? `String(${code})` : undefined;
}

/** A variable's own type, such as `UserId`, `Date` or `bigint`, when that means the same at the top of the file. */
function namedType(hole: ts.Expression): string[] | undefined {
  const type = declaredType(hole);
  if (type?.kind === ts.SyntaxKind.BigIntKeyword) return ['bigint'];
  if (!type || !ts.isTypeReferenceNode(type) || type.typeArguments || !ts.isIdentifier(type.typeName)) return undefined;
  const name = type.typeName.text;
  return lookUp(name, type, 'type')[0] === lookUp(name, type.getSourceFile(), 'type')[0] ? [name] : undefined;
}

function isDeclaredAny(hole: ts.Expression): boolean {
  return isAccess(hole) ? isDeclaredAny(hole.expression) : declaredType(hole)?.kind === ts.SyntaxKind.AnyKeyword;
}

function declaredType(hole: ts.Expression): ts.TypeNode | undefined {
  const declaration = variableOf(hole);
  if (!declaration) return undefined;
  const isRequired =
    ts.isVariableDeclaration(declaration) || (ts.isParameter(declaration) && !declaration.questionToken);
  return isRequired ? declaration.type : undefined;
}

/** A part's declared types, less what `if (!id) return` rules out. */
function typesAsWritten({ usage }: SourceContext, hole: ts.Expression): Primitive[] | undefined {
  const types = primitivesOf(usage.resolver, hole);
  const declaration = variableOf(hole);
  if (!declaration || present(types)?.length === types?.length || isReassigned(declaration)) return types;
  const isTruthy = guardsOf(hole, { from: declaration.end }).some(
    ({ condition, holds }) => holds && ts.isIdentifier(condition) && declarationOf(condition) === declaration,
  );
  return isTruthy ? present(types) : types;
}
