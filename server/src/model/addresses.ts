import { ts } from 'ts-morph';
import type { Evaluator } from '../resolve/evaluator';
import { accessedName, calleeName, isAccess, methodCall } from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';

const ADDRESS_NAME = /(?:url|uri|dsn|connection_?string|host|(?:^|_|redis)port)$/i;
const FALLBACKS = new Set([ts.SyntaxKind.BarBarToken, ts.SyntaxKind.QuestionQuestionToken]);

/** Whether an argument of a client's constructor is a URL, a host or a port, and so no options object. */
export function isAddress(evaluator: Evaluator, argument: ts.Expression): boolean {
  const { kind } = evaluator.evaluate(argument);
  if (kind !== 'unknown') return kind === 'string' || kind === 'number';
  const node = evaluator.definition(argument);
  if (ts.isBinaryExpression(node)) {
    const isText = (side: ts.Expression): boolean =>
      evaluator.evaluate(side).kind === 'string' || looksLikeAddress(evaluator.definition(side));
    return FALLBACKS.has(node.operatorToken.kind) && isText(node.right);
  }
  return looksLikeAddress(node);
}

function looksLikeAddress(node: ts.Expression): boolean {
  // A default, which the environment may replace with another address.
  if (ts.isStringLiteralLike(node)) return true;
  if (isAccess(node)) return node.expression.getText() === 'process.env' || ADDRESS_NAME.test(accessedName(node) ?? '');
  if (ts.isIdentifier(node)) {
    const type = (declarationOf(node) as ts.ParameterDeclaration | undefined)?.type;
    return type ? /^string(?: \| undefined)?$/.test(type.getText()) : ADDRESS_NAME.test(node.text);
  }
  if (!ts.isCallExpression(node)) return false;
  const name = methodCall(node)?.name ?? calleeName(node);
  const [setting] = node.arguments;
  const named = setting && ts.isStringLiteralLike(setting) ? setting.text : name;
  return name === 'Number' || name === 'parseInt' || (name.startsWith('get') && ADDRESS_NAME.test(named));
}
