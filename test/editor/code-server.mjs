import { execFile, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { findCodeServer, required } from '../support/programs.mjs';
import { makeTempFolder, removeFolder } from './folders.mjs';
import { writeUserSettings } from './settings.mjs';

const START_TIMEOUT_MS = 60_000;
const OFFLINE_FLAGS = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];

/**
 * Starts a code-server with a throwaway profile on a free loopback port.
 * @param {{ vsix?: string, trusted?: boolean, settings?: object }} options
 */
export async function startCodeServer({ vsix, trusted = true, settings } = {}) {
  const { node, entry } = required('code-server', findCodeServer());
  const home = makeTempFolder();
  let child;
  const stop = () => {
    process.off('exit', stop);
    if (child?.pid) killGroup(child.pid);
    child = undefined;
    removeFolder(home);
  };
  process.on('exit', stop);

  try {
    const { profileFlags, env } = createProfile(home, settings);
    if (vsix) {
      const install = [entry, ...profileFlags, '--install-extension', resolve(vsix)];
      await promisify(execFile)(node, install, { env, timeout: START_TIMEOUT_MS });
    }
    const flags = [...profileFlags, ...OFFLINE_FLAGS, '--bind-addr', '127.0.0.1:0', '--ignore-last-opened'];
    if (trusted) flags.push('--disable-workspace-trust');
    // Its own process group lets stop() end the extension host and language servers with it.
    child = spawn(node, [entry, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const host = await listeningHost(child);
    return {
      stop,
      pid: child.pid,
      /** The URI by which the workbench knows a local path. */
      uri: (path) => `vscode-remote://${host}${pathToFileURL(path).pathname}`,
      /** The address that opens `folder`. The payload holds the options that desktop VS Code takes as flags. */
      url: (folder, payload) =>
        `http://${host}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(Object.entries(payload)))}`,
    };
  } catch (error) {
    stop();
    throw error;
  }
}

function createProfile(home, settings) {
  const config = join(home, 'config.yaml');
  const userData = join(home, 'user');
  writeFileSync(config, 'auth: none\n');
  writeUserSettings(userData, settings);

  // Inside a code-server terminal these would hand our folder to that editor, or override our address.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VSCODE_|CODE_SERVER_|PORT$)/.test(name));
  const env = { ...Object.fromEntries(inherited), EXTENSIONS_GALLERY: '{}' };
  for (const name of ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME', 'XDG_RUNTIME_DIR', 'TMPDIR']) {
    env[name] = join(home, name.toLowerCase());
    mkdirSync(env[name]);
  }
  const profileFlags = ['--config', config, '--user-data-dir', userData, '--extensions-dir', join(home, 'extensions')];
  return { profileFlags, env };
}

function listeningHost(child) {
  return new Promise((resolve, reject) => {
    let log = '';
    const fail = () => reject(new Error(`code-server did not start:\n${log}`));
    const read = (chunk) => {
      log += chunk;
      const match = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(log);
      if (match) resolve(match[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('error', reject).on('close', fail);
    setTimeout(fail, START_TIMEOUT_MS).unref();
  });
}

function killGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
