import {
  type Command,
  commands,
  Disposable,
  QuickPickItemKind,
  Range,
  StatusBarAlignment,
  ThemeColor,
  Uri,
  window,
  workspace,
} from 'vscode';
import { type LanguageClient, State } from 'vscode-languageclient/node';
import { type FileStatus, STATUS } from '../server/src/lsp/messages';
import { messages } from '../server/src/messages';

interface Appearance {
  icon: 'error' | 'warning' | 'database';
  /** The text, and the tooltip. */
  words: string[];
  command?: Command | string;
}

const SHOW_CALLS = 'redisLint.showCalls';

/** Shows what was recognised in the active file, so that silence is not mistaken for a pass. */
export class StatusItem {
  private readonly item = window.createStatusBarItem('redisLint.status', StatusBarAlignment.Right, 100);
  private readonly statuses = new Map<string, FileStatus>();
  private readonly listeners: Disposable;

  constructor(private readonly client: LanguageClient) {
    this.item.name = 'Redis Lint';
    this.listeners = Disposable.from(
      client.onNotification(STATUS, (status: FileStatus) => {
        this.statuses.set(status.uri, status);
        this.update();
      }),
      client.onDidChangeState(() => {
        this.statuses.clear();
        this.update();
      }),
      commands.registerCommand(SHOW_CALLS, () => showCalls(this.activeStatus())),
      window.onDidChangeActiveTextEditor(() => this.update()),
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.item.dispose();
  }

  private activeStatus(): FileStatus | undefined {
    const { document } = window.activeTextEditor ?? {};
    return document && !document.languageId.startsWith('json') ? this.statuses.get(document.uri.toString()) : undefined;
  }

  private update(): void {
    const status = this.activeStatus();
    const isDown = this.client.state !== State.Running && this.client.state !== State.Starting;
    const down: Appearance = { icon: 'error', words: messages().client.stopped, command: 'redisLint.restart' };
    const appearance = isDown ? down : status && appearanceOf(status);
    if (!appearance) return this.item.hide();
    const { icon, words, command = SHOW_CALLS } = appearance;
    this.item.text = `$(${icon}) ${words[0]}`;
    this.item.tooltip = words[1];
    this.item.command = command;
    this.item.backgroundColor = icon === 'error' ? new ThemeColor('statusBarItem.errorBackground') : undefined;
    this.item.show();
  }
}

function appearanceOf(status: FileStatus): Appearance {
  const { uri, state, callCount, uncheckedCount, reason = '', configUri = uri } = status;
  const words = messages().client;
  switch (state) {
    case 'misconfigured': {
      const command = { title: reason, command: 'vscode.open', arguments: [Uri.parse(configUri)] };
      return { icon: 'error', words: words.misconfigured({ reason }), command };
    }
    case 'failed':
      return { icon: 'error', words: words.failed({ reason }), command: 'redisLint.showLog' };
    case 'skipped':
      return { icon: 'warning', words: words.skipped({ reason }) };
    case 'ignored':
      return { icon: 'database', words: words.ignored };
    case 'checked':
      if (uri.endsWith('.conf')) return { icon: 'database', words: words.serverSettings };
      return { icon: 'database', words: callCount + uncheckedCount === 0 ? words.noCalls : words.calls(status) };
  }
}

/** The file's calls, and below them what can be done next. */
async function showCalls(status: FileStatus | undefined): Promise<void> {
  const { menu, line: lineText } = messages().client;
  const calls = (status?.operations ?? []).map(({ label, line, character }) => ({
    // In a list, `$(name)` would be an icon.
    label: label.replaceAll('$(', '\\$('),
    description: lineText({ line: line + 1 }),
    run: () =>
      window.showTextDocument(Uri.parse(status?.uri ?? ''), { selection: new Range(line, character, line, character) }),
  }));
  const actions = Object.entries({
    'redisLint.showKeys': `$(key) ${menu.keys}`,
    'redisLint.checkWorkspace': `$(checklist) ${menu.check}`,
    'redisLint.openRulePage': `$(book) ${menu.rules}`,
    'redisLint.showLog': `$(output) ${menu.log}`,
  }).map(([id, label]) => ({ label, run: () => commands.executeCommand(id) }));
  const separator = { label: '', kind: QuickPickItemKind.Separator, run: () => undefined };
  await (await window.showQuickPick([...calls, separator, ...actions]))?.run();
}
