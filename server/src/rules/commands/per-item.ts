import { ts } from 'ts-morph';
import { isListOfChunks, keepsShort, movesAlongList, namesChunk } from '../../flow/chunks';
import { scanBehind } from '../../flow/list-pages';
import { countedList, loopsAround, loopVariable } from '../../flow/loops';
import { chained, usesOf } from '../../flow/replies';
import { sameExpression } from '../../flow/sameness';
import { sourcesOf } from '../../flow/sources';
import {
  calleeName,
  contains,
  enclosingScope,
  findAll,
  findOwn,
  isAssignment,
  methodCall,
  perNode,
  wrapped,
} from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { primitivesOf } from '../../resolve/declared-types';
import { referencesTo } from '../../resolve/references';
import { numberOf } from '../../resolve/value';
import { perAnalysis, type SourceContext } from '../rule';
import { listsOf } from './lists';

const PAUSES = /^(?:sleep|delay|wait|pause|backoff|setTimeout)(?:Ms|For|Async)?$/i;
const OPENS_CURSOR = /^(?:cursor|find|aggregate)$/;
const SPLITS_FILE = /^(?:createInterface|pipe)$/;
const FEW = 2;

/** Whether a loop sends a command once for each item, and not for each chunk, page or attempt. */
export function runsPerItem(context: SourceContext, call: RedisCall, loop: ts.IterationStatement): boolean {
  if (pauses(loop) || watchingLoops(context).has(loop)) return false;
  const variable = loopVariable(loop);
  const usesVariable = (sources: Set<ts.Node>): boolean =>
    variable !== undefined && [...sources].some((source) => contains(variable.name, source) || source === variable);
  // Each item has a connection of its own.
  if (usesVariable(sourcesOf(call.receiver))) return false;
  const sources = sourcesOf([...call.node.arguments]);
  if (sendsChunk(context, call, loop, [...sources])) return false;

  if (ts.isForOfStatement(loop) || ts.isForInStatement(loop)) {
    if (ts.isForOfStatement(loop) && goesOverChunks(context, loop)) return false;
    if (ts.isForOfStatement(loop) && loop.awaitModifier) return yieldsStoredItems(context, loop.expression);
    const { size } = listsOf(context).listOf(loop.expression);
    return (typeof size !== 'number' || size > FEW) && (usesVariable(sources) || !canStopEarly(loop));
  }
  if (takesLongSteps(context, loop)) return false;
  const list = countedList(loop);
  if (list) return !isListOfChunks(context.usage, list) && takesItemOf(list, loop);
  const indexesList = [...sources].some(
    (source) =>
      ts.isElementAccessExpression(source) &&
      source.argumentExpression.getText() === variable?.name.getText() &&
      !isListOfChunks(context.usage, source.expression),
  );
  // A counter that names the key or the value is an item. One that only counts is an attempt or a page.
  return (
    ts.isForStatement(loop) &&
    !!loop.condition &&
    (indexesList || (usesVariable(sources) && !canStopEarly(loop) && !call.command.includes('RANGE')))
  );
}

/** A scan, a query or a file, one item at a time. The events of another stream must not wait for a chunk to fill. */
function yieldsStoredItems(context: SourceContext, stream: ts.Expression): boolean {
  const scan = scanBehind(listsOf(context), stream);
  if (scan) return scan.client.dialect.scanIteratorYields === 'keys';
  const names = [...sourcesOf(stream)].map((source) => methodCall(source)?.name ?? calleeName(source));
  const origin = context.usage.evaluator.definition(stream);
  // Until its lines or rows are split, a file comes in chunks.
  const isSplitFile = names.includes('createReadStream') && names.some((name) => SPLITS_FILE.test(name));
  return isSplitFile || OPENS_CURSOR.test(methodCall(origin)?.name ?? '');
}

/** A slice that the loop cuts, or a buffer that it fills and empties, given to a command as its list. */
function sendsChunk(context: SourceContext, call: RedisCall, loop: ts.IterationStatement, sources: ts.Node[]): boolean {
  const takesList = call.args.some(
    ({ node, isSpread }) => isSpread || listsOf(context).listOf(node).form !== undefined,
  );
  if (!takesList) return /^M[GS]ET$/.test(call.command) && call.args.length === 1;
  const isBuffer = (source: ts.Node): boolean =>
    ts.isVariableDeclaration(source) &&
    !contains(loop, source) &&
    referencesTo(source).some((use) => contains(loop.statement, use) && keepsShort(use, enclosingScope(loop)));
  return sources.some((source) => (contains(loop.statement, source) && movesAlongList(source)) || isBuffer(source));
}

/** `split(keys, 100)`, whatever the function is called. */
function isSplitBySize(context: SourceContext, list: ts.Expression): boolean {
  const { evaluator, resolver } = context.usage;
  const origin = evaluator.definition(list);
  const [whole, size, ...others] = ts.isCallExpression(origin) ? origin.arguments : [];
  if (!whole || !size || others.length > 0 || listsOf(context).listOf(whole).form === undefined) return false;
  return evaluator.evaluate(size).kind === 'number' || primitivesOf(resolver, size)?.join() === 'number';
}

function goesOverChunks(context: SourceContext, loop: ts.ForOfStatement): boolean {
  const name = loopVariable(loop)?.name;
  if (isListOfChunks(context.usage, loop.expression) || isSplitBySize(context, loop.expression)) return true;
  return (
    name !== undefined &&
    ts.isIdentifier(name) &&
    ((namesChunk(name.text) && name.text !== 'page') || isUsedAsList(name))
  );
}

const isUsedAsList = perNode((name: ts.Identifier): boolean =>
  usesOf(name).some((use) => {
    const { parent } = wrapped(use);
    return (
      ts.isSpreadElement(parent) ||
      ts.isForOfStatement(parent) ||
      chained(use, 'map', 'flatMap', 'forEach') ||
      calleeName(parent) === 'Object.fromEntries'
    );
  }),
);

/** `at += size`. A step of two walks a flat list of pairs. */
function takesLongSteps({ usage }: SourceContext, loop: ts.IterationStatement): boolean {
  const step = ts.isForStatement(loop) ? loop.incrementor : undefined;
  return step !== undefined && isAssignment(step) && (numberOf(usage.evaluator.evaluate(step.right)) ?? Infinity) > FEW;
}

/** Whether the loop reads `list[i]`, or takes one item off the list. */
function takesItemOf(list: ts.Expression, loop: ts.IterationStatement): boolean {
  return pickedFrom(loop).some((other) => sameExpression(other, list));
}

const pickedFrom = perNode(({ statement }: ts.IterationStatement): ts.Expression[] => [
  ...findOwn(statement, ts.isElementAccessExpression).map(({ expression }) => expression),
  ...findOwn(statement, ts.isCallExpression).flatMap((node) => {
    const method = methodCall(node);
    return method && /^(?:shift|pop|at)$/.test(method.name) ? [method.receiver] : [];
  }),
]);

/** A loop that sleeps is polling, retrying or slow on purpose. */
const pauses = perNode(({ statement }: ts.IterationStatement): boolean =>
  findOwn(statement, ts.isAwaitExpression).some(
    (wait) =>
      loopsAround(wait)[0]?.node === statement.parent &&
      findAll(wait, ts.isCallExpression).some((node) => PAUSES.test(methodCall(node)?.name ?? calleeName(node))),
  ),
);

const canStopEarly = perNode(
  ({ statement }: ts.IterationStatement): boolean =>
    findOwn(statement, ts.isBreakStatement).length + findOwn(statement, ts.isReturnStatement).length > 0,
);

/** The reads of an optimistic transaction must follow its WATCH. */
const watchingLoops = perAnalysis(
  ({ calls }) =>
    new Set(calls.filter(({ command }) => command === 'WATCH').map(({ node }) => loopsAround(node)[0]?.node)),
);
