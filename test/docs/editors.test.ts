import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import manifest from '../../package.json';
import titles from '../../package.nls.json';
import { applied, editor } from '../language-server/support';
import { ROOT } from '../support/lint';

const VS_CODE = readFileSync(`${ROOT}/docs/editor.md`, 'utf8');
const OTHERS = readFileSync(`${ROOT}/docs/other-editors.md`, 'utf8');

const fences = (page: string, language: string) =>
  Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\\b.*\\n([^]*?)^\`\`\``, 'gm')), ([, body]) => body);

/** The first two cells of each row of the table with this heading. */
function rows(heading: string) {
  const table = VS_CODE.split('\n\n').find((part) => part.startsWith(`| ${heading}`))!;
  const cells = (line: string) => line.split('|').map((cell) => cell.trim().replaceAll('`', ''));
  return table
    .split('\n')
    .slice(2)
    .map((line) => cells(line).slice(1, 3));
}

it('lists the commands and settings of the extension', () => {
  const { commands, configuration } = manifest.contributes;
  expect(rows('Command')).toEqual(commands.map(({ title, command }) => [titles[title.slice(1, -1)], command]));
  const defaults = Object.entries(configuration.properties).map(([name, setting]) => [
    name,
    typeof setting.default === 'object' ? '' : `${setting.default}`,
  ]);
  expect(rows('Setting').sort()).toEqual(defaults.sort());
});

it("starts with Neovim's command line, and fixes the example from the menu and on save", async () => {
  const [program, ...args] = /cmd = \{(.*)\}/.exec(fences(OTHERS, 'lua')[0])![1].match(/[\w-]+/g)!;
  const [before, after] = fences(VS_CODE, 'ts');
  const { open, actions } = await editor({ 'cart.ts': before }, { cli: `${ROOT}/${manifest.bin[program]}`, args });

  const [{ range }] = await open('cart.ts');
  expect(before.split('\n')[range.start.line].slice(range.start.character, range.end.character)).toBe('set');
  const [fix] = await actions('cart.ts', { range });
  expect(VS_CODE).toContain(`pick **${fix.title}**`);
  expect(applied(before, fix)).toBe(after);

  const only = Object.keys(JSON.parse(fences(VS_CODE, 'json')[0])['editor.codeActionsOnSave']);
  expect(OTHERS).toContain(`\`${only}\``);
  const [onSave] = await actions('cart.ts', { only });
  expect(applied(before, onSave)).toBe(after);
});
