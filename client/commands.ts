import {
  type CodeAction,
  commands,
  type Disposable,
  type ExtensionContext,
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import { type LanguageClient, State } from 'vscode-languageclient/node';
import { FIX_ALL_KIND } from '../server/src/lsp/messages';
import { messages } from '../server/src/messages';
import { OPEN_RULE_PAGE } from './language-client';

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
    'redisLint.fixAll': fixAll,
    'redisLint.createConfiguration': createConfiguration,
    'redisLint.openExample': openExample,
    'redisLint.openCommandLinePage': () => showPage(context, 'command-line.md'),
    'redisLint.restart': () => (client.state === State.Running ? client.restart() : client.start()),
    'redisLint.showLog': () => client.outputChannel.show(true),
    [OPEN_RULE_PAGE]: (rule: unknown) => openRulePage(context, rule),
  }).map(([id, run]) => commands.registerCommand(id, run));
}

function openRulePage(context: ExtensionContext, rule: unknown): Thenable<unknown> {
  const page = typeof rule === 'string' && /^[a-z-]+$/.test(rule) ? rule : 'README';
  return showPage(context, `rules/${page}.md`);
}

function showPage({ extensionUri }: ExtensionContext, page: string): Thenable<unknown> {
  return commands.executeCommand('markdown.showPreviewToSide', Uri.joinPath(extensionUri, 'docs', page));
}

async function openExample(): Promise<void> {
  const document = await workspace.openTextDocument({ language: 'javascript', content: EXAMPLE });
  const cursor = document.positionAt(EXAMPLE.indexOf('keys('));
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, selection: new Range(cursor, cursor) });
}

async function fixAll(): Promise<void> {
  const { document } = window.activeTextEditor ?? {};
  const start = new Range(0, 0, 0, 0);
  const actions =
    document &&
    (await commands.executeCommand<CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      start,
      FIX_ALL_KIND,
    ));
  const edit = actions?.[0]?.edit;
  if (edit) await workspace.applyEdit(edit);
  else void window.showInformationMessage(messages().client.nothingToFix);
}

async function createConfiguration(): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) return void window.showErrorMessage(messages().client.openFolderFirst);
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (!folder) return;
  const file = Uri.joinPath(folder.uri, 'redis-lint.json');
  const exists = await workspace.fs.stat(file).then(Boolean, () => false);
  if (!exists) await workspace.fs.writeFile(file, Buffer.from(newConfiguration(folder.uri)));
  await window.showTextDocument(file);
}

/** The file wins over the user's settings, so it starts from their preset. */
function newConfiguration(folder: Uri): string {
  const preset = workspace.getConfiguration('redisLint', folder).get('preset') === 'strict' ? 'strict' : 'recommended';
  const comments = messages().client.configComments;
  return `{
  // ${comments.preset}
  "preset": "${preset}",
  // ${comments.rules}
  "rules": {},
  // ${comments.persistentKeys}
  "persistentKeys": []
}
`;
}
