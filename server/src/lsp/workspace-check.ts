import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CancellationToken } from 'vscode-languageserver';
import { countCalls } from '../linter/finding';
import type { WorkspaceSummary } from './messages';
import { type Session, throwIfCancelled } from './session';
import { uriOfPath } from './uris';

const SLICE_MS = 50;

/** Checks every file in the workspace folders, in slices, so that edits are served and a cancellation is seen. */
export async function checkWorkspace(
  session: Session,
  token: CancellationToken,
  onProgress: (done: number, total: number) => void,
): Promise<WorkspaceSummary> {
  const files = session.followWorkspace();
  const summary: WorkspaceSummary = { fileCount: 0, callCount: 0, findingCount: 0, uncheckedCount: 0 };
  let sliceEnd = 0;
  try {
    await session.indexed(token);
    for (const [index, file] of files.entries()) {
      if (performance.now() >= sliceEnd) {
        onProgress(index, files.length);
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
      const { sources } = await session.settings.of(file);
      throwIfCancelled(token);
      const result = session.check(file, sources);
      if (result.status === 'misconfigured') summary.brokenConfigUri ??= uriOfPath(result.config.file);
      if (result.status === 'ignored') continue;
      if (result.status !== 'checked' || result.failures.length > 0) summary.uncheckedCount++;
      if (result.status !== 'checked') continue;
      summary.fileCount++;
      summary.callCount += countCalls(result);
      summary.findingCount += result.findings.filter(({ severity }) => severity !== 'hint').length;
    }
    return summary;
  } finally {
    session.freeMemory();
  }
}
