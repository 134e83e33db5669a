import { ts } from 'ts-morph';
import { fixedValue } from '../resolve/definitions';
import type { Evaluator } from '../resolve/evaluator';
import { asWritten, withRestsSpread } from '../resolve/frames';
import type { Value } from '../resolve/value';
import { unwrap } from '../syntax/nodes';

export interface Argument {
  /** The expression as written, without the dots of a spread. See `isWrittenIn` before editing it. */
  node: ts.Expression;
  value: Value;
  /** Sees `node` as it is during the call, which inside a wrapper differs from caller to caller. */
  evaluator: Evaluator;
  isSpread: boolean;
  /** True when `node` does not spell `value`, which a script or a library has worked out. */
  isMade?: boolean;
  /** The elements, when it is an array whose contents are known. */
  items(): Argument[] | undefined;
  /** A property's value, when it is an object that is known to have it. */
  property(name: string): Argument | undefined;
}

/** A wrapper's parameter that is only passed on is read as the argument that its caller wrote. */
export function readArgument(evaluator: Evaluator, written: ts.Expression): Argument {
  const isSpread = ts.isSpreadElement(written);
  const { node, frame } = asWritten({ node: isSpread ? written.expression : written, frame: evaluator.frame });
  const view = evaluator.within(frame);
  return argumentOf(view, node, () => view.evaluate(node), isSpread);
}

/** A call's arguments. In a wrapper, `...rest` is what its caller passed. */
export function readArguments(evaluator: Evaluator, written: readonly ts.Expression[]): Argument[] {
  return withRestsSpread(written, evaluator.frame).map(({ node, frame }) =>
    readArgument(evaluator.within(frame), node),
  );
}

/** An argument that a script or a library works out, and that no expression of the call spells. */
export function madeArgument(evaluator: Evaluator, value: Value, isSpread = false): Argument {
  return Object.assign(
    argumentOf(evaluator, value.node, () => value, isSpread),
    { isMade: true },
  );
}

function argumentOf(evaluator: Evaluator, node: ts.Expression, evaluate: () => Value, isSpread = false): Argument {
  const literal = unwrap(node);
  const computed = (value: Value): Argument => argumentOf(evaluator, value.node, () => value);
  return {
    node,
    evaluator,
    isSpread,
    // Lazy, because most values are never looked at, and evaluating one may parse other files.
    get value() {
      return evaluate();
    },
    items() {
      if (ts.isArrayLiteralExpression(literal)) return readArguments(evaluator, literal.elements);
      const value = evaluate();
      return value.kind === 'array' && !value.open ? value.elements.map(computed) : undefined;
    },
    property(name) {
      const value = evaluate();
      const property = value.kind === 'object' ? value.properties.get(name) : undefined;
      if (!property) return undefined;
      const { declaration } = property;
      const written = fixedValue(declaration);
      if (!written) return computed(property.value());
      const { node: passed, frame } = asWritten({ node: written, frame: property.frame });
      return argumentOf(evaluator.within(frame), passed, property.value);
    },
  };
}

/** Replaces each array whose contents are known by its elements. */
export function flatten(args: Argument[]): Argument[] {
  return args.flatMap((argument) => argument.items() ?? [argument]);
}
