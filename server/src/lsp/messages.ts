/** What the VS Code client and the server say beyond the standard protocol. This file imports nothing. */

export const FIX_ALL_KIND = 'source.fixAll.redis-lint';

export interface InitializationOptions {
  /** The `redisLint` settings, for an editor that does not answer `workspace/configuration`. */
  settings?: unknown;
  /** Whether the editor wants `STATUS` notifications. */
  showsStatus?: boolean;
  /** Whether the editor can change the case of a tab stop's mirror, which the protocol has no capability for. */
  hasSnippetTransforms?: boolean;
  /** How long typing must pause before the file is analysed. */
  debounceMs?: number;
  /** How long fix-on-save may take. Past it, nothing is changed. */
  saveBudgetMs?: number;
}

export const STATUS = 'redisLint/status';

export interface FileStatus {
  uri: string;
  state: 'checked' | 'ignored' | 'skipped' | 'misconfigured' | 'failed';
  /** Such as `ioredis 5`. */
  clients: string[];
  callCount: number;
  /** Why the file was not checked in full. */
  reason?: string;
  configUri?: string;
}

export const CHECK_WORKSPACE = 'redisLint/checkWorkspace';

export interface WorkspaceSummary {
  fileCount: number;
  callCount: number;
  findingCount: number;
  /** The files that were skipped, or that a broken configuration or a failure kept from being checked. */
  uncheckedCount: number;
}
