import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';
import { messages } from '../messages';

const QUIET_MS = 1000;
const REDRAW_MS = 250;

/** Shows how far the index has come, once it has lasted long enough to be noticed. */
export class IndexProgress {
  private nextDraw: number | undefined;
  private reporter: Promise<WorkDoneProgressServerReporter | undefined> | undefined;

  constructor(private readonly connection: Connection) {}

  report(share: number): void {
    this.nextDraw ??= performance.now() + QUIET_MS;
    if (performance.now() < this.nextDraw) return;
    this.nextDraw = performance.now() + REDRAW_MS;
    this.reporter ??= this.begin().catch(() => undefined);
    void this.reporter.then((reporter) => reporter?.report(Math.floor(100 * share)));
  }

  end(): void {
    void this.reporter?.then((reporter) => reporter?.done());
    this.reporter = this.nextDraw = undefined;
  }

  /** For an editor that shows no progress, the library gives a reporter that sends nothing. */
  private async begin(): Promise<WorkDoneProgressServerReporter> {
    const reporter = await this.connection.window.createWorkDoneProgress();
    reporter.begin(messages().editor.indexing, 0);
    return reporter;
  }
}
