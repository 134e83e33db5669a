import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { CONFIG_FILE_NAME, type ConfigSources } from '../config/discover';
import { isLintable, lintFile } from '../linter';
import type { LintResult } from '../linter/finding';
import { messages } from '../messages';
import { discoverFiles } from '../workspace/discovery';
import { kindOnDisk } from '../workspace/disk';
import type { Memo } from '../workspace/memo';
import { isSourcePath } from '../workspace/paths';
import { Project } from '../workspace/project';
import type { EditSupport } from './capabilities';
import { DiskChanges } from './disk-changes';
import type { EditorSettings, FolderSettings } from './editor-settings';
import type { Publisher } from './publisher';
import { Indexer } from './indexer';
import { pathOfDocument } from './uris';

const DEFAULT_DEBOUNCE_MS = 120;
const SLICE_MS = 15;
/** An edit may touch every caller in the workspace, so those are read again only once typing has paused. */
const PAUSE_MS = 400;

/** A file whose diagnostics are kept up to date: one that is open, or one with Redis in it in a checked workspace. */
interface Tracked {
  document?: TextDocument;
  /** What its last analysis read. The result is kept for an open file only. */
  memo?: Memo<LintResult | undefined>;
  /** The files' revision then. A result's nodes are of no use after any edit. */
  filesChangedAt?: number;
}

/** Keeps the diagnostics of tracked files equal to those of a fresh start. */
export class Session {
  readonly project = new Project();
  readonly disk = new DiskChanges(this.project, (file, isLayoutChange) => this.invalidate(file, isLayoutChange));
  readonly indexer: Indexer;

  private readonly tracked = new Map<string, Tracked>();
  private readonly pathsByUri = new Map<string, string>();
  /** The files of the workspace folders, once they have been checked. */
  private followed: Set<string> | undefined;
  private readonly stale = new Set<string>();
  /** The revisions at which the open files, and all the tracked ones, were last compared with what they had read. */
  private readonly comparedAt = { open: -1, all: -1 };
  private timer: NodeJS.Timeout | undefined;
  private lastEdit = -Infinity;
  private isRunning = false;
  private shouldCheckAll = false;
  private shouldFreeMemory = false;
  private shouldRefreshHints = false;

  constructor(
    readonly publisher: Publisher,
    readonly settings: EditorSettings,
    readonly support: EditSupport,
    private readonly debounceMs = DEFAULT_DEBOUNCE_MS,
  ) {
    this.indexer = new Indexer(this.project, publisher, () => (this.shouldFreeMemory = true));
    this.indexer.indexes.opened = settings.folders;
  }

  edited(document: TextDocument): void {
    const isNew = !this.pathsByUri.has(document.uri);
    const file =
      this.pathsByUri.get(document.uri) ?? pathOfDocument(document, this.settings.folders[0] ?? process.cwd());
    this.pathsByUri.set(document.uri, file);
    if (isNew) this.tracked.set(file, { document });
    this.disk.shouldLook ||= isNew && !this.disk.hasWatcher;
    this.invalidate(file, this.project.edit(file, document.getText()));
    this.lastEdit = performance.now();
    this.schedule(isNew ? 0 : undefined);
  }

  closed(uri: string): void {
    const file = this.pathsByUri.get(uri);
    if (file === undefined) return;
    this.pathsByUri.delete(uri);
    this.tracked.delete(file);
    this.stale.delete(file);
    this.publisher.clear(file, uri);
    this.invalidate(file, this.project.setBuffer(file, undefined));
    this.freeMemory();
  }

  /** Not every editor watches files, and none watches outside its folders, so a save is also a cue to look. */
  saved(): void {
    this.disk.shouldLook = true;
    this.schedule();
  }

  changedOnDisk(files: string[]): void {
    for (const file of files) {
      // An editor holds on to a deleted file for a while, and its settings must not apply meanwhile.
      const document = isConfigFile(file) ? this.openDocument(file) : undefined;
      if (document) this.project.setBuffer(file, kindOnDisk(file) === 'file' ? document.getText() : undefined);
      this.disk.reported(file);
    }
    if (!this.timer) this.schedule();
  }

  settingsChanged(): void {
    this.indexer.indexes.keepOnly(this.settings.folders, [...this.pathsByUri.values()]);
    for (const file of this.tracked.keys()) this.markStale(file);
    this.shouldCheckAll = this.shouldRefreshHints = true;
    this.publisher.keysChanged();
    this.schedule(0);
  }

  /** From now on, the findings of every file in the workspace folders follow the disk. Gives those files. */
  followWorkspace(): string[] {
    const files = this.settings.folders.flatMap((folder) => discoverFiles(folder, isLintable).files);
    const earlier = this.followed;
    this.followed = new Set(files);
    for (const file of earlier ?? []) {
      if (this.followed.has(file) || this.openDocument(file)) continue;
      this.tracked.delete(file);
      this.stale.delete(file);
      this.publisher.publish(file, undefined, { status: 'ignored' });
    }
    for (const file of this.followed) {
      if (earlier?.has(file)) continue;
      this.stale.add(file);
      if (isSourcePath(file)) this.indexer.indexes.of(file);
    }
    if (!this.isRunning && !this.timer) this.schedule();
    return [...this.followed];
  }

  /** Waits until the indexes have taken in every change so far. */
  async indexed(token: CancellationToken): Promise<void> {
    for (this.tidyUp(); this.indexer.work(); this.tidyUp()) {
      await nextTurn();
      throwIfCancelled(token);
    }
    this.noteIndexed();
    if (!this.isRunning && !this.timer) this.schedule();
  }

  /** Checks a file now, and shows the result. */
  check(file: string, sources: ConfigSources): LintResult {
    this.stale.delete(file);
    const document = this.openDocument(file);
    const { project } = this;
    const lint = (): LintResult => withLinksRead(project, lintFile(project, file, sources, true));
    const memo = project.memo.record(() => (document ? lint() : project.inPassing(file, lint)));
    const result = memo.value;
    const entry = this.tracked.get(file) ?? {};
    entry.memo = { ...memo, value: document && result };
    entry.filesChangedAt = project.memo.filesChangedAt;
    const hasRedis = result.status === 'checked' && (result.tree !== undefined || result.findings.length > 0);
    if (document || hasRedis) this.tracked.set(file, entry);
    else this.tracked.delete(file);
    if (!isConfigFile(file)) this.publisher.publish(file, document, result);
    return result;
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
    const open = await this.opened(uri, token);
    return open && { ...open, result: this.resultOf(open.file) ?? this.check(open.file, open.sources) };
  }

  /** Like `current`, for a request that needs no findings. */
  async opened(uri: string, token: CancellationToken): Promise<OpenFile | undefined> {
    const file = this.pathsByUri.get(uri);
    const entry = file === undefined ? undefined : this.tracked.get(file);
    if (file === undefined || !entry?.document) return undefined;
    const { document } = entry;
    const { version } = document;
    const settings = await this.settings.of(file);
    // Lets in a cancellation or a newer edit that has already arrived.
    await nextTurn();
    throwIfCancelled(token);
    if (this.tracked.get(file) !== entry || document.version !== version) throw staleRequest();
    return { ...settings, file, document };
  }

  private resultOf(file: string): LintResult | undefined {
    const { memo, filesChangedAt } = this.tracked.get(file) ?? {};
    const table = this.project.memo;
    return memo && filesChangedAt === table.filesChangedAt && table.holds(memo) ? memo.value : undefined;
  }

  private invalidate(changed: string, isLayoutChange: boolean): void {
    this.shouldCheckAll ||= isLayoutChange;
    if (this.followed?.has(changed)) this.stale.add(changed);
    if (this.tracked.has(changed)) this.markStale(changed);
  }

  private markStale(file: string): void {
    this.stale.add(file);
    delete this.tracked.get(file)?.memo;
  }

  /** Marks the files whose findings rest on something that has changed. */
  private findStale(which: 'open' | 'all'): void {
    const { memo: table } = this.project;
    if (this.comparedAt[which] === table.revision) return;
    this.comparedAt[which] = table.revision;
    for (const [file, { document, memo }] of this.tracked) {
      if (!memo || (!document && which === 'open') || table.holds(memo)) continue;
      this.markStale(file);
      // An editor asks for hints again by itself only in the file that was edited.
      this.shouldRefreshHints ||= document !== undefined;
    }
  }

  private schedule(delay = this.debounceMs): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (!this.isRunning) void this.refresh();
    }, delay);
  }

  /** Open files come first, each with its own part of the keyspace, then the indexes, and then the files that are closed. */
  private async refresh(): Promise<void> {
    this.isRunning = true;
    try {
      // A newer edit sets the timer again, and the rest then waits for it.
      for (let sliceEnd = 0; !this.timer;) {
        this.tidyUp();
        if (this.comparedAt.open < this.project.memo.filesChangedAt) this.findStale('open');
        const open = [...this.pathsByUri.values()].find((file) => this.stale.has(file));
        const untilPause = this.lastEdit + PAUSE_MS - performance.now();
        if (open === undefined && untilPause > 0) {
          this.schedule(untilPause);
          break;
        }
        const hasIndexed = open === undefined && (this.indexer.work() || this.noteIndexed());
        const [file] = open === undefined ? this.stale : [open];
        if (!hasIndexed && file === undefined && !this.shouldFreeMemory) break;
        if (!hasIndexed && file !== undefined) {
          const { sources } = await this.settings.of(file);
          if (this.stale.has(file)) this.check(file, sources);
        }
        if (open === undefined && !hasIndexed && performance.now() < sliceEnd) continue;
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
      this.publisher.publishConfigProblems(this.project, [...this.pathsByUri.values()].filter(isConfigFile));
    } finally {
      this.isRunning = false;
    }
  }

  /** Marks what the indexes' last update has made stale. Returns whether there was an update. */
  private noteIndexed(): boolean {
    if (this.comparedAt.all === this.project.memo.revision) return false;
    this.findStale('all');
    for (const index of this.indexer.indexes.all()) {
      for (const file of [...index.linkedFiles(), ...index.writerFiles()])
        if (this.followed?.has(file) && !this.tracked.has(file)) this.stale.add(file);
    }
    this.publisher.tellUnusable(this.indexer.indexes.all().flatMap((index) => index.unusableMeasured ?? []));
    this.publisher.keysChanged();
    return true;
  }

  private tidyUp(): void {
    const mayHaveOtherFiles = this.disk.catchUp();
    if (this.followed && (mayHaveOtherFiles || this.shouldCheckAll)) this.followWorkspace();
    if (this.shouldCheckAll) for (const file of this.followed ?? []) this.markStale(file);
    if (this.shouldFreeMemory) {
      const open = [...this.tracked.values()].filter(({ document }) => document);
      this.project.retain(new Set(open.flatMap(({ memo }) => [...(memo?.files.keys() ?? [])])));
      for (const { memo } of open) if (memo) memo.value = undefined;
    }
    if (this.shouldRefreshHints) this.publisher.refreshHints();
    this.shouldCheckAll = this.shouldFreeMemory = this.shouldRefreshHints = false;
  }
}

/** A link to another file holds a line, which any edit there may move. */
function withLinksRead(project: Project, result: LintResult): LintResult {
  for (const { related } of result.status === 'checked' ? result.findings : [])
    for (const { file } of related) project.load(file);
  return result;
}

export function throwIfCancelled(token: CancellationToken): void {
  if (token.isCancellationRequested)
    throw new ResponseError(LSPErrorCodes.RequestCancelled, messages().output.cancelled);
}

export function staleRequest(): ResponseError {
  return new ResponseError(LSPErrorCodes.ContentModified, 'The text has changed.');
}

export interface OpenFile extends FolderSettings {
  file: string;
  document: TextDocument;
}

export interface Analysis extends OpenFile {
  result: LintResult;
}

function isConfigFile(file: string): boolean {
  return path.basename(file) === CONFIG_FILE_NAME;
}
