import { serverHas } from '../../config/settings';
import { changeExpiryKind, wordFor } from '../../fixes/change-expiry-kind';
import { placeOfTtl } from '../../fixes/change-ttl';
import { type Fix, manualFix, unsafeFix } from '../../fixes/fix';
import type { Expiry, RedisCall } from '../../model/call';
import type { SourceContext } from '../../model/context';
import { suggestsOnlyCopy } from '../../patterns/expiry/only-copy';
import { MILLISECOND, SECOND, type Time } from '../../patterns/expiry/time-names';
import { timeReader } from '../../patterns/expiry/time-units';
import type { Rule } from '../rule';

const TAKES: Record<Expiry['kind'], Required<Time>> = {
  EX: { unit: SECOND, role: 'duration' },
  PX: { unit: MILLISECOND, role: 'duration' },
  EXAT: { unit: SECOND, role: 'timestamp' },
  PXAT: { unit: MILLISECOND, role: 'timestamp' },
};

export const noTtlUnitMismatch: Rule = {
  id: 'no-ttl-unit-mismatch',
  summary: 'Milliseconds given as seconds, a timestamp given as a duration, or the reverse.',
  severity: 'warning',
  fix: 'use PX, EXAT or their kin',
  supersedes: ['max-ttl'],
  *check(context) {
    for (const call of context.calls) {
      const { expiry } = call;
      if (!expiry) continue;
      const time = timeReader(context)(expiry.argument.node);
      const unit = time.unit === SECOND || time.unit === MILLISECOND ? time.unit : undefined;
      const given = { unit, role: time.role ?? TAKES[expiry.kind].role };
      const fault = describeFault(TAKES[expiry.kind], given);
      if (!fault) continue;
      // No command takes minutes or hours.
      const kind = unit === time.unit ? kindFor(given, expiry) : undefined;
      const word = kind && wordFor(call, kind);
      yield {
        at: placeOfTtl(call, expiry),
        calls: [call],
        message: `${wordFor(call, expiry.kind)} ${fault}. ${word ? `Use ${word}, or convert` : 'Convert'} the value.`,
        fixes: () => [kind && useKind(context, call, expiry, kind)],
      };
    }
  },
};

function describeFault(takes: Required<Time>, given: Time): string | undefined {
  if (given.role !== takes.role) {
    return takes.role === 'duration'
      ? 'takes a duration but gets a timestamp, so the key lives for decades or more'
      : 'takes a timestamp but gets a duration, which is a moment in 1970, so the key is deleted at once';
  }
  if (given.unit === undefined || given.unit === takes.unit) return undefined;
  const isDuration = takes.role === 'duration';
  return takes.unit === SECOND
    ? `takes seconds but gets milliseconds, so the key ${isDuration ? 'lives a thousand times too long' : 'stays for thousands of years'}`
    : `takes milliseconds but gets seconds, so the key ${isDuration ? 'expires a thousand times too soon' : 'is deleted at once'}`;
}

/** A timestamp may be in either unit, but a duration with none is taken to be in the command's own. */
function kindFor({ unit, role }: Time, { kind }: Expiry): Expiry['kind'] | undefined {
  if (unit === undefined) return role === 'timestamp' ? undefined : kind === 'PXAT' ? 'PX' : 'EX';
  return `${unit === SECOND ? 'EX' : 'PX'}${role === 'timestamp' ? 'AT' : ''}`;
}

function useKind(context: SourceContext, call: RedisCall, expiry: Expiry, kind: Expiry['kind']): Fix | undefined {
  const isRecent = kind.endsWith('AT') && call.options.has(expiry.kind);
  if (isRecent && !serverHas(context.settings, '6.2')) return undefined;
  const title = `Use ${wordFor(call, kind)}${isRecent ? ' (Redis 6.2+)' : ''}`;
  const isShorter = kind.endsWith('AT') === expiry.kind.endsWith('AT') ? kind.startsWith('PX') : kind.endsWith('AT');
  return (isShorter && suggestsOnlyCopy(context, call) ? manualFix : unsafeFix)(
    title,
    changeExpiryKind(call, expiry.kind, kind),
  );
}
