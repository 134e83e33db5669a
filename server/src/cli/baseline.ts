import fs from 'node:fs';
import * as z from 'zod/mini';
import { isLintable } from '../linter';
import { messages } from '../messages';
import { printable } from '../messages/wording';
import { ALL_RULES } from '../rules';
import { field } from '../workspace/manifest';
import { pathOfStored, realLocation, storedPath } from './baseline-paths';
import type { ReportedFinding } from './reported';
import { UsageError } from './usage-error';
import { writeWhole } from './write';

const FORMAT_VERSION = 1;

const entrySchema = z.object({
  file: z.string(),
  rule: z.string(),
  fingerprint: z.string(),
  count: z.int().check(z.minimum(1)),
});
const baselineSchema = z.object({ version: z.literal(FORMAT_VERSION), findings: z.array(entrySchema) });

type Entry = z.infer<typeof entrySchema>;

export interface Baseline {
  file: string;
  entries: Entry[];
}

/** Sorted, one entry to a line, and with no line numbers, so that it changes only when the findings do. */
export function writeBaseline(file: string, findings: ReportedFinding[], kept: Entry[]): void {
  const entries = new Map<string, Entry>();
  const found = findings.map(({ file: source, rule, fingerprint }) => ({
    file: storedPath(file, source),
    rule,
    fingerprint,
    count: 1,
  }));
  for (const entry of [...kept, ...found]) {
    entries.set(idOf(entry), { ...entry, count: (entries.get(idOf(entry))?.count ?? 0) + entry.count });
  }
  const lines = [...entries.keys()].sort().map((id) => `\n    ${JSON.stringify(entries.get(id))}`);
  try {
    writeWhole(file, `{\n  "version": ${FORMAT_VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`);
  } catch (error) {
    throw new UsageError(printable(messages().usage.baselineUnwritable(file, (error as NodeJS.ErrnoException).code)));
  }
}

/** The baseline that writing to `file` would replace, if any. Throws when the file holds something else. */
export function baselineToReplace(file: string): Baseline | undefined {
  const refuse = (reason: string): UsageError =>
    new UsageError(printable(messages().usage.baselineInTheWay(file, reason)));
  if (!fs.existsSync(file)) return undefined;
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw refuse(messages().usage.notAFile);
  return stats.size === 0 && !isLintable(file) ? undefined : parseBaseline(file, refuse);
}

export function readBaseline(file: string): Baseline {
  return parseBaseline(file, (reason) => new UsageError(printable(messages().usage.baselineUnusable(file, reason))));
}

function parseBaseline(file: string, refuse: (reason: string) => UsageError): Baseline {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw refuse(code ? messages().usage.baselineUnreadable(code) : messages().usage.notJson);
  }
  const version = field(json, 'version');
  if (typeof version === 'number' && version > FORMAT_VERSION) throw refuse(messages().usage.baselineTooNew(version));
  const parsed = baselineSchema.safeParse(json);
  if (!parsed.success) throw refuse(messages().usage.notABaseline);
  return { file, entries: parsed.data.findings };
}

/** The findings that the baseline does not cover. */
export function newFindings({ file, entries }: Baseline, findings: ReportedFinding[]): ReportedFinding[] {
  const remaining = new Map<string, number>();
  for (const entry of entries) {
    const id = idOf({ ...entry, file: pathOfStored(file, entry.file) });
    remaining.set(id, (remaining.get(id) ?? 0) + entry.count);
  }
  const unmatched = findings.filter((finding) => {
    // What a baseline recorded may since have come to be reported by a rule that says more.
    const rules = [finding.rule, ...(ALL_RULES.find(({ id }) => id === finding.rule)?.supersedes ?? [])];
    const ids = rules.map((rule) => idOf({ ...finding, rule, file: realLocation(finding.file) }));
    const id = ids.find((each) => (remaining.get(each) ?? 0) > 0);
    if (id) remaining.set(id, (remaining.get(id) ?? 0) - 1);
    return id === undefined;
  });
  const left = [...remaining].flatMap(([id, count]) => (count > 0 ? id : []));
  return unmatched.filter(({ rule, standsFor = [] }) => {
    const places = standsFor.map((caller) => idOf({ file: realLocation(caller), rule, fingerprint: '' }));
    const at = left.findIndex((id) => places.some((place) => id.startsWith(place)));
    if (at !== -1) left.splice(at, 1);
    return at === -1;
  });
}

function idOf({ file, rule, fingerprint }: Omit<Entry, 'count'>): string {
  return `${file}\0${rule}\0${fingerprint}`;
}
