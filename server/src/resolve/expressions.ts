import { ts } from 'ts-morph';
import { accessedName, contains, hasModifier, isAccess, isAssignment, isJavaScript, perNode } from '../syntax/nodes';
import { declarationOf, lookUp } from '../syntax/scopes';
import { callValue, constructedValue } from './calls';
import { storedIn } from './contents';
import { followAlias, isExportsObject } from './exports';
import {
  awaited,
  type Bindings,
  byTrust,
  type Declared,
  elementOf,
  type Resolved,
  memberOf,
  type Resolver,
  type Target,
} from './resolved';
import { ANY_NAME, basesOf, globalDeclarations } from './members';
import { isConstructorFunction, memberAround } from './this-owners';

const GLOBAL_OBJECTS = new Set(['globalThis', 'global']);
const EITHER_SIDE = new Set([
  ts.SyntaxKind.QuestionQuestionToken,
  ts.SyntaxKind.BarBarToken,
  ts.SyntaxKind.QuestionQuestionEqualsToken,
  ts.SyntaxKind.BarBarEqualsToken,
]);
const RIGHT_SIDE = new Set([
  ts.SyntaxKind.AmpersandAmpersandToken,
  ts.SyntaxKind.EqualsToken,
  ts.SyntaxKind.CommaToken,
]);

/** What an expression may be. */
export function valueOf(resolver: Resolver, node: ts.Expression, bindings?: Bindings): Resolved[] {
  const of = (inner: ts.Expression): Resolved[] => resolver.valueOf(inner, bindings);
  if (ts.isIdentifier(node)) return identifierValue(resolver, node, bindings);
  if (isAccess(node)) {
    if (isExportsObject(node) && !isShadowed(node.expression)) return ownModule(node.getSourceFile());
    const name = accessedName(node);
    const owners = of(node.expression);
    if (name !== undefined) return memberOf(resolver, owners, name);
    return owners.flatMap((owner) => (owner.kind === 'instance' ? anyMemberOf(resolver, owner) : elementOf([owner])));
  }
  if (ts.isCallExpression(node)) return callValue(resolver, node, bindings);
  if (ts.isNewExpression(node)) return constructedValue(resolver, node, bindings);
  if (ts.isAwaitExpression(node)) return awaited(of(node.expression));
  if (ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node) || ts.isExpressionWithTypeArguments(node)) {
    return of(node.expression);
  }
  if (ts.isAssertionExpression(node) || ts.isParenthesizedExpression(node)) {
    const cast = castOf(node);
    return byTrust(
      resolver,
      () => (cast ? resolver.typeOf(cast, bindings) : []),
      () => of(node.expression),
    );
  }
  if (ts.isConditionalExpression(node)) return [...of(node.whenTrue), ...of(node.whenFalse)];
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    if (!EITHER_SIDE.has(kind)) return RIGHT_SIDE.has(kind) ? of(node.right) : [];
    return isAssignment(node) ? [...of(node.right), ...of(node.left)] : [...of(node.left), ...of(node.right)];
  }
  if (ts.isObjectLiteralExpression(node)) return [{ kind: 'instance', node, bindings }];
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return [{ kind: 'function', node, bindings }];
  if (ts.isClassExpression(node)) return [{ kind: 'static', node, bindings }];
  if (ts.isSpreadElement(node)) return elementOf(of(node.expression));
  if (ts.isArrayLiteralExpression(node)) {
    if (node.elements.length === 0) return [{ kind: 'list', content: () => storedIn(resolver, node, bindings) }];
    return [{ kind: 'list', content: (index) => node.elements.filter((_, at) => (index ?? at) === at).flatMap(of) }];
  }
  if (node.kind === ts.SyntaxKind.ThisKeyword) return thisValue(resolver, node, bindings);
  if (node.kind === ts.SyntaxKind.SuperKeyword) {
    return thisValue(resolver, node, bindings).flatMap((self) => basesOf(resolver, self as Declared));
  }
  return [];
}

/** What `owner[name]` may be, when the name cannot be read. */
export function anyMemberOf(resolver: Resolver, owner: Declared): Resolved[] {
  const { node, bindings } = owner;
  const isEmptyLiteral = ts.isObjectLiteralExpression(node) && node.properties.length === 0;
  return isEmptyLiteral ? storedIn(resolver, node, bindings) : memberOf(resolver, [owner], ANY_NAME);
}

/** The declarations behind a name, with imports followed. */
export function identifierTargets(resolver: Resolver, node: ts.Identifier, bindings?: Bindings): Target[] {
  const local = lookUp(node.text, node);
  const declarations = local.length > 0 ? local : globalDeclarations(node.getSourceFile(), node.text);
  return declarations.flatMap((declaration) =>
    followAlias(resolver, declaration).map((target) =>
      target.kind === 'declaration' && target.node === declaration
        ? { ...target, bindings: bindingsAround(declaration, bindings) }
        : target,
    ),
  );
}

function identifierValue(resolver: Resolver, node: ts.Identifier, bindings?: Bindings): Resolved[] {
  const targets = identifierTargets(resolver, node, bindings);
  const file = node.getSourceFile();
  if (targets.length > 0) return resolver.valueOfTargets(targets);
  if (isExportsObject(node)) return ownModule(file);
  return GLOBAL_OBJECTS.has(node.text) ? [{ kind: 'global', file }] : [];
}

/** Drops the bindings that a declaration cannot see, so that its answer is shared between callers. */
function bindingsAround(declaration: ts.Node, bindings: Bindings | undefined): Bindings | undefined {
  let level = bindings;
  while (level && !contains(level.owner, declaration)) level = level.outer;
  return level;
}

function castOf(node: ts.AssertionExpression | ts.ParenthesizedExpression): ts.TypeNode | undefined {
  if (ts.isAssertionExpression(node)) return node.type;
  return isJavaScript(node.getSourceFile()) ? ts.getJSDocType(node) : undefined;
}

function thisValue(resolver: Resolver, node: ts.Node, bindings?: Bindings): Resolved[] {
  const { member, owner } = memberAround(node) ?? {};
  if (!member || !owner) return [];
  const [first] = ts.isFunctionLike(member) ? member.parameters : [];
  if (first?.type && first.name.getText() === 'this') return resolver.typeOf(first.type, bindings);

  // `store.read = function () {}`
  if (isAssignment(owner) && isAccess(owner.left)) return resolver.valueOf(owner.left.expression, bindings);
  if (!ts.isClassLike(owner) && !ts.isObjectLiteralExpression(owner) && !isConstructorFunction(owner)) return [];
  const isStatic = hasModifier(member, ts.SyntaxKind.StaticKeyword) || ts.isClassStaticBlockDeclaration(member);
  return [{ kind: isStatic ? 'static' : 'instance', node: owner, bindings: bindingsAround(owner, bindings) }];
}

const ownModule = perNode((file: ts.SourceFile): Resolved[] => [
  { kind: 'module', file, specifier: '', importer: file.fileName },
]);

function isShadowed(name: ts.Expression): boolean {
  return ts.isIdentifier(name) && declarationOf(name) !== undefined;
}
