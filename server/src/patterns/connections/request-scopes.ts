import { ts } from 'ts-morph';
import { guardsOf } from '../../flow/guards';
import type { SourceContext } from '../../model/context';
import { must } from '../../resolve/resolved';
import { declaredName, enclosingFunction, type Invocation, isAccess, unwrap } from '../../syntax/nodes';
import { usesOfClient } from './client-uses';
import { isMemoised, needsOwnConnection } from './occasions';

/** The `scope: Scope.REQUEST` of the NestJS provider that makes a client whenever it is made itself. */
export function requestScopeOf(context: SourceContext, site: Invocation): ts.Node | undefined {
  const settings = providerSettings(site).flatMap(({ properties }) => [...properties]);
  const scope = settings.filter(ts.isPropertyAssignment).find((setting) => declaredName(setting) === 'scope');
  // A durable provider is made once for each tenant.
  if (!scope || settings.some((setting) => declaredName(setting) === 'durable')) return undefined;
  const value = unwrap(scope.initializer);
  const isNest = must(
    context.usage.resolver.valueOf(value),
    (each) => each.kind === 'external' && each.specifier === '@nestjs/common',
  );
  if (!isNest || !isAccess(value) || !value.getText().endsWith('.REQUEST')) return undefined;
  const uses = usesOfClient(site);
  const isShared = guardsOf(site).length > 0 || isMemoised(site, uses);
  return isShared || needsOwnConnection(context, uses) ? undefined : scope;
}

/** The options in the decorators of a class whose construction runs a call, or the provider whose `useFactory` does. */
function providerSettings(site: Invocation): ts.ObjectLiteralExpression[] {
  const maker = enclosingFunction(site) ?? ts.findAncestor(site, ts.isPropertyDeclaration);
  if (!maker) return [];
  const member = ts.isPropertyAssignment(maker.parent) ? maker.parent : maker;
  if (ts.isObjectLiteralExpression(member.parent)) return declaredName(member) === 'useFactory' ? [member.parent] : [];
  const isField = ts.isPropertyDeclaration(maker) && !(ts.getCombinedModifierFlags(maker) & ts.ModifierFlags.Static);
  if (!(isField || ts.isConstructorDeclaration(maker)) || !ts.isClassDeclaration(maker.parent)) return [];
  return (ts.getDecorators(maker.parent) ?? []).flatMap(({ expression }) =>
    ts.isCallExpression(expression) ? expression.arguments.filter(ts.isObjectLiteralExpression) : [],
  );
}
