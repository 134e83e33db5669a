import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { CONFIG_FILE_NAME, type ConfigSources } from '../config/discover';
import { lintFile } from '../linter';
import type { LintResult } from '../linter/finding';
import { isInNodeModules } from '../workspace/paths';
import { Project } from '../workspace/project';
import type { EditorSettings, FolderSettings } from './editor-settings';
import type { Publisher } from './publisher';
import { pathOfDocument } from './uris';

const DEFAULT_DEBOUNCE_MS = 120;
/** A new workspace package, or an install, changes answers that never looked for these files. */
const ALWAYS_MATTERS = /\/(?:package(?:-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

/** A file whose diagnostics are kept up to date: one that is open, or one that a workspace check found fault with. */
interface Tracked {
  document?: TextDocument;
  /** The files that its last analysis read. */
  reads: Set<string>;
  /** Kept for open files only, and dropped as soon as it may be stale. */
  result?: LintResult;
}

/** Keeps the diagnostics of tracked files equal to those of a fresh start. */
export class Session {
  readonly project = new Project();
  hasWatcher = false;
  private readonly tracked = new Map<string, Tracked>();
  private readonly pathsByUri = new Map<string, string>();
  private readonly fromWorkspaceCheck = new Set<string>();
  private readonly stale = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private isRunning = false;
  private shouldCheckDisk = false;
  private shouldFreeMemory = false;
  private shouldRefreshHints = false;

  constructor(
    readonly publisher: Publisher,
    readonly settings: EditorSettings,
    private readonly debounceMs = DEFAULT_DEBOUNCE_MS,
  ) {}

  edited(document: TextDocument): void {
    const isNew = !this.pathsByUri.has(document.uri);
    const file =
      this.pathsByUri.get(document.uri) ?? pathOfDocument(document, this.settings.folders[0] ?? process.cwd());
    this.pathsByUri.set(document.uri, file);
    if (isNew) this.tracked.set(file, { document, reads: new Set([file]) });
    this.shouldCheckDisk ||= isNew && !this.hasWatcher;
    this.invalidate(file, this.project.edit(file, document.getText()));
    this.schedule(isNew ? 0 : undefined);
  }

  closed(uri: string): void {
    const file = this.pathsByUri.get(uri);
    if (file === undefined) return;
    this.pathsByUri.delete(uri);
    this.tracked.delete(file);
    this.stale.delete(file);
    if (this.fromWorkspaceCheck.has(file)) this.tracked.set(file, { reads: new Set([file]) });
    this.publisher.clear(file, uri);
    this.invalidate(file, this.project.setBuffer(file, undefined));
    this.shouldFreeMemory = true;
    this.schedule();
  }

  /** Not every editor watches files, and none watches outside its folders, so a save is also a cue to look. */
  saved(): void {
    this.shouldCheckDisk = true;
    this.schedule();
  }

  changedOnDisk(files: string[]): void {
    for (const file of files) {
      const isKnown = this.project.concerns(file) || (ALWAYS_MATTERS.test(file) && !isInNodeModules(file));
      this.invalidate(file, isKnown && this.project.changed(file));
    }
    if (this.stale.size > 0 || files.some(isConfigFile)) this.schedule();
  }

  settingsChanged(): void {
    for (const file of this.tracked.keys()) this.markStale(file);
    this.shouldRefreshHints = true;
    this.schedule(0);
  }

  /** Keeps the findings of a workspace check in step with later changes. */
  trackChecked(file: string, reads: Set<string>, result: LintResult): void {
    const hasFindings = result.status === 'checked' && result.findings.length > 0;
    if (hasFindings) this.fromWorkspaceCheck.add(file);
    if (this.tracked.get(file)?.document) return;
    if (hasFindings) this.tracked.set(file, { reads });
    this.publisher.publish(file, undefined, result);
  }

  openDocument(file: string): TextDocument | undefined {
    return this.tracked.get(file)?.document;
  }

  freeMemory(): void {
    this.shouldFreeMemory = true;
    this.schedule();
  }

  /** An open file's analysis for a request. It throws when the request is cancelled, or was about an older text. */
  async current(uri: string, token: CancellationToken): Promise<Analysis | undefined> {
    const file = this.pathsByUri.get(uri);
    const entry = file === undefined ? undefined : this.tracked.get(file);
    if (file === undefined || !entry?.document) return undefined;
    const { document } = entry;
    const { version } = document;
    const settings = await this.settings.of(file);
    // Lets in a cancellation or a newer edit that has already arrived.
    await nextTurn();
    if (token.isCancellationRequested)
      throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
    if (this.tracked.get(file) !== entry || document.version !== version) {
      throw new ResponseError(LSPErrorCodes.ContentModified, 'The text has changed.');
    }
    return { ...settings, file, document, result: entry.result ?? this.analyse(file, entry, settings.sources) };
  }

  private invalidate(changed: string, isLayoutChange: boolean): void {
    for (const [file, { reads }] of this.tracked) {
      if (!isLayoutChange && !reads.has(changed)) continue;
      this.markStale(file);
      // An editor asks for hints again by itself only in the file that was edited.
      this.shouldRefreshHints ||= file !== changed;
    }
  }

  private markStale(file: string): void {
    this.stale.add(file);
    delete this.tracked.get(file)?.result;
  }

  private schedule(delay = this.debounceMs): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (!this.isRunning) void this.refresh();
    }, delay);
  }

  private async refresh(): Promise<void> {
    this.isRunning = true;
    try {
      // A newer edit sets the timer again, and the rest then waits for it.
      while (!this.timer) {
        this.tidyUp();
        const file = this.nextStale();
        if (file === undefined) break;
        const { sources } = await this.settings.of(file);
        const entry = this.tracked.get(file);
        if (entry && this.stale.has(file)) this.analyse(file, entry, sources);
        await nextTurn();
      }
      this.publisher.publishConfigProblems(this.project, [...this.tracked.keys()].filter(isConfigFile));
    } finally {
      this.isRunning = false;
    }
  }

  private tidyUp(): void {
    if (this.shouldCheckDisk)
      for (const file of this.project.outdated()) this.invalidate(file, this.project.changed(file));
    if (this.shouldFreeMemory) {
      const open = [...this.tracked].filter(([, { document }]) => document);
      this.project.retain(new Set(open.flatMap(([, { reads }]) => [...reads])));
      for (const [file] of open) this.markStale(file);
    }
    if (this.shouldRefreshHints) this.publisher.refreshHints();
    this.shouldCheckDisk = this.shouldFreeMemory = this.shouldRefreshHints = false;
  }

  /** Open files come first. */
  private nextStale(): string | undefined {
    for (const file of this.stale) if (this.tracked.get(file)?.document) return file;
    return this.stale.values().next().value;
  }

  private analyse(file: string, entry: Tracked, sources: ConfigSources): LintResult {
    this.stale.delete(file);
    const { result, reads } = this.project.track(() => lintFile(this.project, file, sources));
    entry.reads = reads.add(file);
    if (entry.document) entry.result = result;
    if (!isConfigFile(file)) this.publisher.publish(file, entry.document, result);
    return result;
  }
}

export interface Analysis extends FolderSettings {
  file: string;
  document: TextDocument;
  result: LintResult;
}

function isConfigFile(file: string): boolean {
  return path.basename(file) === CONFIG_FILE_NAME;
}
