import { type ClientCapabilities, type Connection, MessageType, ShowMessageNotification } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { brokenConfig } from '../config/discover';
import type { Failure, LintResult } from '../linter/finding';
import { messages } from '../messages';
import { MAX_WORKSPACE_FILES } from '../indexing/workspace-index';
import type { Project } from '../workspace/project';
import { fitDiagnostics } from './capabilities';
import { toConfigDiagnostics, toDiagnostics, toStatus } from './convert';
import { KEYS_CHANGED, STATUS } from './messages';
import { IndexProgress } from './index-progress';
import { uriOfPath } from './uris';

/** Sends diagnostics, statuses and log lines to the editor. */
export class Publisher {
  /** What was last said of each file that is open or has diagnostics. */
  private readonly shown = new Map<string, string>();
  private readonly brokenConfigs = new Set<string>();
  private toldUnusable = new Set<string>();

  readonly progress: IndexProgress;

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly showsStatus = false,
  ) {
    this.progress = new IndexProgress(connection);
  }

  publish(file: string, document: TextDocument | undefined, result: LintResult): void {
    const uri = document?.uri ?? uriOfPath(file);
    const diagnostics = toDiagnostics(result);
    const status = document && this.showsStatus ? toStatus(uri, result) : undefined;
    // Much is checked again without coming out differently.
    const said = JSON.stringify([document?.version, diagnostics, status, result.status]);
    const isBlank = !document && diagnostics.length === 0;
    const isNews = isBlank ? this.shown.delete(file) : this.shown.get(file) !== said;
    if (!isBlank) this.shown.set(file, said);
    const params = fitDiagnostics({ uri, version: document?.version, diagnostics }, this.capabilities);
    if (isNews) void this.connection.sendDiagnostics(params);
    if (isNews && status) void this.connection.sendNotification(STATUS, status);
    if (result.status === 'misconfigured') this.brokenConfigs.add(result.config.file);
    if (result.status === 'skipped') this.connection.console.warn(`${file}: skipped: ${result.reason}`);
    if (result.status === 'checked') this.logFailures(file, result.failures);
  }

  keysChanged(): void {
    if (this.showsStatus) void this.connection.sendNotification(KEYS_CHANGED);
  }

  tellTooLarge(root: string): void {
    this.tell(
      messages().output.skipped({ file: root, reason: messages().files.workspaceTooLarge(MAX_WORKSPACE_FILES) }),
    );
  }

  /** Each is told once, and again if it comes back. */
  tellUnusable(files: { file: string; reason: string }[]): void {
    const notes = new Set(files.map(messages().output.skipped));
    for (const note of notes) if (!this.toldUnusable.has(note)) this.tell(note);
    this.toldUnusable = notes;
  }

  tell(message: string): void {
    void this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  }

  refreshHints(): void {
    if (!this.capabilities.workspace?.inlayHint?.refreshSupport) return;
    this.connection.languages.inlayHint
      .refresh()
      .catch((error) => this.connection.console.warn(`Hints were not refreshed: ${error}`));
  }

  logFailures(file: string, failures: Failure[]): void {
    for (const { rule, error } of failures) {
      const cause = error instanceof Error ? error.stack : String(error);
      this.connection.console.error(`${rule ? `The rule ${rule}` : 'The analysis'} failed on ${file}: ${cause}`);
    }
  }

  logNotFixed(file: string, reason: string): void {
    this.connection.console.warn(`${file}: not fixed: ${reason}`);
  }

  clear(file: string, uri: string): void {
    this.shown.delete(file);
    if (!this.brokenConfigs.has(file)) void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  /** Covers the configuration files that are open, and those that were broken when last used. */
  publishConfigProblems(project: Project, openConfigs: string[]): void {
    for (const file of new Set([...this.brokenConfigs, ...openConfigs])) {
      const broken = project.kind(file) === 'file' ? brokenConfig(project, file) : undefined;
      if (broken) this.brokenConfigs.add(file);
      else this.brokenConfigs.delete(file);
      void this.connection.sendDiagnostics({
        uri: uriOfPath(file),
        diagnostics: broken ? toConfigDiagnostics(broken) : [],
      });
    }
  }
}
