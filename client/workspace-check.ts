import { randomUUID } from 'node:crypto';
import { commands, type Disposable, ProgressLocation, window } from 'vscode';
import { type LanguageClient, State, WorkDoneProgress } from 'vscode-languageclient/node';
import { CHECK_WORKSPACE, type WorkspaceSummary } from '../server/src/lsp/messages';
import { messages } from '../server/src/messages';

/** The command, and a check after each restart once it has been used, since a new server starts with no findings. */
export function registerWorkspaceCheck(client: LanguageClient): Disposable[] {
  let hasChecked = false;
  return [
    commands.registerCommand('redisLint.checkWorkspace', async () => {
      const summary = await checkWithProgress(client);
      hasChecked ||= summary !== undefined;
      if (summary) await show(summary);
    }),
    client.onDidChangeState(({ newState }) => {
      if (hasChecked && newState === State.Running) void checkWithProgress(client);
    }),
  ];
}

async function checkWithProgress(client: LanguageClient): Promise<WorkspaceSummary | undefined> {
  const options = { location: ProgressLocation.Notification, title: 'Redis Lint', cancellable: true };
  return window.withProgress(options, async (progress, token) => {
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
}

async function show(summary: WorkspaceSummary): Promise<void> {
  const words = messages().client;
  const { findingCount, uncheckedCount: count, brokenConfigUri } = summary;
  if (findingCount > 0 || brokenConfigUri) await commands.executeCommand('workbench.panel.markers.view.focus');
  if (brokenConfigUri) void window.showErrorMessage(words.brokenConfig({ count }));
  else if (count > 0) void window.showWarningMessage(`${words.checked(summary)} ${words.notChecked({ count })}`);
  else void window.showInformationMessage(words.checked(summary));
}
