import { ts } from 'ts-morph';
import { insertAt, losesComment, replace, type TextEdit } from '../../edits/edit';
import { openingParenthesis, standsAlone } from '../../edits/parentheses';
import { styleOf } from '../../edits/style';
import { isTested } from '../../flow/guards';
import { nullComparisonOf } from '../../flow/comparisons';
import { chained, replyOf } from '../../flow/replies';
import { fallbackFor } from '../../flow/trail';
import { enclosingFunction, enclosingScope, unwrap } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { isConstant } from '../../resolve/references';

const ONE_VALUE = /^(?:GET|GETDEL|GETEX|HGET)$/;

/** Moves the type that the code expects of the parsed value to the command, as in `get<User>`, so that it needs no cast. */
export function retypeReply(call: RedisCall, parse: ts.CallExpression, read: ts.Expression): TextEdit[] | undefined {
  const { expression, binding, uses } = replyOf(call.node);
  const { parent: variable } = expression;
  const name = unwrap(read);
  const type = expectedType(parse)?.replace(/(?:\s*\|\s*(?:null|undefined))+$/, '');
  if (!type || !ONE_VALUE.test(call.command) || call.form !== 'method' || call.client.isRestricted) return undefined;
  const isPlainConstant =
    binding &&
    ts.isVariableDeclaration(variable) &&
    isConstant(variable) &&
    !variable.type &&
    ts.isAwaitExpression(expression) &&
    expression.expression === call.node;
  const isOnlyParsed =
    ts.isIdentifier(name) &&
    uses.includes(name) &&
    uses.every((use) => use === name || isTested(use) || nullComparisonOf(use));
  if (!isPlainConstant || !isOnlyParsed || enclosingScope(parse) !== enclosingScope(call.node)) return undefined;
  if (parse.arguments.length > 1 || parse.arguments[0] !== read) return undefined;

  // A bare name has been shown not to be null, or JSON.parse would not have taken it.
  const cast = ts.isAsExpression(parse.parent) ? parse.parent : undefined;
  const isNarrowed = read === name;
  const replaced = cast && isNarrowed ? (ts.isParenthesizedExpression(cast.parent) ? cast.parent : cast) : parse;
  const edit = replace(replaced, isNarrowed || cast ? name.text : `${name.text}!`);
  const { typeArguments: written } = call.node;
  const typeEdit = written
    ? { start: written.pos, end: written.end, text: type }
    : insertAt(call.node.arguments.pos - 1, `<${type}>`);
  return losesComment(replaced, edit) || losesComment(call.node, typeEdit) ? undefined : [typeEdit, edit];
}

/** The type that a cast, a variable or the function's result gives a value. */
function expectedType(value: ts.Expression): string | undefined {
  const { parent } = value;
  if (ts.isAsExpression(parent))
    return /^(?:any|unknown)$/.test(parent.type.getText()) ? undefined : parent.type.getText();
  if (ts.isVariableDeclaration(parent)) return parent.type?.getText();
  if (ts.isParenthesizedExpression(parent) || (ts.isConditionalExpression(parent) && parent.condition !== value)) {
    return expectedType(parent);
  }
  const result = ts.isReturnStatement(parent) ? enclosingFunction(parent)?.type : undefined;
  return /^Promise<(.+)>$/s.exec(result?.getText() ?? '')?.[1];
}

export function dropParse(parse: ts.CallExpression, read: ts.Expression): TextEdit | undefined {
  // A reviver does more than parse.
  if (parse.arguments.length > 1 || chained(read, 'map')) return undefined;
  const value = unwrap(read);
  const fallback = ts.isBinaryExpression(value) ? fallbackFor(value.left) : undefined;
  const reply = fallback ? unwrap(fallback.left) : value;
  const orElse = fallback && parsedLiteral(fallback.right);
  if (fallback && !orElse) return undefined;

  // The reply is declared as a string, and JSON.parse gave `any`.
  const { hasTypes } = styleOf(parse.getSourceFile());
  const isAwaited = ts.isAwaitExpression(reply);
  const operand = isAwaited && hasTypes ? `(${reply.getText()})` : reply.getText();
  const isCast = ts.isAsExpression(parse.parent) && !fallback;
  const typed = hasTypes ? `${operand} as ${isCast ? 'unknown' : 'any'}` : operand;
  const code = orElse ? `${hasTypes ? `(${typed})` : typed} ?? ${orElse}` : typed;
  const isTight = isCast || standsAlone(parse) || (!hasTypes && !isAwaited && !orElse);
  const edit = replace(parse, isTight ? code : `${openingParenthesis(parse)}${code})`);
  return losesComment(parse, edit) ? undefined : edit;
}

/** The code of what a fallback such as `'{}'` was parsed to. */
function parsedLiteral(fallback: ts.Expression): string | undefined {
  const text = ts.isStringLiteralLike(fallback) ? fallback.text : '';
  return /^(?:\{\}|\[\]|null|true|false|0)$/.test(text) ? text : undefined;
}
