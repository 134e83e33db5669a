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
    const passed = new Set<string>();
    const goesFirst = (file: string): boolean => this.thisRound.has(file) && !passed.has(file);
    let [next] = this.thisRound.size > 0 ? this.thisRound : this.tests;
    for (let file = next; file !== undefined; file = this.importsOf(file).find(goesFirst)) passed.add((next = file));
    if (next === undefined) return undefined;
    this.delete(next);
    this.taken.add(next);
    return next;
  }

  private startRound(): void {
    for (const file of this.nextRound) this.thisRound.add(file);
    this.nextRound.clear();
    this.taken.clear();
  }
}
