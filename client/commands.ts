import { randomUUID } from 'node:crypto';
import {
  commands,
  type Disposable,
  type ExtensionContext,
  ProgressLocation,
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import { type LanguageClient, State, WorkDoneProgress } from 'vscode-languageclient/node';
import { CHECK_WORKSPACE, FIX_ALL_KIND, type WorkspaceSummary } from '../server/src/lsp/messages';
import { OPEN_RULE_PAGE } from './language-client';

const NEW_CONFIGURATION = `{
  // "strict" makes every rule at least a warning.
  "preset": "recommended",
  // For example "max-ttl": "warning" or "no-select": "off".
  "rules": {},
  // Keys that are meant to have no TTL, such as "shop:config:*".
  "persistentKeys": []
}
`;

const EXAMPLE = `import Redis from 'ioredis';

const redis = new Redis(process.env.REDIS_URL, { commandTimeout: 500 });
redis.on('error', console.error);

export function cachedProductKeys() {
  return redis.keys('shop:product:*');
}

export async function cacheProduct(product) {
  await redis.set(\`shop:product:\${product.id}\`, JSON.stringify(product));
}
`;

export function registerCommands(context: ExtensionContext, client: LanguageClient): Disposable[] {
  return Object.entries({
    'redisLint.fixAll': () =>
      commands.executeCommand('editor.action.codeAction', { kind: FIX_ALL_KIND, apply: 'first' }),
    'redisLint.checkWorkspace': () => checkWorkspace(client),
    'redisLint.createConfiguration': createConfiguration,
    'redisLint.openExample': openExample,
    'redisLint.openCommandLinePage': () =>
      commands.executeCommand(
        'markdown.showPreviewToSide',
        Uri.joinPath(context.extensionUri, 'docs', 'command-line.md'),
      ),
    'redisLint.restart': () => (client.state === State.Running ? client.restart() : client.start()),
    'redisLint.showLog': () => client.outputChannel.show(true),
    [OPEN_RULE_PAGE]: (rule: unknown) => openRulePage(context, rule),
  }).map(([id, run]) => commands.registerCommand(id, run));
}

function openRulePage({ extensionUri }: ExtensionContext, rule: unknown): Thenable<unknown> {
  const page = typeof rule === 'string' && /^[a-z-]+$/.test(rule) ? rule : 'README';
  return commands.executeCommand(
    'markdown.showPreviewToSide',
    Uri.joinPath(extensionUri, 'docs', 'rules', `${page}.md`),
  );
}

async function openExample(): Promise<void> {
  const document = await workspace.openTextDocument({ language: 'javascript', content: EXAMPLE });
  const cursor = document.positionAt(EXAMPLE.indexOf('keys('));
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, selection: new Range(cursor, cursor) });
}

async function checkWorkspace(client: LanguageClient): Promise<void> {
  const options = { location: ProgressLocation.Notification, title: 'Redis Lint', cancellable: true };
  const summary = await window.withProgress(options, async (progress, token) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (report) => {
      if (report.kind !== 'report') return;
      progress.report({ message: report.message, increment: (report.percentage ?? shown) - shown });
      shown = report.percentage ?? shown;
    });
    try {
      return await client.sendRequest<WorkspaceSummary>(CHECK_WORKSPACE, { workDoneToken }, token);
    } catch (error) {
      if (!token.isCancellationRequested) throw error;
      return undefined;
    } finally {
      listener.dispose();
    }
  });
  if (!summary) return;
  if (summary.findingCount > 0) await commands.executeCommand('workbench.actions.view.problems');
  void window.showInformationMessage(describe(summary));
}

function describe({ fileCount, callCount, findingCount, uncheckedCount }: WorkspaceSummary): string {
  const outcome = callCount === 0 ? 'No Redis call was recognised.' : `Redis calls: ${callCount}.`;
  const unchecked = uncheckedCount > 0 ? ` Not checked: ${uncheckedCount}; see Problems and the log.` : '';
  return `Files checked: ${fileCount}. ${outcome} Findings: ${findingCount}.${unchecked}`;
}

async function createConfiguration(): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0)
    return void window.showErrorMessage('Open a folder first: redis-lint.json goes at its top.');
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (!folder) return;
  const file = Uri.joinPath(folder.uri, 'redis-lint.json');
  const exists = await workspace.fs.stat(file).then(Boolean, () => false);
  if (!exists) await workspace.fs.writeFile(file, Buffer.from(NEW_CONFIGURATION));
  await window.showTextDocument(file);
}
