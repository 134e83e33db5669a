import { Census } from '../measure/census';
import { connector } from '../measure/connect';
import { Failure } from '../measure/connection';
import { judgeSettings } from '../measure/judge-settings';
import { type MeasuredFile, scan } from '../measure/scan';
import type { Gaps } from '../measure/shard-scan';
import { type Survey, survey } from '../measure/survey';
import { messages } from '../messages';
import { printable } from '../messages/wording';
import { inputsOf, type MeasureOptions, writeError } from './measure-inputs';
import { measuredJson, measuredTable } from './reporters/measured';
import { displayPath } from './run';
import { ScanProgress } from './scan-progress';
import { UsageError } from './usage-error';
import { printLine, writeWhole } from './write';

const REPORTERS = { text: measuredTable, json: measuredJson };
const COMMANDS_PER_KEY = 2;
/** Upstash's price. */
const DOLLARS_PER_COMMAND = 0.2 / 100_000;
const INTERRUPTED = 130;

/** `redis-lint measure`. Returns the exit status. */
export async function measure(options: MeasureOptions): Promise<number> {
  const { address, shapes, settings, out } = inputsOf(options);
  const connect = connector();
  const server = await survey(connect, address).catch(explainFailure);
  const total = keyCountOf(server);
  if (server.isBilled && !options.allowBilled) throw billError(total);

  const census = new Census(shapes, { prefix: options.prefix, words: options.word });
  const progress = new ScanProgress(total);
  const interruption = new AbortController();
  // A second Ctrl+C finds no listener, and ends the process.
  process.once('SIGINT', () => interruption.abort());
  const { file, gaps } = await scan(connect, server, census, {
    rate: options.rate,
    // An element takes a byte at the least.
    bigBytes: Math.min(settings.limits.maxElements, settings.limits.maxValueBytes),
    mayTouchAll: options.allLengths,
    signal: interruption.signal,
    onProgress: () => progress.show(census.keyCount),
  })
    .finally(() => progress.clear())
    .catch(explainFailure);

  try {
    writeWhole(out, `${JSON.stringify(file, null, 2)}\n`);
  } catch (error) {
    throw writeError(error);
  }
  printLine(REPORTERS[options.format](file, judgeSettings(server.shards, settings)));
  for (const note of notesOn(file, gaps, server, census)) console.error(note);
  console.error(printable(messages().measured.written({ keys: census.keyCount, file: displayPath(out) })));
  return interruption.signal.aborted && !file.isComplete ? INTERRUPTED : 0;
}

function keyCountOf({ shards }: Survey): number | undefined {
  const total = shards.reduce((sum, { keyCount = 0 }) => sum + keyCount, 0);
  return shards.some(({ keyCount }) => keyCount !== undefined) ? total : undefined;
}

function billError(keys: number | undefined): UsageError {
  const commands = (keys ?? 1_000_000) * COMMANDS_PER_KEY;
  return new UsageError(messages().measured.billed({ keys, commands, dollars: commands * DOLLARS_PER_COMMAND }));
}

function explainFailure(error: unknown): never {
  if (!(error instanceof Failure)) throw error;
  throw new UsageError(messages().measured.failures[error.kind] + (error.code ? ` (${error.code})` : ''));
}

function notesOn(file: MeasuredFile, gaps: Gaps, { shards, hasAllShards }: Survey, census: Census): string[] {
  const words = messages().measured;
  const databases = [...new Set(shards.flatMap(({ otherDatabases }) => otherDatabases))];
  return [
    gaps.refused.size > 0 && words.refused([...gaps.refused]),
    gaps.hasLeftLengths && words.lengthsLeft,
    gaps.movedKeys > 0 && words.moved(gaps.movedKeys),
    file.ambiguousKeys > 0 && words.ambiguous(file.ambiguousKeys),
    census.mayNeedPrefix && file.unmatched.length > 0 && words.prefixUnknown,
    databases.length > 0 && words.otherDatabases(databases),
    !hasAllShards && words.shardsUnknown,
    !file.isComplete && words.partial,
  ].filter((note) => typeof note === 'string');
}
