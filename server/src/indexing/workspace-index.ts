import type { ts } from 'ts-morph';
import { NAMES_CACHE_LIBRARY } from '../clients/cache-libraries';
import type { Settings } from '../settings/settings';
import { MEASURED_FILE_NAME, readMeasured } from '../keyspace/measured';
import { reasonFor } from '../messages';
import type { Workspace } from '../model/context';
import { type FileModel, modelFile } from '../model/file-model';
import { type Links, NO_LINKS } from '../model/links';
import { Recogniser } from '../model/recogniser';
import { MAY_DEFINE } from '../model/scripts/definitions';
import { isScript } from '../patterns/one-off';
import { addTo } from '../syntax/nodes';
import type { Unread } from '../workspace/disk';
import { DEPTH } from '../workspace/memo';
import { joinPath } from '../workspace/paths';
import { type Project, unanalysed } from '../workspace/project';
import { type Facts, factsIn, factsKeptFor, movedFacts } from './facts';
import { FileLinker } from './file-linker';
import { link, type Linked } from './linker';
import { Outlines } from './outlines';
import { outsideOf } from './outside';
import { StaleWrites } from './stale-writes';
import { WorkspaceFacts } from './workspace-facts';

export const MAX_WORKSPACE_FILES = 200_000;

type Attempt<T> = { value: T } | Unread;

/**
 * What is known of one workspace. An update outlines its files, links them and takes their facts, in steps that are small
 * enough for an editor to do between requests. Until one is done, the answers are those of the one before.
 */
export class WorkspaceIndex {
  isTooLarge = false;
  private listed: ReadonlySet<string> = new Set();
  /** Files that are checked without being listed, as one that git ignores. They count for no other file. */
  private guests = new Set<string>();
  private readonly outlines: Outlines;
  private readonly facts: WorkspaceFacts;
  private readonly links: Links;
  private readonly staleWrites: StaleWrites;
  private linked: Linked | undefined;
  private hasFacts = false;
  private readonly problems = new Map<string, Unread>();
  private update: { steps: Generator<number>; since: number; isDone?: boolean } | undefined;

  constructor(
    private readonly project: Project,
    private readonly id: string,
    readonly root: string,
    private readonly list: (isAfresh: boolean) => string[],
    private readonly settingsOf: (file: string) => Settings | undefined,
  ) {
    this.outlines = new Outlines(project, settingsOf);
    this.facts = new WorkspaceFacts(
      project.memo,
      id,
      (file) => this.staleWrites.in(file),
      () => readMeasured(project, root),
    );
    const ask = <T>(question: string, find: () => T): T => project.memo.ask(`${id} ${question}`, find);
    const outside = outsideOf(project, id, this.outlines, this.isServed);
    this.staleWrites = new StaleWrites(project, id, {
      outside,
      keyspace: () => this.facts.keyspace,
      fills: () => this.facts.fills(),
      filesNaming: (word) => ask(`naming ${word}`, () => this.outlines.naming(word).filter(this.isServed)),
      isScript: (tree) => {
        const settings = settingsOf(tree.fileName);
        return !settings || isScript(settings, tree);
      },
    });
    this.links = {
      outside,
      labelsIn: (file) => ask(`labels ${file}`, () => [...(this.linked?.labels.get(file) ?? [])].sort()),
      summaryOf: (fn) => ask(`summary ${fn}`, () => this.linked?.summaries.get(fn) ?? []),
      filesWithWrapper: (name) => ask(`wrappers ${name}`, () => this.linked?.wrappers.get(name) ?? []),
      scripts: () => ask('scripts', () => this.definitions().scripts),
      filesWithCache: () => ask('caches', () => this.definitions().caches),
    };
  }

  get isUpToDate(): boolean {
    return this.update?.isDone === true && this.update.since === this.project.memo.filesChangedAt;
  }

  /** Takes the update one step on, and gives the share of it that is done. */
  step(): number {
    const since = this.project.memo.filesChangedAt;
    if (this.update?.since !== since) this.update = { steps: this.steps(), since };
    const { done, value } = this.update.steps.next();
    this.update.isDone = done;
    return done ? 1 : value;
  }

  complete(): void {
    while (!this.isUpToDate) this.step();
  }

  /** Makes sure that some files are linked, also when they are not listed. */
  include(files: string[]): void {
    const missing = files.filter((file) => !this.listed.has(file) && !this.guests.has(file));
    if (missing.length === 0) return;
    this.guests = new Set([...[...this.guests].filter((file) => this.project.isBuffered(file)), ...files]);
    if (this.listed.size > 0 || this.update?.isDone) this.update = undefined;
  }

  /** Whether a file has to do with Redis. Unknown until its present text has been linked. */
  isLinked(file: string): boolean | undefined {
    const { memo } = this.project;
    return memo.ask(
      `${this.id} linked ${file}`,
      () => this.linked?.files.has(file) || (this.linkedAt(file) ? false : undefined),
    );
  }

  /** What the whole workspace does. Unknown until the first update is done. */
  get workspace(): Workspace | undefined {
    return this.project.memo.ask(`${this.id} known`, () => this.hasFacts && !this.isTooLarge) ? this.facts : undefined;
  }

  /** A file's settings, with what the workspace shows: what served code imports is no test, whatever its folder. */
  settle(file: string, settings: Settings): Settings {
    const isServed =
      settings.mayBeServed &&
      this.project.memo.ask(`${this.id} served ${file}`, () => this.outlines.of(file)?.isTest === false);
    return isServed ? { ...settings, isTestFile: false } : settings;
  }

  /** Runs `use` on the model of a file, or of the part of it under `root`. */
  withModel<T>(tree: ts.SourceFile, settings: Settings, use: (model: FileModel) => T, root: ts.Node = tree): T {
    const { project } = this;
    const model = project.memo.ofNodes(
      `${this.id} model ${tree.fileName} ${root.pos} ${root.end}`,
      root.end - root.pos,
      () => {
        const hasLinks = project.memo.ask(`${this.id} has links`, () => this.linked !== undefined);
        project.load(tree.fileName, DEPTH.code);
        return modelFile(project, tree, this.settle(tree.fileName, settings), hasLinks ? this.links : NO_LINKS, root);
      },
    );
    return project.memo.use(model, use);
  }

  /** Brings a file's facts to its present text ahead of its turn. A rough check only moves them, which costs next to nothing. */
  catchUp(file: string, isRough: boolean): void {
    if (!this.hasFacts || this.isUpToDate || !this.linked?.files.has(file)) return;
    const [known, text] = [this.facts.of(file), this.project.text(file) ?? ''];
    if (!isRough) this.takeFacts(file);
    else if (known && known.text !== text) this.facts.set(file, factsKeptFor(known, text));
    this.project.memo.answersChanged();
  }

  /** Why a file could not be taken in. */
  problemOf(file: string): Unread | undefined {
    return this.outlines.of(file)?.problem ?? this.problems.get(file);
  }

  /** The measured file, when it is there and cannot be used. */
  get unusableMeasured(): { file: string; reason: string } | undefined {
    const read = readMeasured(this.project, this.root);
    return read && 'problem' in read
      ? { file: joinPath(this.root, MEASURED_FILE_NAME), reason: reasonFor(read) }
      : undefined;
  }

  lists(file: string): boolean {
    return this.listed.has(file);
  }

  listedFiles(): string[] {
    return [...this.listed];
  }

  /** The files that have to do with Redis, as far as is known. */
  linkedFiles(): string[] {
    return [...(this.linked?.files ?? [])];
  }

  /** The files with a write that leaves a cached copy stale. */
  writerFiles(): string[] {
    return this.staleWrites.files();
  }

  /** The files that have come or gone since they were listed. */
  strayFiles(): string[] {
    if (!this.update || this.isTooLarge) return [];
    const listed = new Set(this.list(true));
    return [...listed, ...this.listed].filter((file) => listed.has(file) !== this.listed.has(file));
  }

  private readonly isServed = (file: string): boolean => this.listed.has(file) && !this.outlines.of(file)?.isTest;

  private linkedAt(file: string): boolean {
    const { memo } = this.project;
    const at = this.linkedRevision;
    return (
      this.linked !== undefined && !!this.outlines.of(file) && !memo.hasChanged(file, at) && memo.layoutChangedAt <= at
    );
  }

  private linkedRevision = 0;

  private *steps(): Generator<number> {
    const { memo } = this.project;
    const { outlines, isServed } = this;
    const listed = this.project.layoutFact(`${this.id} files`, () => new Set(this.list(false)));
    this.isTooLarge = listed.size > MAX_WORKSPACE_FILES;
    this.listed = this.isTooLarge ? new Set() : listed;
    const files = this.guests.size > 0 ? new Set([...this.listed, ...this.guests]) : this.listed;
    yield* counted(outlines.update(files), 0, 0.3, files.size);
    memo.answersChanged();

    this.problems.clear();
    const linking = link({
      outlines,
      isServed,
      ask: (file, question, answer) => this.askLinker(file, question, answer),
    });
    this.linked = yield* counted(linking, 0.3, 0.4, 20 * outlines.starts().length);
    this.linkedRevision = memo.revision;
    memo.answersChanged();
    memo.dropNodes();

    const served = new Set([...this.linked.files].filter(isServed));
    this.facts.keepOnly(served);
    let count = 0;
    // Only so many models are kept, and a check goes through the files in order. So it starts with the latest.
    for (const file of [...served].sort().reverse()) {
      this.takeFacts(file);
      yield 0.7 + (0.3 * ++count) / served.size;
    }
    this.hasFacts = true;
    memo.answersChanged();
  }

  private askLinker<T>(file: string, question: string, answer: (linker: FileLinker) => T): T | undefined {
    const { project } = this;
    const { memo } = project;
    const links = { ...this.links, labelsIn: NO_LINKS.labelsIn };
    // A comment is no part of any answer, so these outlive an edit of one, even in their own file.
    const known = memo.of(`${this.id} answers ${file}`, () => new Map<string, Attempt<unknown> | undefined>());
    if (!known.value.has(question)) {
      const ask = (tree: ts.SourceFile, settings: Settings): T =>
        memo.use(
          memo.ofNodes(
            `${this.id} linker ${file}`,
            tree.text.length,
            () => new FileLinker(project, tree, this.settle(file, settings), links),
          ),
          answer,
        );
      memo.use(known, (answers) => answers.set(question, this.attempt(file, ask)));
    }
    return this.valueOf(file, known.value.get(question)) as T | undefined;
  }

  private takeFacts(file: string): void {
    if (!this.isServed(file)) return;
    const find = (): Attempt<Facts> | undefined =>
      this.attempt(file, (tree, settings) => this.withModel(tree, settings, (model) => factsIn(model, settings)));
    const { value } = this.project.memo.of(`${this.id} facts ${file}`, find, (known, edited, edit) =>
      known && 'value' in known ? { value: movedFacts(known.value, edited, edit) } : known,
    );
    this.facts.set(file, this.valueOf(file, value));
  }

  /** The scripts and the caches that served code sets up. Any file may use them without importing that code. */
  private definitions(): { scripts: Map<string, string[]>; caches: string[] } {
    const { project } = this;
    const [scripts, caches] = [new Map<string, string[]>(), [] as string[]];
    for (const file of this.outlines.starts().filter(this.isServed).sort()) {
      const { value: known } = project.memo.of(`${this.id} definitions ${file}`, () => {
        const text = project.text(file) ?? '';
        if (!MAY_DEFINE.test(text) && !NAMES_CACHE_LIBRARY.test(text)) return undefined;
        return this.attempt(file, (tree, settings) => {
          const usage = new Recogniser(project, tree, settings, { ...NO_LINKS, outside: this.links.outside });
          return {
            names: usage.scripts.in(tree).flatMap(({ name }) => name ?? []),
            hasCache: usage.caches.in(tree).length > 0,
          };
        });
      });
      const { names = [], hasCache = false } = known && 'value' in known ? known.value : {};
      for (const name of new Set(names)) addTo(scripts, name, file);
      if (hasCache) caches.push(file);
    }
    return { scripts, caches };
  }

  /** Nothing for a file whose settings are broken. */
  private attempt<T>(file: string, work: (tree: ts.SourceFile, settings: Settings) => T): Attempt<T> | undefined {
    const [parsed, settings] = [this.project.parse(file), this.settingsOf(file)];
    if ('problem' in parsed) return parsed;
    try {
      return settings && { value: work(parsed.tree, settings) };
    } catch (error) {
      return unanalysed(parsed.tree, error);
    }
  }

  private valueOf<T>(file: string, attempt: Attempt<T> | undefined): T | undefined {
    if (attempt && 'problem' in attempt) this.problems.set(file, attempt);
    return attempt && 'value' in attempt ? attempt.value : undefined;
  }
}

/** Passes on the steps of one stage, each as the share of the whole that is done. `expected` is a guess at their number. */
function* counted<T>(steps: Generator<void, T>, before: number, share: number, expected: number): Generator<number, T> {
  for (let count = 1; ; count++) {
    const step = steps.next();
    if (step.done) return step.value;
    yield before + share * Math.min(1, count / expected);
  }
}
