import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { ORDERINGS } from '../../flow/comparisons';
import { conditionOf, countedList, loopsAround, loopVariable } from '../../flow/loops';
import { sourcesOf } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { numberOf } from '../../resolve/value';
import {
  calledName,
  contains,
  enclosingScope,
  findAll,
  findOwn,
  isAssignment,
  methodCall,
  perNode,
} from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { isListOfChunks, keepsShort, movesAlongList } from '../lists/chunks';
import { listsOf } from '../lists/lists';
import { COUNTS_TURNS } from '../vocabulary/data-names';
import { PAUSES } from '../vocabulary/work-names';
import { visitsItems } from './visited-items';

const FEW = 2;

/** Whether a loop sends a command once for each item, and not for each chunk, page or attempt. */
export function runsPerItem(context: SourceContext, call: Operation, loop: ts.IterationStatement): boolean {
  if (pauses(loop) || watchingLoops(context).has(loop)) return false;
  const variable = loopVariable(loop) ?? comparedCounter(loop);
  const usesVariable = (sources: Set<ts.Node>): boolean =>
    variable !== undefined && [...sources].some((source) => contains(variable.name, source) || source === variable);
  // Each item has a connection of its own.
  if (usesVariable(sourcesOf(call.receiver))) return false;
  const sources = sourcesOf(call.node.arguments);
  if (sendsChunk(context, call, loop, [...sources])) return false;

  if (ts.isForOfStatement(loop) || ts.isForInStatement(loop)) {
    if (ts.isForOfStatement(loop) && !visitsItems(context, loop)) return false;
    const { size } = listsOf(context).listOf(loop.expression);
    return (typeof size !== 'number' || size > FEW) && (usesVariable(sources) || !canStopEarly(loop));
  }
  const list = countedList(loop);
  const isStepping = takesLongSteps(context, loop);
  if (list) return !isStepping && !isListOfChunks(context.usage, list) && takesItemOf(list, loop);
  const counter = variable?.name.getText();
  if (!counter || !conditionOf(loop)) return false;
  const indexesList = [...sources].some(
    (source) =>
      ts.isElementAccessExpression(source) &&
      source.argumentExpression.getText() === counter &&
      !isListOfChunks(context.usage, source.expression),
  );
  if (indexesList) return !isStepping;

  // A counter that names the key or the value is an item. One that only counts is an attempt or a page.
  if (canStopEarly(loop) || COUNTS_TURNS.test(counter) || takesList(context, call)) return false;
  if (call.key && usesVariable(sourcesOf(call.key.node))) return !cutsPieces(loop);
  return ts.isForStatement(loop) && !isStepping && usesVariable(sources) && !call.command.includes('RANGE');
}

/** The `at` of `while (at < end)`. */
function comparedCounter(loop: ts.IterationStatement): ts.VariableDeclaration | undefined {
  const test = conditionOf(loop);
  const sides = test && isBinary(test, ...ORDERINGS) ? [test.left, test.right] : [];
  return sides.flatMap((side) => variableOf(side, ts.isVariableDeclaration) ?? []).find((each) => isReassigned(each));
}

function takesList(context: SourceContext, { args }: Operation): boolean {
  return args.some(
    ({ node, isSpread }) => isSpread || /^(?:array|set)$/.test(listsOf(context).listOf(node).form ?? ''),
  );
}

const cutsPieces = perNode(({ statement }: ts.IterationStatement) => findAll(statement, movesAlongList).length > 0);

/** A slice that the loop cuts, or a buffer that it fills and empties, given to a command as its list. */
function sendsChunk(context: SourceContext, call: Operation, loop: ts.IterationStatement, sources: ts.Node[]): boolean {
  const takesObject = call.args.some(({ node }) => listsOf(context).listOf(node).form === 'object');
  if (!takesList(context, call) && !takesObject) return /^M[GS]ET$/.test(call.command) && call.args.length === 1;
  return sources.some(
    (source) => (contains(loop.statement, source) && movesAlongList(source)) || buffersOf(loop).has(source),
  );
}

/** The variables from outside a loop that it keeps short. */
const buffersOf = perNode((loop: ts.IterationStatement): Set<ts.Node> => {
  const scope = enclosingScope(loop);
  const uses = findAll(loop.statement, ts.isIdentifier).filter((use) => keepsShort(use, scope));
  const variables = uses.flatMap((use) => variableOf(use, ts.isVariableDeclaration) ?? []);
  return new Set(variables.filter((each) => !contains(loop, each)));
});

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
      findAll(wait, ts.isCallExpression).some((node) => PAUSES.test(calledName(node))),
  ),
);

const canStopEarly = perNode(
  ({ statement }: ts.IterationStatement): boolean =>
    findOwn(statement, ts.isBreakStatement).length + findOwn(statement, ts.isReturnStatement).length > 0,
);

/** The reads of an optimistic transaction must follow its WATCH. */
const watchingLoops = perAnalysis(
  ({ operations }) =>
    new Set(operations.filter(({ command }) => command === 'WATCH').map(({ node }) => loopsAround(node)[0]?.node)),
);
