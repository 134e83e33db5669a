/**
 * The files that wait to be read, in an order that has them read least often. Each comes after those that it imports,
 * which give it leads. One that has been read waits for the next round, since more leads for it are likely to follow.
 */
export class ReadingQueue {
  private readonly thisRound = new Set<string>();
  private readonly nextRound = new Set<string>();
  /** They give no leads to what is served. */
  private readonly tests = new Set<string>();
  private readonly taken = new Set<string>();
  /** Waiting files of which each imports the next, and all that have been among them in this round. */
  private readonly way: string[] = [];
  private readonly passed = new Set<string>();

  /** `importsOf` need give only the files that may be waiting. */
  constructor(private readonly importsOf: (file: string) => string[]) {}

  get size(): number {
    return this.thisRound.size + this.nextRound.size + this.tests.size;
  }

  add(file: string, isTest: boolean): void {
    (isTest ? this.tests : this.taken.has(file) ? this.nextRound : this.thisRound).add(file);
  }

  delete(file: string): boolean {
    return [this.thisRound, this.nextRound, this.tests].filter((files) => files.delete(file)).length > 0;
  }

  take(): string | undefined {
    if (this.thisRound.size === 0) this.startRound();
    const [next] = this.thisRound.size > 0 ? [this.deepestWaiting()] : this.tests;
    if (next === undefined) return undefined;
    this.delete(next);
    this.taken.add(next);
    return next;
  }

  /** Goes down through imports that wait. The way is kept for the next turn, or a long chain would be quadratic. */
  private deepestWaiting(): string | undefined {
    const { thisRound, way, passed } = this;
    while (way.length > 0 && !thisRound.has(way.at(-1) ?? '')) way.pop();
    let [file] = way.length > 0 ? way.splice(-1) : thisRound;
    for (; file !== undefined; file = this.importsOf(file).find((each) => thisRound.has(each) && !passed.has(each))) {
      way.push(file);
      passed.add(file);
    }
    return way.pop();
  }

  private startRound(): void {
    for (const file of this.nextRound) this.thisRound.add(file);
    this.nextRound.clear();
    this.taken.clear();
    this.passed.clear();
  }
}
