import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { checkout, copyExample, makeTempFolder, removeFolder } from './folders.mjs';
import { openEditor, selectQuickFix } from './keyboard.mjs';

// The pictures in docs/images are cut from these, to under 600 pixels, which is the width of the walkthrough.
const SCREENSHOTS = path.join(checkout, '.scratch/screenshots');
const JOURNEY_MS = 300_000;
const SETTINGS = {
  'workbench.colorTheme': 'Default Dark Modern',
  'editor.minimap.enabled': false,
};

/** Opens the example in a new editor with the package installed, and takes the steps in turn. */
async function journey(steps, { trusted = true } = {}) {
  const scratch = makeTempFolder();
  onTestFinished(() => removeFolder(scratch));
  mkdirSync(SCREENSHOTS, { recursive: true });
  const folder = copyExample(scratch);
  const editor = await openEditor({
    vsix: path.join(checkout, 'redis-lint.vsix'),
    ...{ folder, file: 'src/products.ts', line: 25, column: 29 },
    trusted,
    settings: SETTINGS,
    viewport: { width: 1360, height: 760 },
  });
  onTestFinished(editor.close);
  for (const step of steps) await step({ ...editor, folder });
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

async function applyFixFromProblems(editor) {
  await editor.page.keyboard.press('Control+Shift+M');
  await see(editor, '.markers-panel', 'KEYS walks the whole keyspace');
  await editor.page.keyboard.press('Control+1');
  await fixKeys(editor, 'quick-fix');
}

async function seeHintAndHover(editor) {
  await editor.page.locator('.explorer-item', { hasText: 'cart.ts' }).click();
  await see(editor, '.view-line', /7\sdays/);
  await editor.page.locator('.view-line', { hasText: 'redis.set' }).getByText('set', { exact: true }).hover();
  await see(editor, '.monaco-hover', 'shop:cart:<userId>');
  await picture(editor, 'hover');
}

async function recoverFromCrash(editor) {
  const [crashed, ...others] = serversUnder(editor.pid);
  expect([crashed, others]).toEqual([expect.any(Number), []]);
  process.kill(crashed, 'SIGKILL');
  await expect
    .poll(() => serversUnder(editor.pid).filter((pid) => pid !== crashed), { timeout: 30_000 })
    .toHaveLength(1);
  await see(editor, '.statusbar-item', 'ioredis 5: 3 calls');
}

async function seeBadConfiguration(editor) {
  writeFileSync(path.join(editor.folder, 'redis-lint.json'), '{ "rules": { "no-key": "off" } }');
  await see(editor, '.statusbar-item', 'bad configuration');
  await see(editor, '.markers-panel', 'Did you mean "no-keys"');
  await picture(editor, 'bad-configuration');
}

async function openRulePage(editor) {
  rmSync(path.join(editor.folder, 'redis-lint.json'));
  await editor.page.locator('.markers-panel .monaco-link', { hasText: 'require-ttl' }).first().click();
  const frameTexts = () =>
    Promise.all(editor.page.frames().map((frame) => frame.evaluate('document.body?.innerText').catch(String)));
  await expect.poll(async () => (await frameTexts()).join(), { timeout: 60_000 }).toContain('When it stays quiet');
  await picture(editor, 'rule-page');
}

async function runCommand({ page }, title) {
  await page.keyboard.press('F1');
  await page.keyboard.type(title);
  await see({ page }, '.quick-input-list .monaco-list-row.focused', title);
  await page.keyboard.press('Enter');
}

async function browseKeys(editor) {
  const { page } = editor;
  await page.locator('.pane-header', { hasText: 'Redis Keys' }).click();
  await page.locator('.pane-header', { hasText: /^shop$/i }).click();
  const sash = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(sash.x + sash.width, 300);
  await page.mouse.down();
  await page.mouse.move(560, 300, { steps: 4 });
  await page.mouse.up();
  await page.locator('.monaco-list-row', { hasText: /logo:<partnerId>.*never expires/ }).click();
  await see(editor, '.tab.active', 'partners.ts');
  await see(editor, '.view-line', /15\smin/);
  await picture(editor, 'keys-dark');
  await runCommand(editor, 'Toggle between Light/Dark Themes');
  await page.locator('.monaco-workbench.vs').waitFor();
  await picture(editor, 'keys-light');
  await see(editor, '.monaco-list-row', 'partner_plan');
  await runCommand(editor, 'Redis Lint: Filter Keys');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'never expire' }).click();
  await page.locator('.monaco-list-row', { hasText: 'partner_plan' }).waitFor({ state: 'hidden' });
}

async function seeOwnClientsSnippet(editor) {
  await see(editor, '.statusbar-item', 'ioredis 5: 3 calls');
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.type('\nredis-', { delay: 80 });
  await see(editor, '.suggest-widget .monaco-list-row', /redis-cache-aside(?!-)/);
  await picture(editor, 'snippet');
  await editor.page.keyboard.press('Escape');
  await runCommand(editor, 'File: Revert File');
}

async function listCallsAndFixNothing(editor) {
  await editor.page.locator('.explorer-item', { hasText: 'quotas.ts' }).click();
  await editor.page.locator('.statusbar-item', { hasText: 'ioredis 5: 1 call' }).click();
  await see(editor, '.quick-input-list', 'GET shop:partnerplan:<partnerId>');
  await editor.page.keyboard.press('Escape');
  await runCommand(editor, 'Redis Lint: Fix All');
  await see(editor, '.notification-toast', 'nothing to fix');
}

async function renameKeys(editor) {
  const { page } = editor;
  const saved = (name) => expect.poll(() => readFileSync(path.join(editor.folder, name), 'utf8'), { timeout: 30_000 });
  const goTo = async (place) => {
    await page.keyboard.press('Control+P');
    await page.locator('.quick-input-box input:focus').fill(place);
    await see(editor, '.quick-input-list .monaco-list-row.focused', place.split(':')[0]);
    await page.keyboard.press('Enter');
    await see(editor, '.tab.active', place.split(':')[0]);
  };
  await see(editor, '.statusbar-item', 'ioredis 5');
  await goTo('cart.ts:11:42');
  await see(editor, '.editor-instance .view-line', /7\sdays/);
  await page.keyboard.press('F2');
  await page.locator('.rename-box input:focus').fill('shop:basket:<userId>');
  await page.keyboard.press('Control+Enter');
  await see(editor, '.notification-toast', 'not migrated');
  await see(editor, '.bulk-edit-panel .monaco-list-row', 'basket');
  await picture(editor, 'rename-preview');
  await runCommand(editor, 'Notifications: Clear All');
  await page.locator('.bulk-edit-panel .monaco-button', { hasText: 'Apply' }).click();
  await see(editor, '.editor-instance .view-line', 'shop:basket:');

  await goTo('products.ts:16:38');
  await runCommand(editor, 'Redis Lint: Rename Key');
  await see(editor, '.quick-input-message', 'not migrated');
  await page.keyboard.type('shop:item:<id>');
  await picture(editor, 'rename-key');
  await page.keyboard.press('Enter');
  await see(editor, '.notification-toast', 'not migrated');
  await runCommand(editor, 'File: Save All');
  await saved('src/cart.ts').not.toContain('shop:cart:');
  await saved('src/products.ts').toContain('const productKey = (id: string) => `shop:item:${id}`');
}

async function checkWorkspaceTwice(editor) {
  for (let check = 0; check < 2; check++) {
    await runCommand(editor, 'Notifications: Clear All');
    await runCommand(editor, 'Redis Lint: Check the Workspace');
    await see(editor, '.notification-toast', 'Files checked');
    await see(editor, '.markers-panel', 'products.ts');
  }
}

async function openWalkthrough(editor) {
  await runCommand(editor, 'Welcome: Open Walkthrough');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Redis Lint' }).click();
  const image = editor.page.locator('.getting-started-media img');
  await expect.poll(() => image.evaluate((each) => each.naturalWidth), { timeout: 30_000 }).toBeGreaterThan(0);
  await picture(editor, 'walkthrough');
}

async function fixInRestrictedMode(editor) {
  await see(editor, '.statusbar-item', 'Restricted Mode');
  await fixKeys(editor, 'untrusted');
}

// Starting an editor costs more than all the steps in it. A page takes the keyboard's focus, so it is opened last.
it('shows and fixes findings, and recovers from failures', { timeout: JOURNEY_MS }, () =>
  journey([applyFixFromProblems, seeHintAndHover, recoverFromCrash, seeBadConfiguration, openRulePage]),
);

it('serves the first five minutes', { timeout: JOURNEY_MS }, () =>
  journey([seeOwnClientsSnippet, listCallsAndFixNothing, renameKeys, checkWorkspaceTwice, openWalkthrough]),
);

it('gives fixes and the keys view in an untrusted workspace', { timeout: JOURNEY_MS }, () =>
  journey([fixInRestrictedMode, browseKeys], { trusted: false }),
);
