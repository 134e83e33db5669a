import { ts } from 'ts-morph';
import { decoratorOf } from '../syntax/decorators';
import {
  type Access,
  accessedName,
  contains,
  hasModifier,
  isAccess,
  isAssignment,
  isJavaScript,
  perNode,
  unwrap,
} from '../syntax/nodes';
import { declarationOf, lookUp } from '../syntax/scopes';
import { narrowedOption } from './callers';
import { callValue, constructedValue } from './calls';
import { storedIn } from './contents';
import { decoratedObjects } from './decorated';
import { followAlias, isExportsObject } from './exports';
import {
  awaited,
  type Bindings,
  type Declared,
  elementOf,
  type Resolved,
  memberOf,
  type Resolver,
  type Target,
} from './resolved';
import { byTrust, hasOnlyMethods, narrowed } from './stand-ins';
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
    if (name === 'locals' && isApplication(node, owners)) return [{ kind: 'global', name, file: node.getSourceFile() }];
    if (name !== undefined) {
      const member = memberOf(resolver, owners, name);
      return narrowedOption(resolver, member, name, () => holderOf(resolver, unwrap(node.expression)));
    }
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
    const annotated = (): Resolved[] => (cast ? resolver.typeOf(cast, bindings) : []);
    const resolved = byTrust(resolver, annotated, () => of(node.expression));
    return (cast && hasOnlyMethods(resolved) && narrowed(resolver, of(node.expression))) || resolved;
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

/** The declaration of a variable, or of a field. */
function holderOf(resolver: Resolver, node: ts.Expression): ts.Node | undefined {
  if (!isAccess(node)) return ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const name = accessedName(node) ?? '';
  const [only, ...others] = resolver.valueOf(node.expression).flatMap((owner) => resolver.memberTargets(owner, name));
  return only?.kind === 'declaration' && others.length === 0 ? only.node : undefined;
}

/** Whether a member is read from what `express()` made, or from an `app` that is handed in, as `req.app` is. */
function isApplication({ expression }: Access, owners: Resolved[]): boolean {
  const owner = unwrap(expression);
  const isNamed = (isAccess(owner) ? accessedName(owner) : ts.isIdentifier(owner) && owner.text) === 'app';
  return owners.every((each) =>
    each.kind === 'external' && each.specifier === 'express'
      ? isNamed || each.step?.kind === 'call'
      : isNamed && each.kind === 'gap',
  );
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
  return GLOBAL_OBJECTS.has(node.text) ? [{ kind: 'global', name: 'globalThis', file }] : [];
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
  const isTyped = first?.type && first.name.getText() === 'this';
  const declared = isTyped ? resolver.typeOf(first.type, bindings) : [];
  const decorator = declared.length === 0 ? decoratorOf(member) : undefined;
  if (decorator) return decoratedObjects(resolver, decorator);
  if (isTyped) return declared;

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
