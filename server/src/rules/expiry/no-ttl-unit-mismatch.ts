import { serverHas } from '../../config/settings';
import { changeExpiryKind, wordFor } from '../../fixes/change-expiry-kind';
import { placeOfTtl } from '../../fixes/change-ttl';
import { type Fix, manualFix, unsafeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { Expiry, Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { suggestsOnlyCopy } from '../../patterns/expiry/only-copy';
import { timeReader } from '../../patterns/expiry/time-units';
import { MILLISECOND, SECOND, type Time } from '../../patterns/vocabulary/time-names';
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
  seesThrough: true,
  *check(context) {
    for (const call of context.operations) {
      const { expiry } = call;
      if (!expiry) continue;
      const time = timeReader(context)(expiry.argument.node);
      const unit = time.unit === SECOND || time.unit === MILLISECOND ? time.unit : undefined;
      const given = { unit, role: time.role ?? TAKES[expiry.kind].role };
      const fault = faultOf(TAKES[expiry.kind], given);
      if (!fault) continue;
      // No command takes minutes or hours.
      const kind = unit === time.unit ? kindFor(given, expiry) : undefined;
      const word = kind && wordFor(call, kind);
      yield {
        at: placeOfTtl(call, expiry),
        calls: [call],
        message: messages().expiry.wrongUnit({
          word: wordFor(call, expiry.kind) ?? expiry.kind,
          takes: expiry.kind,
          fault,
          instead: word,
        }),
        fixes: () => [kind && useKind(context, call, expiry, kind)],
      };
    }
  },
};

function faultOf(takes: Required<Time>, given: Time): 'role' | 'unit' | undefined {
  if (given.role !== takes.role) return 'role';
  return given.unit === undefined || given.unit === takes.unit ? undefined : 'unit';
}

/** A timestamp may be in either unit, but a duration with none is taken to be in the command's own. */
function kindFor({ unit, role }: Time, { kind }: Expiry): Expiry['kind'] | undefined {
  if (unit === undefined) return role === 'timestamp' ? undefined : kind === 'PXAT' ? 'PX' : 'EX';
  return `${unit === SECOND ? 'EX' : 'PX'}${role === 'timestamp' ? 'AT' : ''}`;
}

function useKind(context: SourceContext, call: Operation, expiry: Expiry, kind: Expiry['kind']): Fix | undefined {
  const isRecent = kind.endsWith('AT') && call.options.has(expiry.kind);
  if (isRecent && !serverHas(context.settings, '6.2')) return undefined;
  const title = messages().expiry.useWord({ word: wordFor(call, kind) ?? kind, since: isRecent ? '6.2' : undefined });
  const isShorter = kind.endsWith('AT') === expiry.kind.endsWith('AT') ? kind.startsWith('PX') : kind.endsWith('AT');
  return (isShorter && suggestsOnlyCopy(context, call) ? manualFix : unsafeFix)(
    title,
    changeExpiryKind(call, expiry.kind, kind),
  );
}
