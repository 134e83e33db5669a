// Starts each side as its users do, and reads its cost through the probe.
import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { startServer } from '../support/lsp-client.mjs';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const NODE_ARGUMENTS = ['--require', here('probe.cjs'), '--expose-gc'];
export const CLI = here('../../dist/cli.js');
const ROOMY = '--max-old-space-size=8192';

async function ask(child, message) {
  child.send(message);
  const [answer] = await once(child, 'message');
  return answer;
}

/** Our language server, with the debounce at zero. */
export async function ourServer(folder, cli = CLI) {
  const folders = [pathToFileURL(folder).href];
  const client = await startServer({
    cli,
    folders,
    options: { debounceMs: 0 },
    nodeArguments: NODE_ARGUMENTS,
    stdio: ['ipc'],
  });
  const opened = new Set();
  const keys = () => client.connection.sendRequest('redisLint/keys');
  return {
    async lint(file, text) {
      const uri = pathToFileURL(file).href;
      const published = client.published(uri);
      await (opened.has(uri) ? client.change(uri, text) : client.open(uri, text));
      opened.add(uri);
      await published;
      client.notifications.length = 0;
    },
    /** Waits for the index. The list of keys is answered only once that is up to date. */
    settled: () => keys(),
    /** Waits until the server has used next to no CPU for longer than it waits for a pause in typing. */
    async idle() {
      await keys();
      for (let before = -Infinity, now; (now = (await ask(client.child, 'usage')).cpuMs) > before + 30; before = now)
        await setTimeout(600);
    },
    async requests(file) {
      const uri = pathToFileURL(file).href;
      const use = (await keys()).keys.flatMap(({ uses }) => uses).find((each) => each.uri === uri);
      if (!use) throw new Error('The open file must use a key.');
      const position = { line: use.line, character: use.character + use.command.length + 2 };
      return {
        references: () => client.ask('textDocument/references', uri, { position, context: {} }),
        completion: () => client.ask('textDocument/completion', uri, { position }),
        keys,
      };
    },
    close: (file) => opened.delete(pathToFileURL(file).href) && client.close(pathToFileURL(file).href),
    usage: (kind = 'usage') => ask(client.child, kind),
    stop: client.stop,
  };
}

export async function eslintServer(folder, types) {
  const child = fork(here('eslint-side.mjs'), ['serve', types], { cwd: folder, execArgv: [...NODE_ARGUMENTS, ROOMY] });
  child.on('exit', (status) => {
    if (status) throw new Error(`ESLint's side ended with status ${status}.`);
  });
  await once(child, 'message');
  return {
    lint: (file, text) => ask(child, { file, text }),
    usage: () => ask(child, 'usage'),
    stop: () => child.kill(),
  };
}

function runToEnd(folder, args) {
  const options = { cwd: folder, stdio: ['ignore', 'ignore', 'inherit', 'pipe'], encoding: 'utf8' };
  const { status, output } = spawnSync(process.execPath, [...NODE_ARGUMENTS, ...args], options);
  if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} ended with status ${status}.`);
  return JSON.parse(output[3]);
}

export const checkWith = (cli, folder) => runToEnd(folder, [cli, 'check']);

export function ourCheck(folder) {
  const report = JSON.parse(
    spawnSync(process.execPath, [CLI, 'check', '--format', 'json'], { cwd: folder, maxBuffer: 2 ** 30 }).stdout,
  );
  return { ...checkWith(CLI, folder), parsed: report.summary.filesParsed };
}

export const oxlintCheck = (folder) =>
  runToEnd(folder, [here('../node_modules/oxlint/bin/oxlint'), '--allow', 'all', '--warn', 'no-eval', '--silent']);
export const eslintCheck = (folder) => runToEnd(folder, [ROOMY, here('eslint-side.mjs'), 'check']);
