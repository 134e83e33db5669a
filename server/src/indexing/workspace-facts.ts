import { lastingFills, type StaleWrite } from '../keyspace/copies';
import { compareText, Keyspace } from '../keyspace/keyspace';
import { Measured } from '../keyspace/measured';
import type { Workspace } from '../model/context';
import type { Unread } from '../workspace/disk';
import type { MemoTable } from '../workspace/memo';
import { areSameUses, type Facts } from './facts';
import type { FillOutline } from './stale-writes';

/** The facts of a workspace's files, and the answers over all of them. */
export class WorkspaceFacts implements Workspace {
  /** Goes up when a key is used otherwise, and not when a use only moves. */
  keysVersion = 0;
  private readonly byFile = new Map<string, Facts>();
  private derived: Keyspace | undefined;

  constructor(
    private readonly memo: MemoTable,
    private readonly id: string,
    readonly staleWritesIn: (file: string) => StaleWrite[],
    private readonly readMeasured: () => Measured | Unread | undefined,
  ) {}

  of(file: string): Facts | undefined {
    return this.byFile.get(file);
  }

  set(file: string, facts: Facts | undefined): void {
    const earlier = this.byFile.get(file);
    if (facts === earlier) return;
    if (facts) this.byFile.set(file, facts);
    else this.byFile.delete(file);
    if (!areSameUses(earlier?.uses ?? [], facts?.uses ?? [])) this.keysVersion++;
    if (earlier?.uses.length || facts?.uses.length) this.derived = undefined;
  }

  keepOnly(files: ReadonlySet<string>): void {
    for (const file of this.byFile.keys()) if (!files.has(file)) this.set(file, undefined);
  }

  get keyspace(): Keyspace {
    this.memo.ask(`${this.id} keys`, () => this.keysVersion);
    return (this.derived ??= new Keyspace([...this.byFile.values()].flatMap(({ uses }) => uses)));
  }

  /** Without their places, so that the answer outlasts most edits. */
  fills(): FillOutline[] {
    return this.memo.ask(`${this.id} fills`, () =>
      lastingFills([...this.byFile.values()].flatMap(({ uses }) => uses))
        .map(({ call, id }) => ({ call, id }))
        .sort((a, b) => compareText(a.call, b.call)),
    );
  }

  get measured(): Measured | undefined {
    const read = this.readMeasured();
    return read instanceof Measured ? read : undefined;
  }

  sends(command: string): boolean {
    return this.memo.ask(`${this.id} sends ${command}`, () =>
      [...this.byFile.values()].some(({ commands }) => commands.includes(command)),
    );
  }

  filesMentioning(word: string): string[] {
    return this.memo.ask(`${this.id} mentioning ${word}`, () =>
      [...this.byFile].flatMap(([file, { text }]) => (text.includes(word) ? file : [])).sort(),
    );
  }
}
