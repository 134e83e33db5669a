import { setTimeout as sleep } from 'node:timers/promises';

const PAGE_SIZE = 250;
const REST_PER_WORK = 3;

/** Keeps a scan to a rate, or else to a quarter of the time, so that a server that slows down is asked less. */
export class Pace {
  private owedMs = 0;

  constructor(
    private readonly rate: number | undefined,
    private readonly signal: AbortSignal,
  ) {}

  get pageSize(): number {
    return Math.min(PAGE_SIZE, this.rate ?? PAGE_SIZE);
  }

  async rest(keys: number, workedMs: number): Promise<void> {
    this.owedMs += this.rate ? Math.max(0, (1000 * keys) / this.rate - workedMs) : REST_PER_WORK * workedMs;
    if (this.owedMs < 1) return;
    const start = performance.now();
    // It rejects only when the scan is interrupted.
    await sleep(this.owedMs, undefined, { signal: this.signal }).catch(() => undefined);
    this.owedMs = Math.max(0, this.owedMs - (performance.now() - start));
  }
}
