import { ts } from 'ts-morph';
import {
  type Access,
  accessedName,
  calleeName,
  declaredName,
  enclosingFunction,
  hasModifier,
  isAccess,
  isAssignment,
  methodCall,
  perName,
  perNode,
  returnedExpressions,
  wrapped,
} from '../syntax/nodes';
import { accessesNamed, isReassigned, isWrite, referencesTo } from '../syntax/references';
import { isIn } from '../syntax/scopes';
import { identifierTargets } from './expressions';
import type { Resolved, Resolver, Target } from './resolved';

const ARRAY_MUTATORS = new Set(['push', 'unshift', 'splice', 'pop', 'shift', 'fill']);

/** The one declaration that gives a name or a member its value, with imports followed. */
export function soleDeclaration(resolver: Resolver, node: ts.Expression): ts.Node | undefined {
  const declarations = targetsOf(resolver, node).flatMap((target) =>
    target.kind === 'declaration' ? [target.node] : [],
  );
  const withValue = [...new Set(declarations)].filter(
    (declaration) => isIn('value', declaration) && !(ts.isPropertyDeclaration(declaration) && !declaration.initializer),
  );
  return withValue.length === 1 ? withValue[0] : undefined;
}

function targetsOf(resolver: Resolver, node: ts.Expression): Target[] {
  if (ts.isIdentifier(node)) return identifierTargets(resolver, node);
  const name = isAccess(node) ? accessedName(node) : undefined;
  if (name === undefined || !isAccess(node)) return [];
  return resolver.valueOf(node.expression).flatMap((owner) => resolver.memberTargets(owner, name));
}

/** The expression that a declaration holds for good. Nothing when it may hold another later. */
export function fixedValue(declaration: ts.Node): ts.Expression | undefined {
  if (ts.isVariableDeclaration(declaration)) return isReassigned(declaration) ? undefined : declaration.initializer;
  if (ts.isEnumMember(declaration) || ts.isPropertyAssignment(declaration)) return declaration.initializer;
  if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
  if (ts.isExportAssignment(declaration)) return declaration.expression;
  if (ts.isPropertyDeclaration(declaration)) return isFixedField(declaration) ? declaration.initializer : undefined;
  if (ts.isGetAccessor(declaration)) {
    const [only, ...others] = returnedExpressions(declaration);
    return others.length === 0 ? only : undefined;
  }
  if (!isAssignment(declaration) || declaration.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return undefined;
  const scope = enclosingFunction(declaration);
  const runsOnce = scope ? ts.isConstructorDeclaration(scope) && declaration.parent.parent === scope.body : true;
  return runsOnce ? declaration.right : undefined;
}

function isFixedField(field: ts.PropertyDeclaration): boolean {
  if (hasModifier(field, ts.SyntaxKind.ReadonlyKeyword)) return true;
  // A subclass or a caller may set any other field, unseen.
  const isOwn = hasModifier(field, ts.SyntaxKind.PrivateKeyword) || hasModifier(field, ts.SyntaxKind.StaticKeyword);
  if (!isOwn && !ts.isPrivateIdentifier(field.name)) return false;
  return !isMemberWritten(field.getSourceFile(), declaredName(field) ?? '');
}

const isMemberWritten = perName((file, name) => accessesNamed(file, name).some(isWrite));

/** The properties that the file changes on the object or array that a declaration holds. `*` stands for any. */
export function mutatedProperties(declaration: ts.Node): Set<string> {
  if (ts.isVariableDeclaration(declaration)) return variableMutations(declaration);
  return memberMutations(
    declaration.getSourceFile(),
    declaredName(ts.isBinaryExpression(declaration) ? declaration.left : declaration) ?? '',
  );
}

export const variableMutations = perNode((variable: ts.Node) => mutationsBy(referencesTo(variable)));
const memberMutations = perName((file, name) => mutationsBy(accessesNamed(file, name)));

function mutationsBy(uses: ts.Expression[]): Set<string> {
  const mutated = new Set<string>();
  for (const use of uses) {
    const outer = wrapped(use);
    const { parent } = outer;
    if (calleeName(parent) === 'Object.assign' && (parent as ts.CallExpression).arguments[0] === outer)
      mutated.add('*');
    if (!isAccess(parent) || parent.expression !== outer) continue;
    let deepest: ts.Expression = parent;
    while (isAccess(wrapped(deepest).parent)) deepest = wrapped(deepest).parent as ts.Expression;
    const isMutatingCall = ARRAY_MUTATORS.has(methodCall(deepest.parent)?.name ?? '') && isCallee(deepest);
    if (isMutatingCall && deepest === parent) mutated.add('*');
    else if (isMutatingCall || isWrite(deepest)) mutated.add(accessedName(parent) ?? '*');
  }
  return mutated;
}

function isCallee(node: ts.Expression): boolean {
  return ts.isCallExpression(node.parent) && node.parent.expression === node;
}

/** What `this.name` holds for good in an object whose very class is known, so that no subclass can have set it. */
export function fieldValue(resolver: Resolver, self: Resolved[], access: Access): ts.Expression | undefined {
  const name = accessedName(access) ?? '';
  const targets = self.flatMap((owner) => resolver.memberTargets(owner, name));
  const [field, ...others] = targets.flatMap((target) => (target.kind === 'declaration' ? [target.node] : []));
  if (!field || others.length > 0) return undefined;
  if (!ts.isPropertyDeclaration(field)) return fixedValue(field);
  return isMemberWritten(field.getSourceFile(), name) ? undefined : field.initializer;
}
