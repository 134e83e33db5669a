import { ts } from 'ts-morph';
import { listCalledBy } from '../syntax/list-methods';
import { accessedName, isAccess, isFunction } from '../syntax/nodes';
import { lookUp } from '../syntax/scopes';
import { boundName } from './declarations';
import { followAlias } from './exports';
import { identifierTargets } from './expressions';
import type { Resolved, Resolver, Target } from './resolved';

/** The one declaration of a name or a member: a variable, a parameter, a field or a property's signature. */
export function declarationBehind(resolver: Resolver, node: ts.Expression): ts.Node | undefined {
  if (ts.isIdentifier(node)) return soleNode(identifierTargets(resolver, node));
  return isAccess(node)
    ? memberDeclaration(resolver, resolver.valueOf(node.expression), accessedName(node))
    : undefined;
}

/** The one alias, interface, class or type parameter that a type's name refers to. */
export function typeDeclaration(resolver: Resolver, name: ts.Identifier): ts.Node | undefined {
  return soleNode(lookUp(name.text, name, 'type').flatMap((node) => followAlias(resolver, node)));
}

/** The declaration of the member that `{ name }` takes, when it has no default. */
export function boundMember(resolver: Resolver, element: ts.BindingElement): ts.Node | undefined {
  if (!ts.isObjectBindingPattern(element.parent) || element.initializer || element.dotDotDotToken) return undefined;
  const whole = resolver.valueOfTargets([{ kind: 'declaration', node: element.parent.parent }]);
  return memberDeclaration(resolver, whole, boundName(element));
}

/** The `ids` of `for (const id of ids)` and of `ids.map((id) => ...)`. */
export function iteratedList(declaration: ts.Node): ts.Expression | undefined {
  const owner = declaration.parent?.parent;
  if (!owner) return undefined;
  if (ts.isVariableDeclaration(declaration)) return ts.isForOfStatement(owner) ? owner.expression : undefined;
  if (!isFunction(declaration.parent) || declaration.parent.parameters[0] !== declaration) return undefined;
  return listCalledBy(owner, 'visit');
}

function memberDeclaration(resolver: Resolver, owners: Resolved[], name: string | undefined): ts.Node | undefined {
  return name === undefined ? undefined : soleNode(owners.flatMap((owner) => resolver.memberTargets(owner, name)));
}

function soleNode(targets: Target[]): ts.Node | undefined {
  const [first, ...others] = targets.filter(
    (target) => target.kind !== 'declaration' || !ts.isBinaryExpression(target.node),
  );
  return first?.kind === 'declaration' && others.length === 0 ? first.node : undefined;
}
