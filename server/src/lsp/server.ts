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
import { field } from '../workspace/manifest';
import { type Deferred, deferredEdit, FIX_RULE_COMMAND } from './bulk-actions';
import { APPLY_EDIT_COMMAND, fitActions } from './capabilities';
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
import { snippetCompletions, snippetSupport, typedPrefix } from './snippets/completions';
import { pathOfUri } from './uris';
import { checkWorkspace } from './workspace-check';

const DEFAULT_SAVE_BUDGET_MS = 2000;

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
    const session = createSession(connection, params);
    const documents = followDocuments(connection, session);
    offerCompletions(connection, session, documents, params);
    answerRequests(connection, session, params);
    connection.onInitialized(() => followWorkspace(connection, session, params.capabilities));
    const { codeAction, rename } = params.capabilities.textDocument ?? {};
    const capabilities: ServerCapabilities = {
      ...CAPABILITIES,
      codeActionProvider: codeAction?.codeActionLiteralSupport ? CAPABILITIES.codeActionProvider : true,
      renameProvider: rename?.prepareSupport ? { prepareProvider: true } : true,
    };
    return { capabilities, serverInfo: { name: 'redis-lint', version } };
  });
  connection.listen();
}

function createSession(connection: Connection, params: InitializeParams): Session {
  const options = (params.initializationOptions ?? {}) as InitializationOptions;
  const settings = new EditorSettings(connection, params.capabilities.workspace?.configuration ?? false);
  const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
  settings.folders = folders.map((uri) => pathOfUri(uri));
  settings.reset(options.settings);
  const canRefreshHints = params.capabilities.workspace?.inlayHint?.refreshSupport;
  const editor = { ...options, canRefreshHints, capabilities: params.capabilities };
  return new Session(new Publisher(connection, editor), settings, options.debounceMs);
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
  { capabilities, initializationOptions }: InitializeParams,
): void {
  const options = (initializationOptions ?? {}) as InitializationOptions;
  const support = snippetSupport(capabilities, options.hasSnippetTransforms);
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

function answerRequests(
  connection: Connection,
  session: Session,
  { capabilities, initializationOptions }: InitializeParams,
): void {
  const { workspace, textDocument } = capabilities;
  const { dataSupport = false, resolveSupport } = textDocument?.codeAction ?? {};
  const support = {
    hasVersions: workspace?.workspaceEdit?.documentChanges ?? false,
    canCreateFiles: workspace?.workspaceEdit?.resourceOperations?.includes('create') ?? false,
    hasAnnotations: !!workspace?.workspaceEdit?.documentChanges && !!workspace.workspaceEdit.changeAnnotationSupport,
    canResolve: dataSupport && (resolveSupport?.properties.includes('edit') ?? false),
    canApplyEdits: workspace?.applyEdit ?? false,
    saveBudgetMs: (initializationOptions as InitializationOptions | undefined)?.saveBudgetMs ?? DEFAULT_SAVE_BUDGET_MS,
  };
  const hoverKind = textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown)
    ? MarkupKind.Markdown
    : MarkupKind.PlainText;

  answerKeyRequests(connection, session, support);

  connection.onCodeAction(async (params, token) => {
    const analysis = await session.current(params.textDocument.uri, token);
    return analysis ? fitActions(await codeActions(session, analysis, params, support), capabilities) : [];
  });
  const editOf = async (deferred: Deferred, token: CancellationToken): Promise<WorkspaceEdit | undefined> =>
    deferredEdit(session, await session.current(deferred.uri, token), deferred, support);
  connection.onCodeActionResolve(async (action, token) =>
    action.data ? { ...action, edit: await editOf(action.data as Deferred, token) } : action,
  );
  connection.onExecuteCommand(async ({ command, arguments: [argument] = [] }, token) => {
    if (!argument || !support.canApplyEdits) return;
    if (command === APPLY_EDIT_COMMAND) await connection.workspace.applyEdit({ edit: argument as WorkspaceEdit });
    const edit = command === FIX_RULE_COMMAND ? await editOf(argument as Deferred, token) : undefined;
    if (edit) await connection.workspace.applyEdit({ edit });
  });
  connection.onHover(async ({ textDocument: { uri }, position }, token) => {
    const analysis = await session.current(uri, token);
    if (analysis?.result.status !== 'checked') return null;
    const offset = analysis.document.offsetAt(position);
    const key = keyAt(session, analysis.file, offset);
    return callHover(analysis.result, offset, hoverKind) ?? (key ? keyHover(analysis.result, key, hoverKind) : null);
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
