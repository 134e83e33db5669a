import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../support/lint';
import { startRedis } from '../support/redis-server';
import { makeWorkspace, usingRedis } from '../support/workspace';

const INSTALL_TIMEOUT_MS = 900_000;

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A copy of the working tree, so that building it leaves alone the bundle that other tests are running. */
function copyOfProject() {
  const { root } = makeWorkspace();
  const copy = path.join(root, 'copy');
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter(Boolean);
  for (const file of files.filter((each) => existsSync(path.join(ROOT, each))))
    cpSync(path.join(ROOT, file), path.join(copy, file));
  return copy;
}

async function expectWorkingInstall(source) {
  const { root } = makeWorkspace({ 'package.json': '{}', 'a.ts': usingRedis(`redis.keys('*');`) });
  run(root, 'npm', 'install', '--prefer-offline', source);
  const command = (...args) =>
    spawnSync(path.join(root, 'node_modules/.bin/redis-lint'), args, { cwd: root, encoding: 'utf8' });
  expect(command('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('a.ts:2:7 error no-keys') });
  expect(command('explain', 'no-keys').stdout).toContain('## Why');
  expect(command('keys').status).toBe(0);
  const server = await startRedis();
  onTestFinished(() => server.stop());
  expect(command('measure', '--url', server.url)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Measured'),
  });
  return root;
}

function expectWorkingPlugin(root) {
  const source = `import Redis from 'ioredis';\nconst redis = new Redis();\nawait redis.keys('a:*');\nawait redis.set('b:b', 1);\nawait redis.flushall();\nawait redis.set('a:c', 1);\nawait redis.expire('a:c', 60);\n`;
  writeFileSync(path.join(root, 'b.mjs'), source);
  writeFileSync(path.join(root, 'redis-lint.json'), '{ "rules": { "no-flush": "off" } }');
  writeFileSync(
    path.join(root, 'eslint.config.mjs'),
    `import redisLint from 'redis-lint/eslint';\nexport default [redisLint.configs.recommended];\n`,
  );
  const eslint = (...args) => {
    const bin = path.join(ROOT, 'node_modules/.bin/eslint');
    return spawnSync(bin, ['b.mjs', '-f', 'json', ...args], { cwd: root, encoding: 'utf8' });
  };
  const messagesOf = ({ stdout }) => JSON.parse(stdout)[0].messages;
  expect(messagesOf(eslint())).toMatchObject([
    { ruleId: 'redis-lint/no-keys', severity: 2, line: 3 },
    { ruleId: 'redis-lint/require-ttl', severity: 1, suggestions: [{ desc: 'Add TTL (1 h)' }, {}] },
    { ruleId: 'redis-lint/require-atomic-expire', fix: {} },
  ]);
  expect(messagesOf(eslint('--fix')).map(({ ruleId }) => ruleId)).toEqual([
    'redis-lint/no-keys',
    'redis-lint/require-ttl',
  ]);

  const suppressed = source.replace('await redis.keys', '// eslint-disable-next-line redis-lint/no-keys\n$&');
  writeFileSync(path.join(root, 'b.mjs'), suppressed);
  writeFileSync(path.join(root, 'redis-lint.json'), '{ "rules": { "no-flsh": "off" } }');
  expect(eslint('--fix')).toMatchObject({ status: 2, stderr: expect.stringContaining('no-flsh') });
  expect(readFileSync(path.join(root, 'b.mjs'), 'utf8')).toBe(suppressed);
}

it('works when installed from the tarball, also as an ESLint plugin', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const copy = copyOfProject();
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
  const tarball = run(copy, 'npm', 'pack', '--silent').trim().split('\n').at(-1);
  expectWorkingPlugin(await expectWorkingInstall(path.join(copy, tarball)));
});

it('works when installed from a git URL', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const copy = copyOfProject();
  run(copy, 'git', 'init');
  run(copy, 'git', 'add', '.');
  run(copy, 'git', '-c', 'user.name=test', '-c', 'user.email=', '-c', 'commit.gpgsign=false', 'commit', '-m', 'Copy');
  await expectWorkingInstall(`git+${pathToFileURL(copy)}`);
});

it('makes an extension package of under 2.5 MB', () => {
  expect(statSync(path.join(ROOT, 'redis-lint.vsix')).size).toBeLessThan(2_500_000);
});
