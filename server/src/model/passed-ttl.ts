import { ts } from 'ts-morph';
import { STRING_WRITES } from '../commands/table';
import { createFold } from '../flow/fold';
import { createIds } from '../flow/walk';
import { boundName } from '../resolve/declarations';
import { fixedValue } from '../resolve/definitions';
import { argumentsFrom, frameOf, type Placed, TOP } from '../resolve/frames';
import { numberOf } from '../resolve/value';
import { calleeName, contains, declaredName, positionOf, unwrap } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import type { Operation, TtlSlot } from './operation';
import { areAlternatives } from './order';

const KEEPS_AMOUNT = /^(?:Math\.(?:floor|ceil|round|trunc|max|min)|String|Number|parseInt)$/;
const NO_TTL = /^(?:undefined|void 0|null|false|0|-1)$/;

/** What a wrapper makes its TTL from: an expression in the call, or a place that the call leaves empty. */
type Input = { secondsPerUnit: number } & ({ node: ts.Expression } | Omit<TtlSlot, 'secondsPerUnit'>);

/** Notes the TTL that a wrapper's caller passes. Such a caller does not take the wrapper's branch for no TTL. */
export function withPassedTtl(operations: Operation[]): Operation[] {
  const noted = operations.map((operation) => {
    const input = inputOf(operation);
    return operation.expiry && input && 'node' in input
      ? { ...operation, expiry: { ...operation.expiry, passed: input } }
      : operation;
  });
  const timed = noted.filter(({ expiry }) => expiry?.passed);
  const isUntaken = (operation: Operation): boolean =>
    STRING_WRITES.has(operation.command) &&
    !operation.expiry &&
    timed.some((other) => areAlternatives(operation, other));
  return noted.filter((operation) => !isUntaken(operation));
}

/** The place from which one of a wrapper's commands would take its TTL: an empty one, or one that says "none". */
export function slotAmong(operations: Operation[]): TtlSlot | undefined {
  return operations.map(slotOf).find(Boolean);
}

function slotOf(operation: Operation): TtlSlot | undefined {
  const input = inputOf(operation);
  if (!input || 'position' in input) return input;
  const { node: given, secondsPerUnit } = input;
  const position = operation.node.arguments.findIndex((argument) => contains(argument, given));
  const property = ts.isPropertyAssignment(given.parent) ? declaredName(given.parent) : undefined;
  return NO_TTL.test(given.getText()) ? { position, property, secondsPerUnit, given } : undefined;
}

function inputOf({ expiry, node: site }: Operation): Input | undefined {
  if (!expiry || expiry.kind.endsWith('AT')) return undefined;
  const { evaluator } = expiry.argument;
  const [once, idOf] = [createFold<Input | undefined>(undefined), createIds()];

  /** With `property`, the amount is that property of the expression. */
  const follow = (placed: Placed, secondsPerUnit: number, property?: string): Input | undefined =>
    // The first input that is found is the answer, so a place's unit need not be part of its id.
    once(idOf(placed.node, placed.frame, property), () => inputAt(placed, secondsPerUnit, property));

  const inputAt = ({ node: written, frame }: Placed, secondsPerUnit: number, property?: string): Input | undefined => {
    const node = unwrap(written);
    const on = (inner: ts.Expression | undefined, unit = secondsPerUnit, name = property): Input | undefined =>
      inner && follow({ node: inner, frame }, unit, name);
    if (property !== undefined && ts.isObjectLiteralExpression(node)) {
      const given = node.properties.find((each) => declaredName(each) === property);
      const value = given && fixedValue(given);
      if (value) return follow({ node: value, frame }, secondsPerUnit);
      const position = site.arguments.indexOf(written);
      return position === -1 || given ? undefined : { position, property, secondsPerUnit };
    }
    if (property !== undefined && node.getText() === 'undefined' && site.arguments.includes(written))
      return { position: site.arguments.indexOf(written), property, secondsPerUnit };
    if (frame === TOP)
      return property === undefined && contains(site, node) ? { node: written, secondsPerUnit } : undefined;
    if (ts.isPropertyAccessExpression(node))
      return property ? undefined : on(node.expression, secondsPerUnit, node.name.text);
    if (ts.isConditionalExpression(node)) return on(node.whenTrue) ?? on(node.whenFalse);
    if (KEEPS_AMOUNT.test(calleeName(node)))
      return (node as ts.CallExpression).arguments.map((each) => on(each)).find(Boolean);
    if (ts.isBinaryExpression(node)) {
      const [left, right] = [node.left, node.right].map((side) => numberOf(evaluator.evaluate(side, frame)));
      const operator = node.operatorToken.getText();
      if (operator === '/') return right ? on(node.left, secondsPerUnit / right) : undefined;
      if (operator !== '*') return /^(?:\?\?|\|\||\+)$/.test(operator) ? on(node.left) : undefined;
      return (
        (right ? on(node.left, secondsPerUnit * right) : undefined) ??
        (left ? on(node.right, secondsPerUnit * left) : undefined)
      );
    }
    let variable = variableOf(node);
    if (!variable || isReassigned(variable)) return undefined;
    let name = property;
    if (ts.isBindingElement(variable) && !property) [name, variable] = [boundName(variable), variable.parent.parent];
    if (ts.isVariableDeclaration(variable)) return on(variable.initializer, secondsPerUnit, name);
    if (!ts.isParameter(variable) || variable.dotDotDotToken) return undefined;
    const passed = argumentsFrom(variable, frame);
    if (passed?.[0]) return follow(passed[0], secondsPerUnit, name);
    const isOwn = passed && frameOf(variable, frame)?.call === site;
    return isOwn ? { position: positionOf(variable), property: name, secondsPerUnit } : undefined;
  };
  return follow({ node: expiry.argument.node, frame: evaluator.frame }, expiry.kind === 'PX' ? 0.001 : 1);
}
