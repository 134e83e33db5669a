import type { Slot } from '../syntax/slots';

/** What is known of the Redis that a command goes to. Plain data. */
export interface Redis {
  /** Where its client is made. None for one that is injected, or made from what a caller passes. */
  clients: Slot[];
  /** Its settings as the source spells them, when a client is known. */
  settings: string | undefined;
  /** Those of its host, port, database and prefix that can be read. */
  address: Record<string, string>;
  /** The folder of the package that makes the client, or else of the one that uses it. */
  package: string;
  /** The folders of the workspace packages that this one imports, at any depth. */
  imports: string[];
}

/**
 * The one answer to "whose key is it?". Uses on the `same` Redis may accuse and excuse each other. Those that `maybe` are
 * can lower a finding, and never cause one.
 */
export function compareRedis(a: Redis, b: Redis): 'same' | 'different' | 'maybe' {
  if (a === b || a.clients.some((client) => b.clients.includes(client))) return 'same';
  if (Object.entries(a.address).some(([name, value]) => value !== (b.address[name] ?? value))) return 'different';
  return a.settings === b.settings && areOneService(a, b) ? 'same' : 'maybe';
}

export function mayBeSameRedis(a: { redis: Redis }, b: { redis: Redis }): boolean {
  return compareRedis(a.redis, b.redis) !== 'different';
}

/** Whether each is seen to make a client of its own, from other settings or in another service. */
export function haveOwnClients(a: Redis, b: Redis): boolean {
  const areMade = a.clients.length > 0 && b.clients.length > 0;
  return compareRedis(a, b) !== 'same' && (areMade || !areOneService(a, b));
}

/** For comparing globs, which hold their prefixes: a client with none reaches the keys of one that has. */
export function mayShareDatabase({ redis: a }: { redis: Redis }, { redis: b }: { redis: Redis }): boolean {
  return Object.entries(a.address).every(([name, value]) => name === 'prefix' || value === (b.address[name] ?? value));
}

/** Sorts the uses of one shape by their Redis. A client whose making is out of sight is its service's, if that has only one. */
export function byRedis<T extends { redis: Redis }>(uses: T[]): T[][] {
  let groups: Redis[][] = [];
  for (const redis of new Set(uses.map((use) => use.redis))) {
    const isSame = (group: Redis[]): boolean => group.some((other) => compareRedis(redis, other) === 'same');
    groups = [...groups.filter((group) => !isSame(group)), [...groups.filter(isSame).flat(), redis]];
  }
  const isMade = (group: Redis[]): boolean => group.some(({ clients }) => clients.length > 0);
  const made = groups.filter(isMade);
  const homeOf = (group: Redis[]): Redis[] => {
    const fits = (other: Redis[]): boolean =>
      group.some((one) => other.some((each) => areOneService(one, each) && compareRedis(one, each) !== 'different'));
    const [only, ...others] = isMade(group) ? [] : made.filter(fits);
    return only && others.length === 0 ? only : group;
  };
  const homes = new Map(groups.flatMap((group) => group.map((redis) => [redis, homeOf(group)] as const)));
  return [...new Set(homes.values())].map((home) => uses.filter(({ redis }) => homes.get(redis) === home));
}

function areOneService(a: Redis, b: Redis): boolean {
  return a.package === b.package || a.imports.includes(b.package) || b.imports.includes(a.package);
}
