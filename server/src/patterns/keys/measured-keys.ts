import { ANY_TEXT } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry } from '../../keyspace/keyspace';
import type { Figures, Measurement } from '../../keyspace/measured';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Span } from '../../syntax/span';
import { ownEntries } from './other-uses';

export interface MeasuredQuestion {
  /** Whether a write can be the cause. */
  isCause(write: KeyUse, entry: KeyEntry): boolean;
  /** The message, when some figures show the fault. */
  describe(figures: Figures & Pick<Measurement, 'measuredAt' | 'isComplete'>, write: KeyUse): string | undefined;
}

/** The faults that the measured data shows, each at the file's first write of that key. */
export function* measuredFaults(
  context: SourceContext,
  { isCause, describe }: MeasuredQuestion,
): Iterable<{ at: Span; message: string; evidence: string | undefined }> {
  const { workspace } = context;
  const measured = workspace?.measured;
  if (!workspace || !measured) return;
  const words = messages().measured;
  for (const { entry, own } of ownEntries(context)) {
    const all = measured.of(entry);
    const write = all && own.find((use) => use.creates && isCause(use, entry));
    if (!all || !write) continue;
    // A part that stands for a whole key is expected to hold colons.
    const sure = describe(write.glob.includes(ANY_TEXT) ? all : { ...all, ...all.certain }, write);
    const message = sure ?? describe(all, write);
    if (!message) continue;
    const isRival = (other: KeyEntry): boolean =>
      other !== entry && other.uses.some(({ creates }) => creates) && measured.of(other)?.prefix === all.prefix;
    const hasRival = workspace.keyspace.entriesWith(entry.id).some(isRival);
    yield { at: write.name, message, evidence: hasRival ? words.otherWriter : sure ? undefined : words.looseMatch };
  }
}
