import { ts } from 'ts-morph';
import { type Argument, readArgument } from '../../commands/arguments';
import type { Cache } from '../../model/caches/caches';
import { cacheExpiry } from '../../model/caches/operations';
import type { SourceContext } from '../../model/context';
import type { Expiry } from '../../model/operation';
import { numberOf } from '../../resolve/value';
import { methodCall } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { possibleValues } from '../expiry/possible-ttls';
import { MILLISECOND, SECOND } from '../vocabulary/time-names';

/** The TTLs that a file sets for a whole cache, or for a route with `@CacheTTL`. */
export function configuredTtls(context: SourceContext): { expiry: Expiry; at: ts.Node; name: string }[] {
  const { file, usage } = context;
  const found = new Map<ts.Node, { expiry: Expiry; at: ts.Node; name: string }>();
  for (const { node, store, defaultTtl } of usage.caches.in(file)) {
    if (!store || typeof defaultTtl === 'string') continue;
    const at = defaultTtl.node.getSourceFile() === file ? defaultTtl.node : node.expression;
    found.set(at, { expiry: cacheExpiry(store, defaultTtl), at, name: store.module });
  }
  for (const { ttl, cache, isDropped } of routeTtls(context)) {
    if (!isDropped) found.set(ttl.node, { expiry: cacheExpiry(cache.store, ttl), at: ttl.node, name: '@CacheTTL()' });
  }
  return [...found.values()];
}

export function routeTtls({ file, usage }: SourceContext): { ttl: Argument; cache: Cache; isDropped: boolean }[] {
  const cache = file.text.includes('@CacheTTL') ? usage.caches.near(file, 'cache-manager') : undefined;
  if (!cache) return [];
  return identifiersNamed(file, 'CacheTTL').flatMap(({ parent }) => {
    const [written] = ts.isCallExpression(parent) && ts.isDecorator(parent.parent) ? parent.arguments : [];
    const isDropped = cache.passesNumbers && cache.store.takes === 'object';
    return written ? [{ ttl: readArgument(usage.evaluator, written), cache, isDropped }] : [];
  });
}

/** The unit in which a cache's TTL would be a usual one, where that is not the store's. Majors differ in their unit. */
export function likelyUnit(context: SourceContext, { kind, argument }: Expiry): number | undefined {
  const definition = argument.evaluator.definition(argument.node);
  // As in `config.get('TTL', 60)`.
  const fallback = /^get/.test(methodCall(definition)?.name ?? '') && (definition as ts.CallExpression).arguments[1];
  const values = [argument.value, ...possibleValues(context, fallback || argument.node)];
  const given = values.map((each) => numberOf(each) ?? 0).filter((each) => each > 0);
  if (kind === 'PX')
    return given.some((each) => each < 60 || (each % 60 === 0 && each % 500 !== 0)) ? SECOND : undefined;
  return given.some((each) => each % 60_000 === 0 && each % 86_400 !== 0) ? MILLISECOND : undefined;
}
