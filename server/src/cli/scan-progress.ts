import { messages } from '../messages';

const REDRAW_MS = 100;
const BAR_WIDTH = 24;

/** A bar on the terminal, with the time that is left when the number of keys is known. */
export class ScanProgress {
  private readonly start = performance.now();
  private nextDraw = this.start + REDRAW_MS;

  constructor(private readonly total: number | undefined) {}

  show(keys: number): void {
    const now = performance.now();
    if (!process.stderr.isTTY || now < this.nextDraw) return;
    this.nextDraw = now + REDRAW_MS;
    const share = this.total && keys ? Math.min(1, keys / this.total) : undefined;
    const secondsLeft = share && Math.ceil(((now - this.start) * (1 - share)) / share / 1000);
    const bar = share ? `${'█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ` : '';
    this.clear();
    process.stderr.write(bar + messages().measured.progress({ keys, secondsLeft }));
  }

  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
