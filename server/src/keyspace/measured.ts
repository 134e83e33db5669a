import * as z from 'zod/mini';
import { addTo } from '../syntax/nodes';
import type { Unread } from '../workspace/disk';
import { joinPath } from '../workspace/paths';
import type { Project } from '../workspace/project';
import type { KeyEntry } from './keyspace';

export const MEASURED_FILE_NAME = 'redis-lint-measured.json';
export const MEASURED_VERSION = 1;
/** Keys lapse together when they do so within this time. */
export const TOGETHER_SECONDS = 10;

const HOLE = /<[^<>]*>/g;

const count = z.number().check(z.minimum(0));
/** Null is "unknown", and never stands for zero. */
const fact = z._default(z.nullable(count), null);
const figures = z.object({
  keys: count,
  bytes: fact,
  longestString: fact,
  mostElements: fact,
  withoutTtl: fact,
  expiringTogether: fact,
});
const measuredShape = z.extend(figures, {
  shape: z.string(),
  prefix: z.nullable(z.string()),
  /** Given when some keys may be other code's: the figures without those. */
  certain: z.optional(figures),
});
const measuredFile = z.object({
  version: z.literal(MEASURED_VERSION),
  measuredAt: z.iso.datetime({ offset: true }),
  isComplete: z.boolean(),
  server: z.optional(z.object({ database: z.optional(count) })),
  shapes: z.array(measuredShape),
});

export type Figures = z.infer<typeof figures>;
export type MeasuredShape = z.infer<typeof measuredShape>;
export type Measurement = MeasuredShape & { measuredAt: string; isComplete: boolean };

/** What `redis-lint measure` found, to be looked up by the keys of the code as it is now. */
export class Measured {
  private readonly byIdentity = new Map<string, MeasuredShape[]>();

  constructor(private readonly file: z.infer<typeof measuredFile>) {
    for (const each of file.shapes) addTo(this.byIdentity, identityOf(each), each);
  }

  of(entry: KeyEntry): Measurement | undefined {
    const { measuredAt, isComplete, server } = this.file;
    if (server?.database !== undefined && !mayBeInDatabase(entry, server.database)) return undefined;
    const prefix = readablePrefix(entry);
    const alike = this.byIdentity.get(identityOf({ prefix, shape: entry.shape })) ?? [];
    const [only, ...others] = alike.length > 1 ? alike.filter((each) => each.prefix === prefix) : alike;
    return only && others.length === 0 ? { ...only, measuredAt, isComplete } : undefined;
  }
}

/** Nothing when the workspace has not been measured. */
export function readMeasured(project: Project, root: string): Measured | Unread | undefined {
  const file = joinPath(root, MEASURED_FILE_NAME);
  if (project.kind(file) !== 'file') return undefined;
  const contents = project.load(file);
  return 'problem' in contents ? contents : project.layoutFact(`measured ${file}`, () => parseMeasured(contents.text));
}

/** False only when the source shows another database for every use. */
export function mayBeInDatabase({ uses }: KeyEntry, database: number): boolean {
  return uses.some(({ redis }) => (redis.address.database ?? String(database)) === String(database));
}

/** Null for a prefix that is set at run time, wholly or in part. */
export function readablePrefix({ prefix }: Pick<KeyEntry, 'prefix'>): string | null {
  return prefix === undefined || prefix.search(HOLE) !== -1 ? null : prefix;
}

/** A parser's error would quote the text, so there is none. */
export function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseMeasured(text: string): Measured | Unread {
  const json = jsonOrNothing(text);
  const parsed = measuredFile.safeParse(json);
  if (parsed.success) return new Measured(parsed.data);
  const isLater = z.object({ version: z.number().check(z.gt(MEASURED_VERSION)) }).safeParse(json).success;
  return { problem: isLater ? 'measuredByLater' : 'measuredDamaged' };
}

/** It outlives the renaming of a variable. */
function identityOf({ prefix, shape }: Pick<MeasuredShape, 'prefix' | 'shape'>): string {
  return (prefix ?? '') + shape.replace(HOLE, '\0');
}
