import { existsSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startServer } from '../support/lsp-client.mjs';
import { makeWorkspace } from '../support/workspace';

export const EVERYTHING = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };

/** A workspace with the bundled server running on it. */
export async function editor(files = {}, setup = {}) {
  const workspace = makeWorkspace(files);
  const client = await startServer({
    folders: [workspace.uri()],
    ...setup,
    options: { debounceMs: 10, saveBudgetMs: 60_000, ...setup.options },
  });
  onTestFinished(client.stop);
  const diagnostics = (name) => client.diagnostics.get(decodeURIComponent(workspace.uri(name)));
  return {
    workspace,
    client,
    diagnostics,
    async open(name, text = workspace.read(name), languageId = undefined) {
      await client.open(workspace.uri(name), text, languageId);
      return client.published(workspace.uri(name));
    },
    actions: (name, { range = EVERYTHING, only = undefined, triggerKind = undefined } = {}) =>
      client.ask('textDocument/codeAction', workspace.uri(name), {
        range,
        context: { diagnostics: [], only, triggerKind },
      }),
    /** Waits until a file's diagnostics are of exactly these rules. */
    shows: (name, rules) => eventually(() => diagnostics(name)?.map(({ code }) => code)).toEqual(rules),
  };
}

export function eventually(value) {
  return expect.poll(value, { timeout: 30_000, interval: 10 });
}

export function applied(text, action) {
  const edits = action.edit.documentChanges?.at(-1).edits ?? Object.values(action.edit.changes)[0];
  return TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits);
}

export function titled(actions, title) {
  const action = actions.find((each) => title.test(each.title));
  expect(action, `${title} among ${actions.map((each) => each.title)}`).toBeDefined();
  return action;
}

/** The text of each file that a workspace edit changes or creates. */
export function textsAfter(workspace, edit) {
  const changes = edit.documentChanges
    ?.filter(({ edits }) => edits)
    .map(({ textDocument, edits }) => [textDocument.uri, edits]);
  return Object.fromEntries(
    (changes ?? Object.entries(edit.changes)).map(([uri, edits]) => {
      const name = uri.slice(workspace.uri().length + 1);
      const text = existsSync(workspace.path(name)) ? workspace.read(name) : '';
      return [name, TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits)];
    }),
  );
}
