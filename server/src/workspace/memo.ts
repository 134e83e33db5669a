import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { ts } from 'ts-morph';
import { enclosingFunction, isFunction } from '../syntax/nodes';
import { type LocalEdit, localEdit } from '../syntax/text-edit';
import { foldersAbove } from './paths';

/** How much of a file a result rests on: all but the insides of the functions that it never entered, its code, or its text. */
export const DEPTH = { entered: 0, code: 1, text: 2 } as const;
export type Depth = (typeof DEPTH)[keyof typeof DEPTH];

/** Results that hold nodes keep their trees in memory. */
const MAX_CHARACTERS_HELD = 3_000_000;

interface FileRead {
  text: string | undefined;
  depth: Depth;
  /** The end of each function that was entered, by its start. */
  entered: Map<number, number>;
}

interface Question {
  answer: unknown;
  find: () => unknown;
}

/** A result, with all that it was worked out from. */
export interface Memo<T> {
  value: T;
  files: Map<string, FileRead>;
  questions: Map<string, Question>;
  /** The revision at which it was last seen to hold. */
  checkedAt: number;
  /** Goes up with each thing more that it rests on. */
  growth: number;
  /** For each result that it has used, how far that had grown. */
  used?: WeakMap<Memo<unknown>, number>;
}

/** Keeps the positions in a result true, after an edit that leaves the result itself as it is. */
export type Move<T> = (value: T, file: string, edit: LocalEdit) => T;

interface Files {
  text(file: string): string | undefined;
  tree(file: string): ts.SourceFile | undefined;
}

/** The one mechanism that decides what is stale. A result holds for as long as what it read would be read the same. */
export class MemoTable {
  /** Notes which functions each result enters. That pays only where files are edited. */
  notesFunctions = false;
  /** The revisions at which any file, and the layout, last changed. */
  filesChangedAt = 0;
  layoutChangedAt = 0;
  revision = 0;
  private readonly changedAt = new Map<string, number>();
  private readonly plain = new Map<string, Memo<unknown>>();
  private readonly withNodes = new LRUCache<string, Memo<unknown>>({ maxSize: MAX_CHARACTERS_HELD });
  private readonly answers = new Map<string, Question>();
  private readonly edits = new Map<string, { before: string; edit: LocalEdit | undefined }>();
  private current: Memo<unknown> | undefined;

  constructor(private readonly files: Files) {}

  /** A result that is plain data, which outlives the edits that do not concern it. */
  of<T>(key: string, compute: () => T, move?: Move<T>): Memo<T> {
    let memo = this.plain.get(key) as Memo<T> | undefined;
    if (!memo || !this.holds(memo, move)) this.plain.set(key, (memo = this.record(compute)));
    return memo;
  }

  /** A result that holds the nodes of so many characters. It goes at the next edit, which may move nodes to another tree. */
  ofNodes<T>(key: string, characters: number, compute: () => T): Memo<T> {
    let memo = this.withNodes.get(key) as Memo<T> | undefined;
    if (!memo || !this.holds(memo)) this.withNodes.set(key, (memo = this.record(compute)), { size: characters + 1 });
    return memo;
  }

  /** Runs `work` on a result. What it reads counts for that result, which may work things out late, and for the caller. */
  use<T, R>(memo: Memo<T>, work: (value: T) => R): R {
    try {
      return this.within(memo, () => work(memo.value));
    } finally {
      this.takeOver(memo);
    }
  }

  /** The caller rests on the answer alone, and not on how it is found. So an equal answer leaves the caller valid. */
  ask<T>(key: string, find: () => T): T {
    let question = this.answers.get(key);
    if (!question) this.answers.set(key, (question = { answer: this.untracked(find), find }));
    if (this.current && !this.current.questions.has(key)) this.noteQuestion(this.current, key, question);
    return question.answer as T;
  }

  /** For work that the result in hand does not rest on. */
  untracked<T>(work: () => T): T {
    return this.within(undefined, work);
  }

  /** A result that its caller keeps, and asks `holds` about. */
  record<T>(compute: () => T): Memo<T> {
    const memo = { value: undefined as T, files: new Map(), questions: new Map(), checkedAt: this.revision, growth: 0 };
    memo.value = this.within(memo, compute);
    return memo;
  }

  holds<T>(memo: Memo<T>, move?: Move<T>): boolean {
    if (memo.checkedAt === this.revision) return true;
    if (memo.checkedAt < this.layoutChangedAt) return false;
    const moves: (() => void)[] = [];
    for (const [file, read] of memo.files) {
      if (!this.hasChanged(file, memo.checkedAt)) continue;
      const [before, text] = [read.text, this.untracked(() => this.files.text(file))];
      if (text === before) continue;
      const edit = read.depth === DEPTH.text || before === undefined ? undefined : this.editOf(file, before);
      if (!edit || !isUntouched(read, edit)) return false;
      moves.push(() => {
        read.text = text;
        read.entered = new Map(Array.from(read.entered, ([start, end]) => [edit.moved(start), edit.moved(end)]));
        if (move) memo.value = move(memo.value, file, edit);
      });
    }
    const isSame = this.untracked(() =>
      [...memo.questions].every(([key, { answer, find }]) => isDeepStrictEqual(this.ask(key, find), answer)),
    );
    if (!isSame) return false;
    for (const apply of moves) apply();
    memo.checkedAt = this.revision;
    return true;
  }

  read(file: string, text: string | undefined, depth: Depth): FileRead | undefined {
    if (!this.current) return undefined;
    const known = this.current.files.get(file);
    const deepest = Math.max(depth, this.notesFunctions ? DEPTH.entered : DEPTH.code) as Depth;
    if (known && known.depth >= deepest) return known;
    const read = { text, entered: new Map(), ...known, depth: deepest };
    this.current.files.set(file, read);
    this.current.growth++;
    return read;
  }

  /** Notes that the result in hand rests on a node, and so on the function that it is, or is in. */
  enter(node: ts.Node): void {
    const fn = !this.notesFunctions ? undefined : isFunction(node) ? node : enclosingFunction(node);
    const tree = fn?.getSourceFile();
    if (fn && tree) this.noteEntered(this.read(tree.fileName, tree.text, DEPTH.entered), fn.pos, fn.end);
  }

  /** Whether a file may have another text than at a revision. */
  hasChanged(file: string, since: number): boolean {
    if ((this.changedAt.get(file) ?? 0) > since) return true;
    // A folder that is replaced is reported once, not file by file.
    return (
      this.layoutChangedAt > since &&
      [...foldersAbove(file)].some((folder) => (this.changedAt.get(folder) ?? 0) > since)
    );
  }

  fileChanged(file: string): void {
    this.answersChanged();
    this.changedAt.set(file, (this.filesChangedAt = this.revision));
    this.edits.delete(file);
    this.dropNodes();
  }

  /** Files came or went, or settings changed, so any import may lead elsewhere. */
  layoutChanged(): void {
    this.answersChanged();
    this.filesChangedAt = this.layoutChangedAt = this.revision;
    this.plain.clear();
    this.dropNodes();
  }

  /** Something that `ask` is given to find may have changed. */
  answersChanged(): void {
    this.revision++;
    this.answers.clear();
  }

  /** Lets go of the trees. */
  dropNodes(): void {
    this.withNodes.clear();
  }

  private within<T>(memo: Memo<unknown> | undefined, work: () => T): T {
    const outer = this.current;
    this.current = memo;
    try {
      return work();
    } finally {
      this.current = outer;
    }
  }

  private takeOver(memo: Memo<unknown>): void {
    const { current } = this;
    if (!current || current.used?.get(memo) === memo.growth) return;
    (current.used ??= new WeakMap()).set(memo, memo.growth);
    for (const [file, { text, depth, entered }] of memo.files) {
      const read = this.read(file, text, depth);
      if (read?.depth === DEPTH.entered) for (const [start, end] of entered) this.noteEntered(read, start, end);
    }
    for (const [key, question] of memo.questions)
      if (current.questions.get(key) !== question) this.noteQuestion(current, key, question);
  }

  private noteEntered(read: FileRead | undefined, start: number, end: number): void {
    if (!this.current || !read || read.entered.get(start) === end) return;
    read.entered.set(start, end);
    this.current.growth++;
  }

  private noteQuestion(memo: Memo<unknown>, key: string, question: Question): void {
    memo.questions.set(key, question);
    memo.growth++;
  }

  private editOf(file: string, before: string): LocalEdit | undefined {
    if (this.edits.get(file)?.before !== before) {
      const tree = this.untracked(() => this.files.tree(file));
      this.edits.set(file, { before, edit: tree && localEdit(before, tree) });
    }
    return this.edits.get(file)?.edit;
  }
}

function isUntouched({ depth, entered }: FileRead, { inside }: LocalEdit): boolean {
  if (!inside) return true;
  return depth === DEPTH.entered && [...entered].every(([start, end]) => end <= inside.start || inside.end <= start);
}
