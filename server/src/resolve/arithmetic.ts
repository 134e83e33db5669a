import { ts } from 'ts-morph';
import { joinParts, numberOf, partsOf, unknown, type Value } from './value';

const OPERATORS = new Map<ts.SyntaxKind, (left: number, right: number) => number>([
  [ts.SyntaxKind.PlusToken, (left, right) => left + right],
  [ts.SyntaxKind.MinusToken, (left, right) => left - right],
  [ts.SyntaxKind.AsteriskToken, (left, right) => left * right],
  [ts.SyntaxKind.SlashToken, (left, right) => left / right],
  [ts.SyntaxKind.PercentToken, (left, right) => left % right],
  [ts.SyntaxKind.AsteriskAsteriskToken, (left, right) => left ** right],
  [ts.SyntaxKind.LessThanLessThanToken, (left, right) => left << right],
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
  const { kind } = node.operatorToken;
  if (kind === ts.SyntaxKind.QuestionQuestionToken || kind === ts.SyntaxKind.BarBarToken) {
    if (left.kind === 'null' || left.kind === 'undefined') return right;
    return isTruthy(left) ? left : unknown(node);
  }
  if (kind === ts.SyntaxKind.PlusToken && (left.kind === 'string' || right.kind === 'string')) {
    return joinParts(node, [...partsOf(left), ...partsOf(right)]);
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

function isTruthy(value: Value): boolean {
  if (value.kind === 'number') return Boolean(value.number);
  if (value.kind === 'string') return value.parts.some((part) => typeof part === 'string');
  return value.kind === 'object' || value.kind === 'array';
}
