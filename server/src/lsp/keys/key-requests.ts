import {
  type CancellationToken,
  type Connection,
  type Location,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import type { KeyUse } from '../../keyspace/key-use';
import { type Refusal, renameKey } from '../../keyspace/rename';
import { messages } from '../../messages';
import { printable } from '../../messages/wording';
import { Lines } from '../../syntax/lines';
import { placeIn } from '../../syntax/span';
import { relativePath } from '../../workspace/paths';
import { toRange } from '../convert';
import { toFilesEdit } from '../files-edit';
import { KEYS } from '../messages';
import type { Analysis, Session } from '../session';
import { uriOfPath } from '../uris';
import { keyAt, type KeyAt, mayBeOnKey } from './key-at';
import { listKeys } from './key-list';
import { leftBehind } from './left-behind';

/** References, the definition and the rename of a key, and the list of all of them. */
export function answerKeyRequests(connection: Connection, session: Session): void {
  async function keyAsked(
    { textDocument, position }: TextDocumentPositionParams,
    token: CancellationToken,
  ): Promise<(KeyAt & { analysis: Analysis }) | undefined> {
    const analysis = await session.current(textDocument.uri, token);
    if (!analysis) return undefined;
    const { document, file } = analysis;
    const offset = document.offsetAt(position);
    const line = document.getText({
      start: { ...position, character: 0 },
      end: { line: position.line + 1, character: 0 },
    });
    if (!mayBeOnKey(analysis, offset, line)) return undefined;
    await session.surveyed(token);
    const key = keyAt(session, file, offset);
    return key && { ...key, analysis };
  }

  const locationsOf = (uses: KeyUse[]): Location[] => {
    const places = new Map(uses.map((use) => [`${use.file} ${use.span.start}`, use]));
    const lines = new Map<string, Lines>();
    return Array.from(places.values(), ({ file, span }) => {
      if (!lines.has(file)) lines.set(file, new Lines(session.project.text(file) ?? ''));
      return {
        uri: session.openDocument(file)?.uri ?? uriOfPath(file),
        range: toRange(lines.get(file) as Lines, span),
      };
    });
  };

  connection.onRequest(KEYS, (...given: unknown[]) => listKeys(session, given.at(-1) as CancellationToken));

  connection.onReferences(async (params, token) => {
    const key = await keyAsked(params, token);
    return key ? locationsOf(key.entry.uses) : null;
  });

  connection.onDefinition(async (params, token) => {
    const key = await keyAsked(params, token);
    if (!key) return null;
    const { document } = key.analysis;
    // A name in a template's hole, or among a builder's arguments, has a definition of its own.
    const isInner = /[({]/.test(document.getText().slice(key.span.start, document.offsetAt(params.position)));
    return key.isInText || !isInner ? locationsOf(key.entry.uses.filter(({ creates }) => creates)) : null;
  });

  // On a name, the rename is the language's own.
  connection.onPrepareRename(async (params, token) => {
    const key = await keyAsked(params, token);
    if (!key?.isInText) return null;
    const span = { start: key.span.start - 1, end: key.span.end + 1 };
    return { range: toRange(new Lines(key.analysis.document.getText()), span), placeholder: key.entry.shape };
  });

  connection.onRenameRequest(async (params, token) => {
    const key = await keyAsked(params, token);
    if (!key?.isInText) return null;
    const edits = renameKey(key.keyspace, key.entry, params.newName);
    if (!Array.isArray(edits)) throw refusal(session, edits);
    const { project, surveyor } = session;
    const files = surveyor.surveys.of(key.analysis.file).servedFiles();
    const stray = leftBehind(project, files, key.keyspace, key.entry, edits);
    if (stray) throw refusal(session, { reason: 'leftBehind', use: placeIn(stray.getSourceFile(), stray.getStart()) });
    const note = messages().keyspace.notMigrated;
    if (!session.support.hasAnnotations && edits.length > 0) session.publisher.tell(note);
    return toFilesEdit(session, edits, note);
  });
}

function refusal(session: Session, { reason, use }: Refusal): ResponseError {
  const folder = use && session.settings.folderOf(use.file);
  const place = use ? printable(`${folder ? relativePath(folder, use.file) : use.file}:${use.line}`) : '';
  return new ResponseError(LSPErrorCodes.RequestFailed, messages().keyspace.cannotRename[reason]({ place }));
}
