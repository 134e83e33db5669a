import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod/mini';
import { field } from '../project/manifest';
import { relativePath } from '../project/paths';
import { printable } from '../rules/wording';
import type { ReportedFinding } from './reported';
import { UsageError } from './usage-error';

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
export function writeBaseline(file: string, findings: ReportedFinding[]): void {
  const entries = new Map<string, Entry>();
  for (const finding of findings) {
    const entry = entryOf(file, finding);
    entries.set(idOf(entry), { ...entry, count: (entries.get(idOf(entry))?.count ?? 0) + 1 });
  }
  const lines = [...entries.keys()].sort().map((id) => `\n    ${JSON.stringify(entries.get(id))}`);
  try {
    writeFileAtomic.sync(file, `{\n  "version": ${FORMAT_VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`);
  } catch (error) {
    throw new UsageError(printable(`cannot write the baseline ${file} (${(error as NodeJS.ErrnoException).code})`));
  }
}

export function readBaseline(file: string): Baseline {
  const refuse = (reason: string): UsageError =>
    new UsageError(printable(`cannot use the baseline ${file}: ${reason}`));
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw refuse(code ? `it cannot be read (${code}). Make one with --write-baseline.` : 'it is not valid JSON.');
  }
  const version = field(json, 'version');
  if (typeof version === 'number' && version > FORMAT_VERSION)
    throw refuse(`its format version, ${version}, needs a newer redis-lint.`);
  const parsed = baselineSchema.safeParse(json);
  if (!parsed.success) throw refuse('it is not a file that --write-baseline wrote.');
  return { file, entries: parsed.data.findings };
}

/** The findings that the baseline does not cover. */
export function newFindings({ file, entries }: Baseline, findings: ReportedFinding[]): ReportedFinding[] {
  const remaining = new Map<string, number>();
  for (const entry of entries) remaining.set(idOf(entry), (remaining.get(idOf(entry)) ?? 0) + entry.count);
  return findings.filter((finding) => {
    const id = idOf(entryOf(file, finding));
    const left = remaining.get(id) ?? 0;
    remaining.set(id, left - 1);
    return left <= 0;
  });
}

/** Paths are relative to the baseline, so it works from any folder. */
function entryOf(baselineFile: string, { file, rule, fingerprint }: ReportedFinding): Entry {
  return {
    file: relativePath(path.dirname(path.resolve(baselineFile)), path.resolve(file)),
    rule,
    fingerprint,
    count: 1,
  };
}

function idOf({ file, rule, fingerprint }: Entry): string {
  return `${file}\0${rule}\0${fingerprint}`;
}
