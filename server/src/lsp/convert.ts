import {
  type Diagnostic,
  type DiagnosticRelatedInformation,
  type Location,
  DiagnosticSeverity,
  type Range,
  type TextEdit as ProtocolEdit,
  type VersionedTextDocumentIdentifier,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { clientTitle } from '../clients/libraries';
import type { BrokenConfig } from '../config/discover';
import { inTextOrder, type TextEdit } from '../fixes/edits/edit';
import { countCalls, type Finding, type LintResult } from '../linter/finding';
import { messages } from '../messages';
import { printable } from '../messages/wording';
import { rulePagePath } from '../rules/pages';
import { Lines } from '../syntax/lines';
import type { FilePlace, Related, Span } from '../syntax/span';
import type { EditSupport } from './capabilities';
import type { FileStatus } from './messages';
import { uriOfPath } from './uris';

const SOURCE = 'redis-lint';
const MAX_LISTED_OPERATIONS = 200;

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function toRange(lines: Lines, { start, end }: Span): Range {
  const [from, to] = [lines.placeOf(start), lines.placeOf(end)];
  return {
    start: { line: from.line - 1, character: from.column - 1 },
    end: { line: to.line - 1, character: to.column - 1 },
  };
}

export function toEdits(lines: Lines, edits: TextEdit[]): ProtocolEdit[] {
  return inTextOrder(edits).map((edit) => ({ range: toRange(lines, edit), newText: edit.text }));
}

export function toWorkspaceEdit(
  textDocument: VersionedTextDocumentIdentifier,
  text: string,
  changes: TextEdit[],
  { hasVersions }: EditSupport,
): WorkspaceEdit {
  const edits = toEdits(new Lines(text), changes);
  return hasVersions ? { documentChanges: [{ textDocument, edits }] } : { changes: { [textDocument.uri]: edits } };
}

export function toDiagnostic(lines: Lines, finding: Finding): Diagnostic {
  return {
    range: toRange(lines, finding),
    severity: SEVERITIES[finding.severity],
    source: SOURCE,
    code: finding.rule,
    codeDescription: { href: uriOfPath(rulePagePath(finding.rule)) },
    message: finding.message,
    relatedInformation: finding.related.length > 0 ? finding.related.map(toRelated) : undefined,
  };
}

function toRelated({ message, ...place }: Related): DiagnosticRelatedInformation {
  return { location: toLocation(place), message };
}

export function toLocation({ file, line, column }: FilePlace): Location {
  const start = { line: line - 1, character: column - 1 };
  return { uri: uriOfPath(file), range: { start, end: start } };
}

/** A file that could not be checked says so on its first line, or it would look clean. */
export function toDiagnostics(result: LintResult): Diagnostic[] {
  const words = messages().output;
  if (result.status === 'skipped' && result.isFailure) return [atTop(words.notChecked(result))];
  if (result.status !== 'checked' || result.findings.length + result.failures.length === 0) return [];
  const lines = new Lines(result.text);
  const failures = result.failures.map(({ rule, error }) => words.failedHere({ rule, cause: String(error) }));
  return [...[...new Set(failures)].map(atTop), ...result.findings.map((finding) => toDiagnostic(lines, finding))];
}

function atTop(message: string): Diagnostic {
  const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
  return { range, severity: DiagnosticSeverity.Warning, source: SOURCE, message: printable(message) };
}

export function toConfigDiagnostics({ text, problems }: BrokenConfig): Diagnostic[] {
  const lines = new Lines(text);
  return problems.map((problem) => ({
    range: toRange(lines, problem),
    severity: DiagnosticSeverity.Error,
    source: SOURCE,
    message: problem.message,
  }));
}

export function toStatus(uri: string, result: LintResult): FileStatus {
  const none = { uri, clients: [], callCount: 0, uncheckedCount: 0, operations: [] };
  if (result.status === 'ignored') return { ...none, state: 'ignored' };
  if (result.status === 'skipped') return { ...none, state: 'skipped', reason: result.reason };
  if (result.status === 'misconfigured') {
    return {
      ...none,
      state: 'misconfigured',
      reason: result.config.problems[0]?.message,
      configUri: uriOfPath(result.config.file),
    };
  }
  const names = [...result.calls, ...result.operations].map(({ client }) => clientTitle(client));
  const operations = result.operations.slice(0, MAX_LISTED_OPERATIONS).map(({ command, key, name }) => ({
    label: printable(`${command} ${key?.shape?.slice(0, 200) ?? ''}`.trim()),
    ...name.getSourceFile().getLineAndCharacterOfPosition(name.getStart()),
  }));
  const wrapped = new Set(result.operations.filter(({ origin }) => origin === 'wrapper').map(({ node }) => node));
  const counts = { callCount: countCalls(result) + wrapped.size, uncheckedCount: result.uncheckedCalls };
  const status = { uri, clients: [...new Set(names)], ...counts, operations };
  const [failure] = result.failures;
  return failure
    ? { ...status, state: 'failed', reason: messages().editor.failed(failure) }
    : { ...status, state: 'checked' };
}
