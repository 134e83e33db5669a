import { ts } from 'ts-morph';
import { COLLECTION_WRITES, COUNTER_WRITES, EXPIRES, STRING_WRITES } from '../../commands/table';
import { joinWithExpire } from '../../fixes/join-expire';
import { guardsBetween } from '../../flow/guards';
import { messages } from '../../messages';
import type { Key, Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { areAlternatives } from '../../model/order';
import { sameClient } from '../../model/sameness';
import { activitiesSending, activityOf } from '../../patterns/activities';
import { speaksHttp } from '../../patterns/connections/creations';
import { isPlainStringWrite } from '../../patterns/expiry/lasting-writes';
import { createsKey, followingExpire, historyOf } from '../../patterns/keys/key-history';
import { namesLimit, namesLock, namesLockout, namesRateLimit } from '../../patterns/vocabulary/data-names';
import { functionNameAt, labelOf } from '../../patterns/vocabulary/words';
import { enclosingScope, findAll, perNode } from '../../syntax/nodes';
import type { Rule } from '../rule';

const DAY_SECONDS = 86_400;

export const requireAtomicExpire: Rule = {
  id: 'require-atomic-expire',
  summary: 'A write whose expiry is set by a separate command.',
  severity: 'warning',
  fix: 'one SET with options, or MULTI',
  seesThrough: true,
  isAboutServing: true,
  *check(context) {
    for (const call of context.operations) {
      if (!isJudged(context, call)) continue;
      const expire = call.keys.map((key) => separateExpire(context, call, key)).find(Boolean);
      if (!expire) continue;
      const isSameTick = leaveTogether(call, expire);
      yield {
        calls: [call],
        atMost: isSameTick ? 'hint' : undefined,
        message: messages().expiry.separateExpire({
          write: call.command,
          expire: expire.command,
          takesTtl: /^SET/.test(call.command),
        }),
        evidence: isSameTick
          ? messages().evidence.sameTick
          : healsItself(call, expire)
            ? messages().evidence.setAgain
            : undefined,
        fixes: () => [joinWithExpire(context, call, expire)],
      };
    }
  },
};

function isJudged({ settings }: SourceContext, call: Operation): boolean {
  if (COLLECTION_WRITES.has(call.command)) return settings.preset === 'strict';
  return COUNTER_WRITES.has(call.command) || isPlainStringWrite(call);
}

function separateExpire(context: SourceContext, write: Operation, key: Key): Operation | undefined {
  const expire = followingExpire(context, write, key);
  // An EXPIRE of zero is a way to delete.
  if (!expire || (expire.expiry?.seconds ?? 1) <= 0 || !sameClient(write, expire)) return undefined;
  if ((write.inScript && expire.node === write.node) || areSentTogether(context, write, expire)) return undefined;
  if (STRING_WRITES.has(write.command)) return expire;
  // Other writes keep a TTL, so only the one that creates the key is at fault.
  const previous = historyOf(context, write, key).earlier.findLast(
    (other) => (createsKey(other) || EXPIRES.has(other.command)) && !areAlternatives(other, write),
  );
  return previous && createsKey(previous) ? undefined : expire;
}

function areSentTogether(context: SourceContext, write: Operation, expire: Operation): boolean {
  // After a raw MULTI the client's own calls are queued.
  if (activitiesSending(context, 'MULTI').has(activityOf(write.node))) return true;
  const { batch } = write;
  if (!batch || !expire.batch) return false;
  if (!batch.start || !expire.batch.start) return true;
  // A pipeline is not atomic, but it leaves the process in one piece.
  return batch === expire.batch && (batch.kind === 'multi' || context.settings.preset !== 'strict');
}

/** With no wait between them, the client writes both to its socket before it hears of either. */
function leaveTogether(write: Operation, expire: Operation): boolean {
  const scope = enclosingScope(write.node);
  if (write.via.length > 0 || expire.via.length > 0 || enclosingScope(expire.node) !== scope) return false;
  const isBetween = ({ end }: ts.Node): boolean => write.node.end <= end && end <= expire.node.pos;
  return !speaksHttp(write.client) && !waitsIn(scope).some(isBetween);
}

const waitsIn = perNode((scope: ts.Node) => findAll(scope, ts.isAwaitExpression));

/** A tally that is given its long TTL on every count lacks one only until the next. A limit may refuse that next count. */
function healsItself(write: Operation, expire: Operation): boolean {
  const names = `${write.keys.map(labelOf).join(' ')} ${functionNameAt(write.node)}`;
  const isAlways = write.via.length + expire.via.length === 0 && guardsBetween(write.node, expire.node).length === 0;
  const isLong = expire.command.endsWith('AT') || (expire.expiry?.seconds ?? 0) >= DAY_SECONDS;
  const mayRefuse = namesRateLimit(names) || namesLock(names) || namesLockout(names) || namesLimit(names);
  return COUNTER_WRITES.has(write.command) && isAlways && isLong && !mayRefuse;
}
