import { ts } from 'ts-morph';
import {
  calleeName,
  findAll,
  hasModifier,
  isAccess,
  isFunction,
  isJavaScript,
  methodCall,
  returnedExpressions,
  unwrap,
} from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { boundMember, declarationBehind, iteratedList, typeDeclaration } from './declaration-lookup';
import type { Resolver } from './resolved';
import { annotationOf } from './types';

export type Primitive = 'string' | 'number' | 'boolean' | 'undefined' | 'null';

const GIVES_TEXT = /^(?:toString|toLowerCase|toUpperCase|toISOString|toFixed|trim|join|digest)$/;
const KEEPS_TEXT = /^(?:replace|replaceAll|slice|substring|padStart|padEnd|normalize)$/;
const GIVES_NUMBER = /^get(?:UTC)?(?:Time|FullYear|Month|Hours|Minutes)$/;
const GLOBAL_RESULTS: [RegExp, Primitive][] = [
  [/^(?:String|JSON\.stringify|encodeURIComponent|(?:crypto\.)?randomUUID)$/, 'string'],
  [/^(?:Number|parseInt|parseFloat|Date\.now|Math\.\w+)$/, 'number'],
];
const KEYWORDS = new Map<ts.SyntaxKind, Primitive>([
  [ts.SyntaxKind.StringKeyword, 'string'],
  [ts.SyntaxKind.TemplateLiteralType, 'string'],
  [ts.SyntaxKind.NumberKeyword, 'number'],
  [ts.SyntaxKind.BooleanKeyword, 'boolean'],
  [ts.SyntaxKind.TrueKeyword, 'boolean'],
  [ts.SyntaxKind.FalseKeyword, 'boolean'],
  [ts.SyntaxKind.UndefinedKeyword, 'undefined'],
  [ts.SyntaxKind.NullKeyword, 'null'],
]);

/**
 * The primitive types that an expression is declared to have, before narrowing. Nothing when it may have any other.
 * For a proof, what the source only claims does not count: a cast, a `!`, or a first value in JavaScript.
 */
export function primitivesOf(resolver: Resolver, node: ts.Expression, isProof = false): Primitive[] | undefined {
  if (isProof && unwrap(node) !== node) return primitivesOf(resolver, unwrap(node), isProof);
  if (ts.isParenthesizedExpression(node)) return primitivesOf(resolver, node.expression);
  if (ts.isAssertionExpression(node)) return primitivesOfType(resolver, node.type);
  if (ts.isNonNullExpression(node)) return present(primitivesOf(resolver, node.expression));
  if (ts.isOptionalChain(node)) return undefined;
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return ['string'];
  if (ts.isNumericLiteral(node)) return ['number'];
  if (ts.isCallExpression(node)) return primitivesOfCall(resolver, node, isProof);
  if (ts.isBinaryExpression(node)) return primitivesOfOperation(resolver, node, isProof);
  if (ts.isConditionalExpression(node)) {
    return union([node.whenTrue, node.whenFalse].map((branch) => primitivesOf(resolver, branch, isProof)));
  }
  const declaration = declarationBehind(resolver, node);
  if (!declaration) return undefined;
  const [types] = resolver.guard(declaration, undefined, () => [
    primitivesOfDeclaration(resolver, declaration, isProof),
  ]);
  return types && isAccess(node) ? asMemberOf(resolver, node.expression, types, isProof) : types;
}

function primitivesOfOperation(
  resolver: Resolver,
  node: ts.BinaryExpression,
  isProof: boolean,
): Primitive[] | undefined {
  const operator = node.operatorToken.getText();
  if (!/^(?:[-+*/%]|\?\?|\|\|)$/.test(operator)) return undefined;
  const [left, right] = [node.left, node.right].map((side) => primitivesOf(resolver, side, isProof));
  if (operator === '??' || operator === '||') return union([present(left), right]);
  const sides = [left?.join(), right?.join()];
  if (operator === '+' && sides.includes('string')) return ['string'];
  // Only a sum takes a number together with something else. Beside a number, a BigInt throws.
  const numbers = sides.filter((side) => side === 'number').length;
  return numbers >= (operator === '+' ? 2 : 1) ? ['number'] : undefined;
}

export function present(types: Primitive[] | undefined): Primitive[] | undefined {
  return types?.filter((type) => type !== 'undefined' && type !== 'null');
}

function union(parts: (Primitive[] | undefined)[]): Primitive[] | undefined {
  return parts.every((part) => part !== undefined) ? [...new Set(parts.flat())] : undefined;
}

/** Corrects a member's types: the resolver takes `Partial<User>` for `User`, and leaves out alternatives that it cannot see. */
function asMemberOf(resolver: Resolver, owner: ts.Node, types: Primitive[], isProof: boolean): Primitive[] | undefined {
  const pending = new Set<ts.Node | undefined>([owner]);
  for (const node of pending) {
    if (!node) continue;
    if (isMixture(node) || (isProof && isCast(node))) return undefined;
    if (ts.isTypeNode(node)) {
      const names = ts.isTypeLiteralNode(node) ? [] : findAll(node, ts.isIdentifier);
      if (names.some(({ text }) => text === 'Partial')) return union([types, ['undefined']]);
      for (const name of names) pending.add(typeDeclaration(resolver, name));
    } else if (ts.isInterfaceDeclaration(node)) {
      for (const base of node.heritageClauses?.flatMap(({ types }) => types) ?? []) pending.add(base);
    } else if (ts.isAssertionExpression(node)) pending.add(node.type);
    else if (ts.isAwaitExpression(node) || ts.isCallExpression(node) || ts.isParenthesizedExpression(node))
      pending.add(node.expression);
    else if (ts.isExpression(node) && !isFunction(node)) pending.add(declarationBehind(resolver, unwrap(node)));
    else if (ts.isBindingElement(node)) pending.add(boundMember(resolver, node));
    else pending.add(annotationOf(node) ?? (node as ts.VariableDeclaration).initializer ?? iteratedList(node));
  }
  return types;
}

function isCast(node: ts.Node): boolean {
  return ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type);
}

function isMixture(node: ts.Node): boolean {
  if (ts.isUnionTypeNode(node))
    return node.types.filter((part) => !/^(?:null|undefined)$/.test(part.getText())).length > 1;
  if (ts.isObjectLiteralExpression(node)) return node.properties.some(ts.isSpreadAssignment);
  return ts.isConditionalExpression(node) || ts.isBinaryExpression(node);
}

function primitivesOfDeclaration(resolver: Resolver, declaration: ts.Node, isProof = false): Primitive[] | undefined {
  const type = annotationOf(declaration);
  if (type && (!ts.isFunctionLike(declaration) || ts.isGetAccessor(declaration))) {
    const types = primitivesOfType(resolver, type);
    return types && (declaration as ts.ParameterDeclaration).questionToken ? [...types, 'undefined'] : types;
  }
  if (ts.isBindingElement(declaration)) {
    const member = boundMember(resolver, declaration);
    const types = member && primitivesOfDeclaration(resolver, member, isProof);
    return types && asMemberOf(resolver, declaration.parent.parent, types, isProof);
  }
  const list = iteratedList(declaration);
  if (list) return primitivesOfElements(resolver, list);
  const { initializer } = declaration as ts.VariableDeclaration;
  // In JavaScript, a parameter or a field may be given anything.
  if (isProof && !ts.isVariableDeclaration(declaration) && isJavaScript(declaration.getSourceFile())) return undefined;
  // In TypeScript, `let page = 0` stays a number whatever it is given later.
  const isTyped = initializer && ts.isLiteralExpression(initializer) && !isJavaScript(declaration.getSourceFile());
  return initializer && (isTyped || !isReassigned(declaration))
    ? primitivesOf(resolver, initializer, isProof)
    : undefined;
}

export function primitivesOfType(resolver: Resolver, type: ts.TypeNode): Primitive[] | undefined {
  if (ts.isJSDocTypeExpression(type) || ts.isParenthesizedTypeNode(type)) return primitivesOfType(resolver, type.type);
  if (ts.isUnionTypeNode(type)) return union(type.types.map((part) => primitivesOfType(resolver, part)));
  if (ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName)) {
    const alias = typeDeclaration(resolver, type.typeName);
    if (alias && ts.isEnumDeclaration(alias)) {
      return union(
        alias.members.map(({ initializer }) => (initializer ? primitivesOf(resolver, initializer) : ['number'])),
      );
    }
    if (!alias || !ts.isTypeAliasDeclaration(alias)) return undefined;
    return resolver.guard(alias, undefined, () => [primitivesOfType(resolver, alias.type)])[0];
  }
  if (ts.isLiteralTypeNode(type) && ts.isLiteralExpression(type.literal)) return primitivesOf(resolver, type.literal);
  const keyword = KEYWORDS.get(ts.isLiteralTypeNode(type) ? type.literal.kind : type.kind);
  return keyword && [keyword];
}

/** Whether a declaration says that its value may be missing: with `?`, `| undefined` or JSDoc's brackets. */
export function isDeclaredOptional(resolver: Resolver, declaration: ts.Node): boolean {
  if (ts.isBindingElement(declaration)) {
    const member = boundMember(resolver, declaration);
    return member !== undefined && isDeclaredOptional(resolver, member);
  }
  const { questionToken, initializer } = declaration as ts.ParameterDeclaration;
  if (ts.isParameter(declaration) && initializer) return false;
  const tags = ts.isParameter(declaration) ? ts.getJSDocParameterTags(declaration) : [declaration];
  const isBracketed = tags.some((tag) => ts.isJSDocPropertyLikeTag(tag) && tag.isBracketed);
  if (questionToken || (isBracketed && isJavaScript(declaration.getSourceFile()))) return true;
  return primitivesOfDeclaration(resolver, declaration)?.includes('undefined') ?? false;
}

function primitivesOfCall(resolver: Resolver, call: ts.CallExpression, isProof: boolean): Primitive[] | undefined {
  if (isProof && calleeName(call) === 'JSON.stringify') {
    const [value] = call.arguments;
    const isPresent = value && (ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value));
    return isPresent ? ['string'] : ['string', 'undefined'];
  }
  const global = GLOBAL_RESULTS.find(([names]) => names.test(calleeName(call)));
  if (global) return [global[1]];
  const { name: method = '', receiver } = methodCall(call) ?? {};
  if (receiver && KEEPS_TEXT.test(method) && primitivesOf(resolver, receiver, isProof)?.join() === 'string')
    return ['string'];
  if (GIVES_NUMBER.test(method) && receiver && /^new Date\b/.test(receiver.getText())) return ['number'];
  if (GIVES_TEXT.test(method) && (method !== 'digest' || call.arguments.length > 0)) return ['string'];
  const [callee, ...others] = resolver.valueOf(call.expression);
  const type = callee?.kind === 'function' && others.length === 0 ? annotationOf(callee.node) : undefined;
  if (type) return primitivesOfType(resolver, type);
  const fn = isProof && callee?.kind === 'function' && others.length === 0 ? callee.node : undefined;
  const result = fn && soleResultOf(fn);
  return result && resolver.guard(result, undefined, () => [primitivesOf(resolver, result, isProof)])[0];
}

/** What a plain function gives whose whole body is one expression or one `return`. */
function soleResultOf(fn: ts.Node): ts.Expression | undefined {
  if (!isFunction(fn) || !fn.body || fn.asteriskToken || hasModifier(fn, ts.SyntaxKind.AsyncKeyword)) return undefined;
  const isSole = !ts.isBlock(fn.body) || fn.body.statements.every(ts.isReturnStatement);
  return isSole ? returnedExpressions(fn)[0] : undefined;
}

function primitivesOfElements(resolver: Resolver, list: ts.Expression): Primitive[] | undefined {
  const declaration = declarationBehind(resolver, list);
  const declared = declaration && annotationOf(declaration);
  const type = declared && ts.isTypeOperatorNode(declared) ? declared.type : declared;
  return type && ts.isArrayTypeNode(type) ? primitivesOfType(resolver, type.elementType) : undefined;
}
