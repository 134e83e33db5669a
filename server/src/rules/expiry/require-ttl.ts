import { renameMethod } from '../../edits/calls';
import type { TextEdit } from '../../edits/edit';
import { insertAfterItem } from '../../edits/lists';
import { addOptions, optionArguments } from '../../edits/options';
import { areExclusive, isTested } from '../../flow/guards';
import { replyOf } from '../../flow/replies';
import { enclosingScope } from '../../project/syntax';
import type { Key, RedisCall } from '../../redis/call';
import { EXPIRES, STRING_WRITES } from '../../redis/commands';
import { type Rule, type SourceContext, unsafeFix } from '../rule';
import { plainDuration } from '../wording';
import { isPersistent } from './persistent-keys';

export const requireTtl: Rule = {
  id: 'require-ttl',
  summary: 'A write to a key that is given no expiry.',
  severity: 'warning',
  fix: 'add a TTL',
  *check(context) {
    const seconds = context.settings.defaultTtlSeconds;
    for (const call of context.calls) {
      if (!STRING_WRITES.has(call.command) || call.expiry || call.hasUnknownOptions || call.options.has('KEEPTTL'))
        continue;
      if (!call.keys.some((key) => !isPersistent(context.settings, call, key) && !expiresElsewhere(context, call, key)))
        continue;
      yield {
        at: call.name,
        calls: [call],
        message: `${call.command} with no TTL keeps the key for ever, so memory fills and stale data stays. Give it an expiry.`,
        fixes: () => [unsafeFix(`Add TTL (${plainDuration(seconds)})`, addTtl(call, String(seconds)))],
      };
    }
  },
};

function expiresElsewhere({ index }: SourceContext, call: RedisCall, key: Key): boolean {
  const nearby = index.onKey(key, enclosingScope(call.node));
  // With an optional TTL, the caller decides.
  const hasBranchWithTtl = nearby.some((other) => other.expiry && areExclusive(call.node, other.node));
  return hasBranchWithTtl || nearby.some((other) => EXPIRES.has(other.command) && other.name.pos > call.name.pos);
}

function addTtl(call: RedisCall, secondsCode: string): TextEdit[] | undefined {
  if (call.command === 'SET') return addOptions(call, [['EX', secondsCode]]);
  const value = call.args[1];
  if (call.command !== 'SETNX' || call.form !== 'method' || call.client.isRestricted || !value || value.isSpread)
    return undefined;
  // SET NX answers 'OK' or null where SETNX answers 1 or 0.
  const { isDiscarded, uses } = replyOf(call.node);
  if (call.batch || call.hasExtraArguments || !(isDiscarded || (uses.length > 0 && uses.every(isTested))))
    return undefined;
  const options = optionArguments({ ...call, command: 'SET' }, [['EX', secondsCode], ['NX']]);
  return [renameMethod(call, 'SET'), ...insertAfterItem(value.node, options)];
}
