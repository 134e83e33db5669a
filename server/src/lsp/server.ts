import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  type CancellationToken,
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  MarkupKind,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
  WorkDoneProgress,
  type WorkspaceEdit,
  type WorkDoneProgressParams,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { messages, setLocale } from '../messages';
import { contextAt } from '../linter';
import { field } from '../workspace/manifest';
import { type Deferred, deferredEdit, FIX_RULE_COMMAND } from './bulk-actions';
import { APPLY_EDIT_COMMAND, editSupport, fitActions } from './capabilities';
import { codeActions } from './code-actions';
import { EditorSettings } from './editor-settings';
import { callHover, keyHover } from './hover';
import { inlayHintsIn } from './inlay-hints';
import { keyAt, keyspaceOf } from './keys/key-at';
import { keyCompletions, mayBeTypingKey } from './keys/key-completions';
import { answerKeyRequests } from './keys/key-requests';
import { openConnection } from './lifecycle';
import { CHECK_WORKSPACE, FIX_ALL_KIND, type InitializationOptions } from './messages';
import { Publisher } from './publisher';
import { Session } from './session';
import { snippetCompletions, type SnippetSupport, snippetSupport, typedPrefix } from './snippets/completions';
import { pathOfUri } from './uris';
import { checkWorkspace } from './workspace-check';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
  executeCommandProvider: { commands: [FIX_RULE_COMMAND, APPLY_EDIT_COMMAND] },
  completionProvider: { triggerCharacters: ['-', ':', "'", '"', '`'] },
  referencesProvider: true,
  definitionProvider: true,
  hoverProvider: true,
  inlayHintProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function startServer(): void {
  const connection = openConnection();
  connection.onInitialize((params) => {
    setLocale(params.locale);
    const { capabilities: editor } = params;
    const options = (params.initializationOptions ?? {}) as InitializationOptions;
    const session = createSession(connection, params, options);
    const documents = followDocuments(connection, session);
    offerCompletions(connection, session, documents, snippetSupport(editor, options.hasSnippetTransforms));
    answerRequests(connection, session, editor);
    connection.onInitialized(() => followWorkspace(connection, session, editor));
    const { codeAction, rename } = editor.textDocument ?? {};
    const capabilities: ServerCapabilities = {
      ...CAPABILITIES,
      codeActionProvider: codeAction?.codeActionLiteralSupport ? CAPABILITIES.codeActionProvider : true,
      renameProvider: rename?.prepareSupport ? { prepareProvider: true } : true,
    };
    return { capabilities, serverInfo: { name: 'redis-lint', version } };
  });
  connection.listen();
}

function createSession(connection: Connection, params: InitializeParams, options: InitializationOptions): Session {
  const { capabilities, workspaceFolders, rootUri } = params;
  const settings = new EditorSettings(connection, capabilities.workspace?.configuration ?? false);
  const folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  settings.folders = folders.map((uri) => pathOfUri(uri));
  settings.reset(options.settings);
  const publisher = new Publisher(connection, capabilities, options.showsStatus);
  return new Session(publisher, settings, editSupport(capabilities, options.saveBudgetMs), options.debounceMs);
}

function followDocuments(connection: Connection, session: Session): TextDocuments<TextDocument> {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => session.edited(document));
  documents.onDidSave(() => session.saved());
  documents.onDidClose(({ document }) => session.closed(document.uri));
  documents.listen(connection);
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(changes.map(({ uri }) => pathOfUri(uri))));
  return documents;
}

function offerCompletions(
  connection: Connection,
  session: Session,
  documents: TextDocuments<TextDocument>,
  support: SnippetSupport,
): void {
  connection.onCompletion(async ({ textDocument: { uri }, position }, token) => {
    const document = documents.get(uri);
    const isSnippet = document && typedPrefix(document, position);
    const analysis =
      document && (isSnippet || mayBeTypingKey(document, position)) && (await session.current(uri, token));
    if (!analysis) return [];
    if (isSnippet)
      return snippetCompletions(session.project, analysis, position, support, keyspaceOf(session, analysis.file));
    return keyCompletions(session, analysis, position, support.hasTabStops) ?? [];
  });
}

function followWorkspace(connection: Connection, session: Session, { workspace }: ClientCapabilities): void {
  const { settings } = session;
  const settingsChanged = (pushed?: unknown): void => {
    settings.reset(pushed);
    session.settingsChanged();
  };
  const logFailure = (error: unknown): void => connection.console.warn(`The editor refused a request: ${error}`);

  void settings.of('').then(({ checksOnStart }) => checksOnStart && session.followWorkspace());
  connection.onDidChangeConfiguration((change) => settingsChanged(field(change.settings, 'redisLint')));
  if (workspace?.didChangeConfiguration?.dynamicRegistration) {
    connection.client.register(DidChangeConfigurationNotification.type, { section: 'redisLint' }).catch(logFailure);
  }
  if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    session.disk.hasWatcher = true;
    // Everything, because a renamed or deleted folder is reported under the folder's name alone.
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
      .catch(logFailure);
  }
  if (!workspace?.workspaceFolders) return;
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    const gone = removed.map(({ uri }) => pathOfUri(uri));
    settings.folders = [
      ...settings.folders.filter((folder) => !gone.includes(folder)),
      ...added.map(({ uri }) => pathOfUri(uri)),
    ];
    settingsChanged();
  });
}

function answerRequests(connection: Connection, session: Session, capabilities: ClientCapabilities): void {
  const hoverKind = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown)
    ? MarkupKind.Markdown
    : MarkupKind.PlainText;

  answerKeyRequests(connection, session);

  connection.onCodeAction(async (params, token) => {
    const analysis = await session.current(params.textDocument.uri, token);
    return analysis ? fitActions(await codeActions(session, analysis, params), capabilities) : [];
  });
  connection.onCodeActionResolve(async (action, token) =>
    action.data ? { ...action, edit: await deferredEdit(session, action.data as Deferred, token) } : action,
  );
  connection.onExecuteCommand(async ({ command, arguments: [argument] = [] }, token) => {
    if (!argument || !session.support.canApplyEdits) return;
    if (command === APPLY_EDIT_COMMAND) await connection.workspace.applyEdit({ edit: argument as WorkspaceEdit });
    const edit = command === FIX_RULE_COMMAND ? await deferredEdit(session, argument as Deferred, token) : undefined;
    if (edit) await connection.workspace.applyEdit({ edit });
  });
  connection.onHover(async ({ textDocument: { uri }, position }, token) => {
    const open = await session.opened(uri, token);
    if (!open) return null;
    const { file, document, sources } = open;
    const [text, offset] = [document.getText(), document.offsetAt(position)];
    const context = contextAt(session.project, file, offset, sources);
    const onCall = context && callHover(context, offset, hoverKind);
    const key = onCall ? undefined : keyAt(session, file, offset);
    const measured = key && session.indexer.indexes.of(file).workspace?.measured?.of(key.entry);
    return onCall ?? (key ? keyHover(text, key, measured, hoverKind) : null);
  });
  connection.languages.inlayHint.on(async ({ textDocument: { uri }, range }, token) => {
    const analysis = await session.current(uri, token);
    if (analysis?.result.status !== 'checked' || !analysis.showsInlayHints) return [];
    const { document, result } = analysis;
    return inlayHintsIn(result, { start: document.offsetAt(range.start), end: document.offsetAt(range.end) });
  });
  connection.onRequest(CHECK_WORKSPACE, (params: WorkDoneProgressParams | undefined, token: CancellationToken) =>
    checkWorkspace(session, token, (done, total) => {
      if (params?.workDoneToken === undefined) return;
      const report = {
        kind: 'report' as const,
        percentage: Math.floor((100 * done) / total),
        message: messages().editor.progress({ done, total }),
      };
      void connection.sendProgress(WorkDoneProgress.type, params.workDoneToken, report);
    }),
  );
}
