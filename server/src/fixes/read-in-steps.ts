import type { Dialect } from '../clients/dialect';
import { commandHasFlag } from '../commands/table';
import { messages } from '../messages';
import type { Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { entryOf, usesMeeting } from '../patterns/keys/other-uses';
import { mayBeBinary } from '../patterns/values/binary';
import { numberOf } from '../resolve/value';
import { passToHelper, typeArgumentsOf } from './edits/calls';
import { useHelper } from './edits/declarations';
import { type Fix, hidingFix, manualFix } from './fix';
import { canTakeSteps, mayBeOvertaken } from './round-trips';

const STEP = 1000;
/** For a read, the writes that leave every element as it is and where it is. Those of a hash or a sorted set may not. */
const ADDS: Record<string, string[]> = { LRANGE: ['RPUSH', 'RPUSHX'], SMEMBERS: ['SADD'] };

interface Reader {
  title: string;
  name: string;
  source: (name: string) => string;
}

/** Replaces a read of a whole collection by a helper that gives the same reply in short steps. */
export function readInSteps(context: SourceContext, call: Operation): Fix | undefined {
  const [key, ...bounds] = call.args;
  if (!key || key.isSpread || !canTakeSteps(context, call) || mayBeBinary(context, key.node)) return undefined;
  const wantedBounds = call.command.endsWith('RANGE') ? '0,-1' : '';
  if (bounds.map(({ value }) => numberOf(value) ?? '?').join() !== wantedBounds) return undefined;

  const reader = readerFor(call.command, call.client.dialect);
  if (!reader) return undefined;
  const helper = useHelper(call.node, reader.name, reader.source);
  const edits = passToHelper(call, helper.name + typeArgumentsOf(call), [key.node]);
  const keepsReply = onlyGrows(context, call) && !mayBeOvertaken(context, call);
  return (keepsReply ? hidingFix : manualFix)(reader.title, edits && [...edits, ...helper.edits]);
}

/** Whether the workspace fills the collection, and does nothing else to it but read. Any other change may land between two steps. */
function onlyGrows(context: SourceContext, call: Operation): boolean {
  const adds = ({ command }: { command: string }): boolean => ADDS[call.command]?.includes(command) ?? false;
  if (!call.key || !entryOf(context, call.key)?.uses.some(adds)) return false;
  return usesMeeting(context, call).every((use) => adds(use) || commandHasFlag(use.command, 'readonly'));
}

function readerFor(command: string, dialect: Dialect): Reader | undefined {
  // A client that parses replies hides the text by which members of equal score are ordered.
  if (command === 'LRANGE' || command === 'ZREVRANGE' || (command === 'ZRANGE' && dialect.serializesValues)) {
    return {
      title: messages().commands.readInPages({ command }),
      name: `${dialect.method(command)}InPages`,
      source: (name) => pager(name, command, dialect),
    };
  }
  if (!dialect.scanCursor) return undefined;
  const scanning = (scan: string, name: string, collector: Collector): Reader => ({
    title: messages().commands.replaceWithScan({ command, scan }),
    name,
    source: (freeName) => scanner(freeName, scan, dialect, collector),
  });
  if (command === 'SMEMBERS') return scanning('SSCAN', 'scanSet', setCollector(dialect));
  if (command === 'ZRANGE') return scanning('ZSCAN', 'scanSortedSet', sortedSetCollector(dialect));
  // Upstash parses the numbers of HSCAN and of HGETALL differently.
  const hash = dialect.serializesValues ? undefined : HASH_RESULTS[command];
  return hash && scanning('HSCAN', hash.name, hashCollector(dialect, hash));
}

/** How a scan's pages become the reply. `property` and `element` describe a page that comes in an object. */
interface Collector {
  property: string;
  element: string;
  generics?: string;
  type: string;
  found: string;
  add: string;
  result: string;
}

const AS_OBJECT = 'Object.fromEntries(found)';
const HASH_RESULTS: Record<string, { name: string; type: string; result: string }> = {
  HGETALL: { name: 'scanHash', type: 'Record<string, string>', result: AS_OBJECT },
  HKEYS: { name: 'scanFields', type: 'string[]', result: 'Array.from(found.keys())' },
  HVALS: { name: 'scanValues', type: 'string[]', result: 'Array.from(found.values())' },
};

function hashCollector(dialect: Dialect, { type, result }: Pick<Collector, 'type' | 'result'>): Collector {
  return {
    // node-redis renamed the property when it made the cursor a string.
    property: dialect.scanCursor === 'number' ? 'tuples' : 'entries',
    element: '{ field: string; value: string }',
    type,
    found: 'new Map<string, string>()',
    add:
      dialect.scanReply === 'object'
        ? 'page.forEach(({ field, value }) => found.set(field, value));'
        : 'for (let at = 0; at < page.length; at += 2) found.set(page[at]!, page[at + 1]!);',
    result: dialect.hasBareHashes && result === AS_OBJECT ? `Object.assign(Object.create(null), ${result})` : result,
  };
}

function setCollector({ serializesValues }: Dialect): Collector {
  const page = { property: 'members', element: 'string' };
  if (!serializesValues) {
    return {
      ...page,
      type: 'string[]',
      found: 'new Set<string>()',
      add: 'page.forEach((member) => found.add(member));',
      result: 'Array.from(found)',
    };
  }
  return {
    ...page,
    generics: '<Members extends unknown[] = string[]>',
    type: 'Members',
    found: 'new Map<string, unknown>()',
    add: 'page.forEach((member) => found.set(JSON.stringify(member), member));',
    result: 'Array.from(found.values()) as Members',
  };
}

function sortedSetCollector({ scanReply, scanCursor }: Dialect): Collector {
  // node-redis 4 reads an infinite score as NaN.
  const score = scanCursor === 'number' ? 'Number.isNaN(score) ? Infinity : score' : 'score';
  return {
    property: 'members',
    element: '{ value: string; score: number }',
    type: 'string[]',
    found: 'new Map<string, number>()',
    add:
      scanReply === 'object'
        ? `page.forEach(({ value, score }) => found.set(value, ${score}));`
        : `for (let at = 0; at < page.length; at += 2) {
      const score = page[at + 1]!.replace('inf', 'Infinity');
      found.set(page[at]!, Number(score));
    }`,
    result: `Array.from(found)
    .sort(([a, aScore], [b, bScore]) => aScore - bScore || Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .map(([member]) => member)`,
  };
}

function scanner(name: string, scan: string, dialect: Dialect, collector: Collector): string {
  const { property, element, generics = '', type, found, add, result } = collector;
  const method = dialect.method(scan);
  const [spelling] = dialect.spellings(scan, false);
  const option = spelling === 'upper' ? 'COUNT' : 'count';
  const [parameters, count] =
    spelling === 'words'
      ? [`count: 'COUNT', size: number`, `'COUNT', ${STEP}`]
      : [`options: { ${option}: number }`, `{ ${option}: ${STEP} }`];
  const start = dialect.scanCursor === 'number' ? '0' : `'0'`;
  const [reply, pattern] =
    dialect.scanReply === 'object'
      ? [`{ cursor: ${dialect.scanCursor}; ${property}: ${element}[] }`, `{ cursor: next, ${property}: page }`]
      : [dialect.serializesValues ? '[string | number, unknown[]]' : '[string, string[]]', '[next, page]'];
  return `async function ${name}${generics}(
  client: {
    ${method}(key: string, cursor: ${dialect.scanCursor}, ${parameters}): Promise<${reply}>;
  },
  key: string,
): Promise<${type}> {
  const found = ${found};
  let cursor = ${start};
  do {
    const ${pattern} = await client.${method}(key, cursor, ${count});
    ${add}
    cursor = ${dialect.serializesValues ? 'String(next)' : 'next'};
  } while (cursor !== ${start});
  return ${result};
}`;
}

function pager(name: string, command: string, dialect: Dialect): string {
  const method = dialect.method(command);
  // Upstash's type argument is an element for LRANGE, and the whole list for ZRANGE.
  const [generics, type] = !dialect.serializesValues
    ? ['', 'string[]']
    : command === 'LRANGE'
      ? ['<Item = string>', 'Item[]']
      : ['<Items extends unknown[]>', 'Items'];
  const element = generics ? 'unknown' : 'string';
  return `async function ${name}${generics}(
  client: { ${method}(key: string, start: number, stop: number): Promise<${element}[]> },
  key: string,
): Promise<${type}> {
  const items: ${element}[] = [];
  for (;;) {
    const page = await client.${method}(key, items.length, items.length + ${STEP - 1});
    items.push(...page);
    if (page.length < ${STEP}) return items${generics && ` as ${type}`};
  }
}`;
}
