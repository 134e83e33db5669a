#!/usr/bin/env node
// Stands in for the VS Code executable where there is no display. It takes the arguments that
// @vscode/test-electron passes, and runs the suite in code-server shown in headless Chromium.
import { format, parseArgs } from 'node:util';
import { launchBrowser } from './browser.mjs';
import { startCodeServer } from './code-server.mjs';

const WATCHDOG_SECONDS = Number(process.env.EDITOR_TEST_TIMEOUT_SECONDS ?? 300);

// The workbench logs these at the same level as mocha's report, so only their text tells them apart.
const CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-grace|\[Service Worker|.* additional builtin ext)/;

const { values, positionals } = parseArgs({ strict: false });

// Every way out goes through process.exit, whose hooks end code-server and Chromium.
function fail(reason) {
  console.error(reason);
  process.exit(1);
}
setTimeout(() => fail(`The editor suite did not finish in ${WATCHDOG_SECONDS} s.`), WATCHDOG_SECONDS * 1000);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => fail(`Stopped by ${signal}.`));

const server = await startCodeServer();
const browser = await launchBrowser();
const page = await browser.newPage();
page.on('crash', () => fail('The browser page crashed.'));

let reportExit;
const exited = new Promise((resolve) => (reportExit = resolve));
await page.exposeFunction('codeAutomationLog', (_level, parts) => {
  const line = format(...parts);
  if (!CHATTER.test(line)) console.log(line);
});
await page.exposeFunction('codeAutomationExit', reportExit);
await page.goto(
  server.url(positionals[0], {
    extensionDevelopmentPath: server.uri(values.extensionDevelopmentPath),
    extensionTestsPath: server.uri(values.extensionTestsPath),
  }),
  { timeout: 0 },
);

const exitCode = await exited;
await browser.close();
process.exit(exitCode);
