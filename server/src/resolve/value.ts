import { ts } from 'ts-morph';
import { accessedName, isAccess, methodCall, unwrap } from '../syntax/nodes';
import type { Frame } from './frames';

/**
 * What an expression evaluates to, as far as the source shows. `node` is where the evaluation ended, perhaps in
 * another file: the literal itself, or for an unknown value the expression that could not be followed further.
 */
export type Value = { node: ts.Expression } &
  /** `operands` are what was joined to make it, where its text is theirs unchanged. */
  (
    | { kind: 'string'; parts: StringPart[]; operands?: Value[] }
    | { kind: 'number'; number: number }
    | { kind: 'boolean'; boolean: boolean }
    | { kind: 'null' | 'undefined' | 'function' | 'unknown' }
    /** `open` says that there may be more properties or elements than those listed. */
    | { kind: 'object'; properties: Map<string, Property>; open: boolean }
    | { kind: 'array'; elements: Value[]; open: boolean }
  );

export interface Property {
  /** The `name: value` that gave it, perhaps in an object that was spread into this one. */
  declaration: ts.ObjectLiteralElementLike;
  /** The call during which its object was made. */
  frame: Frame;
  value: () => Value;
}

/** Fixed text, or an expression whose text is unknown. */
export type StringPart = string | ts.Expression;

export function unknown(node: ts.Expression): Value {
  return { kind: 'unknown', node };
}

/** The parts of a value once it is turned into a string. */
export function partsOf(value: Value): StringPart[] {
  if (value.kind === 'string') return value.parts;
  if (value.kind === 'number') return [String(value.number)];
  return value.kind === 'boolean' ? [String(value.boolean)] : [value.node];
}

export function joinParts(node: ts.Expression, pieces: StringPart[], operands?: Value[]): Value {
  const parts: StringPart[] = [];
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') parts[parts.length - 1] = last + piece;
    else if (piece !== '') parts.push(piece);
  }
  return { kind: 'string', node, parts, operands };
}

export function joinValues(node: ts.Expression, operands: Value[]): Value {
  return joinParts(node, operands.flatMap(partsOf), operands);
}

/** The text of a string literal, or of one stretch of a template. */
export function literalValue(literal: ts.LiteralLikeNode): Value {
  return joinParts(literal as ts.Node as ts.Expression, [literal.text]);
}

/** A string's whole text, when none of it is unknown. */
export function textOf(value: Value | undefined): string | undefined {
  if (value?.kind !== 'string' || value.parts.some((part) => typeof part !== 'string')) return undefined;
  return value.parts.join('');
}

/** A number, also when it is written as a string, as raw commands need. */
export function numberOf(value: Value | undefined): number | undefined {
  if (value?.kind === 'number') return value.number;
  const text = textOf(value);
  return text !== undefined && /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : undefined;
}

/** Follows a path through nested objects. See `mayHaveProperty` for what a missing answer means. */
export function propertyOf(value: Value | undefined, ...path: string[]): Value | undefined {
  let current = value;
  for (const name of path) current = current?.kind === 'object' ? current.properties.get(name)?.value() : undefined;
  return current;
}

/** False only when the source shows that the path is absent. */
export function mayHaveProperty(value: Value | undefined, ...path: string[]): boolean {
  const [name, ...rest] = path;
  if (!value || value.kind === 'undefined') return false;
  if (name === undefined || value.kind === 'unknown') return true;
  if (value.kind !== 'object') return false;
  const property = value.properties.get(name);
  return property ? mayHaveProperty(property.value(), ...rest) : value.open;
}

/** A string with each unknown part named in angle brackets: `shop:user:<id>`. */
export function describeParts(parts: StringPart[]): string {
  return parts.map((part) => (typeof part === 'string' ? part : `<${nameOfPart(part)}>`)).join('');
}

/** The word that best names an unknown part: `id` for `user.id`, `email` for `email.toLowerCase()`. */
export function nameOfPart(part: ts.Expression): string {
  const node = unwrap(part);
  if (ts.isIdentifier(node)) return node.text;
  if (isAccess(node)) return accessedName(node)?.replace(/^#/, '') ?? 'value';
  if (ts.isAwaitExpression(node)) return nameOfPart(node.expression);
  if (ts.isBinaryExpression(node)) return nameOfPart(node.left);
  if (!ts.isCallExpression(node)) return 'value';
  const method = methodCall(node);
  const isConversion = method && /^(?:to[A-Z]|trim|replace|slice|join)/.test(method.name);
  return nameOfPart(isConversion ? method.receiver : (node.arguments[0] ?? node.expression));
}
