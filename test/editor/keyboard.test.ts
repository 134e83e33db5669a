import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkout, copyExample, makeTempFolder, removeFolder } from './folders.mjs';
import { openEditor, selectQuickFix } from './keyboard.mjs';

// The README's picture is quick-fix.png from here.
const SCREENSHOTS = path.join(checkout, '.scratch/screenshots');
const SETTINGS = {
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
};

function useEditor(trusted: boolean) {
  const scratch = makeTempFolder();
  const editor = { folder: copyExample(scratch) };
  beforeAll(async () => {
    mkdirSync(SCREENSHOTS, { recursive: true });
    const vsix = path.join(checkout, 'redis-lint.vsix');
    const place = { folder: editor.folder, file: 'src/products.ts', line: 25, column: 29 };
    Object.assign(
      editor,
      await openEditor({ vsix, ...place, trusted, settings: SETTINGS, viewport: { width: 1360, height: 760 } }),
    );
  });
  afterAll(async () => {
    await editor.close?.();
    removeFolder(scratch);
  });
  return editor;
}

const picture = ({ screenshot }, name) => screenshot(path.join(SCREENSHOTS, `${name}.png`));
const see = ({ page }, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

async function fixKeys(editor, pictureName) {
  await see(editor, '.statusbar-item', 'ioredis 5: 3 calls');
  await selectQuickFix(editor.page, 'Replace KEYS with SCAN');
  await picture(editor, pictureName);
  await editor.page.keyboard.press('Enter');
  await see(editor, '.view-line', 'scanKeys');
  await editor.page.keyboard.press('Control+S');
  await expect
    .poll(() => readFileSync(path.join(editor.folder, 'src/products.ts'), 'utf8'), { timeout: 30_000 })
    .toContain('await scanKeys(redis');
}

/** The language servers that this test's own editor started: its descendants, and nobody else's. */
function serversUnder(editorPid: number) {
  const rows = execFileSync('ps', ['-eo', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/));
  const parents = new Map(rows.map(([pid, parent]) => [Number(pid), Number(parent)]));
  const descends = (pid) => pid === editorPid || (parents.has(pid) && descends(parents.get(pid)));
  return rows.filter(([pid, , ...args]) => args.includes('lsp') && descends(Number(pid))).map(([pid]) => Number(pid));
}

describe('the installed package', () => {
  const editor = useEditor(true);

  it('applies a fix by keyboard', async () => {
    await editor.page.keyboard.press('Control+Shift+M');
    await see(editor, '.markers-panel', 'KEYS walks the whole keyspace');
    await editor.page.keyboard.press('Control+1');
    await fixKeys(editor, 'quick-fix');
  });

  it('shows an inlay hint and a hover', async () => {
    await editor.page.locator('.explorer-item', { hasText: 'cart.ts' }).click();
    await see(editor, '.view-line', /7\sdays/);
    await editor.page.locator('.view-line', { hasText: 'redis.set' }).getByText('set', { exact: true }).hover();
    await see(editor, '.monaco-hover', 'shop:cart:<userId>');
    await picture(editor, 'hover');
  });

  it('restarts a server that has crashed', async () => {
    const [crashed, ...others] = serversUnder(editor.pid);
    expect([crashed, others]).toEqual([expect.any(Number), []]);
    process.kill(crashed, 'SIGKILL');
    await expect
      .poll(() => serversUnder(editor.pid).filter((pid) => pid !== crashed), { timeout: 30_000 })
      .toHaveLength(1);
    await see(editor, '.statusbar-item', 'ioredis 5: 3 calls');
  });

  it('shows that the configuration has failed', async () => {
    writeFileSync(path.join(editor.folder, 'redis-lint.json'), '{ "rules": { "no-key": "off" } }');
    await see(editor, '.statusbar-item', 'bad configuration');
    await see(editor, '.markers-panel', 'Did you mean "no-keys"');
    await picture(editor, 'bad-configuration');
  });

  // Last, because the page takes the keyboard's focus.
  it("opens a rule's page from its finding", async () => {
    rmSync(path.join(editor.folder, 'redis-lint.json'));
    await editor.page.locator('.markers-panel .monaco-link', { hasText: 'require-ttl' }).first().click();
    const frameTexts = () =>
      Promise.all(editor.page.frames().map((frame) => frame.evaluate('document.body?.innerText').catch(String)));
    await expect.poll(async () => (await frameTexts()).join(), { timeout: 60_000 }).toContain('When it stays quiet');
    await picture(editor, 'rule-page');
  });
});

describe('an untrusted workspace', () => {
  const editor = useEditor(false);

  it('gets findings and fixes', async () => {
    await see(editor, '.statusbar-item', 'Restricted Mode');
    await fixKeys(editor, 'untrusted');
  });
});
