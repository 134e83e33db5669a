import { ts } from 'ts-morph';
import { chained, passedTo, stepForward } from '../../flow/step-forward';
import {
  elementTrail,
  joinTrails,
  pastFallbacks,
  readsAfter,
  settledTrail,
  type Trail,
  trailOf,
} from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { LIST_METHODS, listCalledBy } from '../../syntax/list-methods';
import { methodCall, unwrap, wrapped } from '../../syntax/nodes';
import { replyTrail } from '../replies/reply-trail';
import { consumersOf, pageTrail } from './scan-replies';

export type Amount = 'key' | 'list';

/** The expressions that hold keys just as KEYS, SCAN or RANDOMKEY gave them. */
export function scannedKeys(call: Operation): Map<ts.Expression, Amount> {
  if (call.form !== 'iterator') {
    return keysIn(
      call.command === 'SCAN' ? pageTrail(call) : replyTrail(call),
      call.command === 'RANDOMKEY' ? 'key' : 'list',
    );
  }
  const yields = call.client.dialect.scanIteratorYields;
  const items = yields ? consumersOf(call).map(({ item }) => item) : [];
  return keysIn(joinTrails(items), yields === 'pages' ? 'list' : 'key');
}

/** The same for the list of keys that a function gives. */
export function returnedKeys(call: ts.CallExpression): Map<ts.Expression, Amount> {
  return keysIn(settledTrail(call) ?? joinTrails([]), 'list');
}

function keysIn(start: Trail, startAmount: Amount): Map<ts.Expression, Amount> {
  const found = new Map<ts.Expression, Amount>();
  const add = (trail: Trail, amount: Amount): void => {
    for (const read of pastFallbacks(trail).reads) if (!found.has(read)) found.set(read, amount);
    if (amount === 'list' && trail.patterns.length > 0) add(elementTrail({ ...trail, reads: [] }), 'key');
  };
  add(start, startAmount);
  // The loop also visits what is added while it runs.
  for (const [read, amount] of found) {
    if (amount === 'list') add(elementTrail({ reads: [read], names: [], patterns: [] }), 'key');
    add(amount === 'list' ? listsFromList(read) : collectionOf(read), 'list');
  }
  return found;
}

function listsFromList(list: ts.Expression): Trail {
  const { parent } = list;
  if (ts.isSpreadElement(parent)) return collectionOf(parent);
  if (passedTo(list, /^resolve$/)) return promiseAround(list);
  const isCopied =
    methodCall(parent)?.name === 'concat' ||
    passedTo(list, /^Array\.from$/)?.arguments.length === 1 ||
    (ts.isNewExpression(parent) && parent.expression.getText() === 'Set');
  const copy = isCopied ? (parent as ts.Expression) : chained(list, ...LIST_METHODS.copy, 'concat');
  return joinTrails(copy ? [trailOf(copy)] : []);
}

/** The array or set that an item is put in. */
function collectionOf(item: ts.Expression): Trail {
  const step = stepForward(item);
  if (step.kind === 'listed') return trailOf(step.node);
  const list = step.kind === 'passed' && listCalledBy(step.node, 'add');
  const collection = list && unwrap(list);
  return joinTrails(collection && ts.isIdentifier(collection) ? readsAfter(collection).map(trailOf) : []);
}

/** Where the value goes that a `new Promise` is resolved with. */
function promiseAround(value: ts.Expression): Trail {
  const promise = ts.findAncestor(value, ts.isNewExpression);
  if (promise?.expression.getText() !== 'Promise') return joinTrails([]);
  const step = stepForward(wrapped(promise));
  return trailOf(step.kind === 'awaited' ? step.node : promise);
}
