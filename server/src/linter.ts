import { type ConfigSources, settingsFor } from './config/discover';
import type { Settings } from './settings/settings';
import { callableAround } from './flow/functions';
import { indexesOf } from './indexing/indexes';
import type { WorkspaceIndex } from './indexing/workspace-index';
import { DIRECTIVE_PREFIX, hashComments, sourceComments } from './linter/directives';
import type { Checked, Failure, LintResult } from './linter/finding';
import { withIndirect } from './linter/indirect';
import { levelOf } from './linter/levels';
import { runRules } from './linter/run-rules';
import { suppress } from './linter/suppress';
import { vetFix } from './linter/vet-fix';
import { messages, reasonFor } from './messages';
import { mayUseRedis } from './model/command-calls';
import { contextOf, type SourceContext, type Workspace } from './model/context';
import type { FileModel } from './model/file-model';
import { unprovedCalls } from './patterns/unproved-calls';
import { isInUnusedWrapperMethod } from './patterns/unused-wrappers';
import { CONF_RULES, SOURCE_RULES } from './rules';
import type { Report } from './rules/rule';
import { requireInvalidation } from './rules/caching/require-invalidation';
import { isSoundCall } from './syntax/half-typed';
import { tokenAt } from './syntax/nodes';
import { syntaxErrors } from './syntax/parse';
import type { Unread } from './workspace/disk';
import { isDeclarationPath, isInNodeModules, isRedisConfPath, isSourcePath } from './workspace/paths';
import { type Project, unanalysed } from './workspace/project';

export function isLintable(file: string): boolean {
  return !isInNodeModules(file) && (isRedisConfPath(file) || (isSourcePath(file) && !isDeclarationPath(file)));
}

/**
 * The facade: a file in, findings out. `file` is a path as `normalizePath` gives it. While it `isTyped`, the keys that are
 * being typed count only once the index has caught up.
 */
export function lintFile(project: Project, file: string, sources: ConfigSources = {}, isTyped = false): LintResult {
  if (!isLintable(file)) return { status: 'ignored' };
  const found = settingsFor(project, file, sources);
  if ('broken' in found) return { status: 'misconfigured', config: found.broken };
  const { settings } = found;
  if (settings.isIgnored) return { status: 'ignored' };

  const contents = project.load(file);
  if ('problem' in contents) return skipped(contents);
  const result: Checked = {
    status: 'checked',
    text: contents.text,
    settings,
    calls: [],
    operations: [],
    uncheckedCalls: 0,
    findings: [],
    failures: [],
  };
  if (isRedisConfPath(file)) {
    result.findings = runRules(
      CONF_RULES,
      { text: contents.text, settings, isValkey: /valkey[^/]*$/i.test(file) },
      result.failures,
    );
    return suppress(result, hashComments(contents.text), true);
  }

  const index = project.memo.untracked(() => indexFor(project, file, sources, isTyped));
  // An open file does not wait for the index.
  const isWorthReading = (index.isLinked(file) ?? mayUseRedis(contents.text)) || hasStaleWrite(index, file, result);
  const problem = project.memo.ask(`problem ${file}`, () => index.problemOf(file));
  if (problem && (isWorthReading || problem.isFailure)) return skipped(problem);
  if (!isWorthReading && !contents.text.includes(DIRECTIVE_PREFIX)) return result;
  const parsed = project.parse(file);
  if ('problem' in parsed) return skipped(parsed);
  try {
    Object.assign(
      result,
      index.withModel(parsed.tree, settings, (model) =>
        checkSource(
          model,
          index.settle(file, settings),
          index.lists(file) ? index.workspace : undefined,
          result.failures,
        ),
      ),
    );
  } catch (error) {
    result.failures.push({ error });
  }
  const unread = result.failures.map(({ error }) => unanalysed(parsed.tree, error)).find(({ isFailure }) => !isFailure);
  if (unread) return skipped(unread);
  // A comment that silences an offer is still in use.
  const shown = suppress(
    { ...result, tree: parsed.tree },
    sourceComments(parsed.tree),
    syntaxErrors(parsed.tree).length === 0,
  );
  const offers = shown.findings.filter(({ isSilent }) => isSilent);
  return { ...shown, offers, findings: shown.findings.filter(({ isSilent }) => !isSilent) };
}

/** What the function round a place does with Redis, at the cost of that function alone. */
export function contextAt(
  project: Project,
  file: string,
  offset: number,
  sources: ConfigSources,
): SourceContext | undefined {
  const found = isLintable(file) && isSourcePath(file) ? settingsFor(project, file, sources) : undefined;
  const tree = found && 'settings' in found && !found.settings.isIgnored ? project.tree(file) : undefined;
  if (!tree || !found || 'broken' in found) return undefined;
  const { settings } = found;
  const index = indexesOf(project).of(file, sources);
  if (index.isLinked(file) === false) return undefined;
  const root = callableAround(tokenAt(tree, offset)) ?? tree;
  const toContext = ({ usage, operations }: FileModel): SourceContext =>
    contextOf({ file: tree, settings, usage }, operations);
  return index.withModel(tree, settings, toContext, root);
}

/** A writer of a cached record need have nothing else to do with Redis. */
function hasStaleWrite(index: WorkspaceIndex, file: string, { settings, failures }: Checked): boolean {
  if (levelOf(requireInvalidation, settings) === 'off') return false;
  try {
    return (index.workspace?.staleWritesIn(file).length ?? 0) > 0;
  } catch (error) {
    failures.push({ rule: requireInvalidation.id, error });
    return false;
  }
}

function skipped(unread: Unread): LintResult {
  return { status: 'skipped', reason: reasonFor(unread), isFailure: unread.isFailure };
}

function indexFor(project: Project, file: string, sources: ConfigSources, isTyped: boolean): WorkspaceIndex {
  const indexes = indexesOf(project);
  indexes.include([file], sources);
  const index = indexes.of(file, sources);
  index.catchUp(file, isTyped);
  return index;
}

function checkSource(
  { usage, operations }: FileModel,
  settings: Settings,
  workspace: Workspace | undefined,
  failures: Failure[],
): Pick<Checked, 'calls' | 'operations' | 'findings' | 'uncheckedCalls' | 'context'> {
  const { file } = usage;
  usage.creations = usage.creations.filter((creation) => isSoundCall(creation.node));
  const sound = operations.filter(({ node }) => isSoundCall(node));
  const direct = sound.filter(({ origin }) => origin === 'direct');
  const context = contextOf({ file, settings, usage, workspace }, direct);
  const whole = direct.length === sound.length ? context : contextOf(context, sound);
  const rules = whole === context ? SOURCE_RULES : withIndirect(SOURCE_RULES, context, whole);
  const uncheckedCalls = [...unprovedCalls(context).values()].flat().length;
  const isEmpty = sound.length + usage.creations.length + usage.scripts.in(file).length + uncheckedCalls === 0;
  const due = isEmpty ? rules.filter(({ needsNoOperation }) => needsNoOperation) : rules;
  const excuse = ({ calls = [] }: Report): string | undefined =>
    calls.length > 0 && calls.every((call) => isInUnusedWrapperMethod(context, call))
      ? messages().evidence.unusedMethod
      : undefined;
  const findings = runRules(due, context, failures, (fix, finding) => vetFix(context, fix, finding), excuse);
  return { calls: usage.calls, operations, context: whole, uncheckedCalls, findings };
}
