import { type Command, Disposable, StatusBarAlignment, ThemeColor, Uri, window, workspace } from 'vscode';
import { type LanguageClient, State } from 'vscode-languageclient/node';
import { type FileStatus, STATUS } from '../server/src/lsp/messages';

interface Appearance {
  text: string;
  tooltip: string;
  isError?: boolean;
  command?: Command;
}

const SHOW_LOG: Command = { title: 'Show the log', command: 'redisLint.showLog' };
const SERVER_DOWN: Appearance = {
  text: '$(error) Redis Lint: stopped',
  tooltip: 'The server is not running, so nothing is checked. Click to restart it.',
  isError: true,
  command: { title: 'Restart', command: 'redisLint.restart' },
};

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
      window.onDidChangeActiveTextEditor(() => this.update()),
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.item.dispose();
  }

  private update(): void {
    const { document } = window.activeTextEditor ?? {};
    const status =
      document && !document.languageId.startsWith('json') ? this.statuses.get(document.uri.toString()) : undefined;
    const isDown = this.client.state !== State.Running && this.client.state !== State.Starting;
    const appearance = isDown ? SERVER_DOWN : status && appearanceOf(status);
    if (!appearance) return this.item.hide();
    this.item.text = appearance.text;
    this.item.tooltip = appearance.tooltip;
    this.item.command = appearance.command ?? SHOW_LOG;
    this.item.backgroundColor = appearance.isError ? new ThemeColor('statusBarItem.errorBackground') : undefined;
    this.item.show();
  }
}

function appearanceOf({ uri, state, clients, callCount, reason = '', configUri }: FileStatus): Appearance {
  switch (state) {
    case 'misconfigured': {
      const command = {
        title: 'Open the configuration',
        command: 'vscode.open',
        arguments: [Uri.parse(configUri ?? uri)],
      };
      return { text: '$(error) Redis Lint: bad configuration', tooltip: reason, isError: true, command };
    }
    case 'failed':
      return { text: '$(error) Redis Lint: failed', tooltip: `${reason}. Click for the log.`, isError: true };
    case 'skipped':
      return { text: '$(warning) Redis Lint: skipped', tooltip: `This file is not checked: ${reason}.` };
    case 'ignored':
      return { text: '$(database) Redis: ignored', tooltip: 'Redis Lint does not check this file.' };
    case 'checked':
      if (uri.endsWith('.conf'))
        return { text: '$(database) Redis: server settings', tooltip: 'Redis Lint checks this file.' };
      if (callCount === 0)
        return { text: '$(database) Redis: no calls', tooltip: 'Redis Lint recognised no Redis call in this file.' };
      return {
        text: `$(database) ${clients.join(', ')}: ${callCount} ${callCount === 1 ? 'call' : 'calls'}`,
        tooltip: 'The Redis calls that Redis Lint recognised and checked in this file.',
      };
  }
}
