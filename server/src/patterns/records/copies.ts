import { ts } from 'ts-morph';
import { sourcesOf } from '../../flow/sources';
import type { Copy } from '../../keyspace/key-use';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import type { Analysis } from '../../resolve/analysis';
import type { Placed } from '../../resolve/frames';
import { calledName, contains, methodCall, unwrap } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { cacheFills, ENTRY_WRITES } from '../caching/fills';
import { followsMiss } from '../caching/refills';
import { holesOf } from '../string-parts';
import { storedBy } from '../values/stored-values';
import { nameOf } from '../vocabulary/words';
import { UNREAD } from './columns';
import { type Held, heldIn } from './held-records';
import { columnsReadBy } from './record-calls';

/** What a write stores of the database's records. Nothing unless it fills the key after a miss. */
export function copiesMadeBy(context: SourceContext, write: Operation): Copy[] | undefined {
  const { key, command, args } = write;
  if (!key || !ENTRY_WRITES.has(command)) return undefined;
  const loaders = loadersOf(write);
  if (loaders.length === 0 && !followsMiss(context, write, key) && !cacheFills(context).has(write)) return undefined;
  const stored = storedBy(write);
  const values = args.filter(({ node }) => stored.some((each) => contains(node, each)));
  const copies = heldIn(
    context.usage,
    values.map(({ node, evaluator }) => ({ node, frame: evaluator.frame })),
    loaders,
  )
    // A part of the key that the query does not take may be a version, which a write changes.
    .filter(({ through }) => holesOf(key.parts).every((part) => isTakenBy(through, part)))
    .map((held) => copyOf(context.usage, held));
  return copies.length > 0 ? copies : undefined;
}

/** The function whose result a cache library stores on a miss, as in `cache.wrap(key, load)`. */
function loadersOf({ cache, args: [, value] }: Operation): Placed[] {
  if (!cache || !value?.isMade || !ts.isCallExpression(value.node)) return [];
  const loads = cache.maker.library.methods[calledName(value.node)] === 'load';
  return loads ? value.node.arguments.slice(1, 2).map((node) => ({ node, frame: value.evaluator.frame })) : [];
}

function copyOf(analysis: Analysis, { query, read, fields, without, isSomeRows }: Held): Copy {
  const { model, where, conditions } = read;
  const { given, withheld } = fields === 'all' ? columnsReadBy(analysis, query) : UNREAD;
  const receiver = methodCall(query)?.receiver;
  return {
    model,
    fields: fields === 'all' ? fields : [...fields, ...Object.keys(where)],
    without: [...without, ...withheld].filter((field) => !(field in where)),
    proved: given,
    foundBy: Object.keys(where),
    conditions,
    isWholeList: read.listsAll && !isSomeRows,
    fixed: Object.fromEntries(
      Object.entries(where).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    ),
    words: [model.name, ...(receiver && !ts.isCallExpression(receiver) ? [nameOf(receiver)] : [])],
  };
}

function isTakenBy(calls: ts.Expression[], part: ts.Expression, depth = 0): boolean {
  const node = unwrap(part);
  const text = node.getText();
  if ([...sourcesOf(calls)].some((source) => source.kind === node.kind && source.getText() === text)) return true;
  const given = variableOf(node, ts.isVariableDeclaration)?.initializer;
  const inputs = ts.isCallExpression(node) ? [...node.arguments] : given ? [given] : [];
  const receiver = inputs.length === 0 ? methodCall(node)?.receiver : undefined;
  const all = receiver ? [receiver] : inputs;
  return depth < 4 && all.length > 0 && all.every((input) => isTakenBy(calls, input, depth + 1));
}
