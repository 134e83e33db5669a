import { ts } from 'ts-morph';
import { fixedValue } from '../resolve/definitions';
import type { Evaluator } from '../resolve/evaluator';
import { asWritten, withRestsSpread } from '../resolve/frames';
import type { Value } from '../resolve/value';
import { unwrap } from '../syntax/nodes';

export class Argument {
  /** True when `node` does not spell `value`, which a script or a library has worked out. */
  isMade?: boolean;

  constructor(
    /** Sees `node` as it is during the call, which inside a wrapper differs from caller to caller. */
    readonly evaluator: Evaluator,
    /** The expression as written, without the dots of a spread. See `isWrittenIn` before editing it. */
    readonly node: ts.Expression,
    private readonly evaluate: () => Value,
    readonly isSpread = false,
  ) {}

  /** Lazy, because most values are never looked at, and evaluating one may parse other files. */
  get value(): Value {
    return this.evaluate();
  }

  /** The elements, when it is an array whose contents are known. */
  items(): Argument[] | undefined {
    const literal = unwrap(this.node);
    if (ts.isArrayLiteralExpression(literal)) return readArguments(this.evaluator, literal.elements);
    const { value } = this;
    return value.kind === 'array' && !value.open ? value.elements.map((each) => this.computed(each)) : undefined;
  }

  /** A property's value, when it is an object that is known to have it. */
  property(name: string): Argument | undefined {
    const { value } = this;
    const property = value.kind === 'object' ? value.properties.get(name) : undefined;
    if (!property) return undefined;
    const written = fixedValue(property.declaration);
    if (!written) return this.computed(property.value());
    const { node, frame } = asWritten({ node: written, frame: property.frame });
    return new Argument(this.evaluator.within(frame), node, property.value);
  }

  /** The same value, as another expression gives it or as a spread. */
  with({ node = this.node, isSpread = this.isSpread }: { node?: ts.Expression; isSpread?: boolean }): Argument {
    return Object.assign(new Argument(this.evaluator, node, this.evaluate, isSpread), { isMade: this.isMade });
  }

  private computed(value: Value): Argument {
    return new Argument(this.evaluator, value.node, () => value);
  }
}

/** A wrapper's parameter that is only passed on is read as the argument that its caller wrote. */
export function readArgument(evaluator: Evaluator, written: ts.Expression): Argument {
  const isSpread = ts.isSpreadElement(written);
  const { node, frame } = asWritten({ node: isSpread ? written.expression : written, frame: evaluator.frame });
  const view = evaluator.within(frame);
  return new Argument(view, node, () => view.evaluate(node), isSpread);
}

/** A call's arguments. In a wrapper, `...rest` is what its caller passed. */
export function readArguments(evaluator: Evaluator, written: readonly ts.Expression[]): Argument[] {
  return withRestsSpread(written, evaluator.frame).map(({ node, frame }) =>
    readArgument(evaluator.within(frame), node),
  );
}

/** An argument that a script or a library works out, and that no expression of the call spells. */
export function madeArgument(evaluator: Evaluator, value: Value, isSpread = false): Argument {
  return Object.assign(new Argument(evaluator, value.node, () => value, isSpread), { isMade: true });
}

/** Replaces each array whose contents are known by its elements. */
export function flatten(args: Argument[]): Argument[] {
  return args.flatMap((argument) => argument.items() ?? [argument]);
}
