import {
  type CancellationToken,
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  createConnection,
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
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { messages } from '../messages';
import { field } from '../workspace/manifest';
import { type Deferred, deferredEdit, FIX_RULE_COMMAND } from './bulk-actions';
import { codeActions } from './code-actions';
import { EditorSettings } from './editor-settings';
import { hoverAt } from './hover';
import { inlayHintsIn } from './inlay-hints';
import { CHECK_WORKSPACE, FIX_ALL_KIND, type InitializationOptions } from './messages';
import { Publisher } from './publisher';
import { Session } from './session';
import { pathOfUri } from './uris';
import { checkWorkspace } from './workspace-check';

const DEFAULT_SAVE_BUDGET_MS = 2000;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
  executeCommandProvider: { commands: [FIX_RULE_COMMAND] },
  hoverProvider: true,
  inlayHintProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function startServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    const session = createSession(connection, params);
    followDocuments(connection, session);
    answerRequests(connection, session, params);
    connection.onInitialized(() => followWorkspace(connection, session, params.capabilities));
    return { capabilities: CAPABILITIES, serverInfo: { name: 'redis-lint', version } };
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
  return new Session(new Publisher(connection, { ...options, canRefreshHints }), settings, options.debounceMs);
}

function followDocuments(connection: Connection, session: Session): void {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => session.edited(document));
  documents.onDidSave(() => session.saved());
  documents.onDidClose(({ document }) => session.closed(document.uri));
  documents.listen(connection);
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(changes.map(({ uri }) => pathOfUri(uri))));
}

function followWorkspace(connection: Connection, session: Session, { workspace }: ClientCapabilities): void {
  const { settings } = session;
  const settingsChanged = (pushed?: unknown): void => {
    settings.reset(pushed);
    session.settingsChanged();
  };
  const logFailure = (error: unknown): void => connection.console.warn(`The editor refused a request: ${error}`);

  connection.onDidChangeConfiguration((change) => settingsChanged(field(change.settings, 'redisLint')));
  if (workspace?.didChangeConfiguration?.dynamicRegistration) {
    connection.client.register(DidChangeConfigurationNotification.type, { section: 'redisLint' }).catch(logFailure);
  }
  if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    session.hasWatcher = true;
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
  { capabilities: { workspace, textDocument }, initializationOptions }: InitializeParams,
): void {
  const { dataSupport = false, resolveSupport } = textDocument?.codeAction ?? {};
  const support = {
    hasVersions: workspace?.workspaceEdit?.documentChanges ?? false,
    canCreateFiles: workspace?.workspaceEdit?.resourceOperations?.includes('create') ?? false,
    canResolve: dataSupport && (resolveSupport?.properties.includes('edit') ?? false),
    canApplyEdits: workspace?.applyEdit ?? false,
    saveBudgetMs: (initializationOptions as InitializationOptions | undefined)?.saveBudgetMs ?? DEFAULT_SAVE_BUDGET_MS,
  };
  const hoverKind = textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown)
    ? MarkupKind.Markdown
    : MarkupKind.PlainText;

  connection.onCodeAction(async (params, token) => {
    const analysis = await session.current(params.textDocument.uri, token);
    return analysis ? codeActions(session, analysis, params, support) : [];
  });
  const editOf = async (deferred: Deferred, token: CancellationToken): Promise<WorkspaceEdit | undefined> =>
    deferredEdit(session, await session.current(deferred.uri, token), deferred, support);
  connection.onCodeActionResolve(async (action, token) =>
    action.data ? { ...action, edit: await editOf(action.data as Deferred, token) } : action,
  );
  connection.onExecuteCommand(async ({ command, arguments: [deferred] = [] }, token) => {
    const edit = command === FIX_RULE_COMMAND && deferred ? await editOf(deferred as Deferred, token) : undefined;
    if (edit) await connection.workspace.applyEdit({ edit });
  });
  connection.onHover(async ({ textDocument: { uri }, position }, token) => {
    const analysis = await session.current(uri, token);
    return analysis?.result.status === 'checked'
      ? hoverAt(analysis.result, analysis.document.offsetAt(position), hoverKind)
      : null;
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
