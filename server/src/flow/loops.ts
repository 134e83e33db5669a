import { ts } from 'ts-morph';
import type { Analysis } from '../resolve/analysis';
import { numberOf } from '../resolve/value';
import { listCalledBy } from '../syntax/list-methods';
import { contains, type FunctionNode, isFunction, nearestAncestor, unwrap, wrapped } from '../syntax/nodes';
import { readingsOf } from './comparisons';
import { guardsOf } from './guards';

export interface Loop {
  /** A loop statement, or the callback of `map`, `forEach` and their kin. */
  node: ts.IterationStatement | FunctionNode;
  /** What `for...of`, `for...in` or the callback's method goes over. */
  items: ts.Expression | undefined;
}

/** The nearest loop statement or function. */
export const repeaterAround = nearestAncestor((node) => isFunction(node) || ts.isIterationStatement(node, false));

/** The loops that repeat `node`, innermost first, up to the nearest function that is no such callback. */
export function loopsAround(node: ts.Node): Loop[] {
  const loops: Loop[] = [];
  for (let ancestor = repeaterAround(node); ancestor; ancestor = repeaterAround(ancestor)) {
    if (isFunction(ancestor)) {
      const items = ts.isExpression(ancestor) ? listCalledBy(wrapped(ancestor).parent, 'repeat') : undefined;
      if (!items) break;
      loops.push({ node: ancestor, items });
    } else if (ts.isForOfStatement(ancestor) || ts.isForInStatement(ancestor)) {
      if (!contains(ancestor.expression, node)) loops.push({ node: ancestor, items: ancestor.expression });
    } else {
      const runsOnce = ts.isForStatement(ancestor) && ancestor.initializer && contains(ancestor.initializer, node);
      if (!runsOnce) loops.push({ node: ancestor, items: undefined });
    }
  }
  return loops;
}

/** The variable that a `for` loop of any kind declares first. */
export function loopVariable(loop: ts.Node): ts.VariableDeclaration | undefined {
  const isFor = ts.isForStatement(loop) || ts.isForOfStatement(loop) || ts.isForInStatement(loop);
  const initializer = isFor ? loop.initializer : undefined;
  return initializer && ts.isVariableDeclarationList(initializer) ? initializer.declarations[0] : undefined;
}

export function conditionOf(loop: ts.Node): ts.Expression | undefined {
  if (ts.isForStatement(loop)) return loop.condition;
  return ts.isWhileStatement(loop) || ts.isDoStatement(loop) ? loop.expression : undefined;
}

/** The `list` of a loop that runs while `i < list.length`, or while `list.length` is not zero. */
export function countedList(loop: ts.Node): ts.Expression | undefined {
  const condition = conditionOf(loop);
  if (!condition) return undefined;
  const test = unwrap(condition);
  const start = loopVariable(loop)?.initializer;
  const bounds = [...(ts.isBinaryExpression(test) ? [test.right, test.left] : [test]), ...(start ? [start] : [])];
  return bounds.map((bound) => measuredList(ts.isBinaryExpression(bound) ? bound.left : bound)).find(Boolean);
}

/** The `list` of `list.length` or `list.size`. */
export function measuredList(expression: ts.Expression): ts.Expression | undefined {
  const node = unwrap(expression);
  return ts.isPropertyAccessExpression(node) && /^(?:length|size)$/.test(node.name.text) ? node.expression : undefined;
}

/** How often `for (let i = 0; i < 500; i++)` is sure to reach `node`. */
export function certainTurns({ evaluator }: Analysis, loop: ts.Node, node: ts.Node): number | undefined {
  if (!ts.isForStatement(loop) || !loop.incrementor?.getText().includes('++')) return undefined;
  const [counter, test] = [loopVariable(loop), loop.condition];
  if (!counter?.initializer || !test || !ts.isBinaryExpression(test)) return undefined;
  const bound = readingsOf(test).find(({ subject }) => subject.getText() === counter.name.getText());
  if (!bound?.operator.startsWith('<')) return undefined;
  const [from = NaN, to = NaN] = [counter.initializer, bound.other].map((end) => numberOf(evaluator.evaluate(end)));
  const isSkipped = guardsOf(node, { from: loop.statement.pos }).length > 0;
  const turns = to - from + (bound.operator === '<=' ? 1 : 0);
  return Number.isFinite(turns) && turns > 0 && !isSkipped ? turns : undefined;
}
