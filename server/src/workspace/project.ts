import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { parse as parseJson } from 'jsonc-parser';
import type { ts } from 'ts-morph';
import { callsInOrder, depthOf, perNode } from '../syntax/nodes';
import { parseSource, reparseSource } from '../syntax/parse';
import {
  type Contents,
  type EntryKind,
  kindOnDisk,
  MAX_FILE_BYTES,
  readFromDisk,
  stampOnDisk,
  type Unread,
} from './disk';
import { DEPTH, type Depth, MemoTable } from './memo';
import { foldersAbove, isSourcePath, joinPath } from './paths';

// A tree takes some twenty times the memory of its text.
const MAX_PARSED_CHARACTERS = 1.5 * MAX_FILE_BYTES;
const MAX_LOCKFILE_BYTES = 64 * MAX_FILE_BYTES;

/** Each link of a chain is looked at with all those before it. */
const MAX_LINKS = 500;

export type Parsed = { tree: ts.SourceFile } | Unread;

/**
 * Every file that the engine sees: editor buffers over the disk, read and parsed on demand.
 * It keeps texts, trees and facts about the folder layout. Answers about code are kept in `memo`, which it tells of each read and change.
 */
export class Project {
  /** For the benchmark, and for whoever wonders where the time went. */
  readonly parsedFiles = new Set<string>();
  parseCount = 0;
  private readonly buffers = new Map<string, string>();
  private readonly contents = new Map<string, Contents>();
  private readonly trees = new LRUCache<string, ts.SourceFile>({
    maxSize: MAX_PARSED_CHARACTERS,
    sizeCalculation: (tree) => tree.text.length + 1,
  });
  /** A tree that an analysis still holds must stay the only one of its file, since nodes are compared by identity. */
  private readonly livingTrees = new Map<string, WeakRef<ts.SourceFile>>();
  /** The tree that the file being typed in had before, for the next parse to take nodes from. */
  private outgrown: ts.SourceFile | undefined;
  private readonly kinds = new Map<string, EntryKind>();
  private readonly stamps = new Map<string, string>();
  private readonly visitedFolders = new Set<string>();
  private readonly layoutFacts = new Map<string, Map<string, unknown>>();
  readonly memo: MemoTable = new MemoTable(this);

  bufferedFiles(): string[] {
    return [...this.buffers.keys()];
  }

  isBuffered(file: string): boolean {
    return this.buffers.has(file);
  }

  /** `depth` says how much of the file the result in hand will rest on. */
  load(file: string, depth: Depth = DEPTH.text): Contents {
    let contents = this.contents.get(file);
    if (!contents) {
      const buffer = this.buffers.get(file);
      contents = refuseBinary(buffer === undefined ? readFromDisk(file) : refuseLarge(buffer));
      this.contents.set(file, contents);
    }
    this.memo.read(file, 'text' in contents ? contents.text : undefined, depth);
    return contents;
  }

  text(file: string): string | undefined {
    const contents = this.load(file);
    return 'text' in contents ? contents.text : undefined;
  }

  parse(file: string, depth: Depth = DEPTH.code): Parsed {
    const contents = this.load(file, depth);
    if ('problem' in contents) return contents;
    if (!this.trees.has(file) && isMinified(contents.text)) return { problem: 'minified' };
    const known = this.trees.get(file) ?? this.livingTrees.get(file)?.deref();
    const tree = known?.text === contents.text ? known : this.newTree(file, contents.text);
    if (!tree) return { problem: 'tooDeepToParse' };
    if (hasEndlessChain(tree)) return { problem: 'endlessChain', detail: String(MAX_LINKS) };
    this.trees.set(file, tree);
    if (tree !== known) this.livingTrees.set(file, new WeakRef(tree));
    return { tree };
  }

  tree(file: string, depth?: Depth): ts.SourceFile | undefined {
    const parsed = this.parse(file, depth);
    return 'tree' in parsed ? parsed.tree : undefined;
  }

  /** For a pass over many files: drops a file once `work` is done, unless something had needed it before. */
  inPassing<T>(file: string, work: () => T): T {
    const [hadContents, hadTree] = [this.contents.has(file), this.trees.has(file)];
    try {
      return work();
    } finally {
      if (!hadContents) this.contents.delete(file);
      if (!hadTree) this.trees.delete(file);
    }
  }

  /** Runs `work` as if a file had another text. */
  withText<T>(file: string, text: string, work: () => T): T {
    const buffer = this.buffers.get(file);
    this.setBuffer(file, text);
    try {
      return work();
    } finally {
      this.setBuffer(file, buffer);
    }
  }

  /** A JSON file's value as far as it can be read: a broken file gives its sound parts. */
  json(file: string): unknown {
    return this.layoutFact(`json ${file}`, () => parseJson(this.text(file) ?? '') as unknown);
  }

  /** The text of a lockfile, which may be larger than a source file. It is empty when it cannot be read. */
  largeText(file: string): string {
    return this.layoutFact(`text ${file}`, () => {
      this.stamps.set(file, stampOnDisk(file));
      const contents = readFromDisk(file, MAX_LOCKFILE_BYTES);
      return 'text' in contents ? contents.text : '';
    });
  }

  kind(file: string): EntryKind {
    let kind = this.kinds.get(file);
    if (!kind) {
      this.kinds.set(file, (kind = this.currentKind(file)));
      for (const folder of foldersAbove(file)) {
        if (this.visitedFolders.has(folder)) break;
        this.visitedFolders.add(folder);
      }
    }
    return kind;
  }

  /** Every file called `name` in the folders above `file`, nearest first. */
  filesAbove(file: string, name: string): string[] {
    return this.entriesAbove(file, name).filter((each) => this.kind(each) === 'file');
  }

  /** Like `filesAbove`, with folders too. */
  entriesAbove(file: string, name: string): string[] {
    const folder = path.dirname(file);
    if (folder === file) return [];
    return this.layoutFactOf(`above ${name}`, folder, () => {
      const [candidate, higher] = [joinPath(folder, name), this.entriesAbove(folder, name)];
      return this.kind(candidate) === 'missing' ? higher : [candidate, ...higher];
    });
  }

  /** Remembers something that follows from which files exist and from settings files, never from source text. */
  layoutFact<T>(key: string, compute: () => T): T {
    return this.layoutFactOf('', key, compute);
  }

  /** Like `layoutFact`, for what is asked so often that joining its key would cost more than the answer. */
  layoutFactOf<T>(group: string, key: string, compute: () => T): T {
    let facts = this.layoutFacts.get(group);
    if (!facts) this.layoutFacts.set(group, (facts = new Map<string, unknown>()));
    let fact = facts.get(key);
    if (fact === undefined && !facts.has(key)) facts.set(key, (fact = compute()));
    return fact as T;
  }

  /** Sets an editor's text for a file, or with `undefined` goes back to the disk. Returns as `changed` does. */
  setBuffer(file: string, text: string | undefined): boolean {
    // Notes whether the file existed before, which `changed` goes by.
    this.kind(file);
    if (text === undefined) this.buffers.delete(file);
    else this.buffers.set(file, text);
    return this.changed(file);
  }

  /** Like `setBuffer`, and cheaper to parse. No result that read this file may be used afterwards: its nodes move. */
  edit(file: string, text: string): boolean {
    this.outgrown = this.trees.peek(file) ?? this.outgrown;
    return this.setBuffer(file, text);
  }

  /**
   * Forgets a file that was edited, created or deleted. Returns true when the layout changed, which can
   * alter any answer; otherwise only the answers that read this file are stale.
   */
  changed(file: string): boolean {
    const existed = this.kinds.get(file) === 'file';
    this.memo.fileChanged(file);
    this.contents.delete(file);
    this.trees.delete(file);
    this.livingTrees.delete(file);
    const isLayoutChange = !isSourcePath(file) || !existed || this.currentKind(file) !== 'file';
    return isLayoutChange && this.layoutChanged(file);
  }

  /** Forgets which files there are, and all that rests on that. */
  layoutChanged(at?: string): true {
    this.forgetLayout(at);
    this.memo.layoutChanged();
    return true;
  }

  /** Whether any answer so far has looked at this path, under it, or for a missing folder above it. */
  concerns(file: string): boolean {
    if (this.contents.has(file) || this.kinds.has(file) || this.visitedFolders.has(file)) return true;
    for (const folder of foldersAbove(file)) if (this.kinds.get(folder) === 'missing') return true;
    return false;
  }

  /** The paths that differ on disk from what was seen, for changes that no watcher reported. */
  outdated(): string[] {
    const rewritten = [...this.contents].filter(([file, known]) => {
      if (this.buffers.has(file)) return false;
      const current = refuseBinary(readFromDisk(file));
      return 'text' in known ? !('text' in current) || current.text !== known.text : 'text' in current;
    });
    const replaced = [...this.kinds].filter(([file, kind]) => kind !== this.currentKind(file));
    const touched = [...this.stamps].filter(([file, stamp]) => stamp !== stampOnDisk(file));
    return [...rewritten, ...replaced, ...touched].map(([file]) => file);
  }

  /** Frees everything but the given files. Answers that are plain data stay. */
  retain(files: ReadonlySet<string>): void {
    for (const file of this.contents.keys()) if (!files.has(file)) this.contents.delete(file);
    for (const file of [...this.trees.keys()]) if (!files.has(file)) this.trees.delete(file);
    this.outgrown = undefined;
    this.memo.dropNodes();
    this.forgetLayout();
  }

  private newTree(file: string, text: string): ts.SourceFile | undefined {
    this.parsedFiles.add(file);
    this.parseCount++;
    const earlier = this.outgrown;
    if (earlier?.fileName !== file) return parseSource(file, text);
    this.outgrown = undefined;
    return reparseSource(earlier, text);
  }

  private forgetLayout(changed?: string): void {
    this.kinds.clear();
    this.stamps.clear();
    this.visitedFolders.clear();
    this.layoutFacts.clear();
    // A folder that is renamed or deleted is reported once, not file by file.
    for (const file of this.contents.keys()) {
      if (isSourcePath(file) && !(changed && file.startsWith(`${changed}/`))) continue;
      this.contents.delete(file);
      this.trees.delete(file);
    }
  }

  private currentKind(file: string): EntryKind {
    const kind = this.buffers.has(file) ? 'file' : kindOnDisk(file);
    if (kind !== 'missing' || isSourcePath(file)) return kind;
    for (const buffer of this.buffers.keys()) if (buffer.startsWith(`${file}/`)) return 'folder';
    return kind;
  }
}

function refuseLarge(text: string): Contents {
  return Buffer.byteLength(text) > MAX_FILE_BYTES ? { problem: 'tooLarge' } : { text };
}

function refuseBinary(contents: Contents): Contents {
  // Source may hold a stray NUL in a string; binary and UTF-16 files have them from the start.
  const isBinary = 'text' in contents && contents.text.slice(0, 512).split('\0').length > 3;
  return isBinary ? { problem: 'binary' } : contents;
}

/** A bundle is no one's source, and would hold everything else up for seconds. */
function isMinified(text: string): boolean {
  return text.length > 100_000 && text.split('\n', text.length / 500 + 1).length < text.length / 500;
}

const hasEndlessChain = perNode((tree: ts.SourceFile): boolean => {
  if (tree.text.split(/\)\s*\??\./, MAX_LINKS + 1).length <= MAX_LINKS) return false;
  // The links of one chain all start where it does.
  const links = new Map<number, number>();
  for (const { pos } of callsInOrder(tree)) links.set(pos, (links.get(pos) ?? 0) + 1);
  return [...links.values()].some((count) => count > MAX_LINKS);
});

/** The parser reads a chain of thousands of operators in a loop, and an analysis may not. Any other error is our failure. */
export function unanalysed(tree: ts.SourceFile, error: unknown): Unread {
  const isTooDeep = error instanceof RangeError && depthOf(tree) > MAX_LINKS;
  if (isTooDeep) return { problem: 'tooDeepToAnalyse' };
  return { problem: 'failed', detail: String(error), isFailure: true };
}
