import { ts } from 'ts-morph';
import { nullComparisonOf } from '../flow/comparisons';
import { destinationOf } from '../flow/destinations';
import { isTested } from '../flow/guards';
import { chained } from '../flow/step-forward';
import { fallbackFor } from '../flow/trail';
import type { Operation } from '../model/operation';
import { contains, declaredName, enclosingFunction, enclosingScope, findAll, unwrap } from '../syntax/nodes';
import { isConstant } from '../syntax/references';
import { harmToComments } from './edits/comments';
import { insertAt, replace, type TextEdit } from './edits/edit';
import { openingParenthesis, standsAlone } from './edits/parentheses';
import { styleOf } from './edits/style';
import { mayTouch } from './safety';

const ONE_VALUE = /^(?:GET|GETDEL|GETEX|HGET)$/;

/** Moves the type that the code expects of the parsed value to the command, as in `get<User>`, so that it needs no cast. */
export function retypeReply(call: Operation, parse: ts.CallExpression, read: ts.Expression): TextEdit[] | undefined {
  const { expression, binding, uses } = destinationOf(call.node);
  const { parent: variable } = expression;
  const name = unwrap(read);
  const type = expectedType(parse)?.replace(/(?:\s*\|\s*(?:null|undefined))+$/, '');
  if (!type || !ONE_VALUE.test(call.command) || !mayTouch(call, 'method')) return undefined;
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
  if (parse.arguments.length > 1 || parse.arguments[0] !== read || !isInScopeAt(type, parse, call.node))
    return undefined;

  // A bare name has been shown not to be null, or JSON.parse would not have taken it.
  const cast = ts.isAsExpression(parse.parent) ? parse.parent : undefined;
  const isNarrowed = read === name;
  const replaced = cast && isNarrowed ? (ts.isParenthesizedExpression(cast.parent) ? cast.parent : cast) : parse;
  const edit = replace(replaced, isNarrowed || cast ? name.text : `${name.text}!`);
  const { typeArguments: written } = call.node;
  const typeEdit = written
    ? { start: written.pos, end: written.end, text: type }
    : insertAt(call.node.arguments.pos - 1, `<${type}>`);
  return harmToComments(call.node.getSourceFile(), [typeEdit, edit]) === 'drops' ? undefined : [typeEdit, edit];
}

/** Whether a type that is written at `place` names nothing that is declared in a block which `target` is outside of. */
function isInScopeAt(type: string, place: ts.Node, target: ts.Node): boolean {
  const branch = ts.findAncestor(place, (node) => contains(node.parent, target));
  const words = new Set(type.match(/[\p{ID_Continue}$]+/gu));
  const declares = (node: ts.Node): node is ts.Node =>
    !ts.isPropertySignature(node) && words.has(declaredName(node) ?? '');
  return branch !== undefined && findAll(branch, declares).length === 0;
}

/** The type that a cast, a variable or the function's result gives a value. */
function expectedType(value: ts.Expression): string | undefined {
  const { parent } = value;
  if (ts.isAsExpression(parent) || ts.isVariableDeclaration(parent)) return telling(parent.type?.getText());
  if (ts.isParenthesizedExpression(parent) || (ts.isConditionalExpression(parent) && parent.condition !== value)) {
    return expectedType(parent);
  }
  const result = ts.isReturnStatement(parent) ? enclosingFunction(parent)?.type : undefined;
  return telling(/^Promise<(.+)>$/s.exec(result?.getText() ?? '')?.[1]);
}

function telling(type: string | undefined): string | undefined {
  return /\bany\b|^unknown$/.test(type ?? '') ? undefined : type;
}

export function dropParse(parse: ts.CallExpression, read: ts.Expression): TextEdit | undefined {
  // A reviver does more than parse.
  if (parse.arguments.length > 1 || chained(read, 'map')) return undefined;
  const parsed = unwrap(read);
  const fallback = ts.isBinaryExpression(parsed) ? fallbackFor(parsed.left) : undefined;
  const reply = fallback ? unwrap(fallback.left) : parsed;
  const orElse = fallback && parsedLiteral(fallback.right);
  if (fallback && !orElse) return undefined;

  const operand = ts.isAwaitExpression(reply) ? `(${reply.getText()})` : reply.getText();
  const value = orElse ? `${operand} ?? ${orElse}` : reply.getText();
  const isLoose = ts.isAwaitExpression(reply) || orElse !== undefined;
  const { hasTypes } = styleOf(parse.getSourceFile());
  const isCast = ts.isAsExpression(parse.parent);
  const type = expectedType(parse);
  // JSON.parse gave `any`. The reply is declared as something else, so the code must say what it expects.
  if (hasTypes && !isCast && !type) return undefined;
  const code = hasTypes ? `${isLoose ? `(${value})` : value} as unknown${isCast ? '' : ` as ${type}`}` : value;
  const isTight = isCast || standsAlone(parse) || (!hasTypes && !isLoose);
  return replace(parse, isTight ? code : `${openingParenthesis(parse)}${code})`);
}

/** The code of what a fallback such as `'{}'` was parsed to. */
function parsedLiteral(fallback: ts.Expression): string | undefined {
  const text = ts.isStringLiteralLike(fallback) ? fallback.text : '';
  return /^(?:\{\}|\[\]|null|true|false|0)$/.test(text) ? text : undefined;
}
