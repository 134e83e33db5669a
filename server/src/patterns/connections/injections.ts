import { ts } from 'ts-morph';
import { readArgument } from '../../commands/arguments';
import type { RedisUsage } from '../../model/usage';
import { boundName } from '../../resolve/declarations';
import { accessedName, isAccess, isAssignment, isOwnField, positionOf, unwrap } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { isVariable, variableOf } from '../../syntax/variables';

/**
 * One step back from a field, a parameter or an option to what the workspace gives it. Nothing unless that is all seen.
 * The resolver leaves a gap here, for callers that an export may have elsewhere.
 */
export function suppliersOf(usage: RedisUsage, written: ts.Expression): ts.Expression[] | undefined {
  const node = unwrap(written);
  if (!isAccess(node)) {
    const variable = variableOf(node, isVariable);
    return variable && givenTo(usage, variable);
  }
  const name = accessedName(node);
  if (name === undefined) return undefined;
  if (!isOwnField(node)) return optionGivenTo(usage, variableOf(node.expression), name);
  const { tracer } = usage.far;
  const targets = tracer.valueOf(node.expression).flatMap((owner) => tracer.memberTargets(owner, name));
  return allOf(targets, (target) => (target.kind === 'declaration' ? givenTo(usage, target.node) : undefined));
}

function givenTo(usage: RedisUsage, node: ts.Node): ts.Expression[] | undefined {
  if (isAssignment(node)) return [node.right];
  if (ts.isPropertyDeclaration(node)) return node.initializer ? [node.initializer] : [];
  if (!isVariable(node) || isReassigned(node)) return undefined;
  if (ts.isVariableDeclaration(node)) return node.initializer && [node.initializer];
  if (node.initializer || node.dotDotDotToken) return undefined;
  if (ts.isBindingElement(node)) {
    const name = ts.isObjectBindingPattern(node.parent) ? boundName(node) : undefined;
    return name === undefined ? undefined : optionGivenTo(usage, node.parent.parent, name);
  }
  return allOf(usage.links.outside?.callsOf(node.parent), (call) => {
    const argument = call.arguments?.some(ts.isSpreadElement) ? undefined : call.arguments?.[positionOf(node)];
    return argument && [argument];
  });
}

function optionGivenTo(usage: RedisUsage, holder: ts.Node | undefined, name: string): ts.Expression[] | undefined {
  return allOf(holder && givenTo(usage, holder), (options) => {
    const option = readArgument(usage.evaluator, options).property(name);
    return option ? [option.node] : optionGivenTo(usage, parameterNamedBy(options, holder), name);
  });
}

/** The `options` of `const { redis } = options`. */
function parameterNamedBy(options: ts.Expression, holder: ts.Node | undefined): ts.Node | undefined {
  return holder && ts.isVariableDeclaration(holder) ? variableOf(options, ts.isParameter) : undefined;
}

function allOf<T>(items: T[] | undefined, read: (item: T) => ts.Expression[] | undefined): ts.Expression[] | undefined {
  const found = items?.map(read) ?? [];
  return found.length > 0 && found.every((each) => each !== undefined) ? found.flat() : undefined;
}
