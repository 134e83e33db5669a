import { ts } from 'ts-morph';
import type { NewOption } from '../commands/options';
import { factsOf } from '../commands/table';
import { serverHas } from '../settings/settings';
import { hasNoEffect, isConstant, isSameAt, isSurely } from '../flow/certainty';
import { destinationOf } from '../flow/destinations';
import { loopsAround } from '../flow/loops';
import { messages } from '../messages';
import type { Batch, Expiry, Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { sameKey } from '../model/sameness';
import { isWatching, mayBeWatched } from '../patterns/expiry/watches';
import { isLoneCall, type Pair, readPair } from '../patterns/expiry/write-and-expire';
import { entryOf } from '../patterns/keys/other-uses';
import { isPositiveInteger } from '../patterns/values/numbers';
import { numberOf } from '../resolve/value';
import { contains, unwrap, wrapped } from '../syntax/nodes';
import { addExpiryOption } from './add-ttl';
import { commentsIn } from './edits/comments';
import { editedCode, insertAt, replace, type TextEdit } from './edits/edit';
import { addOptions } from './edits/options';
import { removeStatement } from './edits/statements';
import { indentOf, styleOf } from './edits/style';
import { inTransaction } from './edits/transactions';
import { isErrorToldApart } from './failures';
import { type Fix, manualFix, safeFix, unsafeFix } from './fix';
import { mayTouch } from './safety';

/** Well below what Redis refuses as an overflow. */
const MAX_TTL = 1e15;

/** The fix that makes a write and its EXPIRE one step. */
export function joinWithExpire(context: SourceContext, write: Operation, expire: Operation): Fix | undefined {
  if (write.hasExtraArguments || expire.hasExtraArguments) return undefined;
  if (write.batch && write.batch === expire.batch) return pipelineToMulti(context, write, write.batch);
  if (write.batch || expire.batch || !expire.expiry || expire.hasUnknownOptions) return undefined;
  const pair = readPair(context, write, expire);
  if (!pair || commentsIn(pair.expireStatement).length > 0) return undefined;
  if (!write.command.startsWith('SET')) return inOneMulti(context, write, expire, pair);
  return expire.options.size === 0 && expire.form !== 'raw' ? inOneSet(context, write, expire.expiry, pair) : undefined;
}

function inOneSet(context: SourceContext, write: Operation, expiry: Expiry, pair: Pair): Fix | undefined {
  const isTimestamp = expiry.kind.endsWith('AT');
  // No client takes a Date for SET.
  const mayBeDate = isTimestamp && write.client.dialect.takesDates && !/^Math\./.test(expiry.argument.node.getText());
  if (mayBeDate || (isTimestamp && !serverHas(context.settings, '6.2'))) return undefined;
  const { node: ttl, value } = expiry.argument;
  if (value.kind === 'string' && !write.client.dialect.coercesArguments) return undefined;
  const option: NewOption = [expiry.kind, ttl.getText()];
  const isSet = write.command === 'SET';
  const edits = isSet ? addOptions(write, [option], context.operations) : addExpiryOption(context, write, option);
  if (!edits) return undefined;
  const title = messages().expiry.setWithTtl({ since: isTimestamp ? '6.2' : undefined });

  // SET rejects a TTL of zero, which EXPIRE takes, and writes nothing when its TTL is missing or a fraction.
  const isValid = !isTimestamp && isPositiveInteger(value) && (numberOf(value) ?? MAX_TTL) < MAX_TTL;
  // A SET that is refused, or whose failure is caught, would no longer renew the TTL.
  const alwaysWrites = isSet && [...write.options.keys()].every((name) => name === 'GET');
  const isChained = ts.isPropertyAccessExpression(wrapped(write.node).parent);
  const isSame =
    isValid &&
    isConstant(context.usage, ttl) &&
    !isChained &&
    (alwaysWrites || pair.when === 'created') &&
    isPlain(pair);
  const fix = isSame ? unsafeFix : manualFix;
  if (pair.when === 'asked') {
    const isKnownBefore = pair.soleIf && isSameAt(context.usage, pair.soleIf.expression, pair.writeStatement);
    const readsReply = !destinationOf(write.node).isDiscarded;
    return readsReply ? undefined : (isKnownBefore ? fix : manualFix)(title, intoBranches(write, pair, edits));
  }

  const all = [...edits, removeExpire(write, pair)];
  const needsImport = write.client.dialect.ownOptions?.enumName !== undefined;
  const touch = pair.isAdjacent && pair.between === 'nothing' && hasNoEffect(write.receiver);
  return isSame && isSet && touch && !needsImport ? safeFix('set-with-expire', title, all) : fix(title, all);
}

/** Whether the EXPIRE can move up: it waits for no work, reads the same key and TTL there, and leaves no remark behind. */
function isPlain({ between, isSteady, soleIf }: Pair): boolean {
  return between !== 'work' && isSteady && (soleIf === undefined || commentsIn(soleIf).length === 0);
}

/** Turns `set(); if (ttl) expire();` into `if (ttl) set(with the TTL); else set();`. */
function intoBranches(write: Operation, pair: Pair, addTtl: TextEdit[]): TextEdit[] | undefined {
  const { writeStatement, expireStatement, soleIf } = pair;
  if (!soleIf || !pair.isAdjacent || !hasNoEffect(soleIf.expression) || !isLoneCall(writeStatement, write.node))
    return undefined;
  const { newline, indent } = styleOf(soleIf.getSourceFile());
  const plain = writeStatement.getText();
  const timed = editedCode(writeStatement, addTtl);
  // The lines of a template literal are its value.
  const deeper = (code: string): string => (/`[^]*\n[^]*`/.test(code) ? code : code.replaceAll('\n', `\n${indent}`));
  const margin = newline + indentOf(soleIf);
  const hasBraces = ts.isBlock(soleIf.thenStatement);
  const end = ts.getTrailingCommentRanges(soleIf.getSourceFile().text, soleIf.end)?.at(-1)?.end ?? soleIf.end;
  const isLastOnLine = /^[ \t]*\r?$/m.exec(soleIf.getSourceFile().text.slice(end, end + 80))?.index === 0;
  if (!hasBraces && !isLastOnLine) return undefined;
  const otherwise = hasBraces
    ? insertAt(soleIf.end, ` else {${margin}${indent}${deeper(plain)}${margin}}`)
    : insertAt(end, `${margin}else ${plain}`);
  return [removeStatement(writeStatement), replace(expireStatement, hasBraces ? deeper(timed) : timed), otherwise];
}

function inOneMulti(context: SourceContext, write: Operation, expire: Operation, pair: Pair): Fix | undefined {
  // Only the first hit may start the window.
  const needsNx = pair.when === 'created' && !expire.options.has('NX');
  if (pair.when === 'asked' || expire.form !== 'method' || isWatching(context, write)) return undefined;
  if (needsNx && (expire.options.size > 0 || !serverHas(context.settings, '7.0'))) return undefined;

  const args = [
    ...expire.args.map(({ node }) => node.getText()),
    ...(needsNx ? [styleOf(context.file).quote('NX')] : []),
  ];
  const queued = `.${expire.client.dialect.method(expire.command)}(${args.join(', ')})`;
  const edits = inTransaction(write, destinationOf(write.node), queued);
  const all = edits && [...edits, removeExpire(write, pair)];
  // A client that throws on a missing TTL would then not send the write either.
  const ttl = expire.expiry?.argument.node;
  const isSent = write.client.dialect.coercesArguments || (ttl && isSurely(context.usage, ttl, 'number'));
  // EXPIRE NX also runs on later hits, and so ends a counter that has had no TTL.
  const fix = isPlain(pair) && isSent && !needsNx && mayEnterMulti(context, write) ? unsafeFix : manualFix;
  return fix(needsNx ? messages().expiry.sendInMultiWithNx : messages().expiry.sendInMulti, all);
}

/** EXEC ends a WATCH, fails with an error of its own, and runs the EXPIRE even when the key has another type. */
function mayEnterMulti(context: SourceContext, write: Operation): boolean {
  const uses = (write.key && entryOf(context, write.key)?.uses) ?? [];
  if (uses.some(({ creates, type }) => creates && type !== factsOf(write.command).type)) return false;
  return !mayBeWatched(context, write) && !isErrorToldApart(context, write.batch?.runs[0] ?? write.node, write.client);
}

function removeExpire(write: Operation, { soleIf, expireStatement }: Pair): TextEdit {
  const isIdle = soleIf && !contains(soleIf, write.node) && hasNoEffect(soleIf.expression);
  if (!isIdle) return removeStatement(expireStatement);
  const file = soleIf.getSourceFile();
  const comments = commentsIn(soleIf).map(({ start, end }) => file.text.slice(start, end));
  if (comments.length === 0) return removeStatement(soleIf);
  const endsLine = /^[ \t]*\r?\n/.test(file.text.slice(soleIf.end, soleIf.end + 80));
  const margin = styleOf(file).newline + indentOf(soleIf);
  return replace(soleIf, comments.join(margin) + (endsLine ? '' : margin));
}

/** Only over one key, since a cluster refuses a MULTI that spans slots. */
function pipelineToMulti(context: SourceContext, write: Operation, batch: Batch): Fix | undefined {
  const { key } = write;
  const isOneKey = key && batch.calls.every((call) => call.keys.every((other) => sameKey(key, other)));
  if (!isOneKey || !batch.start || !mayTouch(write, 'method') || isWatching(context, write)) return undefined;
  if (loopsAround(write.node).length > loopsAround(batch.start).length) return undefined;
  const { open, run } = write.client.dialect.batchMethods('multi');
  const rename = (call: ts.CallExpression | ts.NewExpression, name: string): TextEdit[] => {
    const callee = unwrap(call.expression);
    return ts.isPropertyAccessExpression(callee) && callee.name.text !== name ? [replace(callee.name, name)] : [];
  };
  const edits = [...rename(batch.start, open), ...batch.runs.flatMap((each) => rename(each, run))];
  const fix = mayEnterMulti(context, write) ? unsafeFix : manualFix;
  return fix(messages().expiry.sendInMulti, edits.length > 0 ? edits : undefined);
}
