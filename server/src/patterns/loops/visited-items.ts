import { ts } from 'ts-morph';
import { usesOf } from '../../flow/destinations';
import { loopVariable } from '../../flow/loops';
import { functionBehind } from '../../flow/origins';
import { sourcesOf } from '../../flow/sources';
import { chained } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import { hasType } from '../../resolve/types-of';
import { LIST_METHODS } from '../../syntax/list-methods';
import { accessedName, calleeName, isAccess, methodCall, unwrap, wrapped } from '../../syntax/nodes';
import { isListOfChunks } from '../lists/chunks';
import { scanBehind } from '../lists/list-pages';
import { listsOf } from '../lists/lists';
import { perSubject } from '../lookups';
import { IDENTIFIES, namesChunk } from '../vocabulary/data-names';

const OPENS_CURSOR = /^(?:cursor|find|aggregate)$/;
const SPLITS_FILE = /^(?:createInterface|pipe)$/;

/** Whether each turn of a `for...of` has one item, and not a chunk, a page or an event. */
export const visitsItems = perSubject(
  (context, loop: ts.ForOfStatement) =>
    !goesOverChunks(context, loop) && (!loop.awaitModifier || yieldsStoredItems(context, loop.expression)),
);

function goesOverChunks(context: SourceContext, loop: ts.ForOfStatement): boolean {
  const name = loopVariable(loop)?.name;
  const isNamed = name !== undefined && ts.isIdentifier(name);
  const uses = isNamed ? usesOf(name).map(wrapped) : [];
  if (uses.some(isUsedAsList)) return true;
  // A row of a table is a list too, and a record may be called a batch.
  const isTakenApart = isNamed
    ? uses.some(isIdentified) && uses.every(({ parent }) => isAccess(parent))
    : name !== undefined && ts.isArrayBindingPattern(name) && methodCall(unwrap(loop.expression))?.name !== 'entries';
  if (isTakenApart) return false;
  if (isListOfChunks(context.usage, loop.expression) || isSplitBySize(context, loop.expression)) return true;
  return isNamed && namesChunk(name.text) && name.text !== 'page';
}

function isUsedAsList(use: ts.Expression): boolean {
  const { parent } = use;
  return (
    ts.isSpreadElement(parent) ||
    ts.isForOfStatement(parent) ||
    chained(use, ...LIST_METHODS.map) !== undefined ||
    calleeName(parent) === 'Object.fromEntries'
  );
}

function isIdentified({ parent }: ts.Expression): boolean {
  return isAccess(parent) && IDENTIFIES.test(accessedName(parent) ?? '');
}

/** `split(keys, 100)`, whatever the function is called, unless it declares a flat list. */
function isSplitBySize(context: SourceContext, list: ts.Expression): boolean {
  const origin = context.usage.evaluator.definition(list);
  if (!ts.isCallExpression(origin)) return false;
  const [whole, size, ...others] = origin.arguments;
  if (!whole || !size || others.length > 0 || listsOf(context).listOf(whole).form === undefined) return false;
  if (/^(?:string|number)\[\]$/.test(functionBehind(context.usage, origin.expression)?.type?.getText() ?? ''))
    return false;
  return hasType(context.usage, size, 'number');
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
