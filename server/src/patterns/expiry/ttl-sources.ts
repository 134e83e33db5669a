import { ts } from 'ts-morph';
import { functionBehind } from '../../flow/origins';
import type { SourceContext } from '../../model/context';
import { fixedValue, soleDeclaration } from '../../resolve/definitions';
import { calleeName, isAccess, methodCall, returnedExpressions, unwrap } from '../../syntax/nodes';

/** Real TTLs are a few steps from their numbers. The cap keeps a long chain of names off the stack. */
const MAX_DEPTH = 40;

/** One step back: what a name holds for good, or what a function of the application returns. */
export function sourcesBehind({ usage }: SourceContext, node: ts.Expression): ts.Expression[] {
  if (ts.isCallExpression(node)) {
    const callee = functionBehind(usage, node.expression);
    return callee ? returnedExpressions(callee) : [];
  }
  if (!ts.isIdentifier(node) && !isAccess(node)) return [];
  const declaration = soleDeclaration(usage.resolver, node);
  const source = (declaration && fixedValue(declaration)) ?? usage.evaluator.definition(node);
  return source === node ? [] : [source];
}

/** The expressions of which `?:`, `??` or `||` picks one. Nothing for any other expression. */
export function choicesOf(node: ts.Expression): ts.Expression[] | undefined {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  return ts.isBinaryExpression(node) && /^(?:\?\?|\|\|)$/.test(operatorOf(node)) ? [node.left, node.right] : undefined;
}

/** The number inside a conversion to or from text, such as `String(ttl)`. */
export function convertedValue(node: ts.Expression): ts.Expression | undefined {
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.PlusToken) return node.operand;
  if (ts.isTemplateExpression(node)) {
    const [span, ...others] = node.templateSpans;
    return node.head.text === '' && span?.literal.text === '' && others.length === 0 ? span.expression : undefined;
  }
  if (!ts.isCallExpression(node)) return undefined;
  if (/^(?:String|Number)$/.test(calleeName(node))) return node.arguments[0];
  const method = methodCall(node);
  return method?.name === 'toString' ? method.receiver : undefined;
}

export function operatorOf(node: ts.BinaryExpression): string {
  return node.operatorToken.getText();
}

/** The factors and divisors of a product: `a * b / c` has `a` and `b` above the line, and `c` below it. */
export function factorsOf(product: ts.Expression): { above: ts.Expression[]; below: ts.Expression[] } {
  const factors = { above: [] as ts.Expression[], below: [] as ts.Expression[] };
  const pending = [product];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = unwrap(next);
    const operator = ts.isBinaryExpression(node) ? operatorOf(node) : '';
    if (!ts.isBinaryExpression(node) || (operator !== '*' && operator !== '/')) factors.above.push(node);
    else {
      pending.push(node.left);
      (operator === '*' ? pending : factors.below).push(node.right);
    }
  }
  return factors;
}

/** Makes a recursive question about expressions answer each once, and give `unknown` for a cycle or a deep chain. */
export function remembered<T>(unknown: T, answer: (node: ts.Expression) => T): (node: ts.Expression) => T {
  const answers = new Map<ts.Node, T>();
  let depth = 0;
  return (written) => {
    const node = unwrap(written);
    if (!answers.has(node) && depth < MAX_DEPTH) {
      answers.set(node, unknown);
      depth++;
      answers.set(node, answer(node));
      depth--;
    }
    return answers.get(node) ?? unknown;
  };
}
