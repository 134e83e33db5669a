import { ts } from 'ts-morph';
import type { NewOption } from '../commands/options';
import { COUNTER_WRITES } from '../commands/table';
import { serverHas } from '../settings/settings';
import { isRepeatable, isSurely } from '../flow/certainty';
import { destinationOf } from '../flow/destinations';
import { isTested } from '../flow/guards';
import type { Operation } from '../model/operation';
import { perAnalysis, type SourceContext } from '../model/context';
import { isWatching } from '../patterns/expiry/watches';
import { wrapped } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { isExported } from '../syntax/variables';
import { renameMethod } from './edits/calls';
import { insertAt, replace, surround, type TextEdit } from './edits/edit';
import { insertAfterItem } from './edits/lists';
import { addOptions, optionArguments } from './edits/options';
import { inTwoSteps } from './edits/reply-steps';
import { styleOf } from './edits/style';
import { inTransaction } from './edits/transactions';
import type { Fix } from './fix';
import { areRepliesUnread, mayTouch } from './safety';

/** Gives a SET an expiry option, or turns a SETNX or a GETSET into such a SET. */
export function addExpiryOption(context: SourceContext, call: Operation, expiry: NewOption): TextEdit[] | undefined {
  if (call.command === 'SET') return asSetex(context, call, expiry) ?? addOptions(call, [expiry], context.operations);
  const value = call.args[1];
  const isSwap = call.command === 'GETSET' && serverHas(context.settings, '6.2');
  if (!(isSwap || call.command === 'SETNX') || !mayTouch(call, 'method')) return undefined;
  if (!value || value.isSpread || call.hasExtraArguments) return undefined;
  const conversion = isSwap ? [] : keepSetnxReply(call);
  const options = optionArguments({ ...call, command: 'SET' }, [expiry, [isSwap ? 'GET' : 'NX']], context.operations);
  return conversion && [renameMethod(call, 'SET'), ...insertAfterItem(value.node, options), ...conversion];
}

/** Turns a SET without options into a SETEX, in a file that writes its other TTLs that way. */
function asSetex(context: SourceContext, call: Operation, [kind, code]: NewOption): TextEdit[] | undefined {
  const [key, value, ...options] = call.args;
  if (kind !== 'EX' || !code || !key || !value || options.length > 0 || key.isSpread || value.isSpread)
    return undefined;
  if (!mayTouch(call, 'command') || !prefersSetex(context)) return undefined;
  // Such a client takes a number as the value of SET, but not of SETEX.
  const isTaken = !call.client.dialect.takesOnlyText || isSurely(context.usage, value.node, 'string', 'undefined');
  return isTaken ? [renameMethod(call, 'SETEX'), ...insertAfterItem(key.node, [code])] : undefined;
}

const prefersSetex = perAnalysis(
  ({ operations }) =>
    operations.some(({ command }) => command === 'SETEX') &&
    !operations.some(({ command, options }) => command === 'SET' && options.has('EX') && options.size === 1),
);

/** Records which keys a fix gives a TTL. */
export function expiring({ keys }: Operation, fix: Fix | undefined): Fix | undefined {
  return fix && { ...fix, expiringKeys: keys.map((key) => key.shape ?? key.node.getText()) };
}

/** SET NX answers 'OK' or null, where SETNX answers 1 or 0, or with a boolean. */
function keepSetnxReply(call: Operation): TextEdit[] | undefined {
  if (call.batch) return areRepliesUnread(call.batch) ? [] : undefined;
  const reply = destinationOf(call.node);
  const { isDiscarded, uses, expression, isAwaited, binding } = reply;
  const isOwn = !binding || isPlainLocal(binding);
  if (isDiscarded) return [];
  const { booleanReplies } = call.client.dialect;
  const ok = styleOf(call.node.getSourceFile()).quote('OK');
  const adapted = uses.map((use) =>
    isTested(use) ? [] : booleanReplies === false ? adaptComparison(use, ok) : undefined,
  );
  if (uses.length > 0 && isOwn && adapted.every((edits) => edits !== undefined)) return adapted.flat();
  if (booleanReplies === undefined) return undefined;
  const convert = (name: string): string => `${name} === ${ok}${booleanReplies ? '' : ' ? 1 : 0'}`;
  if (isAwaited && expression === call.node.parent && !ts.isOptionalChain(call.node)) {
    const edits = booleanReplies
      ? surround(expression, 'Boolean(', ')')
      : inTwoSteps(reply, { noun: 'reply', convert });
    if (edits) return edits;
  }
  return mayTouch(call, 'text')
    ? [insertAt(call.node.end, `.then((reply) => ${booleanReplies ? convert('reply') : `(${convert('reply')})`})`)]
    : undefined;
}

/** Whether a variable may take another type: it has no annotation and no other value, and no other file reads it. */
function isPlainLocal({ parent }: ts.BindingName): boolean {
  if ((!ts.isVariableDeclaration(parent) && !ts.isParameter(parent)) || parent.type) return false;
  return !isReassigned(parent) && !isExported(parent);
}

/** Turns `reply === 1` into `reply === 'OK'`, and `reply === 0` into `reply === null`. */
function adaptComparison(use: ts.Expression, ok: string): TextEdit[] | undefined {
  const { parent } = wrapped(use);
  if (!ts.isBinaryExpression(parent) || !/^[=!]==?$/.test(parent.operatorToken.getText())) return undefined;
  const number = parent.right.getText();
  return number === '1' || number === '0' ? [replace(parent.right, number === '1' ? ok : 'null')] : undefined;
}

/** Sends an EXPIRE along with the write of a counter or a collection. */
export function addExpireCommand(context: SourceContext, call: Operation, seconds: number): TextEdit[] | undefined {
  const { key, batch, client, node } = call;
  if (!key || key.isSpread || key.node !== call.args[0]?.node || !isRepeatable(key.node)) return undefined;
  if (!mayTouch(call, 'method')) return undefined;
  // Without NX, each hit would start the counter's time again.
  if (isCounter(call) && !serverHas(context.settings, '7.0')) return undefined;
  const flag = isCounter(call) ? `, ${styleOf(context.file).quote('NX')}` : '';
  const queued = `.${client.dialect.method('EXPIRE')}(${key.node.getText()}, ${seconds}${flag})`;
  if (batch) return areRepliesUnread(batch) ? [insertAt(node.end, queued)] : undefined;
  return isWatching(context, call) ? undefined : inTransaction(call, destinationOf(node), queued);
}

export function isCounter({ command }: Operation): boolean {
  return COUNTER_WRITES.has(command) || command.startsWith('HINCRBY');
}
