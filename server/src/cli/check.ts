import type { ConfigSources } from '../config/discover';
import { isAtLeastLevel, type Preset } from '../settings/settings';
import { levelOf } from '../linter/levels';
import { messages } from '../messages';
import { printable } from '../messages/wording';
import { kindOnDisk } from '../workspace/disk';
import { normalizePath } from '../workspace/paths';
import { baselineToReplace, newFindings, readBaseline, writeBaseline } from './baseline';
import { printDiff } from './diff';
import { type ReportedFinding, toReported } from './reported';
import { githubReport } from './reporters/github';
import { jsonReport } from './reporters/json';
import { sarifReport } from './reporters/sarif';
import { textReport } from './reporters/text';
import { ruleNamed } from './rule-named';
import { lintPaths } from './run';
import { UsageError } from './usage-error';
import { printLine } from './write';

const REPORTERS = { text: textReport, json: jsonReport, sarif: sarifReport, github: githubReport };

export interface CheckOptions {
  preset?: Preset;
  config?: string;
  rule?: string[];
  hints?: boolean;
  format: keyof typeof REPORTERS;
  fix?: boolean;
  unsafeFixes?: boolean;
  diff?: boolean;
  baseline?: string;
  writeBaseline?: string;
  failOn: 'warning' | 'error';
}

/** `redis-lint check`. Returns the exit status. */
export async function check(paths: string[], options: CheckOptions): Promise<number> {
  const rules = options.rule;
  const neverOn = new Set(rules?.map(ruleNamed));
  const sources = configSources(options);
  const known = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const replaced = options.writeBaseline === undefined ? undefined : baselineToReplace(options.writeBaseline);
  const fixOptions = { unsafe: options.unsafeFixes, rules };
  if (options.diff) {
    if (options.format !== 'text') throw new UsageError(messages().usage.diffWithFormat(options.format));
    return printDiff(paths, sources, fixOptions);
  }

  const showsHints = options.hints || rules !== undefined || options.format === 'json';
  const all: ReportedFinding[] = [];
  const fix = options.fix || options.unsafeFixes ? fixOptions : undefined;
  // Every rule runs whatever `--rule` says, since one can supersede another, or keep a suppression in use.
  const run = await lintPaths(paths, { sources, fix }, (file, result) => {
    for (const rule of neverOn) if (levelOf(rule, result.settings) !== 'off') neverOn.delete(rule);
    const findings = result.findings.filter(({ rule }) => rules?.includes(rule) ?? true);
    for (const finding of toReported(file, { ...result, findings }, showsHints)) all.push(finding);
  });
  for (const { id } of neverOn) console.error(`redis-lint: ${messages().usage.ruleIsOff(id)}`);

  // After a failure the list is incomplete, and would drop entries from a baseline that is there.
  const baselineToWrite = run.hasFailed ? undefined : options.writeBaseline;
  const ofOtherRules = replaced?.entries.filter(({ rule }) => rules && !rules.includes(rule)) ?? [];
  if (baselineToWrite !== undefined) writeBaseline(baselineToWrite, all, ofOtherRules);
  const fresh = baselineToWrite !== undefined ? [] : known ? newFindings(known, all) : all;
  const findings = fresh.filter(({ severity }) => severity !== 'hint' || showsHints);
  const baselineFile = baselineToWrite ?? options.baseline;
  const baseline = baselineFile === undefined ? undefined : { file: baselineFile, count: all.length - fresh.length };
  printLine(REPORTERS[options.format]({ findings, run, hiddenHints: fresh.length - findings.length, baseline }));

  if (run.hasFailed) return 2;
  return findings.some(({ severity }) => isAtLeastLevel(severity, options.failOn)) ? 1 : 0;
}

function configSources({ preset, config }: CheckOptions): ConfigSources {
  if (config !== undefined && kindOnDisk(config) !== 'file')
    throw new UsageError(printable(messages().usage.noSuchConfiguration(config)));
  return { preset, configFile: config && normalizePath(config) };
}
