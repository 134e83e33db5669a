import { ts } from 'ts-morph';
import { THROUGH } from '../../flow/origins';
import { hasSource, sourcesOf } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { typesOf } from '../../resolve/types-of';
import type { Value } from '../../resolve/value';
import { accessedName, isAccess } from '../../syntax/nodes';
import { isReassigned, referencesTo } from '../../syntax/references';
import { isVariable, rootOf, variableOf } from '../../syntax/variables';
import { testsBefore } from '../checks';

/** The values that the source spells out for an expression: its branches, its fallback, or a parameter's default. */
export function possibleValues({ usage: { evaluator } }: SourceContext, expression: ts.Expression): Value[] {
  const found = new Set([evaluator.definition(expression)]);
  for (const node of found) {
    const declaration = variableOf(node);
    if ((declaration && isReassigned(declaration)) || evaluator.evaluate(node).kind !== 'unknown') continue;
    for (const next of [...untestedChoices(node), ...THROUGH.defaults(node)]) found.add(evaluator.definition(next));
  }
  return [...found].map((node) => evaluator.evaluate(node));
}

/** The choices that their own condition does not look at: `ttl` is tested in `ttl || 60` and in `ttl > 0 ? ttl : 60`. */
function untestedChoices(node: ts.Expression): ts.Expression[] {
  if (!ts.isConditionalExpression(node)) return THROUGH.fallbacks(node).slice(1);
  const tested = sourcesOf(node.condition);
  return THROUGH.branches(node).filter((choice) => !hasSource(choice, (source) => tested.has(source)));
}

/** An input such as `ttl?: number`, `{ ttl }` or `options?.ttl`, which nothing else in its function looks at. */
export function isOptionalInput({ usage }: SourceContext, node: ts.Expression): boolean {
  const root = isAccess(node) ? node.expression : node;
  const declaration = variableOf(root, isVariable);
  const input = declaration && rootOf(declaration);
  if (!input || !ts.isParameter(input) || (root === node && declaration.initializer)) return false;
  const isOtherMember = ({ parent }: ts.Node): boolean =>
    isAccess(node) && isAccess(parent) && accessedName(parent) !== accessedName(node);
  if (!referencesTo(declaration).every((use) => use === root || isOtherMember(use))) return false;
  return typesOf(usage, node)?.includes('undefined') ?? (ts.isOptionalChain(node) && !!input.questionToken);
}

/** Whether a condition on the way to the call looks at anything that the TTL is made from. */
export function isChecked(call: Operation, ttl: ts.Expression): boolean {
  const tested = sourcesOf([call.node, ttl].flatMap((node) => testsBefore(node)));
  const members = new Set([...tested].filter(isAccess).map((member) => member.getText()));
  return hasSource(ttl, (source) => tested.has(source) || (isAccess(source) && members.has(source.getText())));
}
