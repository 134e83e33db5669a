import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/lint';
import { makeWorkspace } from '../support/workspace';

// A fence such as "ts cart.ts" is a file, and a "console" fence runs in a project with the files above it on its page.
// `npm run docs` rewrites what the commands print.
const FENCE = /^```(\w+) ?(.*)\n([^]*?)^```/gm;
const PROMPT = '$ npx redis-lint ';

const pagesIn = (folder: string) => readdirSync(`${ROOT}/${folder}`).filter((name) => name.endsWith('.md'));
const PAGES = [...pagesIn('.'), ...pagesIn('docs').map((name) => `docs/${name}`)];
const textOf = (page: string) => readFileSync(`${ROOT}/${page}`, 'utf8');
const hasExample = (page: string) => /^```\w+ \w+\.\w+$[^]*^```console$/m.test(textOf(page));

it.each(PAGES.filter(hasExample))('%s shows what its commands print', async (page) => {
  const { write, run } = makeWorkspace();
  const current = textOf(page).replace(FENCE, (fence, language: string, file: string, body: string) => {
    if (file) write(file, body);
    if (language !== 'console') return fence;
    const sessions = body
      .split('\n')
      .filter((line) => line.startsWith(PROMPT))
      .map((line) => {
        const { stdout, stderr, status } = run(...line.slice(PROMPT.length).split(' '));
        expect(status, stderr).toBeLessThan(2);
        return `${line}\n${stdout}${stderr}`.replace(/ +$/gm, '');
      });
    return `\`\`\`console\n${sessions.join('')}\`\`\``;
  });
  await expect(current).toMatchFileSnapshot(`${ROOT}/${page}`);
});

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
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
