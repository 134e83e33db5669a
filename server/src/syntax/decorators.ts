import { ts } from 'ts-morph';
import {
  accessedName,
  enclosingFunction,
  findAll,
  type FunctionNode,
  isAccess,
  isAssignment,
  isFunction,
  perNode,
  positionOf,
  wrapped,
} from './nodes';
import { variableOf } from './variables';

/** A home-made method decorator: `factory(...)` gives `decorator`, which puts `replacement` in the method's place. */
export interface MethodDecorator {
  factory: FunctionNode | undefined;
  decorator: FunctionNode;
  replacement: FunctionNode;
}

/** The decorator that a function is the replacement of, by `descriptor.value = function () {}`. */
export function decoratorOf(replacement: ts.Node): MethodDecorator | undefined {
  if (!ts.isFunctionExpression(replacement) && !ts.isArrowFunction(replacement)) return undefined;
  const { parent } = wrapped(replacement);
  if (!isAssignment(parent) || !isAccess(parent.left) || accessedName(parent.left) !== 'value') return undefined;
  const descriptor = variableOf(parent.left.expression, ts.isParameter);
  const decorator = descriptor && positionOf(descriptor) === 2 ? descriptor.parent : undefined;
  return decorator && isFunction(decorator)
    ? { factory: enclosingFunction(decorator), decorator, replacement }
    : undefined;
}

/** The only method decorator that a function makes. */
export const decoratorMadeBy = perNode((factory: FunctionNode): MethodDecorator | undefined => {
  const [only, ...others] = findAll(factory, isFunction).flatMap((fn) => decoratorOf(fn) ?? []);
  return others.length === 0 && only?.factory === factory ? only : undefined;
});
