import { env, type ExtensionContext } from 'vscode';
import { setLocale } from '../server/src/messages';
import { registerCommands } from './commands';
import { KeysView } from './keys-view';
import { createClient } from './language-client';
import { StatusItem } from './status-item';
import { registerWorkspaceCheck } from './workspace-check';

export async function activate(context: ExtensionContext): Promise<void> {
  setLocale(env.language);
  const client = createClient(context);
  context.subscriptions.push(
    new StatusItem(client),
    new KeysView(client),
    ...registerCommands(context, client),
    ...registerWorkspaceCheck(client),
  );
  stopClient = () => client.dispose();
  await client.start();
}

let stopClient: (() => Promise<void>) | undefined;

export function deactivate(): Promise<void> | undefined {
  return stopClient?.();
}
