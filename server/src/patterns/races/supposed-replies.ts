import { ts } from 'ts-morph';
import { operatorOf } from '../../flow/arithmetic';
import { equalityOf, isNothing, ORDERINGS } from '../../flow/comparisons';
import { createFold } from '../../flow/fold';
import { callableAround } from '../../flow/functions';
import { areExclusive, type Guard, guardsOf } from '../../flow/guards';
import { presenceOf } from '../../flow/presence';
import { createIds } from '../../flow/walk';
import type { Operation } from '../../model/operation';
import { boundName } from '../../resolve/declarations';
import { fixedValue } from '../../resolve/definitions';
import {
  accessedName,
  calleeName,
  contains,
  declaredName,
  type FunctionNode,
  isAccess,
  isFunction,
  methodCall,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { replyLevels } from '../replies/reply-levels';

/** Some value that another caller has stored, or a count of one. */
export const FOUND = Symbol('found');

/** `null` stands for `undefined` too, and `undefined` is a value that cannot be told. */
export type Supposed = typeof FOUND | null | boolean | number | string | undefined;

const KEEPS_VALUE = /^(?:String|JSON\.parse|Object\.(?:keys|values|entries)|Math\.(?:floor|ceil|round))$/;
const GIVES_NUMBER = /^(?:Number|BigInt|(?:Number\.)?parse(?:Int|Float))$/;

/**
 * Supposes that a read gave some reply, and tells whether that surely stops the code at a guard. It works the condition
 * out, through variables and the wrappers that hand the reply on, so the spelling of a test makes no difference.
 */
export function supposing(read: Operation, reply: Supposed): (guard: Guard) => boolean {
  const levels = replyLevels(read);
  const [once, idOf] = [createFold<Supposed>(undefined), createIds()];

  const stops = ({ condition, holds }: Guard): boolean => truthOf(valueOf(condition)) === !holds;

  /** With `member`, it is the value of that property of the expression. */
  function valueOf(written: ts.Expression, member?: string): Supposed {
    const node = unwrap(written);
    return once(idOf(node, member), () => compute(node, member));
  }

  function compute(node: ts.Expression, member: string | undefined): Supposed {
    const level = levels.findIndex(({ places }) => places.has(node));
    if (level === 0) return member === undefined || member === 'length' ? reply : undefined;
    const inner = levels[level - 1]?.call;
    if (inner) return resultOf(callableAround(inner), member, inner);
    if (ts.isAwaitExpression(node)) return valueOf(node.expression, member);
    if (ts.isConditionalExpression(node)) {
      const truth = truthOf(valueOf(node.condition));
      const branches = truth === undefined ? [node.whenTrue, node.whenFalse] : [truth ? node.whenTrue : node.whenFalse];
      return agreed(branches.map((branch) => valueOf(branch, member)));
    }
    if (ts.isCallExpression(node)) return called(node, member);
    if (ts.isBinaryExpression(node)) return combined(node, member);
    if (ts.isIdentifier(node) && !isNothing(node)) return held(node, member);
    if (member !== undefined) {
      if (ts.isArrayLiteralExpression(node)) return member === 'length' && !node.elements.length ? 0 : undefined;
      const property = ts.isObjectLiteralExpression(node) && node.properties.find((p) => declaredName(p) === member);
      const value = property && fixedValue(property);
      return value ? valueOf(value) : undefined;
    }
    if (isAccess(node)) return valueOf(node.expression, accessedName(node) ?? '');
    if (ts.isTypeOfExpression(node)) return valueOf(node.expression) === null ? 'undefined' : valueOf(node.expression);
    if (!ts.isPrefixUnaryExpression(node)) return literalValue(node);
    const operand = valueOf(node.operand);
    if (node.operator === ts.SyntaxKind.ExclamationToken) return negated(truthOf(operand));
    if (node.operator === ts.SyntaxKind.MinusToken) return sum(0, operand, -1);
    return node.operator === ts.SyntaxKind.PlusToken ? asNumber(operand) : undefined;
  }

  function held(name: ts.Identifier, member: string | undefined): Supposed {
    const variable = variableOf(name);
    if (!variable || isReassigned(variable)) return undefined;
    if (ts.isVariableDeclaration(variable)) return variable.initializer && valueOf(variable.initializer, member);
    if (!ts.isBindingElement(variable) || member !== undefined) return undefined;
    const whole = variable.parent.parent;
    const source = ts.isVariableDeclaration(whole) ? whole.initializer : undefined;
    return source && valueOf(source, boundName(variable) ?? '');
  }

  function called(node: ts.CallExpression, member: string | undefined): Supposed {
    const [first] = node.arguments;
    if (!first) return undefined;
    const method = methodCall(node);
    if (method?.name === 'then' && isFunction(first)) return resultOf(first, member);
    if (method?.name === 'catch' || method?.name === 'map') return valueOf(method.receiver, member);
    const name = calleeName(node);
    if (KEEPS_VALUE.test(name)) return valueOf(first, member);
    if (member !== undefined) return undefined;
    if (GIVES_NUMBER.test(name)) return asNumber(valueOf(first));
    if (name === 'Boolean') return truthOf(valueOf(first));
    if (name === 'Math.max') {
      const values = node.arguments.map((each) => valueOf(each));
      return values.every((each) => typeof each === 'number') ? Math.max(...values) : undefined;
    }
    const nilTest = presenceOf({ condition: node, holds: true });
    return nilTest && negated(truthOf(valueOf(nilTest.subject)));
  }

  function combined(node: ts.BinaryExpression, member: string | undefined): Supposed {
    const operator = operatorOf(node);
    const left = valueOf(node.left, member);
    const right = valueOf(node.right, member);
    if (operator === '??') return left === null ? right : left;
    if (operator === '&&' || operator === '||') {
      const decisive = operator === '||';
      if (truthOf(left) !== undefined) return truthOf(left) === decisive ? left : right;
      return truthOf(right) === decisive ? decisive : undefined;
    }
    if (member !== undefined) return undefined;
    if (operator === '=') return right;
    if (operator === '+' || operator === '-') return sum(left, right, operator === '+' ? 1 : -1);
    if (ORDERINGS.includes(operator)) return ordered(sum(asCount(left), asCount(right), -1), operator);
    const wantsEqual = equalityOf(node);
    if (wantsEqual === undefined) return undefined;
    // Nothing is no caller's own token.
    const isMiss = (left === null || right === null) && ![node.left, node.right].map(unwrap).some(isNothing);
    const isEqual = areEqual(left, right) ?? (isMiss ? false : undefined);
    return isEqual === undefined ? undefined : isEqual === wantsEqual;
  }

  /** What a function returns once its `call` has given the reply. */
  function resultOf(fn: FunctionNode | undefined, member: string | undefined, call?: ts.Node): Supposed {
    const follows = (result: ts.Expression): boolean =>
      !call ||
      contains(result, call) ||
      (result.pos >= call.end && !areExclusive(call, result) && !ts.findAncestor(result, ts.isCatchClause));
    const results: Supposed[] = [];
    for (const result of (fn ? returnedExpressions(fn) : []).filter(follows)) {
      if (!guardsOf(result).some(stops)) results.push(valueOf(result, member));
    }
    return agreed(results);
  }

  return stops;
}

function literalValue(node: ts.Expression): Supposed {
  if (isNothing(node)) return null;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  return node.kind === ts.SyntaxKind.FalseKeyword ? false : undefined;
}

function agreed([first, ...others]: Supposed[]): Supposed {
  return others.every((other) => other === first) ? first : undefined;
}

function truthOf(value: Supposed): boolean | undefined {
  return value === undefined ? undefined : Boolean(value);
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

function asNumber(value: Supposed): Supposed {
  return value === undefined || value === FOUND ? value : Number(value);
}

function asCount(value: Supposed): Supposed {
  return value === FOUND ? 1 : value;
}

/** A count without end outweighs whatever cannot be told. */
function sum(left: Supposed, right: Supposed, sign: 1 | -1): number | undefined {
  const [a, b] = [asNumber(left), asNumber(right)].map((each) => (typeof each === 'number' ? each : undefined));
  const total = (a ?? 0) + sign * (b ?? 0);
  return (a !== undefined && b !== undefined) || Math.abs(total) === Infinity ? total : undefined;
}

function ordered(difference: number | undefined, operator: string): boolean | undefined {
  if (difference === undefined || Number.isNaN(difference)) return undefined;
  return difference === 0 ? operator.endsWith('=') : difference > 0 === operator.startsWith('>');
}

/** What was found is the mark that the code looks for, such as `'running'`, and is not this caller's own token. */
function areEqual(left: Supposed, right: Supposed): boolean | undefined {
  if (right === FOUND && left !== FOUND) return areEqual(right, left);
  if (left === FOUND) return Boolean(right) && right !== 'undefined' && right !== '0' && right !== -1 && right !== -2;
  if (left === undefined || right === undefined) return undefined;
  return left === right || (left !== null && right !== null && Number(left) === Number(right));
}
