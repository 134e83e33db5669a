import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Starts the bundled server and speaks to it over stdio, as an editor with few optional capabilities, or with none. */
export async function startServer({
  cli = CLI,
  args = ['lsp', '--stdio'],
  folders,
  capabilities = {},
  isBare = false,
  locale = undefined,
  options = {},
  settings = () => null,
  nodeArguments = [],
  stdio = [],
}) {
  const child = spawn(process.execPath, [...nodeArguments, cli, ...args], {
    stdio: ['pipe', 'pipe', 'inherit', ...stdio],
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const versions = new Map();
  const waiting = new Set();
  const client = {
    child,
    connection,
    /** The newest diagnostics, by decoded URI. */
    diagnostics: new Map(),
    notifications: [],
    requests: [],
    open(uri, text, languageId = 'typescript') {
      versions.set(uri, 1);
      return connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri, languageId, version: 1, text },
      });
    },
    change(uri, text, range) {
      versions.set(uri, versions.get(uri) + 1);
      const params = { textDocument: { uri, version: versions.get(uri) }, contentChanges: [{ text, range }] };
      return connection.sendNotification('textDocument/didChange', params);
    },
    close: (uri) => connection.sendNotification('textDocument/didClose', { textDocument: { uri } }),
    changedOnDisk: (...uris) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', {
        changes: uris.map((uri) => ({ uri, type: 2 })),
      }),
    /** The diagnostics that the server next publishes for the file's newest version. */
    published: (uri) =>
      new Promise((resolve) => {
        waiting.add(function check(params) {
          if (decodeURIComponent(params.uri) !== decodeURIComponent(uri) || params.version !== versions.get(uri))
            return;
          waiting.delete(check);
          resolve(params.diagnostics);
        });
      }),
    ask: (method, uri, params, ...token) =>
      connection.sendRequest(method, { textDocument: { uri }, ...params }, ...token),
    stop() {
      connection.dispose();
      child.kill();
    },
  };

  connection.onNotification((method, params) => {
    client.notifications.push({ method, params });
    if (method !== 'textDocument/publishDiagnostics') return;
    client.diagnostics.set(decodeURIComponent(params.uri), params.diagnostics);
    for (const check of waiting) check(params);
  });
  connection.onRequest((method, params) => {
    client.requests.push({ method, params });
    return method === 'workspace/configuration' ? params.items.map(({ scopeUri }) => settings(scopeUri)) : null;
  });
  connection.listen();
  const workspaceFolders = folders.map((uri) => ({ uri, name: uri }));
  client.initialized = await connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    locale,
    workspaceFolders,
    capabilities: isBare ? capabilities : withBasics(capabilities),
    initializationOptions: options,
  });
  await connection.sendNotification('initialized', {});
  return client;
}

function withBasics({ textDocument, ...others }) {
  const publishDiagnostics = { versionSupport: true, codeDescriptionSupport: true, relatedInformation: true };
  const literals = { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true };
  const codeAction = { ...literals, ...textDocument?.codeAction };
  return { ...others, textDocument: { publishDiagnostics, ...textDocument, codeAction } };
}
