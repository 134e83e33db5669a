import { PROVIDERS } from '../clients/libraries';
import { callsRedisOnlyMethod, mayUseRedis } from '../model/command-calls';
import { mayUseCompanion } from '../model/companions';

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"`]([^'"`\n]{1,300})['"`]/g;
const NAMES_REDIS = /[rR]edis|REDIS|[vV]alkey/;
const PASSES_ON = /export\s*(?:type\s*)?\*|(?:exports\s*=|\.\.\.)\s*require\b/;

/** What a file's text shows without a parse. */
export interface Glance {
  specifiers: string[];
  /** How soon it is read: `package` when it imports a client, and `word` when it only looks as if it used one. */
  start: 'package' | 'word' | undefined;
  /** Whether it may export what it never names. */
  passesOn: boolean;
}

export function glanceAt(text: string, isStart: (specifier: string) => boolean): Glance {
  // A slice of a text would keep the whole of it in memory.
  const specifiers = [
    ...new Set(Array.from(text.matchAll(SPECIFIER), (match) => Buffer.from(match[1] ?? '').toString())),
  ];
  const handsOut = PROVIDERS.some(
    ({ modules, mention }) => mention?.test(text) && modules.some((name) => specifiers.includes(name)),
  );
  const looksLikeRedis = (NAMES_REDIS.test(text) && mayUseRedis(text)) || callsRedisOnlyMethod(text);
  const start = specifiers.some(isStart)
    ? 'package'
    : handsOut || looksLikeRedis || mayUseCompanion(text, specifiers)
      ? 'word'
      : undefined;
  return { specifiers, start, passesOn: PASSES_ON.test(text) };
}
