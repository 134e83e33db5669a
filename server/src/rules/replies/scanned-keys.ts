import { ts } from 'ts-morph';
import { mentionsOf } from '../../flow/functions';
import { chained } from '../../flow/replies';
import { replyTrail, settledTrail } from '../../flow/reply-trail';
import { elementTrail, joinTrails, passedTo, pastFallbacks, readsAfter, type Trail, trailOf } from '../../flow/trail';
import { enclosingFunction, hasModifier, isAccess, methodCall, unwrap, wrapped } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { consumersOf, pageTrail } from './scan-replies';

export type Amount = 'key' | 'list';

/** The expressions that hold keys just as KEYS, SCAN or RANDOMKEY gave them. */
export function scannedKeys(call: RedisCall): Map<ts.Expression, Amount> {
  const found = new Map<ts.Expression, Amount>();
  const add = (trail: Trail, amount: Amount): void => {
    for (const read of pastFallbacks(trail).reads) if (!found.has(read)) found.set(read, amount);
    if (amount === 'list' && trail.patterns.length > 0) add(elementTrail({ ...trail, reads: [] }), 'key');
  };
  if (call.form === 'iterator') {
    const yields = call.client.dialect.scanIteratorYields;
    if (yields) add(joinTrails(consumersOf(call).map(({ item }) => item)), yields === 'pages' ? 'list' : 'key');
  } else {
    add(call.command === 'SCAN' ? pageTrail(call) : replyTrail(call), call.command === 'RANDOMKEY' ? 'key' : 'list');
  }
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
  if (ts.isReturnStatement(parent)) return joinTrails(resultsOfFunctionAround(parent));
  const isCopied =
    methodCall(parent)?.name === 'concat' ||
    passedTo(list, /^Array\.from$/)?.arguments.length === 1 ||
    (ts.isNewExpression(parent) && parent.expression.getText() === 'Set');
  const copy = isCopied ? (parent as ts.Expression) : chained(list, 'filter', 'slice', 'splice', 'sort', 'concat');
  return joinTrails(copy ? [trailOf(copy)] : []);
}

/** The array or set that an item is put in. */
function collectionOf(item: ts.Expression): Trail {
  if (ts.isArrayLiteralExpression(item.parent)) return trailOf(item.parent);
  const method = methodCall(item.parent);
  const collection = method && /^(?:push|add)$/.test(method.name) ? unwrap(method.receiver) : undefined;
  return joinTrails(collection && ts.isIdentifier(collection) ? readsAfter(collection).map(trailOf) : []);
}

/** Where a function's result goes, at its calls in this file. */
function resultsOfFunctionAround(node: ts.Node): Trail[] {
  const fn = enclosingFunction(node);
  if (!fn || !hasModifier(fn, ts.SyntaxKind.AsyncKeyword)) return [];
  // Another object may have a method of the same name.
  const isOwn = (use: ts.Expression): boolean => !isAccess(use) || use.expression.kind === ts.SyntaxKind.ThisKeyword;
  return mentionsOf(fn)
    .filter(isOwn)
    .map(wrapped)
    .flatMap((callee) => {
      const { parent } = callee;
      return (ts.isCallExpression(parent) && parent.expression === callee && settledTrail(parent)) || [];
    });
}
