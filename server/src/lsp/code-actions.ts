import { type CodeAction, CodeActionKind, type CodeActionParams, type Range } from 'vscode-languageserver';
import { applyFix } from '../fixes/edits/apply-fix';
import { applyEdits, type TextEdit } from '../fixes/edits/edit';
import { passesGate } from '../fixes/gate';
import { lintFile } from '../linter';
import type { Checked, Finding } from '../linter/finding';
import { disableForFile, disableForLine } from '../linter/suppression-edits';
import { messages } from '../messages';
import { unusedSuppression } from '../rules/comments/unused-suppression';
import { Lines } from '../syntax/lines';
import { ruleAction, ruleOffer, safeFixesAction } from './bulk-actions';
import { changesBetween } from './changes';
import { toDiagnostic, toWorkspaceEdit } from './convert';
import { menuFindings } from './menu-findings';
import { FIX_ALL_KIND } from './messages';
import { declareKeyAction } from './declare-key';
import { keyModuleAction, sharingAction } from './multi-file-actions';
import type { Analysis, Session } from './session';

export async function codeActions(
  session: Session,
  analysis: Analysis,
  { range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const isWanted = (kind: string): boolean =>
    context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? kind === CodeActionKind.QuickFix;
  return [
    ...(isWanted(CodeActionKind.QuickFix) ? await quickFixMenu(session, analysis, range) : []),
    ...(isWanted(FIX_ALL_KIND) ? await safeFixesAction(session, analysis, context.triggerKind) : []),
  ];
}

/** Each finding's fixes, then the "Fix all" rows, then the "Disable" rows. */
async function quickFixMenu(session: Session, analysis: Analysis, range: Range): Promise<CodeAction[]> {
  const { file, document, sources, result: known } = analysis;
  const onLines = ({ findings, offers = [] }: Checked): Finding[] =>
    menuFindings([...findings, ...offers], document, range);
  if (known.status !== 'checked' || onLines(known).length === 0) return [];
  // A fix may read files that the findings did not, so none is kept from one request to the next.
  const result = lintFile(session.project, file, sources);
  if (result.status !== 'checked') return [];

  const { uri, version } = document;
  const lines = new Lines(result.text);
  const action = (title: string, edits: TextEdit[] | undefined, isPreferred?: boolean): CodeAction[] => {
    if (!edits?.length || !passesGate(file, result.text, applyEdits(result.text, edits))) return [];
    const edit = toWorkspaceEdit({ uri, version }, result.text, edits, session.support);
    return [{ title, kind: CodeActionKind.QuickFix, edit, isPreferred }];
  };
  const menu: CodeAction[] = [];
  const add = (finding: Finding, actions: CodeAction[]): void => {
    for (const each of actions) menu.push({ ...each, diagnostics: [toDiagnostic(lines, finding)] });
  };

  const declareKey = (finding: Finding): void => add(finding, declareKeyAction(session, file, result, finding));
  const undeclared: Finding[] = [];

  // Fixes are asked for before any is applied, which can replace the project's tree.
  const findings = onLines(result);
  const fixesOfEach = findings.map((finding) => ({ finding, fixes: finding.fixes() }));
  const shown = findings.filter(({ isSilent }) => !isSilent);
  const firstOfEachRule = shown.filter((finding) => shown.find(({ rule }) => rule === finding.rule) === finding);
  const offers = firstOfEachRule.map((finding) => ({ finding, offer: ruleOffer(result, finding.rule) }));
  session.publisher.logFailures(file, result.failures);

  for (const { finding, fixes } of fixesOfEach) {
    for (const { title, isManual, edits } of fixes) {
      const fixed = await applyFix(session.project, file, result.text, edits);
      add(finding, await sharingAction(session, analysis, result, title, fixed));
      // VS Code moves a preferred action to the top, so only the one that is there may be preferred.
      const isPreferred = !isManual && menu.length === 0;
      add(finding, action(title, changesBetween(result.text, fixed), isPreferred));
    }
    add(finding, await keyModuleAction(session, analysis, result, finding));
    // Enter takes the first row, and a key is declared only by choice.
    if (menu.length > 0) declareKey(finding);
    else undeclared.push(finding);
  }
  for (const { finding, offer } of offers) if (offer) add(finding, await ruleAction(session, analysis, offer));
  for (const finding of firstOfEachRule.filter(({ rule }) => rule !== unusedSuppression.id)) {
    add(finding, action(messages().editor.disableForLine({ rule: finding.rule }), disableForLine(result, finding)));
    add(finding, action(messages().editor.disableForFile({ rule: finding.rule }), disableForFile(result, finding)));
  }
  undeclared.forEach(declareKey);
  return menu;
}
