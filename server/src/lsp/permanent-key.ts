import path from 'node:path';
import { modify } from 'jsonc-parser';
import { type CodeAction, CodeActionKind, type WorkspaceEdit } from 'vscode-languageserver';
import { CONFIG_FILE_NAME } from '../config/discover';
import type { Checked, Finding } from '../linter/finding';
import { messages } from '../messages';
import { keyPattern } from '../patterns/expiry/persistent-keys';
import { requireTtl } from '../rules/expiry/require-ttl';
import { Lines } from '../syntax/lines';
import { nearestManifest } from '../workspace/manifest';
import { joinPath } from '../workspace/paths';
import { type EditSupport, toEdits } from './convert';
import type { Session } from './session';
import { uriOfPath } from './uris';

/** On `require-ttl`: adds the key's shape to `persistentKeys`, in a new configuration file if there is none. */
export function permanentKeyAction(
  session: Session,
  file: string,
  { settings }: Checked,
  finding: Finding,
  support: EditSupport,
): CodeAction[] {
  const [key, ...others] = finding.rule === requireTtl.id ? (finding.calls[0]?.keys ?? []) : [];
  const pattern = key && others.length === 0 ? keyPattern(key.parts) : '';
  // A pattern with no word in it would cover every key.
  if (!/[\p{L}\p{N}]/u.test(pattern) || !(settings.file || (support.canCreateFiles && support.hasVersions))) return [];

  const { project } = session;
  const folder = session.settings.folderOf(file) ?? path.dirname(nearestManifest(project, file) ?? file);
  const configFile = settings.file ?? joinPath(folder, CONFIG_FILE_NAME);
  const text = settings.file ? (project.text(settings.file) ?? '') : '';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    insertFinalNewline: text === '',
  };
  const changes = modify(text, ['persistentKeys', -1], pattern, { formattingOptions });
  const edits = toEdits(
    new Lines(text),
    changes.map(({ offset, length, content }) => ({ start: offset, end: offset + length, text: content })),
  );

  const { uri = uriOfPath(configFile), version = null } = session.openDocument(configFile) ?? {};
  const creation = settings.file ? [] : [{ kind: 'create' as const, uri }];
  const edit: WorkspaceEdit = support.hasVersions
    ? { documentChanges: [...creation, { textDocument: { uri, version }, edits }] }
    : { changes: { [uri]: edits } };
  return [{ title: messages().editor.keyIsPermanent({ pattern }), kind: CodeActionKind.QuickFix, edit }];
}
