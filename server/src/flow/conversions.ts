import { ts } from 'ts-morph';
import { calleeName, methodCall } from '../syntax/nodes';
import { isBinary } from './arithmetic';

/** The `x` of `String(x)`, `x.toString()`, `'' + x` or a template with nothing else in it. */
export function convertedToText(node: ts.Expression): ts.Expression | undefined {
  if (ts.isTemplateExpression(node)) {
    const [only, ...others] = node.templateSpans;
    return node.head.text === '' && only?.literal.text === '' && others.length === 0 ? only.expression : undefined;
  }
  if (isBinary(node, '+')) {
    const isEmpty = (side: ts.Expression): boolean => ts.isStringLiteralLike(side) && side.text === '';
    return isEmpty(node.left) ? node.right : isEmpty(node.right) ? node.left : undefined;
  }
  if (!ts.isCallExpression(node)) return undefined;
  const method = methodCall(node);
  return calleeName(node) === 'String' ? node.arguments[0] : method?.name === 'toString' ? method.receiver : undefined;
}

/** The value inside a conversion to text or to a number. */
export function convertedValue(node: ts.Expression): ts.Expression | undefined {
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.PlusToken) return node.operand;
  return ts.isCallExpression(node) && calleeName(node) === 'Number' ? node.arguments[0] : convertedToText(node);
}
