// The end of `npm start`: shows what the linter finds in the example, and how to install the extension.
import { execFileSync, spawnSync } from 'node:child_process';

const { status } = spawnSync(process.execPath, ['dist/cli.js', 'check', 'test/example'], { stdio: 'inherit' });
// The example has faults on purpose, so 1 is the status that shows the linter at work.
if (status !== 1)
  throw new Error(`redis-lint check should have found faults in the example, but its status was ${status}.`);
console.log('\nIts keys:\n');
execFileSync(process.execPath, ['dist/cli.js', 'keys', 'test/example'], { stdio: 'inherit' });
console.log('\nInstall the extension with:\n\n  code --install-extension redis-lint.vsix\n');
