import { LRUCache } from 'lru-cache';
import { isCommand } from './table';

export interface MethodMeaning {
  command: string;
  /** `iterator` is a scan that the client drives. A `variant` sends the command but shapes its reply otherwise. */
  form: 'method' | 'variant' | 'iterator';
}

/** The properties under which clients keep the commands of Redis modules, as in `client.json.get`. */
export const MODULE_NAMESPACES = new Set(['json', 'ft', 'ts', 'bf', 'cf', 'cms', 'topK', 'tDigest']);

const ITERATOR = /^([hsz]?scan)(?:buffer|values|novalues)?(?:stream|iterator)$/;
const VARIANT_SUFFIX =
  /(?:buffer|with|withscores?|withvalues|count|novalues|justid|incr|lazy|store|range|idx|len|idxwithmatchlen)$/;
const SUBCOMMAND =
  /^(acl|client|cluster|command|config|function|latency|memory|module|object|pubSub|script|xGroup|xInfo)(?:[A-Z]|$)/;
const NOT_COMMANDS = new Set(['multi', 'exec', 'discard', 'commandoptions', 'clientsidecache']);

/** The command that a client's method sends, in any client's spelling. */
export function commandOfMethod(method: string): MethodMeaning | undefined {
  let known = meanings.get(method);
  if (!known) meanings.set(method, (known = { meaning: readMethod(method) }));
  return known.meaning;
}

// Every method call in every file is asked about, and few names occur.
const meanings = new LRUCache<string, { meaning: MethodMeaning | undefined }>({ max: 20_000 });

function readMethod(method: string): MethodMeaning | undefined {
  const name = method.toLowerCase().replaceAll('_', '');
  if (NOT_COMMANDS.has(name)) return undefined;
  const exact = knownCommand(name);
  if (exact) return { command: exact, form: 'method' };
  const scan = ITERATOR.exec(name)?.[1];
  if (scan) return { command: scan.toUpperCase(), form: 'iterator' };
  const command = withoutSuffixes(name) ?? SUBCOMMAND.exec(method)?.[1]?.toUpperCase();
  return command ? { command, form: 'variant' } : undefined;
}

function withoutSuffixes(name: string): string | undefined {
  const stem = name.replace(VARIANT_SUFFIX, '');
  return stem === name ? undefined : (knownCommand(stem) ?? withoutSuffixes(stem));
}

function knownCommand(name: string): string | undefined {
  return [name, name.replace(/ro$/, '_ro')].find(isCommand)?.toUpperCase();
}
