import { ts } from 'ts-morph';
import type { Evaluator } from '../resolve/evaluator';
import type { Value } from '../resolve/value';
import { unwrap } from '../syntax/nodes';

export interface Argument {
  /** The expression as written, without the dots of a spread. See `isWrittenIn` before editing it. */
  node: ts.Expression;
  value: Value;
  isSpread: boolean;
  /** The elements, when it is an array whose contents are known. */
  items(): Argument[] | undefined;
  /** A property's value, when it is an object that is known to have it. */
  property(name: string): Argument | undefined;
}

export function readArgument(evaluator: Evaluator, written: ts.Expression): Argument {
  const isSpread = ts.isSpreadElement(written);
  const node = isSpread ? written.expression : written;
  return argumentOf(evaluator, node, () => evaluator.evaluate(node), isSpread);
}

function argumentOf(evaluator: Evaluator, node: ts.Expression, evaluate: () => Value, isSpread = false): Argument {
  const literal = unwrap(node);
  const computed = (value: Value): Argument => argumentOf(evaluator, value.node, () => value);
  return {
    node,
    isSpread,
    // Lazy, because most values are never looked at, and evaluating one may parse other files.
    get value() {
      return evaluate();
    },
    items() {
      if (ts.isArrayLiteralExpression(literal)) return literal.elements.map((item) => readArgument(evaluator, item));
      const value = evaluate();
      return value.kind === 'array' && !value.open ? value.elements.map(computed) : undefined;
    },
    property(name) {
      const value = evaluate();
      const property = value.kind === 'object' ? value.properties.get(name) : undefined;
      if (!property) return undefined;
      const { declaration } = property;
      if (ts.isPropertyAssignment(declaration)) return argumentOf(evaluator, declaration.initializer, property.value);
      const isShorthand = ts.isShorthandPropertyAssignment(declaration);
      return isShorthand ? argumentOf(evaluator, declaration.name, property.value) : computed(property.value());
    },
  };
}

/** Replaces each array whose contents are known by its elements. */
export function flatten(args: Argument[]): Argument[] {
  return args.flatMap((argument) => argument.items() ?? [argument]);
}
