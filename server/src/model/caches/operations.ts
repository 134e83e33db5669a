import { ts } from 'ts-morph';
import { CACHE_METHODS, type CacheAction, type CacheStore } from '../../clients/cache-libraries';
import { ioredis } from '../../clients/ioredis';
import { type Argument, madeArgument, readArguments } from '../../commands/arguments';
import { Evaluator } from '../../resolve/evaluator';
import { typesOf } from '../../resolve/types-of';
import { mayHaveProperty, numberOf, partsOf, unknown } from '../../resolve/value';
import { accessedName, isAccess, methodCall, nameOfCall, unwrap } from '../../syntax/nodes';
import { spanOf } from '../../syntax/span';
import type { Client } from '../clients';
import type { Expiry, Operation } from '../operation';
import { readCommand } from '../read-call';
import type { Recogniser } from '../recogniser';
import type { Cache } from './caches';
import { prefixFor } from './namespaces';

/** What sends commands at a call of a cache's method. */
export function cacheSenderAt(
  usage: Recogniser,
  node: ts.CallExpression,
): ((evaluator: Evaluator) => Operation[]) | undefined {
  const call = methodCall(node);
  if (!call || !CACHE_METHODS.has(call.name) || !usage.caches.areInReach) return undefined;
  const { name, receiver } = call;
  const owner = unwrap(receiver);
  const isOnStore = isAccess(owner) && accessedName(owner) === 'store';
  const cache = usage.caches.behind(isOnStore ? owner.expression : receiver);
  const action = cache?.maker.library.methods[name];
  if (!cache || !action) return undefined;
  const via = [{ node: cache.node, name: spanOf(nameOfCall(cache.node)) }];

  const send = (command: string, args: Argument[], more?: Partial<Operation>): Operation => ({
    ...readCommand({ command, form: 'method', args, client: clientOf(cache, args[0]) }, node),
    ...{ origin: 'library', via, hasUnknownOptions: false, cache, ...more },
  });

  const write = (evaluator: Evaluator, [key, value, ttl]: [Argument, Argument, Argument?]): Operation => {
    const { takes } = cache.store;
    const given = readTtl(usage, cache, action, ttl);
    const blank = madeArgument(evaluator, unknown(cache.node));
    const fallback =
      cache.defaultTtl === 'none' ? undefined : cache.defaultTtl === 'unknown' ? blank : cache.defaultTtl;
    const argument = given === 'never' ? undefined : typeof given === 'object' ? given : fallback;
    const expiry = argument && cacheExpiry(cache.store, argument);
    return send('SET', [key, value], {
      expiry,
      asksForNoTtl: given === 'never' && !!ttl && !ts.isLiteralExpression(ttl.property('ttl')?.node ?? ttl.node),
      misspeltTtl: given === 'misspelt' ? ttl : undefined,
      // A fault in the default is reported where it is set.
      whateverIsPassed: argument && argument === fallback ? () => [send('SET', [blank, blank], { expiry })] : undefined,
      ttlSlot: () => ({
        position: 2,
        property: takes === 'object' ? 'ttl' : undefined,
        secondsPerUnit: unitOf(cache.store),
      }),
    });
  };

  return (evaluator) => {
    const args = readArguments(evaluator, node.arguments);
    const [key, second, ttl] = args;
    if (action === 'clear') return cache.mayHaveNamespace || key ? [] : [send('FLUSHDB', [])];
    if (action !== 'SET' && action !== 'load') return [send(action, /DEL|MGET/.test(action) ? args : args.slice(0, 1))];
    if (!key || !second || args.some(({ isSpread }) => isSpread)) return [];
    if (action === 'SET') return [write(evaluator, [key, second, ttl])];
    return [send('GET', [key]), write(evaluator, [key, madeArgument(evaluator, unknown(node)), ttl])];
  };
}

export function cacheExpiry(store: CacheStore, argument: Argument): Expiry {
  const amount = numberOf(argument.value);
  const seconds = amount === undefined ? undefined : amount * unitOf(store);
  return { kind: store.takes === 'object' ? 'EX' : 'PX', argument, seconds };
}

function unitOf({ takes }: CacheStore): number {
  return takes === 'object' ? 1 : 0.001;
}

/** Nothing when the call leaves the TTL to the default. */
function readTtl(
  usage: Recogniser,
  cache: Cache,
  action: CacheAction,
  ttl: Argument | undefined,
): Argument | 'never' | 'misspelt' | undefined {
  if (!ttl || ttl.value.kind === 'undefined' || ttl.value.kind === 'null') return undefined;
  const { value, evaluator, node } = ttl;
  const inner = ttl.property('ttl');
  const open = madeArgument(evaluator, unknown(cache.node));
  if (value.kind === 'function') return open;
  let amount: Argument | undefined = ttl;
  if (cache.store.takes === 'object') {
    if (value.kind === 'number' || typesOf(usage, node)?.includes('number')) return 'misspelt';
    amount = inner ?? (mayHaveProperty(value, 'ttl') ? open : undefined);
  } else if (value.kind === 'object') {
    // Since cache-manager 6, `wrap` takes both.
    const isRead = cache.store.module.startsWith('@keyv') && action === 'load';
    if (!isRead) return inner ? 'misspelt' : open;
    amount = inner;
  }
  return numberOf(amount?.value) === 0 ? 'never' : amount?.value.kind === 'undefined' ? undefined : amount;
}

/** A cache turns values to JSON, and may put a prefix of its own on keys. */
function clientOf({ store, mayHaveNamespace, namespace }: Cache, key: Argument | undefined): Client {
  return {
    package: store.module,
    version: undefined,
    dialect: { ...ioredis.dialect('ioredis', undefined), serializesValues: true },
    topology: 'single',
    creation: undefined,
    creations: [],
    keyPrefix: [],
    mayHaveUnseenPrefix: mayHaveNamespace,
    namespace: namespace && prefixFor(namespace, key ? partsOf(key.value) : []),
    space: undefined,
    isBorrowed: false,
    mayBeCluster: false,
    isRestricted: true,
  };
}
