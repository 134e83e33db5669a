import type { ConfigSources } from '../config/discover';
import { isAtLeastLevel, type Preset } from '../config/settings';
import { kindOnDisk } from '../project/disk';
import { normalizePath } from '../project/paths';
import { printable } from '../rules/wording';
import { newFindings, readBaseline, writeBaseline } from './baseline';
import { type ReportedFinding, toReported } from './reported';
import { githubReport } from './reporters/github';
import { jsonReport } from './reporters/json';
import { sarifReport } from './reporters/sarif';
import { textReport } from './reporters/text';
import { lintPaths } from './run';
import { UsageError } from './usage-error';

const REPORTERS = { text: textReport, json: jsonReport, sarif: sarifReport, github: githubReport };

export interface CheckOptions {
  preset?: Preset;
  config?: string;
  hints?: boolean;
  format: keyof typeof REPORTERS;
  fix?: boolean;
  unsafeFixes?: boolean;
  baseline?: string;
  writeBaseline?: string;
  failOn: 'warning' | 'error';
}

/** `redis-lint check`. Returns the exit status. */
export function check(paths: string[], options: CheckOptions): number {
  const known = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const fix = options.fix || options.unsafeFixes ? { unsafe: options.unsafeFixes } : undefined;
  const all: ReportedFinding[] = [];
  const run = lintPaths(paths, { sources: configSources(options), fix }, (file, result) => {
    for (const finding of toReported(file, result)) all.push(finding);
  });

  // After a failure the list is incomplete, and would drop entries from a baseline that is there.
  const baselineToWrite = run.hasFailed ? undefined : options.writeBaseline;
  if (baselineToWrite !== undefined) writeBaseline(baselineToWrite, all);
  const fresh = baselineToWrite !== undefined ? [] : known ? newFindings(known, all) : all;
  const findings = fresh.filter(({ severity }) => severity !== 'hint' || options.hints || options.format === 'json');
  const baselineFile = baselineToWrite ?? options.baseline;
  const baseline = baselineFile === undefined ? undefined : { file: baselineFile, count: all.length - fresh.length };
  console.log(REPORTERS[options.format]({ findings, run, hiddenHints: fresh.length - findings.length, baseline }));

  if (run.hasFailed) return 2;
  return findings.some(({ severity }) => isAtLeastLevel(severity, options.failOn)) ? 1 : 0;
}

function configSources({ preset, config }: CheckOptions): ConfigSources {
  if (config !== undefined && kindOnDisk(config) !== 'file')
    throw new UsageError(printable(`no such configuration file: ${config}`));
  return { preset, configFile: config && normalizePath(config) };
}
