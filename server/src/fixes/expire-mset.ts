import { ts } from 'ts-morph';
import { isRepeatable } from '../flow/certainty';
import { destinationOf } from '../flow/destinations';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { isWatching } from '../patterns/expiry/watches';
import { textOf } from '../resolve/value';
import { isJavaScript } from '../syntax/nodes';
import { useHelper } from './edits/declarations';
import { insertAt, type TextEdit } from './edits/edit';
import { isWrittenIn } from './edits/options';
import { styleOf } from './edits/style';
import { runningTransaction } from './edits/transactions';
import { areRepliesUnread, mayTouch } from './safety';

/** Sends an EXPIRE for each key of an MSET, in one MULTI with it. */
export function expireMset(context: SourceContext, call: Operation, seconds: number): TextEdit[] | undefined {
  const { command, batch, client, node, receiver } = call;
  if (command !== 'MSET' || !mayTouch(call, 'command') || ts.isOptionalChain(node)) return undefined;
  if (batch ? !areRepliesUnread(batch) : isWatching(context, call)) return undefined;
  const opening = batch ? '' : `.${client.dialect.batchMethods('multi').open}()`;
  const run = batch ? { code: '', edits: [] } : runningTransaction(call);
  const ok = styleOf(context.file).quote('OK') + (isJavaScript(context.file) ? '' : ' as const');
  const ending = run.code + (batch || destinationOf(node).isDiscarded ? '' : `.then(() => ${ok})`);

  const keys = keyCodes(call);
  if (keys) {
    const expires = keys.map((key) => `.${client.dialect.method('EXPIRE')}(${key}, ${seconds})`).join('');
    return [...(batch ? [] : [insertAt(receiver.end, opening)]), insertAt(node.end, expires + ending), ...run.edits];
  }
  const [only, ...others] = node.arguments;
  if (!only || others.length > 0) return undefined;
  const entries = ts.isSpreadElement(only) ? only.expression : only;
  const helper = useHelper(node, 'msetAndExpire', (name) => helperSource(name, client.dialect.method('MSET')));
  return [
    insertAt(node.getStart(), `${helper.name}(`),
    { start: receiver.end, end: entries.getStart(), text: `${opening}, ` },
    { start: entries.end, end: node.end, text: `, ${seconds})${ending}` },
    ...helper.edits,
    ...run.edits,
  ];
}

/** The code of each key, when the call spells them all and they can be read twice. */
function keyCodes(call: Operation): string[] | undefined {
  const codes = call.keys.map(({ node, value, isSpread }) => {
    if (isSpread || !isWrittenIn(call, node)) return undefined;
    const text = textOf(value);
    // The `a` of `{ a: 1 }` is no variable.
    const isBareName = ts.isObjectLiteralElement(node.parent) && node.parent.name === node && ts.isIdentifier(node);
    if (isBareName) return text && styleOf(node.getSourceFile()).quote(text);
    return isRepeatable(node) ? node.getText() : undefined;
  });
  const isSpeltOut = call.node.arguments.length > 1 || call.node.arguments.every(isWholeLiteral);
  const known = codes.filter((code) => code !== undefined);
  const isWhole = isSpeltOut && !call.node.arguments.some(ts.isSpreadElement) && known.length === codes.length;
  return isWhole && known.length > 0 ? known : undefined;
}

function isWholeLiteral(node: ts.Expression): boolean {
  if (ts.isArrayLiteralExpression(node))
    return node.elements.every((each) => ts.isStringLiteralLike(each) || isPair(each));
  const isNamed = (property: ts.ObjectLiteralElementLike): boolean =>
    property.name !== undefined && !ts.isComputedPropertyName(property.name);
  return ts.isObjectLiteralExpression(node) && node.properties.every(isNamed);
}

function isPair(node: ts.Expression): boolean {
  return ts.isArrayLiteralExpression(node) && node.elements.length === 2 && !node.elements.some(ts.isSpreadElement);
}

function helperSource(name: string, mset: string): string {
  return `function ${name}<
  Entries extends object,
  Batch extends {
    ${mset}(entries: Entries): unknown;
    expire(key: string, seconds: number): unknown;
  },
>(batch: Batch, entries: Entries, seconds: number): Batch {
  let keys = Object.keys(entries);
  if (entries instanceof Map) keys = Array.from(entries.keys());
  if (Array.isArray(entries)) keys = entries.flat().filter((_, i) => i % 2 < 1);
  batch.${mset}(entries);
  for (const key of keys) batch.expire(key, seconds);
  return batch;
}`;
}
