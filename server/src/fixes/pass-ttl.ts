import { ts } from 'ts-morph';
import type { Operation } from '../model/operation';
import { annotationOf } from '../resolve/types';
import { enclosingFunction, isJavaScript, positionOf } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { replace, type TextEdit } from './edits/edit';
import { appendArguments, appendProperties } from './edits/lists';
import { optionArguments } from './edits/options';

/** Passes a TTL to a wrapper or a cache library, in the place and the unit in which it takes one. */
export function passTtl({ node, ttlSlot }: Operation, seconds: number): TextEdit[] | undefined {
  const slot = ttlSlot?.();
  if (!slot || node.arguments.some(ts.isSpreadElement)) return undefined;
  const { position, property, secondsPerUnit } = slot;
  const amount = Number((seconds / secondsPerUnit).toPrecision(12));
  const given = node.arguments[position];
  if (!Number.isInteger(amount) || (property !== undefined && !/^[\w$]+$/.test(property))) return undefined;
  if (slot.given) return [replace(slot.given, `${amount}`)];
  const code = property ? `{ ${property}: ${amount} }` : `${amount}`;
  if (given?.getText() === 'undefined') return [replace(given, code)];
  const skipped = Array.from({ length: position - node.arguments.length }, () => 'undefined');
  if (!given) return appendArguments(node, [...skipped, code]);
  return property && ts.isObjectLiteralExpression(given)
    ? appendProperties(given, [`${property}: ${amount}`])
    : undefined;
}

/** Passes SET's own expiry option through a function that hands the rest of its arguments on to the client. */
export function passExpiryOption(call: Operation, seconds: number): TextEdit[] | undefined {
  const { node, command, form, args } = call;
  if (command !== 'SET' || form !== 'method' || args.length !== 2 || !handsOnRest(call)) return undefined;
  if (node.arguments.some(ts.isSpreadElement) || call.hasExtraArguments) return undefined;
  return appendArguments(node, optionArguments(call, [['EX', `${seconds}`]]));
}

function handsOnRest({ origin, node, via }: Operation): boolean {
  // The typings of `promisify` keep only one of a method's overloads.
  if (origin === 'alias') return isJavaScript(node.getSourceFile());
  const [inner, ...deeper] = via.map((hop) => hop.node);
  const last = inner && deeper.length === 0 && ts.isCallExpression(inner) ? inner.arguments.at(-1) : undefined;
  const rest = last && ts.isSpreadElement(last) ? variableOf(last.expression, ts.isParameter) : undefined;
  if (!rest?.dotDotDotToken || rest.parent !== enclosingFunction(last ?? node)) return false;
  const takesAnything = /^(?:any|unknown)\[\]$/.test(annotationOf(rest)?.getText() ?? 'any[]');
  return takesAnything && positionOf(rest) <= node.arguments.length && referencesTo(rest).length === 1;
}
