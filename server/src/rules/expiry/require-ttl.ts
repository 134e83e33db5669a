import { COLLECTION_WRITES, COUNTER_WRITES, EXPIRES } from '../../commands/table';
import { addExpireCommand, addExpiryOption, expiring, isCounter } from '../../fixes/add-ttl';
import { addTtlInScript } from '../../fixes/add-ttl-in-script';
import { jitteredCode } from '../../fixes/edits/jitter';
import { expireMset } from '../../fixes/expire-mset';
import { type Fix, manualFix } from '../../fixes/fix';
import { lifetimeFix } from '../../fixes/lifetime-fix';
import { passExpiryOption, passTtl } from '../../fixes/pass-ttl';
import { mayTouch } from '../../fixes/safety';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { mustLastExactly } from '../../patterns/expiry/exact-lifetimes';
import { lastingStringKeys, neverExpires } from '../../patterns/expiry/lasting-writes';
import { isTemporary } from '../../patterns/expiry/temporary-data';
import { mayBeWatched } from '../../patterns/expiry/watches';
import {
  entriesThrough,
  goesThrough,
  isPlaceOf,
  linksTo,
  othersIfFirst,
  usesElsewhere,
} from '../../patterns/keys/other-uses';
import type { Report, Rule } from '../rule';

export const requireTtl: Rule = {
  id: 'require-ttl',
  summary: 'A write to a key that is given no expiry.',
  severity: 'warning',
  fix: 'add a TTL, with or without jitter',
  seesThrough: true,
  isAboutServing: true,
  *check(context) {
    const isStore = context.settings.redis.role === 'store';
    for (const call of context.operations) {
      const keys = lastingStringKeys(context, call);
      if (keys.length > 0) {
        const expires = keys
          .flatMap((key) => usesElsewhere(context, key))
          .filter(({ command }) => EXPIRES.has(command));
        if (isStore && expires.length === 0) continue;
        yield {
          calls: [call],
          message: messages().expiry[expires.length > 0 ? 'expiredElsewhere' : 'noTtl']({ command: call.command }),
          ...(expires.length > 0 ? { atMost: 'info', related: linksTo(expires) } : weigh(context, call, keys)),
          fixes: () => stringFixes(context, call),
          callerFixes: () => (call.origin === 'direct' ? stringFixes(context, call) : [callerFix(context, call)]),
        };
      } else if (context.settings.preset === 'strict' && !isStore && createsLastingKey(context, call)) {
        yield {
          calls: [call],
          message: messages().expiry.neverExpired({ command: call.command }),
          fixes: () => [expireFix(context, call)],
        };
      }
    }
  },
};

/** Data that may be the only copy gets one info, at the first of its writes. */
function weigh(
  context: SourceContext,
  call: Operation,
  keys: Key[],
): Pick<Report, 'evidence' | 'byDefault' | 'related'> {
  const entries = keys.flatMap((key) => entriesThrough(context, call, key));
  const writes = entries.flatMap(({ uses }) => uses).filter(({ creates, expiry }) => creates && expiry === 'none');
  const callers = writes.filter((write) => !isPlaceOf(call, write) && goesThrough(write, call));
  if (keys.some((key) => isTemporary(context, call, key))) return { related: linksTo(callers) };
  const others = othersIfFirst(call, writes);
  const evidence = messages().evidence.onlyCopy;
  return others ? { evidence, related: linksTo([...callers, ...others]) } : { evidence, byDefault: 'hint' };
}

function createsLastingKey(context: SourceContext, call: Operation): boolean {
  const creates = COUNTER_WRITES.has(call.command) || COLLECTION_WRITES.has(call.command);
  return creates && call.key !== undefined && !call.key.isSpread && neverExpires(context, call, call.key);
}

function stringFixes(context: SourceContext, call: Operation): (Fix | undefined)[] {
  const { settings } = context;
  const seconds = settings.defaultTtlSeconds;
  const mayJitter = mayTouch(call, 'text') && !mustLastExactly(call);
  const jittered = mayJitter ? jitteredCode(String(seconds), seconds, settings.limits.maxTtlSeconds) : undefined;
  const plain = addExpiryOption(context, call, ['EX', String(seconds)]) ?? expireMset(context, call, seconds);
  const spread = jittered === undefined ? undefined : addExpiryOption(context, call, ['EX', jittered]);
  const since = call.command === 'GETSET' ? '6.2' : undefined;
  return [
    lifetimeFix(context, call, messages().expiry.addTtl({ seconds, since }), plain),
    since ? undefined : lifetimeFix(context, call, messages().expiry.addTtlWithJitter({ seconds }), spread),
  ].map((each) => expiring(call, each));
}

function callerFix(context: SourceContext, call: Operation): Fix | undefined {
  const seconds = context.settings.defaultTtlSeconds;
  const edits = passTtl(call, seconds) ?? passExpiryOption(call, seconds) ?? addTtlInScript(context, call, seconds);
  return expiring(call, lifetimeFix(context, call, messages().expiry.addTtl({ seconds }), edits));
}

function expireFix(context: SourceContext, call: Operation): Fix | undefined {
  const seconds = context.settings.defaultTtlSeconds;
  const title = messages().expiry.addTtl({ seconds, since: isCounter(call) ? '7.0' : undefined });
  const edits = addExpireCommand(context, call, seconds);
  const endsWatch = !call.batch && mayBeWatched(context, call);
  return expiring(call, endsWatch ? manualFix(title, edits) : lifetimeFix(context, call, title, edits));
}
