import type { ts } from 'ts-morph';
import { DELETES, does, factsOf } from '../../commands/table';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { areAlternatives, isBefore } from '../../model/order';
import { sameExpression } from '../../model/sameness';
import { textOf } from '../../resolve/value';
import { hasNx } from '../caching/cache-commands';
import { isFill } from '../caching/fills';
import { areCallersAlone, mayRunAlone } from '../caching/mutual-exclusion';
import { isWatching } from '../expiry/watches';
import { callsAround } from '../keys/key-history';
import { checkOf } from './checks';
import type { Decision, Gap, Race } from './race';
import { takingOf } from './takings';
import { updateOf, valuesGivenTo } from './updates';

/** The races of a file, one for each read. */
export const racesIn = perAnalysis((context): Race[] => {
  const races = new Map<ts.Node, Race>();
  for (const write of context.operations) {
    for (const gap of gapsBefore(context, write)) {
      const decision = races.has(gap.read.node) ? undefined : decisionOf(context, gap);
      if (!decision || isClosed(context, gap, decision)) continue;
      races.set(gap.read.node, { ...gap, ...decision });
      break;
    }
  }
  return [...races.values()];
});

/** Nearest first. Two commands that one call sends are judged in the function that has both. */
function gapsBefore(context: SourceContext, write: Operation): Gap[] {
  const isPlain = !hasNx(write) && !write.options.has('IFEQ') && !write.inScript;
  if (!isPlain || !does(write.command, 'replace', 'increment', 'add', 'delete')) return [];
  const reads = write.keys.flatMap((key) => callsAround(context, write, key)).filter((read) => isReadFor(read, write));
  // A later read by the same command has the newer answer.
  const latest = reads.filter((read) => read.node === reads.findLast(({ command }) => command === read.command)?.node);
  return latest.reverse().map((read) => ({ read, write }));
}

function isReadFor(read: Operation, write: Operation): boolean {
  if (!does(read.command, 'get', 'count', 'inspect') || read.inScript || read.node === write.node) return false;
  if (read.batch && read.batch === write.batch) return false;
  return isBefore(read, write) && !areAlternatives(read, write) && coversWrite(read, write);
}

/** Whether a read looks at the whole key, or at the field or the member that is written. */
function coversWrite(read: Operation, write: Operation): boolean {
  const { type } = factsOf(read.command);
  if (type !== 'none' && type !== factsOf(write.command).type && !DELETES.has(write.command)) return false;
  if (!/^(?:HGET|HEXISTS|SISMEMBER)$/.test(read.command)) return true;
  const [one, other] = [read.args[1], write.args[1]];
  if (!one || !other) return false;
  const text = textOf(one.value);
  return sameExpression(one.node, other.node) || (text !== undefined && text === textOf(other.value));
}

function decisionOf(context: SourceContext, gap: Gap): Decision | undefined {
  return DELETES.has(gap.write.command) ? takingOf(context, gap) : (updateOf(context, gap) ?? checkOf(context, gap));
}

/** Whether a second caller is kept out, or does no harm. A lock's own commands are no sign of that. */
function isClosed(context: SourceContext, { read, write }: Gap, { kind }: Decision): boolean {
  if (isWatching(context, write) || isFill(context, write, valuesGivenTo(context, write))) return true;
  return kind !== 'lock' && (mayRunAlone(context, read.node) || areCallersAlone(context, read.node));
}
