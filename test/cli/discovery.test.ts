import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { discoverFiles } from '../../server/src/workspace/discovery';
import { normalizePath, relativePath } from '../../server/src/workspace/paths';
import { makeWorkspace } from '../support/workspace';

const FORCED = ['out/kept.ts', `out/${'long/'.repeat(30)}名.ts`, 'z.gen.ts'];
const SOURCES = ['lib/a.ts', 'app/lib/a.ts', 'app/lib/deep/b.ts', 'app/lib/c.gen.ts', '[id]/lib/a.ts', 'mine.ts'];

function repository(...options: string[]) {
  const workspace = makeWorkspace({
    '.gitignore': 'lib/\nout\n*.gen.ts\n',
    'app/.gitignore': '!lib/\n',
    '[id]/.gitignore': '!lib\n',
    'out/.gitignore': '!built.ts\n',
    ...Object.fromEntries([...SOURCES, ...FORCED, 'out/built.ts'].map((name) => [name, ''])),
  });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'core.excludesFile=', ...args], { cwd: workspace.root, encoding: 'utf8' });
  git('init', '--quiet', ...options);
  workspace.write('.git/info/exclude', 'mine.ts\n');
  git('add', '--force', ...FORCED);
  git('add', '--intent-to-add', 'redis.ts');
  const found = (folder = '.') =>
    discoverFiles(normalizePath(workspace.path(folder)), (file) => file.endsWith('.ts'))
      .files.map((file) => relativePath(workspace.root, file))
      .sort();
  return { workspace, git, found };
}

it.each([
  ['2', 'sha1'],
  ['4', 'sha1'],
  ['3', 'sha256'],
])('finds the files that git lists, with an index of version %s and %s', (version, hash) => {
  const { git, found } = repository(`--object-format=${hash}`);
  git('update-index', '--index-version', version);
  for (const folder of ['.', 'app', 'app/lib', 'app/lib/deep']) {
    const listed = git('ls-files', '-z', '--cached', '--others', '--exclude-standard', folder).split('\0');
    expect(found(folder)).toEqual(listed.filter((file) => file.endsWith('.ts')).sort());
  }
  expect(found()).toEqual(expect.arrayContaining(['app/lib/deep/b.ts', ...FORCED]));
});

it('checks all of an ignored folder that is named, and survives a damaged index', () => {
  const { workspace, found } = repository();
  expect([...found('lib'), ...found('out')]).toEqual(expect.arrayContaining(['lib/a.ts', 'out/built.ts']));
  writeFileSync(workspace.path('.git/index'), 'DIRC\0\0\0\x02\x7f\0\0\0');
  expect(found()).toContain('app/lib/a.ts');
});
