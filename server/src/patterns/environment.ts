import { ts } from 'ts-morph';
import { isBinary } from '../flow/arithmetic';
import { equalityOf, nullComparisonOf } from '../flow/comparisons';
import { callableAround } from '../flow/functions';
import { type Guard, guardsOf } from '../flow/guards';
import { functionBehind } from '../flow/origins';
import type { SourceContext } from '../model/context';
import type { Analysis } from '../resolve/analysis';
import { textOf } from '../resolve/value';
import { findAll, findOwn, isAccess, unwrap } from '../syntax/nodes';
import { callersOf } from './callers';

const NAMES_PRODUCTION = /prod/i;

/** Whether a place, or each call of its function, is reached only outside production or when a variable asks for it. */
export function isBehindEnvironment(context: SourceContext, node: ts.Node): boolean {
  if (isGuarded(context.usage, node)) return true;
  const fn = callableAround(node);
  const callers = fn ? callersOf(context, fn) : [];
  return callers.length > 0 && callers.every((call) => isGuarded(context.usage, call));
}

/** By a test on the way to it, or in a function that it first calls and that throws. */
function isGuarded(analysis: Analysis, node: ts.Node): boolean {
  const refuses = ({ expression }: ts.ExpressionStatement): boolean => {
    const check = ts.isCallExpression(expression) ? functionBehind(analysis, expression.expression) : undefined;
    const guards = (check ? findOwn(check, ts.isThrowStatement) : []).flatMap((exit) => guardsOf(exit));
    return guards.some(({ condition, holds }) => isSpecialRun(analysis, { condition, holds: !holds }));
  };
  const before = ts.findAncestor(node, ts.isBlock)?.statements.filter(({ end }) => end <= node.pos) ?? [];
  return (
    guardsOf(node, { crossFunctions: true }).some((guard) => isSpecialRun(analysis, guard)) ||
    before.filter(ts.isExpressionStatement).some(refuses)
  );
}

/** Whether a guard rules out production, or needs a variable to be set for it. */
function isSpecialRun(analysis: Analysis, { condition: written, holds }: Guard, seen: ts.Node[] = []): boolean {
  const condition = unwrap(analysis.evaluator.definition(written));
  if (seen.includes(condition)) return false;
  const judge = (part: ts.Expression, isTrue = holds): boolean =>
    isSpecialRun(analysis, { condition: part, holds: isTrue }, [...seen, condition]);
  if (ts.isPrefixUnaryExpression(condition)) return judge(condition.operand, !holds);
  if (isBinary(condition, '&&', '||')) {
    const areBothKnown = (condition.operatorToken.getText() === '&&') === holds;
    return [condition.left, condition.right][areBothKnown ? 'some' : 'every']((side) => judge(side));
  }
  return readsEnvironment(analysis, condition) && asksForSpecialValue(analysis, { condition, holds });
}

function asksForSpecialValue({ evaluator }: Analysis, { condition, holds }: Guard): boolean {
  if (!ts.isBinaryExpression(condition)) return holds !== NAMES_PRODUCTION.test(condition.getText());
  if (nullComparisonOf(condition.left)) return equalityOf(condition) === holds;
  const text = textOf(evaluator.evaluate(condition.right)) ?? textOf(evaluator.evaluate(condition.left));
  return text !== undefined && (equalityOf(condition) === holds) !== NAMES_PRODUCTION.test(text);
}

function readsEnvironment({ evaluator }: Analysis, root: ts.Node): boolean {
  const isReference = (node: ts.Node): node is ts.Expression => ts.isIdentifier(node) || isAccess(node);
  return findAll(root, isReference).some((each) =>
    /\b(?:process|import\.meta|Deno|Bun)\.env\b/.test(evaluator.definition(each).getText()),
  );
}
