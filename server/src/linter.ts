import type { ts } from 'ts-morph';
import { type ConfigSources, settingsFor } from './config/discover';
import type { Settings } from './config/settings';
import { DIRECTIVE_PREFIX, hashComments, sourceComments } from './linter/directives';
import type { Checked, Failure, LintResult } from './linter/finding';
import { isSoundCall } from './linter/half-typed';
import { runRules } from './linter/run-rules';
import { suppress } from './linter/suppress';
import { vetFix } from './linter/vet-fix';
import { CallIndex } from './model/call-index';
import { mayUseRedis } from './model/command-calls';
import { RedisUsage } from './model/usage';
import { CONF_RULES, SOURCE_RULES } from './rules';
import { syntaxErrors } from './syntax/parse';
import { isDeclarationPath, isInNodeModules, isRedisConfPath, isSourcePath } from './workspace/paths';
import type { Project } from './workspace/project';

export function isLintable(file: string): boolean {
  return !isInNodeModules(file) && (isRedisConfPath(file) || (isSourcePath(file) && !isDeclarationPath(file)));
}

/** The facade: a file in, findings out. `file` is a path as `normalizePath` gives it. */
export function lintFile(project: Project, file: string, sources: ConfigSources = {}): LintResult {
  if (!isLintable(file)) return { status: 'ignored' };
  const found = settingsFor(project, file, sources);
  if ('broken' in found) return { status: 'misconfigured', config: found.broken };
  const { settings } = found;
  if (settings.isIgnored) return { status: 'ignored' };

  const contents = project.load(file);
  if ('problem' in contents) return { status: 'skipped', reason: contents.problem };
  const result: Checked = { status: 'checked', text: contents.text, settings, calls: [], findings: [], failures: [] };
  if (isRedisConfPath(file)) {
    result.findings = runRules(CONF_RULES, { text: contents.text, settings }, result.failures);
    return suppress(result, hashComments(contents.text), true);
  }

  if (!mayUseRedis(contents.text) && !contents.text.includes(DIRECTIVE_PREFIX)) return result;
  const parsed = project.parse(file);
  if ('problem' in parsed) return { status: 'skipped', reason: parsed.problem };
  try {
    Object.assign(result, checkSource(project, parsed.tree, settings, result.failures));
  } catch (error) {
    result.failures.push({ error });
  }
  // The parser reads a chain of thousands of operators in a loop, and a rule that follows it may not.
  if (result.failures.some(isStackOverflow)) return { status: 'skipped', reason: 'it is nested too deeply to analyse' };
  return suppress(
    { ...result, tree: parsed.tree },
    sourceComments(parsed.tree),
    syntaxErrors(parsed.tree).length === 0,
  );
}

function checkSource(
  project: Project,
  file: ts.SourceFile,
  settings: Settings,
  failures: Failure[],
): Pick<Checked, 'calls' | 'findings'> {
  const usage = new RedisUsage(project, file, settings);
  if (usage.calls.length === 0 && usage.creations.length === 0) return { calls: [], findings: [] };
  const calls = usage.calls.filter((call) => isSoundCall(call.node) && !usage.ambiguousCalls.has(call));
  usage.creations = usage.creations.filter((creation) => isSoundCall(creation.node));
  const context = { file, settings, calls, usage, index: new CallIndex(calls) };
  const findings = runRules(SOURCE_RULES, context, failures, (fix, finding) => vetFix(file, fix, finding));
  return { calls: usage.calls, findings };
}

function isStackOverflow({ error }: Failure): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}
