import type { ConfigSources } from '../config/discover';
import { isAtLeastLevel, type Preset } from '../config/settings';
import { kindOnDisk } from '../project/disk';
import { normalizePath } from '../project/paths';
import { type ReportedFinding, toReported } from './reported';
import { jsonReport } from './reporters/json';
import { textReport } from './reporters/text';
import { lintPaths } from './run';
import { UsageError } from './usage-error';

export interface CheckOptions {
  preset?: Preset;
  config?: string;
  hints?: boolean;
  format: 'text' | 'json';
  failOn: 'warning' | 'error';
}

/** `redis-lint check`. Returns the exit status. */
export function check(paths: string[], options: CheckOptions): number {
  const findings: ReportedFinding[] = [];
  const run = lintPaths(paths, configSources(options), (file, result) => {
    for (const finding of toReported(file, result)) findings.push(finding);
  });
  console.log(options.format === 'json' ? jsonReport(findings, run) : textReport(findings, run, options));
  if (run.hasFailed) return 2;
  return findings.some(({ severity }) => isAtLeastLevel(severity, options.failOn)) ? 1 : 0;
}

function configSources({ preset, config }: CheckOptions): ConfigSources {
  if (config !== undefined && kindOnDisk(config) !== 'file')
    throw new UsageError(`no such configuration file: ${config}`);
  return { preset, configFile: config && normalizePath(config) };
}
