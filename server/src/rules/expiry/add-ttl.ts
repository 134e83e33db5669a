import { ts } from 'ts-morph';
import { serverHas } from '../../config/settings';
import { renameMethod } from '../../edits/calls';
import { isRepeatable } from '../../edits/safety';
import { insertAt, replace, type TextEdit } from '../../edits/edit';
import { insertAfterItem } from '../../edits/lists';
import { addOptions, optionArguments } from '../../edits/options';
import { styleOf } from '../../edits/style';
import { inTransaction } from '../../edits/transactions';
import { isTested } from '../../flow/guards';
import { replyOf } from '../../flow/replies';
import { wrapped } from '../../project/syntax';
import type { Batch, RedisCall } from '../../redis/call';
import { COUNTER_WRITES } from '../../redis/commands';
import type { NewOption } from '../../redis/options';
import { perAnalysis, type SourceContext } from '../rule';
import { workOf } from './key-history';

/** Gives a SET an expiry option, or turns a SETNX into such a SET. */
export function addExpiryOption(call: RedisCall, expiry: NewOption): TextEdit[] | undefined {
  if (call.command === 'SET') return addOptions(call, [expiry]);
  const value = call.args[1];
  if (call.command !== 'SETNX' || call.form !== 'method' || call.client.isRestricted) return undefined;
  if (!value || value.isSpread || call.hasExtraArguments) return undefined;
  const conversion = keepSetnxReply(call);
  const options = optionArguments({ ...call, command: 'SET' }, [expiry, ['NX']]);
  return conversion && [renameMethod(call, 'SET'), ...insertAfterItem(value.node, options), ...conversion];
}

/** SET NX answers 'OK' or null, where SETNX answers 1 or 0, or with a boolean. */
function keepSetnxReply(call: RedisCall): TextEdit[] | undefined {
  if (call.batch) return areRepliesUnread(call.batch) ? [] : undefined;
  const { isDiscarded, uses, expression, isAwaited, binding } = replyOf(call.node);
  const isTyped = binding && ts.isIdentifier(binding) && (binding.parent as ts.VariableDeclaration).type;
  const isAssigned = ts.isBinaryExpression(expression.parent) && binding !== undefined;
  if (isDiscarded) return [];
  const { booleanReplies } = call.client.dialect;
  const ok = styleOf(call.node.getSourceFile()).quote('OK');
  const adapted = uses.map((use) =>
    isTested(use) ? [] : booleanReplies === false ? adaptComparison(use, ok) : undefined,
  );
  if (uses.length > 0 && !isTyped && !isAssigned && adapted.every((edits) => edits !== undefined))
    return adapted.flat();
  if (!isAwaited || expression !== call.node.parent || booleanReplies === undefined) return undefined;
  if (ts.isOptionalChain(call.node)) return undefined;
  const [before, after] = booleanReplies ? ['Boolean(', ')'] : ['Number((', `) === ${ok})`];
  return [insertAt(expression.getStart(), before), insertAt(expression.end, after)];
}

/** Turns `reply === 1` into `reply === 'OK'`, and `reply === 0` into `reply === null`. */
function adaptComparison(use: ts.Expression, ok: string): TextEdit[] | undefined {
  const { parent } = wrapped(use);
  if (!ts.isBinaryExpression(parent) || !/^[=!]==?$/.test(parent.operatorToken.getText())) return undefined;
  const number = parent.right.getText();
  return number === '1' || number === '0' ? [replace(parent.right, number === '1' ? ok : 'null')] : undefined;
}

/** Sends an EXPIRE along with the write of a counter or a collection. */
export function addExpireCommand(context: SourceContext, call: RedisCall, seconds: number): TextEdit[] | undefined {
  const { key, batch, client, node } = call;
  if (!key || key.isSpread || key.node !== call.args[0]?.node || !isRepeatable(key.node)) return undefined;
  if (call.form !== 'method' || client.isRestricted) return undefined;
  // Without NX, each hit would start the counter's time again.
  if (isCounter(call) && !serverHas(context.settings, '7.0')) return undefined;
  const flag = isCounter(call) ? `, ${styleOf(context.file).quote('NX')}` : '';
  const queued = `.${client.dialect.method('EXPIRE')}(${key.node.getText()}, ${seconds}${flag})`;
  if (batch) return areRepliesUnread(batch) ? [insertAt(node.end, queued)] : undefined;
  return isWatching(context, call) ? undefined : inTransaction(call, replyOf(node), queued);
}

export function isCounter({ command }: RedisCall): boolean {
  return COUNTER_WRITES.has(command) || command.startsWith('HINCRBY');
}

/** A new MULTI would use up the function's WATCH. */
export function isWatching(context: SourceContext, call: RedisCall): boolean {
  return watchers(context).has(workOf(context, call.node));
}

const watchers = perAnalysis(
  (context) =>
    new Set(context.calls.filter(({ command }) => command === 'WATCH').map(({ node }) => workOf(context, node))),
);

/** Whether commands can be added to a batch, or changed, without disturbing what is read from it. */
function areRepliesUnread({ runs }: Batch): boolean {
  return runs.length > 0 && runs.every((run) => run.arguments.length === 0 && replyOf(run).isDiscarded);
}
