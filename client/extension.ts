import type { ExtensionContext } from 'vscode';
import { registerCommands } from './commands';
import { createClient } from './language-client';
import { StatusItem } from './status-item';

export async function activate(context: ExtensionContext): Promise<void> {
  const client = createClient(context);
  context.subscriptions.push(new StatusItem(client), ...registerCommands(context, client));
  stopClient = () => client.dispose();
  await client.start();
}

let stopClient: (() => Promise<void>) | undefined;

export function deactivate(): Promise<void> | undefined {
  return stopClient?.();
}
