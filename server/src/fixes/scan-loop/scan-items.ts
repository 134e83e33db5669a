import { ts } from 'ts-morph';
import { commandHasFlag, does, takesKeyList } from '../../commands/table';
import { operatorAround } from '../../flow/comparisons';
import { statementsOf } from '../../flow/guards';
import { chained, passedTo } from '../../flow/step-forward';
import { loopTarget, memberTrail, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { type Consumer, consumersOf } from '../../patterns/scans/scan-replies';
import { NAMES_A_LIST } from '../../patterns/vocabulary/data-names';
import { LIST_METHODS } from '../../syntax/list-methods';
import { methodCall, unwrap, wrapped } from '../../syntax/nodes';
import { isReassigned, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { freeName, useHelper } from '../edits/declarations';
import { insertAt, replace, surround, type TextEdit } from '../edits/edit';
import { indentOf, startsLine, styleOf } from '../edits/style';
import { manualFix } from '../fix';
import type { ScanFault } from './scan-fault';

const TEXT_METHODS = 'startsWith endsWith split replace replaceAll substring match trim toLowerCase toUpperCase'.split(
  ' ',
);

/** Compares what a scan iterator yields with what the code takes it for. */
export function checkItems(context: SourceContext, call: Operation): ScanFault | undefined {
  const { scanIteratorYields: yields, serializesValues } = call.client.dialect;
  // A member that the client parses may itself be a list.
  if (serializesValues && call.command !== 'SCAN') return undefined;
  for (const consumer of consumersOf(call).filter(({ item }) => !takesEither(item))) {
    if (yields === 'pages' && isTakenForEntry(context, consumer)) {
      return {
        message: messages().replies.pageTakenForEntry,
        fixes: () => [manualFix(messages().replies.iterateOverEntries, flattenPages(call, consumer))],
      };
    }
    if (yields === 'keys' && isTakenForPage(context, consumer.item)) {
      return {
        message: messages().replies.entryTakenForPage,
        fixes: () => [manualFix(messages().replies.wrapEntries, wrapInPage(consumer))],
      };
    }
  }
  return undefined;
}

function takesEither({ reads }: Trail): boolean {
  return reads.some((read) => ts.isTypeOfExpression(read.parent) || passedTo(read, /^Array\.isArray$/));
}

function isTakenForEntry(context: SourceContext, { item, loop }: Consumer): boolean {
  if (needsEntry(context, item)) return true;
  if (item.reads.length === 0) return item.patterns.length === 0 && loop !== undefined && onlyCounts(loop);
  const isSingular = !NAMES_A_LIST.test(item.names[0]?.text ?? 's') && !item.reads.some(needsList);
  return (
    isSingular &&
    item.reads.some((read) => !context.index.at(read.parent) && (isCollected(read, true) || isJoinedToText(read)))
  );
}

/** Whether the code does what only works on one entry, whatever it calls the item. */
function needsEntry({ index }: SourceContext, item: Trail): boolean {
  const fields = memberTrail(item, (name) => name === 'field' || name === 'value' || name === 'score');
  if (fields.reads.length > 0 || fields.names.length > 0) return true;
  return item.reads.some((read) => {
    const command = index.at(read.parent);
    if (command) return command.key?.node === read && !mayTakeKeyList(command.command) && command.keys.length === 1;
    return chained(read, ...TEXT_METHODS) !== undefined || isCollected(read, false);
  });
}

function isTakenForPage(context: SourceContext, item: Trail): boolean {
  if (needsPage(context, item)) return true;
  // A string can be spread and iterated too, so the name has to agree.
  if (!NAMES_A_LIST.test(item.names[0]?.text ?? '')) return false;
  const lengths = memberTrail(item, (name) => name === 'length').reads;
  return item.reads.some(needsList) || lengths.some((read) => operatorAround(read) === '+=');
}

/** Whether the code does what only works on a page, whatever it calls the item. */
function needsPage({ index }: SourceContext, item: Trail): boolean {
  const isKeyList = (read: ts.Expression): boolean => {
    const command = index.at(read.parent);
    return command?.command === 'MGET' && command.client.dialect.arrayPosition('MGET') === 0;
  };
  return item.reads.some((read) => callsListMethod(read) || isSpreadIntoCall(read) || isKeyList(read));
}

function callsListMethod(read: ts.Expression): boolean {
  return chained(read, ...LIST_METHODS.visit, 'reduce', 'join') !== undefined;
}

function isSpreadIntoCall({ parent }: ts.Expression): boolean {
  return ts.isSpreadElement(parent) && ts.isCallExpression(parent.parent);
}

function needsList(read: ts.Expression): boolean {
  return callsListMethod(read) || ts.isSpreadElement(read.parent) || ts.isForOfStatement(read.parent);
}

/** `for await (const key of iterator) count++` counts pages. */
function onlyCounts({ statement }: ts.ForOfStatement): boolean {
  const [only, ...others] = ts.isBlock(statement) ? statement.statements : [statement];
  const code = only && others.length === 0 ? only.getText() : '';
  return (
    /^(?:\+\+\w+|\w+\+\+|\w+ \+= 1);?$/.test(code) && !/page|batch|chunk|step|round|iteration|call|scan/i.test(code)
  );
}

/** Whether it is added whole to a collection that is meant for entries. */
function isCollected(read: ts.Expression, isSingular: boolean): boolean {
  const method = methodCall(read.parent);
  const collection = method && LIST_METHODS.add.includes(method.name) ? unwrap(method.receiver) : undefined;
  const declaration = variableOf(collection, ts.isVariableDeclaration);
  if (!declaration) return false;
  const typeCode = declaration.type?.getText() ?? /^new (Set<.*>)/.exec(declaration.initializer?.getText() ?? '')?.[1];
  if (typeCode && !/\b(?:any|unknown)\b/.test(typeCode)) return /^(?:string\[\]|(?:Array|Set)<string>)$/.test(typeCode);
  const isFlattened = referencesTo(declaration).some(
    (use) => chained(wrapped(use), 'flat', 'flatMap') ?? passedTo(use, /flat/i) ?? isSpreadIntoCall(use),
  );
  return isSingular && !isFlattened && /key|id|member|name/i.test(unwrap(read).getText());
}

/** A log line may well show a whole page. */
function isJoinedToText(read: ts.Expression): boolean {
  if (!ts.isTemplateSpan(read.parent) && operatorAround(read) !== '+') return false;
  const call = ts.findAncestor(read, (node) => (ts.isStatement(node) ? 'quit' : ts.isCallOrNewExpression(node)));
  return !/log|console|debug|error|warn|info|write/i.test(
    (call as ts.CallExpression | undefined)?.expression.getText() ?? '',
  );
}

function flattenPages(call: Operation, { loop, item }: Consumer): TextEdit[] | undefined {
  // The pages of ioredis's HSCAN and ZSCAN alternate between two kinds of entry.
  const isAlternating = /^[HZ]/.test(call.command) && call.client.dialect.scanReply === 'tuple';
  const hasLength = memberTrail(item, (name) => name === 'length').reads.length > 0;
  if (!loop || isAlternating || hasLength || item.reads.some(needsList)) return undefined;
  const helper = useHelper(
    loop,
    'entriesOfPages',
    (name) => `async function* ${name}<Entry = string>(pages: AsyncIterable<Entry[]>): AsyncIterable<Entry> {
  for await (const page of pages) yield* page;
}`,
  );
  return [...surround(loop.expression, `${helper.name}(`, ')'), ...helper.edits];
}

function wrapInPage({ loop, item }: Consumer): TextEdit[] | undefined {
  const name = loop && loopTarget(loop);
  const [first] = loop ? statementsOf(loop.statement) : [];
  if (!loop || !name || !ts.isIdentifier(name) || !ts.isVariableDeclaration(name.parent) || !first) return undefined;
  if (
    isReassigned(name.parent) ||
    item.reads.some((read) => chained(read, ...TEXT_METHODS) ?? ts.isTemplateSpan(read.parent))
  )
    return undefined;
  const file = loop.getSourceFile();
  const { newline, semicolon } = styleOf(file);
  const entry = freeName(file, 'entry');
  const code = `const ${name.text} = [${entry}]`;
  const line = startsLine(first) ? newline + indentOf(first) + code + semicolon : ` ${code};`;
  return [replace(name, entry), insertAt(first.pos, line)];
}

function mayTakeKeyList(command: string): boolean {
  return takesKeyList(command) || does(command, 'store') || commandHasFlag(command, 'movablekeys');
}
