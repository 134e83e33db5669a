import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from 'vscode-languageserver';
import type { TextEdit } from '../edits/edit';
import { bulkFixes, fixAll, type FixOptions } from '../fixer';
import { lintFile } from '../linter';
import type { Checked, Finding } from '../linter/finding';
import { disableForFile, disableForLine } from '../linter/suppression-edits';
import { sharedEnds } from '../project/shared-ends';
import { Lines } from '../project/lines';
import { unusedSuppression } from '../rules/unused-suppression';
import { type EditSupport, toDiagnostic, toEdits } from './convert';
import { FIX_ALL_KIND } from './messages';
import { permanentKeyAction } from './permanent-key';
import type { Analysis, Session } from './session';

export function codeActions(
  session: Session,
  analysis: Analysis,
  { range, context }: CodeActionParams,
  support: EditSupport,
): CodeAction[] {
  const { file, document, sources } = analysis;
  const [from, to] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  const isInRange = ({ start, end }: Finding): boolean => start <= to && from <= end;
  const isWanted = (kind: string): boolean =>
    context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? kind === CodeActionKind.QuickFix;
  if (analysis.result.status !== 'checked' || !(isWanted(FIX_ALL_KIND) || analysis.result.findings.some(isInRange)))
    return [];

  // A fix may read files that the findings did not, so none is kept from one request to the next.
  const result = lintFile(session.project, file, sources);
  if (result.status !== 'checked') return [];
  const lines = new Lines(result.text);
  const toWorkspaceEdit = (edits: TextEdit[]): WorkspaceEdit =>
    support.hasVersions
      ? {
          documentChanges: [
            { textDocument: { uri: document.uri, version: document.version }, edits: toEdits(lines, edits) },
          ],
        }
      : { changes: { [document.uri]: toEdits(lines, edits) } };
  const action = (
    title: string,
    edits: TextEdit[] | undefined,
    kind: string = CodeActionKind.QuickFix,
  ): CodeAction[] => (edits?.length ? [{ title, kind, edit: toWorkspaceEdit(edits) }] : []);
  const bulkEdits = (options: FixOptions): TextEdit[] => {
    const { passes, result: fixed } = fixAll(session.project, file, sources, result, options);
    return passes.length > 1 ? [difference(result.text, fixed.text)] : (passes[0] ?? []);
  };

  const findings = isWanted(CodeActionKind.QuickFix) ? result.findings.filter(isInRange) : [];
  const about = (finding: Finding, actions: CodeAction[]): CodeAction[] =>
    actions.map((each) => ({ ...each, diagnostics: [toDiagnostic(lines, finding)] }));
  const fixes = findings.flatMap((finding) =>
    about(finding, [
      ...finding
        .fixes()
        .flatMap((fix, index) =>
          action(fix.title, fix.edits).map((each) => ({ ...each, isPreferred: fix.safe && index === 0 })),
        ),
      ...permanentKeyAction(session, file, result, finding, support),
    ]),
  );
  const firstOfEachRule = findings.filter(
    (finding, index) => findings.findIndex(({ rule }) => rule === finding.rule) === index,
  );
  const ruleFixes = firstOfEachRule.flatMap((finding) => {
    const title = fixRuleTitle(result, finding.rule);
    return title ? about(finding, action(title, bulkEdits({ rule: finding.rule, unsafe: true }))) : [];
  });
  const silencers = firstOfEachRule
    .filter(({ rule }) => rule !== unusedSuppression.id)
    .flatMap((finding) =>
      about(finding, [
        ...action(`Disable ${finding.rule} for this line`, disableForLine(result, finding)),
        ...action(`Disable ${finding.rule} for this file`, disableForFile(result, finding)),
      ]),
    );
  const everything = isWanted(FIX_ALL_KIND)
    ? action('Apply all safe Redis Lint fixes', bulkEdits({}), FIX_ALL_KIND)
    : [];
  session.publisher.logFailures(file, result.failures);
  return [...fixes, ...ruleFixes, ...silencers, ...everything];
}

function fixRuleTitle({ findings }: Checked, rule: string): string | undefined {
  const fixes = bulkFixes(findings, { rule, unsafe: true });
  if (fixes.length < 2) return undefined;
  return `Fix all ${rule} findings in this file${fixes.every(({ safe }) => safe) ? '' : ' (review the result)'}`;
}

/** One edit from the first line that differs to the last. */
function difference(before: string, after: string): TextEdit {
  const [old, fresh] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const { head, tail } = sharedEnds(old, fresh);
  const start = old.slice(0, head).join('').length;
  const kept = old.slice(old.length - tail).join('').length;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}
