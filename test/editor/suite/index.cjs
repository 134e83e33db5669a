// VS Code calls run() inside the extension host. It runs every *.test.cjs in this folder.
const { readdirSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

exports.run = async function run() {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ ui: 'bdd', timeout: 30_000, slow: 10_000, forbidOnly: true, forbidPending: true });
  const files = readdirSync(__dirname).filter((name) => name.endsWith('.test.cjs'));
  for (const name of files.sort()) mocha.addFile(join(__dirname, name));

  const { passes, failures } = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  if (passes + failures === 0) throw new Error(`No tests were found in ${__dirname}.`);

  writeFileSync(process.env.EDITOR_TEST_COMPLETION_FILE, JSON.stringify({ passed: passes, failed: failures }));
  if (failures > 0) throw new Error(`${failures} of the editor tests failed.`);
};
