import { ts } from 'ts-morph';
import { isRepeatable } from '../flow/certainty';
import { unwrap } from '../syntax/nodes';
import { insertAt, surround, type TextEdit } from './edits/edit';

/** Puts JSON.stringify round a value, in place of the casts that got it past the compiler. */
export function stringify(value: ts.Expression): TextEdit[] {
  if (ts.isShorthandPropertyAssignment(value.parent))
    return [insertAt(value.end, `: JSON.stringify(${value.getText()})`)];
  return stringifyInstead(value, unwrap(value));
}

/** Replaces what stands round `inner` by JSON.stringify. */
export function stringifyInstead(outer: ts.Expression, inner: ts.Expression): TextEdit[] {
  return [
    { start: outer.getStart(), end: inner.getStart(), text: 'JSON.stringify(' },
    { start: inner.end, end: outer.end, text: ')' },
  ];
}

export function stringifyEach(list: ts.Expression): TextEdit[] {
  const map = '.map((item) => JSON.stringify(item))';
  if (ts.isLeftHandSideExpression(list) && !ts.isOptionalChain(list)) return [insertAt(list.end, map)];
  const isUntyped = ts.isAssertionExpression(list) && list.type.kind === ts.SyntaxKind.AnyKeyword;
  // The callback's parameter would have no type on `any`.
  if (isUntyped) return [insertAt(list.getStart(), '('), insertAt(list.expression.end, `)${map}`)];
  return surround(list, '(', `)${map}`);
}

/** Copies an object with some of its fields as JSON. */
export function stringifyFields(object: ts.Expression, names: string[]): TextEdit[] | undefined {
  const inner = unwrap(object);
  if (!isRepeatable(inner) || !names.every((name) => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name)))
    return undefined;
  const fields = names.map((name) => `${name}: JSON.stringify(${inner.getText()}.${name})`);
  const whole = ts.isAssertionExpression(object) ? object.expression : object;
  return surround(whole, '{ ...', `, ${fields.join(', ')} }`);
}
