import { serverHas } from '../../settings/settings';
import { changeExpiryKind, wordFor } from '../../fixes/change-expiry-kind';
import { placeOfTtl } from '../../fixes/change-ttl';
import type { Fix } from '../../fixes/fix';
import { lifetimeFix } from '../../fixes/lifetime-fix';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Expiry, Operation } from '../../model/operation';
import { configuredTtls, likelyUnit } from '../../patterns/caching/cache-ttls';
import { timeReader } from '../../patterns/expiry/time-units';
import { MILLISECOND, SECOND, type Time } from '../../patterns/vocabulary/time-names';
import { calledName } from '../../syntax/nodes';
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
  needsNoOperation: true,
  *check(context) {
    for (const { expiry, at, name } of configuredTtls(context)) {
      const { fault } = judge(context, expiry, true);
      if (fault) yield { at, message: messages().expiry.wrongUnit({ word: name, takes: expiry.kind, fault }) };
    }
    for (const call of context.operations) {
      const { fieldExpiry } = call;
      const fieldFault = fieldExpiry && judge(context, fieldExpiry, false).fault;
      if (fieldExpiry && fieldFault) {
        const message = messages().expiry.wrongUnit({ word: call.command, takes: fieldExpiry.kind, fault: fieldFault });
        yield { at: placeOfTtl(call, fieldExpiry), calls: [call], message };
      }
      const expiry = call.expiry && asPassed(call.expiry);
      if (!expiry) continue;
      const { fault, kind } = judge(context, expiry, call.cache !== undefined);
      if (!fault) continue;
      const isOwn = call.origin !== 'wrapper' && call.origin !== 'library';
      const word = kind && isOwn ? wordFor(call, kind) : undefined;
      yield {
        at: placeOfTtl(call, expiry),
        calls: [call],
        message: messages().expiry.wrongUnit({
          word: isOwn ? (wordFor(call, expiry.kind) ?? expiry.kind) : `${calledName(call.node)}()`,
          takes: expiry.kind,
          fault,
          instead: word,
        }),
        fixes: () => [kind && useKind(context, call, expiry, kind)],
      };
    }
  },
};

/** What is wrong with a TTL, and the kind of expiry that would take it as it is. */
function judge(
  context: SourceContext,
  expiry: Expiry,
  isCaches: boolean,
): { fault?: 'role' | 'unit'; kind?: Expiry['kind'] } {
  const time = timeReader(context)(expiry.argument.node);
  const known = time.unit ?? (isCaches ? likelyUnit(context, expiry) : undefined);
  const unit = known === SECOND || known === MILLISECOND ? known : undefined;
  const given = { unit, role: time.role ?? TAKES[expiry.kind].role };
  // No command takes minutes or hours.
  return { fault: faultOf(TAKES[expiry.kind], given), kind: unit === known ? kindFor(given, expiry) : undefined };
}

/** The TTL as a wrapper's caller gives it, in the unit that the wrapper takes. No command takes minutes or hours. */
function asPassed(expiry: Expiry): Expiry | undefined {
  if (!expiry.passed) return expiry;
  const { node, secondsPerUnit } = expiry.passed;
  const kind = secondsPerUnit === 1 ? 'EX' : secondsPerUnit === 0.001 ? 'PX' : undefined;
  return kind && { ...expiry, kind, argument: expiry.argument.with({ node }) };
}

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
  return lifetimeFix(context, call, title, changeExpiryKind(call, expiry.kind, kind));
}
