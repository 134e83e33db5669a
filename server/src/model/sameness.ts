import { ts } from 'ts-morph';
import { lastCertainChangeBefore } from '../flow/changes';
import type { StringPart } from '../resolve/value';
import { contains, findAll, isFunction, perNode, unwrap } from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';
import { isAccessedName } from '../syntax/variables';
import type { Key, Operation } from './operation';
import type { Client } from './clients';

/** Whether two expressions are written alike and use the same variables. */
export function sameExpression(a: ts.Expression, b: ts.Expression): boolean {
  const [left, right] = [unwrap(a), unwrap(b)];
  if (left === right) return true;
  if (compactText(left) !== compactText(right)) return false;
  const others = outerVariablesIn(right);
  return outerVariablesIn(left).every((declaration, index) => declaration === others[index]);
}

/** Whether two keys are one key when the code runs: the same text with the same variables in it, unchanged. */
export function sameKey(a: Key, b: Key): boolean {
  return keyId(a) === keyId(b) && mayShareKeys(a.client, b.client);
}

/** Whether two keys can be one key: neither the fixed text at their starts nor that at their ends tells them apart. */
export function mayBeSameKey({ parts: a }: Key, { parts: b }: Key): boolean {
  const agree = (index: number, test: 'startsWith' | 'endsWith'): boolean => {
    const [left, right] = [a.at(index), b.at(index)];
    return typeof left !== 'string' || typeof right !== 'string' || left[test](right) || right[test](left);
  };
  return agree(0, 'startsWith') && agree(-1, 'endsWith');
}

const keyIds = new WeakMap<Key, string>();

/** Equal for keys that are one key, so that they can be grouped without comparing each pair. */
export function keyId(key: Key): string {
  const id = keyIds.get(key) ?? idOfParts(key);
  keyIds.set(key, id);
  return id;
}

function idOfParts({ node, parts, site }: Key): string {
  // A part from inside a helper, such as `user.id`, stands for something else at each call.
  const isSelfContained = parts.every((part) => typeof part === 'string' || isVisibleFrom(part, site ?? node));
  const insideSite = site && !contains(site, node) ? `${numberOfNode(site)} ` : '';
  if (!isSelfContained) return insideSite + expressionId(unwrap(node));
  return JSON.stringify(parts.map((part) => (typeof part === 'string' ? part : [expressionId(unwrap(part))])));
}

let nodeCount = 0;
const numberOfNode = perNode((): number => ++nodeCount);

/** A variable is told by where it last got its value, so `key` is another key after `key += ':x'`. */
function expressionId(node: ts.Expression): string {
  const origins = outerNamesIn(node).map((name) => lastCertainChangeBefore(name) ?? declarationOf(name));
  return `${origins.map((origin) => origin && numberOfNode(origin)).join()} ${compactText(node)}`;
}

/** Equal for keys of one kind: the same fixed text, whatever fills the gaps. Nothing when there is no fixed text. */
export function shapeId(parts: StringPart[]): string | undefined {
  const hasFixedText = parts.some((part) => typeof part === 'string' && /[\p{L}\p{N}]/u.test(part));
  return hasFixedText ? parts.map((part) => (typeof part === 'string' ? part : '\0')).join('') : undefined;
}

/** Whether two calls go through one connection, as far as this file shows. */
export function sameClient(a: Operation, b: Operation): boolean {
  if (a.client.creation && b.client.creation && a.client.creation !== b.client.creation) return false;
  // A wrapper is another receiver than the client inside it.
  if ((a.origin === 'wrapper') !== (b.origin === 'wrapper')) return !!a.client.creation && !!b.client.creation;
  return sameExpression(clientExpression(a), clientExpression(b));
}

/** The client that a call is made on: its receiver, or what its batch was opened on. */
export function clientExpression(call: Operation): ts.Expression {
  const start = call.batch?.start;
  const opener = start && ts.isCallExpression(start) ? unwrap(start.expression) : undefined;
  return opener && ts.isPropertyAccessExpression(opener) ? opener.expression : call.receiver;
}

function compactText(node: ts.Node): string {
  return ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)
    ? node.getText()
    : node.getText().replace(/\s+/g, '');
}

function outerVariablesIn(node: ts.Node): (ts.Node | undefined)[] {
  return outerNamesIn(node).map(declarationOf);
}

function outerNamesIn(node: ts.Node): ts.Identifier[] {
  return findAll(node, ts.isIdentifier).filter((name) => {
    if (isAccessedName(name)) return false;
    const declaration = declarationOf(name);
    return !declaration || !contains(node, declaration);
  });
}

function isVisibleFrom(part: ts.Node, place: ts.Node): boolean {
  return outerVariablesIn(part).every((declaration) => {
    const owner = declaration && ts.findAncestor(declaration.parent, isFunction);
    return !owner || contains(owner, place);
  });
}

/** Whether one name may mean one key on two clients: nothing shows them to have another server or prefix. */
export function mayShareKeys(a: Pick<Client, 'space'>, b: Pick<Client, 'space'>): boolean {
  return a.space === undefined || b.space === undefined || a.space === b.space;
}

/** Like `shapeId`, with variable parts that follow one another taken as one. */
export function keyspaceId(parts: StringPart[]): string | undefined {
  return shapeId(parts)?.replace(/\0+/g, '\0');
}
