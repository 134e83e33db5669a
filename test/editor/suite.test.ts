import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { checkout } from './folders.mjs';

it('passes the suite that runs inside the editor', { timeout: 400_000 }, async () => {
  const run = spawn(process.execPath, [path.join(checkout, 'test/editor/run.mjs')]);
  const [report, errors, [status]] = await Promise.all([text(run.stdout), text(run.stderr), once(run, 'exit')]);
  expect(status, report + errors).toBe(0);
  expect(report).toMatch(/^[1-9]\d* passed, 0 failed$/m);
});
