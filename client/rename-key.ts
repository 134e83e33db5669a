import { Range, Uri, window, workspace } from 'vscode';
import type { LanguageClient, WorkspaceEdit } from 'vscode-languageclient/node';
import { KEY_SHAPE, type ListedKey, RENAME_KEY } from '../server/src/lsp/messages';
import { messages } from '../server/src/messages';

/** With no key from the view, the one at the cursor. The editor's own rename would take a builder's call for its function. */
export async function renameKey(client: LanguageClient, key: ListedKey | undefined): Promise<void> {
  if (key?.text) {
    const document = await workspace.openTextDocument(Uri.parse(key.text.uri));
    const position = document.positionAt(key.text.offset);
    await window.showTextDocument(document, { selection: new Range(position, position) });
  }
  const words = messages().keyspace;
  const editor = window.activeTextEditor;
  const place =
    editor && client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  const shape = place && (await client.sendRequest<string | null>(KEY_SHAPE, place));
  if (!shape) return void window.showInformationMessage(words.noKeyHere);
  const title = words.heading({ key: shape });
  const newName = await window.showInputBox({ title, value: shape, prompt: words.notMigrated });
  if (newName === undefined) return;
  try {
    const edit = await client.sendRequest<WorkspaceEdit | null>(RENAME_KEY, { ...place, newName });
    if (edit)
      await workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit), { isRefactoring: true });
  } catch (error) {
    void window.showErrorMessage((error as Error).message);
  }
}
