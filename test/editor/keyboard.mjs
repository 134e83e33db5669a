// Drives a packaged extension the way a user does: by keyboard, in a throwaway code-server.
import { join } from 'node:path';
import { launchBrowser } from './browser.mjs';
import { startCodeServer } from './code-server.mjs';

const TIMEOUT_MS = 60_000;

/**
 * Installs `vsix`, opens `folder` and, if given, puts the cursor in `file`. Call `close()` when done.
 * @param {object} options
 * @param {string} options.vsix
 * @param {string} options.folder
 * @param {string} [options.file] Relative to `folder`.
 * @param {number} [options.line] Counted from 1, as is `column`.
 * @param {number} [options.column]
 * @param {boolean} [options.trusted] False opens the folder in Restricted Mode.
 * @param {object} [options.settings] User settings.
 * @param {{ width: number, height: number }} [options.viewport]
 */
export async function openEditor({ vsix, folder, file, line = 1, column = 1, trusted, settings, viewport }) {
  const server = await startCodeServer({ vsix, trusted, settings });
  let browser;
  const close = async () => {
    try {
      await browser?.close();
    } finally {
      server.stop();
    }
  };

  try {
    browser = await launchBrowser();
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(TIMEOUT_MS);
    const payload = file
      ? { openFile: `${server.uri(join(folder, file))}:${line}:${column}`, gotoLineMode: 'true' }
      : {};
    await page.goto(server.url(folder, payload));
    await page.waitForSelector(file ? '.editor-instance .monaco-editor.focused .view-line' : '.monaco-workbench');
    return { page, close, pid: server.pid, screenshot: (path) => page.screenshot({ path }) };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Presses Ctrl+. until the menu offers `title`, and moves the selection to it. Enter then applies it.
 * The first tries can find nothing, because the language servers are still starting.
 */
export async function selectQuickFix(page, title) {
  const rows = page.locator('.action-widget .monaco-list-row');
  const wanted = rows.filter({ hasText: title }).first();
  const deadline = Date.now() + TIMEOUT_MS;
  await page.keyboard.press('Control+.');
  while (!(await appears(wanted))) {
    if (Date.now() > deadline) throw new Error(`No quick fix "${title}" among: ${await rows.allInnerTexts()}`);
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+.');
  }
  for (let steps = await rows.count(); steps > 0; steps--) {
    if (await wanted.evaluate((row) => row.classList.contains('focused'))) return;
    await page.keyboard.press('ArrowDown');
  }
  throw new Error(`The quick fix "${title}" cannot be selected.`);
}

function appears(locator) {
  return locator.waitFor({ timeout: 3000 }).then(
    () => true,
    () => false,
  );
}
