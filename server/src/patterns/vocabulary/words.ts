import { ts } from 'ts-morph';
import { functionName } from '../../flow/functions';
import type { Key } from '../../model/operation';
import { nameOfPart } from '../../resolve/value';
import { enclosingFunction, isAccess, unwrap, wrapped } from '../../syntax/nodes';

/**
 * A test for whole words in a name or a key, in any case, singular or plural: `lock` is in `jobLocks`, not in `block`.
 * Chinese has no gaps between words, so a Chinese word counts wherever it stands.
 */
export function anyWord(words: string): (text: string) => boolean {
  const choices = words.trim().split(/\s+/);
  const pattern = new RegExp(choices.map((word) => (/\p{sc=Han}/u.test(word) ? word : ` (?:${word})s? `)).join('|'));
  return (text) => pattern.test(` ${wordsOf(text).join(' ')} `);
}

export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ');
  return spaced.toLowerCase().match(/[a-z\d]+|\p{sc=Han}+/gu) ?? [];
}

/** What the source calls a key: its fixed text, and the name of the variable or the builder that gives it. */
export function labelOf(key: Key): string {
  const node = unwrap(key.node);
  const name = nameOf(ts.isCallExpression(node) ? node.expression : node);
  return [...key.parts.filter((part) => typeof part === 'string'), name].join(' ');
}

/** The names of a key's variable parts. */
export function partNamesOf(key: Key): string {
  return key.parts.flatMap((part) => (typeof part === 'string' ? [] : nameOfPart(part))).join(' ');
}

/** The last name in `ttl` or `this.options.ttl`. Otherwise ''. */
export function nameOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  return ts.isIdentifier(node) || isAccess(node) ? nameOfPart(node) : '';
}

/** The declaration that names a function: itself, or the variable or the property that holds it. */
export function holderOf(fn: ts.Node): ts.Node {
  return ts.isArrowFunction(fn) || ts.isFunctionExpression(fn) ? wrapped(fn).parent : fn;
}

/** The name of the nearest function round `node` that has one. */
export function functionNameAt(node: ts.Node): string {
  const fn = enclosingFunction(node);
  return fn ? (functionName(fn) ?? functionNameAt(fn)) : '';
}
