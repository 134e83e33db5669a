import type { WorkspaceEdit } from 'vscode-languageserver';
import type { TextEdit } from '../fixes/edits/edit';
import { Lines } from '../syntax/lines';
import { addTo } from '../syntax/nodes';
import { toEdits } from './convert';
import { Session } from './session';
import { uriOfPath } from './uris';

/** One edit of several files, which may create some. An editor that can shows the `note` in its preview. */
export function toFilesEdit(session: Session, changes: (TextEdit & { file: string })[], note?: string): WorkspaceEdit {
  const { project, support } = session;
  const byFile = new Map<string, TextEdit[]>();
  for (const change of changes) addTo(byFile, change.file, change);
  const annotation = note !== undefined && support.hasAnnotations ? { annotationId: 'review' } : undefined;
  const files = Array.from(byFile, ([file, own]) => {
    const { uri = uriOfPath(file), version = null } = session.openDocument(file) ?? {};
    const isNew = project.kind(file) === 'missing';
    const edits = toEdits(new Lines(isNew ? '' : (project.text(file) ?? '')), own);
    return { uri, version, isNew, edits: edits.map((edit) => ({ ...edit, ...annotation })) };
  });
  if (!support.hasVersions) return { changes: Object.fromEntries(files.map(({ uri, edits }) => [uri, edits])) };
  return {
    documentChanges: files.flatMap(({ uri, version, isNew, edits }) => [
      ...(isNew ? [{ kind: 'create' as const, uri }] : []),
      { textDocument: { uri, version }, edits },
    ]),
    // VS Code leaves an edit that needs confirmation unticked, so that Apply does nothing.
    changeAnnotations: annotation && { review: { label: note ?? '', needsConfirmation: false } },
  };
}
