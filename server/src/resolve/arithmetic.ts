import { ts } from 'ts-morph';
import { isMissing, isTruthy } from './conditions';
import { joinValues, numberOf, unknown, type Value } from './value';

const OPERATORS = new Map<ts.SyntaxKind, (left: number, right: number) => number>([
  [ts.SyntaxKind.PlusToken, (left, right) => left + right],
  [ts.SyntaxKind.MinusToken, (left, right) => left - right],
  [ts.SyntaxKind.AsteriskToken, (left, right) => left * right],
  [ts.SyntaxKind.SlashToken, (left, right) => left / right],
  [ts.SyntaxKind.PercentToken, (left, right) => left % right],
  [ts.SyntaxKind.AsteriskAsteriskToken, (left, right) => left ** right],
  [ts.SyntaxKind.LessThanLessThanToken, (left, right) => left << right],
]);

const COMPOUND = new Map([
  [ts.SyntaxKind.PlusEqualsToken, ts.SyntaxKind.PlusToken],
  [ts.SyntaxKind.AsteriskEqualsToken, ts.SyntaxKind.AsteriskToken],
  [ts.SyntaxKind.SlashEqualsToken, ts.SyntaxKind.SlashToken],
  [ts.SyntaxKind.BarBarEqualsToken, ts.SyntaxKind.BarBarToken],
  [ts.SyntaxKind.QuestionQuestionEqualsToken, ts.SyntaxKind.QuestionQuestionToken],
]);

const NUMERIC_FUNCTIONS = new Map<string, (...numbers: number[]) => number>([
  ['Math.floor', Math.floor],
  ['Math.ceil', Math.ceil],
  ['Math.round', Math.round],
  ['Math.trunc', Math.trunc],
  ['Math.min', Math.min],
  ['Math.max', Math.max],
  ['Math.pow', Math.pow],
  ['Number', Number],
]);

export function applyOperator(node: ts.BinaryExpression, left: Value, right: Value): Value {
  const kind = COMPOUND.get(node.operatorToken.kind) ?? node.operatorToken.kind;
  if (kind === ts.SyntaxKind.QuestionQuestionToken || kind === ts.SyntaxKind.BarBarToken) {
    const isKept = kind === ts.SyntaxKind.BarBarToken || left.kind === 'unknown' ? isTruthy(left) : !isMissing(left);
    return isKept === undefined ? unknown(node) : isKept ? left : right;
  }
  if (kind === ts.SyntaxKind.PlusToken && (left.kind === 'string' || right.kind === 'string')) {
    return joinValues(node, [left, right]);
  }
  const operator = OPERATORS.get(kind);
  if (!operator || left.kind !== 'number' || right.kind !== 'number') return unknown(node);
  return { kind: 'number', node, number: operator(left.number, right.number) };
}

/** `Math.floor(x)` and its kin, when every argument is a known number. */
export function applyNumericFunction(node: ts.CallExpression, name: string, args: () => Value[]): Value | undefined {
  const numeric = NUMERIC_FUNCTIONS.get(name);
  if (!numeric) return undefined;
  const numbers = args().map(numberOf);
  return numbers.every((number) => number !== undefined)
    ? { kind: 'number', node, number: numeric(...numbers) }
    : unknown(node);
}
