import { ts } from 'ts-morph';
import { hasSource } from '../flow/sources';
import type { Redis } from '../keyspace/redis';
import type { Evaluator } from '../resolve/evaluator';
import { describeParts, partsOf, type StringPart, textOf, type Value } from '../resolve/value';
import { slotOf } from '../syntax/slots';
import { rootOf } from '../syntax/variables';
import { packageOf, packagesImportedBy } from '../workspace/services';
import { type Client, clientOption, type Creation, mayHaveClientOption } from './clients';
import type { Lookups } from './package-calls';

const OPTIONS = {
  host: [['host'], ['socket', 'host']],
  port: [['port'], ['socket', 'port']],
  database: [['db'], ['database'], ['databaseId']],
};
const DEFAULTS = { host: 'localhost', port: '6379', database: '0' };
const WAYS_TO_A_SERVER = [['url'], ['sentinels'], ['path'], ['socket', 'path'], ['rootNodes'], ['addresses']];

/** One object for each Redis in an analysis, since its uses are grouped by it. */
const known = new WeakMap<Lookups, Map<string, Redis>>();

/** The Redis that a file's command goes to through a client, or through one that is out of sight. */
export function redisOf(usage: Lookups, client: Client | undefined): Redis {
  const { creations = [], keyPrefix = [], mayHaveUnseenPrefix = true, namespace = [] } = client ?? {};
  const ofCache = namespace.length > 0 ? describeParts(namespace) : undefined;
  const all = known.get(usage) ?? new Map<string, Redis>();
  known.set(usage, all);
  const id = ofCache ?? creations.map(({ node }) => slotOf(node)).join();
  let redis = all.get(id);
  if (!redis) {
    const { evaluator, file } = usage;
    const { project } = evaluator.resolver;
    // A factory's one `new` makes a client of each server that it is asked for.
    const made = creations.some(isMadeToOrder) ? [] : creations;
    const folder = packageOf(project, (made[0]?.node.getSourceFile() ?? file).fileName);
    const prefix = ofCache
      ? fixedText(namespace)
      : made.length === 0 || mayHaveUnseenPrefix
        ? undefined
        : fixedText(keyPrefix);
    redis = {
      clients: made.map((creation) => slotOf(isSameAsOriginal(creation) ? originalOf(creation).node : creation.node)),
      settings:
        made.length > 0
          ? made
              .map((each) => settingsOf(evaluator, each, keyPrefix))
              .sort()
              .join()
          : ofCache,
      address: {
        ...(made.length === 1 && made[0] && addressOf(made[0])),
        ...(prefix !== undefined && { prefix }),
      },
      package: folder,
      imports: packagesImportedBy(project, folder),
    };
    all.set(id, redis);
  }
  return redis;
}

export function fixedText(parts: StringPart[]): string | undefined {
  return parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
}

function originalOf(creation: Creation): Creation {
  return creation.original ? originalOf(creation.original) : creation;
}

function isMadeToOrder(creation: Creation): boolean {
  const { node, isDuplicate } = originalOf(creation);
  return isDuplicate || hasSource(node.arguments ?? [], (source) => ts.isParameter(rootOf(source)));
}

/** A copy with no options of its own. */
function isSameAsOriginal({ options, original }: Creation): boolean {
  return !original || (!options && isSameAsOriginal(original));
}

function settingsOf(evaluator: Evaluator, creation: Creation, prefix: StringPart[]): string {
  const paths = [...WAYS_TO_A_SERVER, ...Object.values(OPTIONS).flat()];
  const { address, options } = originalOf(creation);
  const values = [address, ...paths.map((path) => clientOption(creation, ...path))].flatMap((value) => value ?? []);
  const unread = options?.kind === 'unknown' ? [options.node] : spreadsIn(options);
  const spelt = (part: StringPart): string => (typeof part === 'string' ? part : evaluator.definition(part).getText());
  const parts = [...values.flatMap(partsOf), ...unread, ...prefix].map(spelt);
  return parts.join(' ').replace(/[!'"`]|\s+as\s+\w+/g, '');
}

function spreadsIn(options: Value | undefined): ts.Expression[] {
  const literal = options?.kind === 'object' && options.open ? options.node : undefined;
  const properties = literal && ts.isObjectLiteralExpression(literal) ? [...literal.properties] : [];
  return properties.filter(ts.isSpreadAssignment).map(({ expression }) => expression);
}

function addressOf(creation: Creation): Record<string, string> {
  const { address } = originalOf(creation);
  const given = address ?? clientOption(creation, 'url');
  const text = textOf(given);
  const url = text !== undefined && /^\w+:\/\//.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  const inUrl = url && { host: url.hostname, port: url.port, database: url.pathname.slice(1) };
  const isOpen = !url && (!!given || WAYS_TO_A_SERVER.some((path) => mayHaveClientOption(creation, ...path)));
  const settings = (['host', 'port', 'database'] as const).flatMap((name) => {
    const option = OPTIONS[name].map((path) => clientOption(creation, ...path)).find(Boolean);
    const mayBeSet = isOpen || OPTIONS[name].some((path) => mayHaveClientOption(creation, ...path));
    const value = inUrl?.[name] || (option ? fixedText(partsOf(option)) : mayBeSet ? undefined : DEFAULTS[name]);
    return value === undefined ? [] : [[name, value === '127.0.0.1' ? DEFAULTS.host : value] as const];
  });
  return Object.fromEntries(settings);
}
