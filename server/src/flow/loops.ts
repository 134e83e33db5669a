import { ts } from 'ts-morph';
import { contains, type FunctionNode, isFunction, methodCall, wrapped } from '../project/syntax';

const VISITS_EACH = /^(?:map|forEach|flatMap|filter|reduce|some|every)$/;

export interface Loop {
  /** A loop statement, or the callback of `map`, `forEach` and their kin. */
  node: ts.IterationStatement | FunctionNode;
  /** What `for...of`, `for...in` or the callback's method goes over. */
  items: ts.Expression | undefined;
}

/** The loops that repeat `node`, innermost first, up to the nearest function that is no such callback. */
export function loopsAround(node: ts.Node): Loop[] {
  const loops: Loop[] = [];
  for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
    if (isFunction(ancestor)) {
      const method = ts.isExpression(ancestor) ? methodCall(wrapped(ancestor).parent) : undefined;
      if (!method || !VISITS_EACH.test(method.name)) break;
      loops.push({ node: ancestor, items: method.receiver });
    } else if (ts.isForOfStatement(ancestor) || ts.isForInStatement(ancestor)) {
      if (!contains(ancestor.expression, node)) loops.push({ node: ancestor, items: ancestor.expression });
    } else if (ts.isIterationStatement(ancestor, false)) {
      const runsOnce = ts.isForStatement(ancestor) && ancestor.initializer && contains(ancestor.initializer, node);
      if (!runsOnce) loops.push({ node: ancestor, items: undefined });
    }
  }
  return loops;
}
