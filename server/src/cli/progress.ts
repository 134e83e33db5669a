const QUIET_MS = 700;
const REDRAW_MS = 100;

/** A line on the terminal that counts files, once a run has lasted long enough to need one. */
export class Progress {
  private done = 0;
  private nextDraw = performance.now() + QUIET_MS;
  private isShowing = false;

  constructor(private readonly total: number) {}

  step(): void {
    this.done++;
    if (!process.stderr.isTTY || performance.now() < this.nextDraw) return;
    process.stderr.write(`\rChecking file ${this.done} of ${this.total}`);
    this.nextDraw = performance.now() + REDRAW_MS;
    this.isShowing = true;
  }

  clear(): void {
    if (!this.isShowing) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
    this.isShowing = false;
  }
}
