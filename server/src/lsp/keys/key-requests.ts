import {
  type CancellationToken,
  type Connection,
  type Location,
  LSPErrorCodes,
  type RenameParams,
  ResponseError,
  type TextDocumentPositionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { KeyUse } from '../../keyspace/key-use';
import { type Refusal, renameKey } from '../../keyspace/rename';
import { messages } from '../../messages';
import { printable } from '../../messages/wording';
import { Lines } from '../../syntax/lines';
import { relativePath } from '../../workspace/paths';
import { toRange } from '../convert';
import { toFilesEdit } from '../files-edit';
import { KEY_SHAPE, KEYS, RENAME_KEY } from '../messages';
import { type Analysis, type Session, staleRequest } from '../session';
import { uriOfPath } from '../uris';
import { keyAt, type KeyAt, keyBuiltAt, mayBeOnKey } from './key-at';
import { listKeys } from './key-list';
import { objectionTo } from './prove-rename';

type KeyAsked = KeyAt & { analysis: Analysis };

/** References, the definition and the rename of a key, and the list of all of them. */
export function answerKeyRequests(connection: Connection, session: Session): void {
  async function keyAsked(
    { textDocument, position }: TextDocumentPositionParams,
    token: CancellationToken,
    isByCommand = false,
  ): Promise<KeyAsked | undefined> {
    const analysis = await session.current(textDocument.uri, token);
    if (!analysis) return undefined;
    const { document, file } = analysis;
    const offset = document.offsetAt(position);
    const line = document.getText({
      start: { ...position, character: 0 },
      end: { line: position.line + 1, character: 0 },
    });
    if (!isByCommand && !mayBeOnKey(analysis, offset, line)) return undefined;
    await session.indexed(token);
    const key = keyAt(session, file, offset) ?? (isByCommand ? keyBuiltAt(session, analysis, offset) : undefined);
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
    return key ? locationsOf([...key.entry.uses, ...key.keyspace.searchesFor(key.entry)]) : null;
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
    return key?.isInText ? rename(session, key, params.newName) : null;
  });

  connection.onRequest(KEY_SHAPE, async (params: TextDocumentPositionParams, token: CancellationToken) => {
    const key = await keyAsked(params, token, true);
    return key?.entry.shape ?? null;
  });

  connection.onRequest(RENAME_KEY, async (params: RenameParams, token: CancellationToken) => {
    const key = await keyAsked(params, token, true);
    return key ? rename(session, key, params.newName) : null;
  });
}

async function rename(session: Session, { keyspace, entry, analysis }: KeyAsked, name: string): Promise<WorkspaceEdit> {
  const renamed = renameKey(keyspace, entry, name);
  if ('reason' in renamed) throw refusal(session, renamed);
  const { edits } = renamed;
  if (edits.length === 0) return toFilesEdit(session, []);
  const texts = (): (string | undefined)[] => edits.map(({ file }) => session.project.text(file));
  const before = texts();
  const objection = await objectionTo(session, { ...analysis, keyspace, entry }, renamed);
  if (objection) throw refusal(session, objection);
  if (texts().some((text, index) => text !== before[index])) throw staleRequest();
  // An annotation shows only in a preview, which the user may never open.
  const note = messages().keyspace.notMigrated;
  session.publisher.tell(note);
  return toFilesEdit(session, edits, note);
}

function refusal(session: Session, { reason, use }: Refusal): ResponseError {
  const folder = use && session.settings.folderOf(use.file);
  const line = reason === 'unknown' ? '' : `:${use?.line}`;
  const place = use ? printable((folder ? relativePath(folder, use.file) : use.file) + line) : '';
  return new ResponseError(LSPErrorCodes.RequestFailed, messages().keyspace.cannotRename[reason]({ place }));
}
