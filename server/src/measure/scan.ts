import { MEASURED_VERSION, type MeasuredShape } from '../keyspace/measured';
import type { Census, UnmatchedGroup } from './census';
import type { Connect } from './connection';
import { type Gaps, type ScanOptions, ShardScan } from './shard-scan';
import { type Shard, type Survey, using } from './survey';

/** The measured file. Its texts come from the code, or from lists of allowed values, and never from the data. */
export interface MeasuredFile {
  version: typeof MEASURED_VERSION;
  measuredAt: string;
  isComplete: boolean;
  server: Pick<Shard, 'product' | 'version' | 'settings'> & { shards: number; database: number };
  shapes: MeasuredShape[];
  unmatched: UnmatchedGroup[];
  /** The keys that fit several shapes equally. */
  ambiguousKeys: number;
}

/** Scans the shards one after another. */
export async function scan(
  connect: Connect,
  { shards, hasAllShards }: Survey,
  census: Census,
  options: ScanOptions,
): Promise<{ file: MeasuredFile; gaps: Gaps }> {
  const measuredAt = new Date().toISOString().replace(/\.\d+/, '');
  const gaps: Gaps = { refused: new Set(), movedKeys: 0, hasLeftLengths: false };
  let hasEnded = true;
  for (const { address } of shards) {
    hasEnded &&=
      !options.signal.aborted &&
      (await using(connect, address, (connection) => new ShardScan(connection, census, gaps, options).run()));
  }
  const isComplete = hasEnded && hasAllShards && gaps.movedKeys === 0;
  const { product, version, settings, address } = shards[0] as Shard;
  const file: MeasuredFile = {
    version: MEASURED_VERSION,
    measuredAt,
    isComplete,
    server: { product, version, shards: shards.length, database: address.database, settings },
    shapes: census.shapes(isComplete),
    unmatched: census.unmatched(),
    ambiguousKeys: census.ambiguous.keys,
  };
  return { file, gaps };
}
