import { ts } from 'ts-morph';
import type { MethodDecorator } from '../syntax/decorators';
import { calledName, isFunction, unwrap } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { injected } from './calls';
import { agreed, GAP, type Resolved, type Resolver } from './resolved';

/** What `this` is in a decorator's replacement: what the decorator injects into, and the classes that use it. */
export function decoratedObjects(resolver: Resolver, { factory, decorator }: MethodDecorator): Resolved[] {
  const classes = (factory ? (resolver.outside?.callsOf(factory) ?? []) : []).flatMap(({ parent }): Resolved[] => {
    const node = ts.isDecorator(parent) ? parent.parent.parent : undefined;
    return node && ts.isClassLike(node) ? [{ kind: 'instance', node }] : [];
  });
  return [{ kind: 'instance', node: decorator }, ...agreed(resolver, classes), ...GAP];
}

/** The member that a decorator gives its class with a package's `Inject(Store)(target, 'store')`. */
export function injectedMember(resolver: Resolver, decorator: ts.Node, name: string): Resolved[] {
  const [target] = isFunction(decorator) ? decorator.parameters : [];
  return (target ? referencesTo(target) : []).flatMap((use) => {
    const { parent: call } = use;
    const [first, member] = ts.isCallExpression(call) ? call.arguments : [];
    if (
      !ts.isCallExpression(call) ||
      first !== use ||
      !member ||
      !ts.isStringLiteralLike(member) ||
      member.text !== name
    )
      return [];
    const inject = unwrap(variableOf(call.expression, ts.isVariableDeclaration)?.initializer ?? call.expression);
    return ts.isCallExpression(inject) && calledName(inject) === 'Inject' ? injected(resolver, inject) : [];
  });
}
