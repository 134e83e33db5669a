import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import type { SourceContext } from '../../model/context';
import { calleeName, contains, enclosingScope, findOwn, isAccess } from '../../syntax/nodes';
import { accessesNamed, isReassigned, isWrite } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import { isCollection, isHarmless } from '../loops/harmless-work';

/**
 * Whether a function may look at shared state before a call and change it after, as in `seen.has(id)` and `seen.add(id)`.
 * A pause at the call would let another run in between.
 */
export function isBetweenCheckAndAct(context: SourceContext, call: ts.CallExpression): boolean {
  const scope = enclosingScope(call);
  const expressions = findOwn(ts.isSourceFile(scope) ? scope : (scope.body ?? scope), ts.isExpression);
  const isOuter = (name: ts.Identifier): boolean => {
    const declaration = declarationOf(name);
    return declaration !== undefined && !contains(scope, declaration);
  };
  const isOwnCall = (node: ts.Node): node is ts.CallExpression => ts.isCallExpression(node) && !context.index.at(node);

  const checks = (node: ts.Expression): boolean => {
    if (isOwnCall(node))
      return !isHarmless(context, node) || /\.(?:has|get|includes|indexOf)$/.test(node.expression.getText());
    if (ts.isPropertyAccessExpression(node))
      return /^(?:size|length)$/.test(node.name.text) || accessesNamed(context.file, node.name.text).some(isWrite);
    if (!ts.isIdentifier(node)) return isAccess(node) || isBinary(node, 'in');
    return isOuter(node) && (isReassigned(declarationOf(node) ?? node) || isCollection(context, node));
  };
  const acts = (node: ts.Expression): boolean =>
    isOwnCall(node)
      ? !calleeName(node).startsWith('console.')
      : (isAccess(node) || (ts.isIdentifier(node) && isOuter(node))) && isWrite(node);
  return (
    expressions.some((node) => node.end <= call.pos && checks(node)) &&
    expressions.some((node) => node.end > call.end && acts(node))
  );
}
