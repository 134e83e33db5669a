// Installs the programs that the tests need and npm cannot supply, from Debian or conda-forge.
import { spawnSync } from 'node:child_process';
import {
  CODE_SERVER_VERSION,
  codeServerPrefix,
  findChromium,
  findCodeServer,
  findOnPath,
  findRedisServer,
  findValkeyServer,
  redisPrefix,
  valkeyPrefix,
} from './programs.mjs';

const isRoot = process.getuid?.() === 0;

const redisServer = {
  name: 'redis-server',
  find: findRedisServer,
  sources: [debian('redis-server'), condaForge('redis-server', redisPrefix)],
};
const valkeyServer = {
  name: 'valkey-server',
  find: findValkeyServer,
  sources: [condaForge('valkey-server', valkeyPrefix), debian('valkey-server')],
};
const codeServer = {
  name: 'code-server',
  find: findCodeServer,
  sources: [condaForge(`code-server=${CODE_SERVER_VERSION}`, codeServerPrefix)],
};
const chromium = { name: 'Chromium', find: findChromium, sources: [debian('chromium')] };

// The keyboard tests drive the editor through a browser, with or without a display.
const programs = [redisServer, valkeyServer, codeServer, chromium];
const missing = programs.filter((program) => !provide(program));
for (const program of missing) console.error(`\n${instructions(program)}`);
process.exitCode = missing.length === 0 ? 0 : 1;

function debian(name) {
  const sudo = isRoot ? [] : ['sudo'];
  return {
    name: 'Debian',
    tool: 'apt-get',
    commands: [
      [...sudo, 'apt-get', 'update'],
      [...sudo, 'apt-get', 'install', '-y', '--no-install-recommends', name],
    ],
  };
}

function condaForge(spec, prefix) {
  return {
    name: 'conda-forge',
    tool: 'micromamba',
    commands: [['micromamba', 'create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec]],
  };
}

function provide({ name, find, sources }) {
  if (find()) {
    console.log(`Found ${name}.`);
    return true;
  }
  for (const source of sources.filter(({ tool }) => findOnPath(tool))) {
    console.log(`${name} is missing. Installing it from ${source.name}.`);
    if (source.commands.every(run) && find()) {
      console.log(`Installed ${name}.`);
      return true;
    }
  }
  return false;
}

function run([program, ...args]) {
  // With -n, sudo fails at once where it would wait for a password.
  const flags = program === 'sudo' ? ['-n'] : [];
  console.log(`$ ${toShell([program, ...flags, ...args])}`);
  const { status, error } = spawnSync(program, [...flags, ...args], {
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  if (error) console.error(error.message);
  return status === 0;
}

function instructions({ name, sources }) {
  const choices = sources.map(({ tool, commands }) => {
    const note = findOnPath(tool) ? '' : `  # needs ${tool}, which is not on PATH`;
    return `  ${commands.map(toShell).join(' && ')}${note}`;
  });
  return `Could not install ${name}, which the tests need. Run:\n${choices.join('\nor:\n')}`;
}

function toShell(command) {
  return command.map((word) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
