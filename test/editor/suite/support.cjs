const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

/** Asks until the answer is truthy. The test's own timeout ends the wait. */
async function until(ask) {
  for (const deadline = Date.now() + 28_000; Date.now() < deadline; await sleep(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`Never true: ${ask}`);
}

function uriOf(name) {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
}

async function open(name, text) {
  if (text !== undefined) await vscode.workspace.fs.writeFile(uriOf(name), Buffer.from(text));
  return vscode.window.showTextDocument(uriOf(name));
}

function finding(uri, rule) {
  return vscode.languages
    .getDiagnostics(uri)
    .find(({ source, code }) => source === 'redis-lint' && code?.value === rule);
}

async function applyFix({ uri }, rule, title) {
  const action = await until(async () => {
    const range = finding(uri, rule)?.range;
    const actions = range ? await vscode.commands.executeCommand('vscode.executeCodeActionProvider', uri, range) : [];
    return actions.find((each) => title.test(each.title));
  });
  assert.ok(await vscode.workspace.applyEdit(action.edit));
  await until(() => !finding(uri, rule));
}

async function discardEdits() {
  while (vscode.window.activeTextEditor)
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
}

module.exports = { applyFix, discardEdits, finding, open, until, uriOf };
