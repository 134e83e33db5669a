import path from 'node:path';
import { modify } from 'jsonc-parser';
import { type CodeAction, CodeActionKind } from 'vscode-languageserver';
import { CONFIG_FILE_NAME } from '../config/discover';
import type { Checked, Finding } from '../linter/finding';
import { messages } from '../messages';
import { keyPattern } from '../patterns/expiry/persistent-keys';
import { requireTtl } from '../rules/expiry/require-ttl';
import { noUnwrittenKey } from '../rules/keyspace/no-unwritten-key';
import { nearestManifest } from '../workspace/manifest';
import { joinPath } from '../workspace/paths';
import { toFilesEdit } from './files-edit';
import type { Session } from './session';

/** Adds a key's shape to `persistentKeys` or `externalKeys`, in a new configuration file if there is none. */
export function declareKeyAction(session: Session, file: string, result: Checked, finding: Finding): CodeAction[] {
  const { settings } = result;
  const isExternal = finding.rule === noUnwrittenKey.id;
  const pattern = isExternal ? unwrittenPattern(result, file, finding) : lastingPattern(finding);
  // A pattern with no word in it would cover every key.
  if (!/[\p{L}\p{N}]/u.test(pattern) || !(settings.file || session.support.canEditFiles)) return [];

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
  const changes = modify(text, [isExternal ? 'externalKeys' : 'persistentKeys', -1], pattern, { formattingOptions });
  const edits = changes.map(({ offset, length, content }) => ({
    file: configFile,
    start: offset,
    end: offset + length,
    text: content,
  }));
  const title = (isExternal ? messages().keyspace.keyIsExternal : messages().editor.keyIsPermanent)({ pattern });
  return [{ title, kind: CodeActionKind.QuickFix, edit: toFilesEdit(session, edits) }];
}

function lastingPattern({ rule, calls }: Finding): string {
  const [key, ...others] = rule === requireTtl.id ? (calls[0]?.keys ?? []) : [];
  return key && others.length === 0 ? keyPattern(key.parts) : '';
}

function unwrittenPattern({ context }: Checked, file: string, { start }: Finding): string {
  const use = context?.workspace?.keyspace.usesIn(file).find(({ span }) => span.start === start);
  return use?.id?.replaceAll('\0', '*') ?? '';
}
