import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/lint';
import { makeWorkspace } from '../support/workspace';

// A fence such as "ts cart.ts" is a file, and a "console" fence runs in a project with the files above it on its page.
// `npm run docs` rewrites what the commands print.
const FENCE = /^```(\w+) ?(.*)\n([^]*?)^```/gm;
const PROMPT = '$ npx ';

const pagesIn = (folder: string) => readdirSync(`${ROOT}/${folder}`).filter((name) => name.endsWith('.md'));
const PAGES = [...pagesIn('.'), ...pagesIn('docs').map((name) => `docs/${name}`)];
const textOf = (page: string) => readFileSync(`${ROOT}/${page}`, 'utf8');
const hasExample = (page: string) => /^```\w+ \w+\.\w+$[^]*^```console$/m.test(textOf(page));

const PROGRAMS = {
  'redis-lint': ({ run }, args) => run(...args),
  eslint({ root, write }, args) {
    write('node_modules/.keep', '');
    symlinkSync(ROOT, `${root}/node_modules/redis-lint`, 'junction');
    const command = [`${ROOT}/node_modules/eslint/bin/eslint.js`, '--no-color', ...args];
    const result = spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' });
    return { ...result, stdout: `${result.stdout.replaceAll(root + path.sep, '').trim()}\n` };
  },
};

it.each(PAGES.filter(hasExample))('%s shows what its commands print', async (page) => {
  const workspace = makeWorkspace();
  const current = textOf(page).replace(FENCE, (fence, language: string, file: string, body: string) => {
    if (file) workspace.write(file, body);
    if (language !== 'console') return fence;
    const sessions = body
      .split('\n')
      .filter((line) => line.startsWith(PROMPT))
      .map((line) => {
        const [program, ...args] = line.slice(PROMPT.length).split(' ');
        const { stdout, stderr, status } = PROGRAMS[program](workspace, args);
        expect(status, stderr).toBeLessThan(2);
        return `${line}\n${stdout}${stderr}`.replace(/ +$/gm, '');
      });
    return `\`\`\`console\n${sessions.join('')}\`\`\``;
  });
  await expect(current).toMatchFileSnapshot(`${ROOT}/${page}`);
});

const RULE_PAGES = pagesIn('docs/rules').map((name) => `docs/rules/${name}`);

it.each([...PAGES, ...RULE_PAGES])('%s links only to files and headings that exist', (page) => {
  const anchorsOf = (target: string) =>
    Array.from(textOf(target).matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-'),
    );
  const prose = textOf(page).replace(FENCE, '').replace(/`.*?`/g, '');
  const broken = [...prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? path.posix.join(path.posix.dirname(page), file) : page;
    return !existsSync(`${ROOT}/${target}`) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it('has the same sections and links in both READMEs', () => {
  const outline = (page: string) =>
    textOf(page)
      .split(/^## /m)
      .map((section) => section.match(/(?<=\]\()(?!README)[^)]+/g));
  expect(outline('README.zh-CN.md')).toEqual(outline('README.md'));
});
