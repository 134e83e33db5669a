import {
  type CancellationToken,
  type CodeAction,
  CodeActionKind,
  CodeActionTriggerKind,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { bulkFixes, fixAll, type FixOptions } from '../fixer';
import { lintFile } from '../linter';
import type { Checked } from '../linter/finding';
import { messages } from '../messages';
import { changesBetween } from './changes';
import { toWorkspaceEdit } from './convert';
import { FIX_ALL_KIND } from './messages';
import { editOf, withSharedHelpers } from './multi-file-actions';
import { type Analysis, type Session, staleRequest } from './session';

/** How many of a rule's fixes are looked at to word its row in the menu. */
const SAMPLE_SIZE = 20;
/** For fixes that the user has chosen, and is waiting for. */
const CHOSEN_BUDGET_MS = 20_000;
/** The most findings that are fixed before anyone has asked, for an editor that takes nothing but plain edits. */
const MAX_UNCHOSEN = 50;

/** The command of a large "Fix all", for an editor that cannot resolve an action. Its argument is a `Deferred`. */
export const FIX_RULE_COMMAND = 'redisLint.fixRule';

/** A "Fix all" whose edit is worked out once it is chosen. */
export interface Deferred {
  uri: string;
  version: number;
  rule: string;
}

export interface RuleOffer {
  rule: string;
  title: string;
  findingCount: number;
}

/** The "Fix all" row of a rule that has several fixes in the file. */
export function ruleOffer({ findings }: Checked, rule: string): RuleOffer | undefined {
  let [count, isSafe] = [0, true];
  for (const fix of bulkFixes(findings, optionsFor(rule))) {
    isSafe &&= fix.safe;
    if (++count > SAMPLE_SIZE) break;
  }
  const title = messages().editor.fixAllOfRule({ rule, isSafe: isSafe && count <= SAMPLE_SIZE });
  const findingCount = findings.filter((finding) => finding.rule === rule).length;
  return count < 2 ? undefined : { rule, title, findingCount };
}

export async function ruleAction(
  session: Session,
  analysis: Analysis,
  { rule, title, findingCount }: RuleOffer,
): Promise<CodeAction[]> {
  const { support } = session;
  const action = { title, kind: CodeActionKind.QuickFix };
  const { uri, version } = analysis.document;
  const deferred: Deferred = { uri, version, rule };
  if (support.canResolve) return [{ ...action, data: deferred }];
  if (findingCount > SAMPLE_SIZE && support.canApplyEdits)
    return [{ ...action, command: { title, command: FIX_RULE_COMMAND, arguments: [deferred] } }];
  if (findingCount > MAX_UNCHOSEN) return [];
  const budgetMs = support.saveBudgetMs;
  const { edit } = await bulkEdit(session, analysis, { ...optionsFor(rule), budgetMs });
  return edit ? [{ ...action, edit }] : [];
}

export async function deferredEdit(
  session: Session,
  { uri, version, rule }: Deferred,
  token: CancellationToken,
): Promise<WorkspaceEdit | undefined> {
  const analysis = await session.current(uri, token);
  if (analysis?.document.version !== version) throw staleRequest();
  const { edit, problem } = await bulkEdit(session, analysis, { ...optionsFor(rule), budgetMs: CHOSEN_BUDGET_MS });
  if (problem) session.publisher.logNotFixed(analysis.file, problem);
  return edit;
}

/** Fix-on-save, and the command. An editor asks for this kind only when it means to apply it, so the edit comes along. */
export async function safeFixesAction(
  session: Session,
  analysis: Analysis,
  trigger: CodeActionTriggerKind | undefined,
): Promise<CodeAction[]> {
  const budgetMs = trigger === CodeActionTriggerKind.Invoked ? CHOSEN_BUDGET_MS : session.support.saveBudgetMs;
  const { edit, problem } = await bulkEdit(session, analysis, { budgetMs });
  if (problem) session.publisher.logNotFixed(analysis.file, problem);
  return edit ? [{ title: messages().editor.applySafeFixes, kind: FIX_ALL_KIND, edit }] : [];
}

function optionsFor(rule: string): FixOptions {
  return { rules: [rule], unsafe: true };
}

async function bulkEdit(
  session: Session,
  analysis: Analysis,
  options: FixOptions,
): Promise<{ edit?: WorkspaceEdit; problem?: string }> {
  const { project, publisher, support } = session;
  const { file, document, sources } = analysis;
  const { uri, version } = document;
  const start = performance.now();
  const first = lintFile(project, file, sources);
  const analysisMs = performance.now() - start;
  if (first.status !== 'checked') return {};
  const { result, fixCount, problem } = await fixAll(project, file, sources, first, { ...options, analysisMs });
  publisher.logFailures(file, first.failures);
  if (fixCount === 0) return { problem };
  // A safe fix adds no helper.
  const texts = options.unsafe ? await withSharedHelpers(session, analysis, first, result.text) : undefined;
  if (texts && texts.size > 1) return { edit: editOf(session, texts), problem };
  const changes = changesBetween(first.text, texts?.get(file) ?? result.text);
  return { edit: toWorkspaceEdit({ uri, version }, first.text, changes, support), problem };
}
