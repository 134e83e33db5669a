import type { CacheStore } from '../../clients/cache-libraries';
import { describeParts, mayHaveProperty, partsOf, propertyOf, type StringPart, type Value } from '../../resolve/value';
import type { Version } from '../../workspace/versions';

/** What a cache puts before its keys. */
export interface Namespace {
  parts: StringPart[];
  /** What follows those, unless the key starts with it already. */
  unlessPresent?: StringPart[];
}

/** What an application gives to the calls that make a cache. */
export interface CacheOptions {
  store: CacheStore;
  versionOf(name: string): Version | undefined;
  /** The arguments of the store, but for its address. */
  ofStore: Value[];
  /** The one call that makes a Keyv round the store, with its arguments but for the store and an address. */
  keyv: { isCreated: boolean; options: Value[] } | undefined;
}

/** Nothing when it cannot be read. */
export function namespaceOf(cache: CacheOptions): Namespace | undefined {
  const { store, ofStore, versionOf } = cache;
  const version = versionOf(store.module);
  const keyPrefix = textOption(ofStore, 'keyPrefix');
  const hasOwnClient = !['redisInstance', 'clusterConfig', 'clusterOptions'].some((name) => mayHave(ofStore, name));
  switch (store.module) {
    case 'cache-manager-ioredis':
    case 'cache-manager-ioredis-yet':
      return hasOwnClient ? joined(keyPrefix) : undefined;
    case 'cache-manager-redis-store': {
      const prefix = textOption(ofStore, 'prefix');
      return prefix?.length === 0 || version?.major === 2 ? joined(prefix) : undefined;
    }
    case 'cache-manager-redis-yet':
      // Earlier releases ignore the option.
      return keyPrefix?.length === 0 || (version?.major === 5 && version.minor > 0)
        ? joined(ended(keyPrefix, [':']))
        : undefined;
    case 'unstorage/drivers/redis':
      return hasOwnClient ? joined(keyPrefix, ended(asPath(textOption(ofStore, 'base')), [':'])) : undefined;
    case '@keyv/redis':
      return keyvNamespace(cache, version?.major);
    default:
      return undefined;
  }
}

export function prefixFor({ parts, unlessPresent = [] }: Namespace, key: StringPart[]): StringPart[] {
  return describeParts(key).startsWith(describeParts(unlessPresent)) ? parts : [...parts, ...unlessPresent];
}

function keyvNamespace({ keyv, ofStore, versionOf }: CacheOptions, major: number | undefined): Namespace | undefined {
  if (!keyv) return undefined;
  const { options, isCreated } = keyv;
  const name = textOption(options, 'namespace', isCreated ? '' : 'keyv');
  const ofKeyv = ended(name, [':']);
  if (versionOf('keyv')?.major === 4 && (major ?? 2) < 4)
    return mayHave(ofStore, 'useRedisSets') ? undefined : joined(textOption(ofStore, 'keyPrefix'), ofKeyv);
  if (major !== 4 && major !== 5) return undefined;
  // The store adds the namespace, and Keyv does so again unless it is told not to.
  const separator = textOption(isCreated ? options : ofStore.slice(-1), 'keyPrefixSeparator', '::');
  const parts = separator && ended(name, separator);
  const again = options.map((each) => propertyOf(each, 'useKeyPrefix')).find(Boolean);
  if (!parts || (again ? again.kind !== 'boolean' : mayHave(options, 'useKeyPrefix'))) return undefined;
  return isCreated || (again?.kind === 'boolean' && !again.boolean) ? { parts } : { parts, unlessPresent: ofKeyv };
}

function textOption(options: Value[], name: string, fallback = ''): StringPart[] | undefined {
  const value = options.map((each) => propertyOf(each, name)).find((each) => each && each.kind !== 'undefined');
  const parts = value ? partsOf(value) : mayHave(options, name) ? undefined : [fallback];
  return parts?.filter((part) => part !== '');
}

function mayHave(options: Value[], name: string): boolean {
  return options.some((each) => mayHaveProperty(each, name));
}

function ended(parts: StringPart[] | undefined, end: StringPart[]): StringPart[] | undefined {
  return parts?.length ? [...parts, ...end] : parts;
}

function joined(...pieces: (StringPart[] | undefined)[]): Namespace | undefined {
  return pieces.every((piece) => piece !== undefined) ? { parts: pieces.flat() } : undefined;
}

/** unstorage turns slashes to colons, and drops those at the ends. */
function asPath(parts: StringPart[] | undefined): StringPart[] | undefined {
  return parts?.map((part, at) => {
    if (typeof part !== 'string') return part;
    const text = part.replace(/[/\\]/g, ':').replace(at === 0 ? /^:/ : /^/, '');
    return at === parts.length - 1 ? text.replace(/:$/, '') : text;
  });
}
