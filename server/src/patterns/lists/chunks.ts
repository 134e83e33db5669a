import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { COMPARISONS } from '../../flow/comparisons';
import { measuredList, repeaterAround } from '../../flow/loops';
import { chained } from '../../flow/step-forward';
import type { RedisUsage } from '../../model/usage';
import { calleesOf } from '../../resolve/callees';
import { declarationBehind } from '../../resolve/declaration-lookup';
import { annotationOf } from '../../resolve/types';
import { calleeName, findAll, methodCall, perNode, unwrap, wrapped } from '../../syntax/nodes';
import { assignmentTo, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { CHUNKS_NAME } from '../vocabulary/data-names';
import { CHUNK_HELPER } from '../vocabulary/work-names';

/** Whether a call cuts a piece of limited length out of a list: `slice(at, at + size)`, `splice(0, size)`. */
export function cutsPiece(node: ts.Node): node is ts.CallExpression {
  const name = methodCall(node)?.name;
  if (!ts.isCallExpression(node) || (name !== 'slice' && name !== 'splice')) return false;
  const [from, to] = node.arguments;
  const isNegative = (bound: ts.Expression): boolean => bound.getText().startsWith('-');
  return to ? !isNegative(to) && !measuredList(to) : from !== undefined && isNegative(from);
}

/** Whether a test holds a list's length, or a count, against a limit: `batch.length >= size`, `done % 100`. */
export function testsLimit(node: ts.Node): node is ts.BinaryExpression {
  if (isBinary(node, '%')) return true;
  if (!isBinary(node, ...COMPARISONS)) return false;
  const limits = [node.left, node.right].filter((side) => !measuredList(side));
  const isLoopBound = ts.isIterationStatement(node.parent, false) && limits[0] === node.left;
  return limits.length === 1 && !isLoopBound && !/^[01]$/.test(limits[0]?.getText() ?? '');
}

/** Whether this use of a list keeps it short: it is held against a limit, or emptied inside a loop or a callback. */
export function keepsShort(use: ts.Expression, scope: ts.Node): boolean {
  const length = lengthOf(use);
  if (length && testsLimit(wrapped(length).parent)) return true;
  const repeater = repeaterAround(use);
  return empties(use) && repeater !== undefined && repeater !== scope;
}

export function empties(use: ts.Expression): boolean {
  const isReset = /^(?:\[\]|\{\}|0)$/.test(assignmentTo(lengthOf(use) ?? use)?.right.getText() ?? '');
  return isReset || chained(wrapped(use), 'clear', 'splice') !== undefined;
}

function lengthOf(list: ts.Expression): ts.Expression | undefined {
  const { parent } = wrapped(list);
  return ts.isPropertyAccessExpression(parent) && measuredList(parent) ? parent : undefined;
}

/** Whether a list's elements are themselves lists: by its name, its type, or the code that builds it. */
export function isListOfChunks(usage: RedisUsage, list: ts.Expression): boolean {
  const { evaluator, resolver } = usage;
  const written = unwrap(list);
  const view = methodCall(written);
  if (view && /^(?:entries|values|filter)$/.test(view.name)) return isListOfChunks(usage, view.receiver);
  const declaration = declarationBehind(resolver, written);
  if (declaration && (declaresNestedList(declaration) || collectsLists(declaration))) return true;
  if (!ts.isCallExpression(written) && CHUNKS_NAME.test(written.getText())) return true;

  const defined = evaluator.definition(written);
  const origin = ts.isAwaitExpression(defined) ? unwrap(defined.expression) : defined;
  if (!ts.isCallExpression(origin)) return false;
  const name = methodCall(origin)?.name ?? calleeName(origin);
  if (CHUNK_HELPER.test(name)) return true;
  const builders = calleesOf(resolver, origin);
  if (builders.length > 0) return builders.some((builder) => declaresNestedList(builder) || buildsChunks(builder));
  return /^(?:from|map|reduce)$/.test(name) && buildsChunks(origin);
}

function declaresNestedList(declaration: ts.Node): boolean {
  return /\[\]\[\]|(?:Array|Generator|Iterable\w*)<(?:readonly )?(?:\w+\[\]|Array<)/.test(
    annotationOf(declaration)?.getText() ?? '',
  );
}

/** `parts.push(keys.slice(at, at + size))`, or the same with a named piece or a buffer. */
const collectsLists = perNode((declaration: ts.Node): boolean =>
  referencesTo(declaration).some((use) =>
    chained(use, 'push')?.arguments.some((pushed) => {
      const variable = variableOf(pushed, ts.isVariableDeclaration);
      const piece = variable ? variable.initializer : pushed;
      return piece && (movesAlongList(piece) || (ts.isArrayLiteralExpression(piece) && piece.elements.length === 0));
    }),
  ),
);

/** Unlike `key.slice(0, 8)`, which cuts a string at the same place each time. */
export function movesAlongList(node: ts.Node): node is ts.CallExpression {
  if (!cutsPiece(node)) return false;
  return methodCall(node)?.name === 'splice' || !/^-?\d+$/.test(node.arguments[0]?.getText() ?? '');
}

/** Pieces that are cut one after another, or a new list that is begun at a limit. */
const buildsChunks = perNode((builder: ts.Node): boolean => {
  const isRepeated = (node: ts.Node): boolean => (repeaterAround(node)?.pos ?? -1) > builder.pos;
  const isPieceKept = ({ parent }: ts.Node): boolean =>
    !ts.isPropertyAccessExpression(parent) && !ts.isTemplateSpan(parent);
  return (
    findAll(builder, movesAlongList).some((piece) => isRepeated(piece) && isPieceKept(piece)) ||
    (findAll(builder, testsLimit).some(isRepeated) && findAll(builder, ts.isArrayLiteralExpression).some(isRepeated))
  );
});
