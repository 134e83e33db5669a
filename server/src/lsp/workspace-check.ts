import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { isLintable, lintFile } from '../linter';
import { discoverFiles } from '../workspace/discovery';
import type { WorkspaceSummary } from './messages';
import type { Session } from './session';
import { tuneForManyFiles } from './v8-tuning';

const SLICE_MS = 50;

/** Checks every file in the workspace folders, in slices, so that edits are served and a cancellation is seen. */
export async function checkWorkspace(
  session: Session,
  token: CancellationToken,
  onProgress: (done: number, total: number) => void,
): Promise<WorkspaceSummary> {
  tuneForManyFiles();
  const { project, settings } = session;
  const files = [...new Set(settings.folders.flatMap((folder) => discoverFiles(folder, isLintable).files))];
  const summary = { fileCount: 0, callCount: 0, findingCount: 0, uncheckedCount: 0 };
  let sliceEnd = 0;
  try {
    for (const [index, file] of files.entries()) {
      if (performance.now() >= sliceEnd) {
        onProgress(index, files.length);
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
      const { sources } = await settings.of(file);
      if (token.isCancellationRequested)
        throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The check was cancelled.');
      const { result, reads } = project.track(() => project.inPassing(file, () => lintFile(project, file, sources)));
      session.trackChecked(file, reads, result);
      if (result.status === 'ignored') continue;
      if (result.status !== 'checked' || result.failures.length > 0) summary.uncheckedCount++;
      if (result.status !== 'checked') continue;
      summary.fileCount++;
      summary.callCount += result.calls.length;
      summary.findingCount += result.findings.filter(({ severity }) => severity !== 'hint').length;
    }
    return summary;
  } finally {
    session.freeMemory();
  }
}
