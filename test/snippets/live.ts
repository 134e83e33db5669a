import { afterEach, beforeAll, beforeEach, expect, vi } from 'vitest';
import type { ClientName } from '../support/clients';
import { useRedis } from '../support/live';
import { expand } from './expand';

/** A real Redis, and a way to run shipped snippets against it through the shipped client snippet. */
export function useSnippets({ suffix = '', ...options } = {}) {
  const live = useRedis(options);

  beforeAll(() => {
    live.env.UPSTASH_REDIS_REST_URL = live.env.REST_URL;
    live.env.UPSTASH_REDIS_REST_TOKEN = live.env.REST_TOKEN;
  });
  beforeEach(() => {
    vi.stubEnv('REDIS_PASSWORD', undefined);
    for (const level of ['log', 'warn', 'error'] as const) vi.spyOn(console, level).mockImplementation(() => {});
  });
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });

  /** The exports of the patterns, and of a connected client called `redis`. */
  async function open(client: ClientName, patterns: string[], clientPattern = 'client') {
    const code = [
      expand(client, clientPattern, ['redis'], suffix),
      ...patterns.map((pattern) => expand(client, pattern, [], suffix)),
    ];
    const module = await live.load(code.join('\n'));
    await module.redisReady;
    await eventually(() => module.redis.get('app:probe:1'));
    return module;
  }

  /** How often the server has run a command so far. */
  async function timesRun(command: string): Promise<number> {
    const statistics = await live.admin.info('commandstats');
    return Number(new RegExp(`^cmdstat_${command}:calls=(\\d+)`, 'm').exec(statistics)?.[1] ?? 0);
  }

  /** Redis refuses a fractional TTL, so a key that has one was given a whole number. */
  async function expectSpreadTtls(keys: string[]): Promise<void> {
    const ttls = await Promise.all(keys.map((key) => live.admin.ttl(key)));
    expect(ttls.filter((ttl) => ttl < 420 || ttl > 600)).toEqual([]);
    expect(Math.max(...ttls) - Math.min(...ttls)).toBeGreaterThan(60);
  }

  return { live, open, timesRun, expectSpreadTtls };
}

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

export const idsUpTo = (count: number) => Array.from({ length: count }, (_, index) => `${index}`);

/** A loader that stays busy until the test lets it finish. */
export function heldLoader() {
  let finish: (value: unknown) => void;
  const result = new Promise((resolve) => (finish = resolve));
  return { load: vi.fn(() => result), finish: finish! };
}

/** Moves one of this process's clocks forward. Timers and the server's clock run on as they were. */
export function skipAhead(clock: { now(): number }, ms: number): void {
  const now = clock.now.bind(clock);
  vi.spyOn(clock, 'now').mockImplementation(() => now() + ms);
}

/** The patterns that read one id through the cache, each with the function that it exports. */
export const READERS = Object.entries({
  'cache-aside': 'createProductCache',
  'cache-lock': 'createProductLockedCache',
  'cache-refresh': 'createProductRefreshingCache',
  'cache-local': 'createProductLocalCache',
  'cache-gzip': 'createProductGzipCache',
});
