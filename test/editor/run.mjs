// Runs the mocha suite inside VS Code: the desktop build where there is a display, otherwise code-server.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { hasDisplay } from '../support/programs.mjs';
import { checkout, copyExample, makeTempFolder, removeFolder } from './folders.mjs';
import { writeUserSettings } from './settings.mjs';

const scratch = makeTempFolder();
process.on('exit', () => removeFolder(scratch));
const completionFile = join(scratch, 'completion.json');

const exitedCleanly = await runSuite().then(
  () => true,
  (error) => {
    console.error(error.message);
    return false;
  },
);
const { passed, failed } = readCounts(exitedCleanly);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;

async function runSuite() {
  const userData = join(scratch, 'user');
  writeUserSettings(userData);
  await runTests({
    vscodeExecutablePath: hasDisplay() ? undefined : join(checkout, 'test/editor/launcher.mjs'),
    extensionDevelopmentPath: checkout,
    extensionTestsPath: join(checkout, 'test/editor/suite/index.cjs'),
    extensionTestsEnv: { EDITOR_TEST_COMPLETION_FILE: completionFile },
    launchArgs: [
      copyExample(scratch),
      `--user-data-dir=${userData}`,
      `--extensions-dir=${join(scratch, 'extensions')}`,
    ],
  });
}

/** The editor exits with 0 when its extension host crashes, so only the completion file proves that the suite ran. */
function readCounts(exitedCleanly) {
  if (!existsSync(completionFile)) {
    console.error('The editor suite did not run to its end.');
    return { passed: 0, failed: 1 };
  }
  const { passed, failed } = JSON.parse(readFileSync(completionFile, 'utf8'));
  return { passed, failed: exitedCleanly ? failed : Math.max(failed, 1) };
}
