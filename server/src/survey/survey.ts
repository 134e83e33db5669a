import { LRUCache } from 'lru-cache';
import type { ts } from 'ts-morph';
import type { Settings } from '../config/settings';
import { isStartingPackage } from '../model/carriers';
import { callsRedisOnlyMethod } from '../model/command-calls';
import type { Workspace } from '../model/context';
import { type FileModel, modelFile } from '../model/file-model';
import { type Distance, noOffers } from '../model/leads';
import { resolveModule } from '../workspace/modules';
import type { Unread } from '../workspace/disk';
import { type Project, unanalysed } from '../workspace/project';
import { packageName } from '../workspace/versions';
import { type Glance, glanceAt, handsOnWhole, wordEnds } from './glance';
import { ImportIndex, stemOf } from './import-index';
import { LeadBook, type News } from './lead-book';
import { MethodIndex } from './method-index';
import { ReadingQueue } from './reading-queue';
import { SharedAnswers } from './shared-answers';
import { WorkspaceFacts } from './workspace-facts';

const MAX_WORKSPACE_FILES = 200_000;
/** Worded to follow "skipped:". */
export const WORKSPACE_TOO_LARGE = `it has more than ${MAX_WORKSPACE_FILES} source files, so each is checked singly, without wrappers, callers or the keyspace`;
/** Models are kept so that a file is not analysed once for the survey and again for its findings. */
const MAX_MODELLED_CHARACTERS = 3_000_000;

/** What is known of a file that was read. */
interface Entry {
  /** The files and the topics that its analysis looked at. When one of them changes, it is read again. */
  reads: Set<string>;
  asked: Set<string>;
}

/**
 * Finds the files of one workspace that have to do with Redis, by going outward from those that name a client.
 * The work comes in small steps, so that an editor can do it between requests.
 */
export class Survey {
  /** Goes up whenever something is learnt that may change another file's findings. */
  version = 0;
  isTooLarge = false;
  private isListed = false;
  private readonly glances = new Map<string, Glance | undefined>();
  private readonly unglanced = new Set<string>();
  private readonly reached = new Set<string>();
  private readonly reachedStems = new Set<string>();
  private readonly queue = new ReadingQueue((file) => this.reachedImports(file));
  /** A file may be read several times as leads come in, so its facts are taken only at the end. */
  private readonly unsummed = new Set<string>();
  private readonly entries = new Map<string, Entry>();
  private readonly problems = new Map<string, Unread>();
  private readonly askers = new Map<string, Set<string>>();
  /** For each file, those whose models have looked into it. Some may have stopped since. */
  private readonly readers = new Map<string, Set<string>>();
  private readonly models = new LRUCache<string, FileModel & Entry & { version: number; hasNewLeads?: boolean }>({
    maxSize: MAX_MODELLED_CHARACTERS,
    sizeCalculation: ({ usage }) => usage.file.text.length + 1,
  });
  private readonly index: ImportIndex;
  private readonly methods = new MethodIndex();
  private readonly shared: SharedAnswers;
  private readonly book: LeadBook;
  private readonly facts: WorkspaceFacts;
  private hasFinished = false;

  constructor(
    private readonly project: Project,
    readonly root: string,
    private readonly list: (isAfresh: boolean) => string[],
    private readonly settingsOf: (file: string) => Settings | undefined,
  ) {
    this.index = new ImportIndex(project);
    this.facts = new WorkspaceFacts(project);
    this.shared = new SharedAnswers(project);
    const isTest = (file: string): boolean => settingsOf(file)?.isTestFile ?? false;
    this.book = new LeadBook(project, this.index, this.methods, this.shared, isTest);
  }

  /** The steps that are known to be left. More may follow from them. */
  get stepsLeft(): number {
    return Number(!this.isListed) + this.unglanced.size + this.queue.size + this.unsummed.size;
  }

  /** Whether a file can have to do with Redis. Unknown for one outside the survey, and until the survey is done. */
  reaches(file: string): boolean | undefined {
    return this.reached.has(file) || (this.stepsLeft === 0 && this.glances.has(file) ? false : undefined);
  }

  /** What the whole workspace does. While later changes are being taken in, it is as they left it so far. */
  get workspace(): Workspace | undefined {
    if (this.stepsLeft === 0 && !this.hasFinished) [this.hasFinished, this.version] = [true, this.version + 1];
    return this.hasFinished && !this.isTooLarge ? this.facts : undefined;
  }

  /** Takes in a change of one file ahead of its turn. */
  catchUp(file: string): void {
    if (!this.hasFinished) return;
    if (this.unglanced.delete(file)) this.glance(file);
    while (this.queue.delete(file)) this.read(file);
    if (this.unsummed.delete(file)) this.sumUp(file);
  }

  complete(): void {
    while (this.stepsLeft > 0) this.step();
  }

  step(): void {
    if (!this.isListed) return this.listFiles();
    if (this.unglanced.size > 0) return this.glance(takeFirst(this.unglanced));
    const file = this.queue.take();
    if (file !== undefined) this.read(file);
    else if (this.unsummed.size > 0) this.sumUp(takeFirst(this.unsummed));
  }

  /** Runs `use` on a file's model, and counts what it reads as read by that model. */
  withModel<T>(tree: ts.SourceFile, settings: Settings, use: (model: FileModel) => T): T {
    const file = tree.fileName;
    let model = this.models.get(file);
    // Only a model that the survey has taken in is told of new leads.
    if (model && model.asked !== this.entries.get(file)?.asked && model.version !== this.version) model = undefined;
    if (model?.usage.file !== tree || model.hasNewLeads) {
      const earlier = model?.usage.file === tree ? model : undefined;
      const asked = earlier?.asked ?? new Set<string>();
      const { result, reads } = this.project.track(
        () => modelFile(this.project, tree, settings, this.book.leadsFor(file, asked, settings.file), earlier?.usage),
        earlier?.reads,
      );
      model = { ...result, reads: reads.add(file), asked, version: this.version };
      // A pass over more files than fit would push each model out just before its turn.
      const hasRoom = this.models.calculatedSize + tree.text.length < MAX_MODELLED_CHARACTERS;
      if (hasRoom || this.models.has(file) || this.queue.size > 0) this.models.set(file, model);
    }
    const known = model;
    const { result } = this.project.track(() => use(known), known.reads);
    this.project.noteReads(known.reads);
    return result;
  }

  /** After a change of layout, any import may lead elsewhere. */
  changed(file: string, isLayoutChange: boolean): void {
    this.models.clear();
    this.book.noteChange();
    if (isLayoutChange) this.shared.forget();
    else this.shared.noteNews([file]);
    if (this.glances.has(file)) this.unglanced.add(file);
    if (isLayoutChange) this.isListed = false;
    for (const [reader, { reads }] of this.entries) if (isLayoutChange || reads.has(file)) this.enqueue(reader);
  }

  /** Why a file could not be taken in, worded to follow "skipped:". */
  problemOf(file: string): Unread | undefined {
    return this.problems.get(file);
  }

  /** Whether a file is among those that the survey goes by. */
  lists(file: string): boolean {
    return this.glances.has(file);
  }

  /** The files that have to do with Redis, as far as is known. */
  reachedFiles(): string[] {
    return [...this.reached];
  }

  listedFiles(): string[] {
    return [...this.glances.keys()];
  }

  /** The listed files, without the tests. */
  servedFiles(): string[] {
    return this.listedFiles().filter((file) => !this.settingsOf(file)?.isTestFile);
  }

  /** The files that have come or gone since they were listed. */
  strayFiles(): string[] {
    if (!this.isListed || this.isTooLarge) return [];
    const listed = new Set(this.list(true));
    return [...listed, ...this.glances.keys()].filter((file) => listed.has(file) !== this.glances.has(file));
  }

  /** Lets go of the trees. The facts stay. */
  release(): void {
    this.models.clear();
    this.shared.forget();
  }

  private listFiles(): void {
    const listed = this.list(false);
    this.isTooLarge = listed.length > MAX_WORKSPACE_FILES;
    const files = new Set(this.isTooLarge ? [] : listed);
    for (const file of this.glances.keys()) if (!files.has(file)) this.forget(file);
    // Settings decide where an import leads, and which imports are clients.
    for (const file of files) this.unglanced.add(file);
    for (const file of files) if (!this.glances.has(file)) this.glances.set(file, undefined);
    this.isListed = true;
  }

  private forget(file: string): void {
    this.spreadNews(file, this.book.note(file, noOffers()));
    for (const known of [this.glances, this.unglanced, this.reached, this.unsummed, this.entries, this.queue])
      known.delete(file);
    this.index.set(file, []);
    this.facts.set(file);
    this.version++;
  }

  private glance(file: string): void {
    const { project } = this;
    const contents = project.inPassing(file, () => project.load(file));
    const text = 'text' in contents ? contents.text : '';
    if ('problem' in contents) this.problems.set(file, contents);
    else this.problems.delete(file);
    const earlier = this.glances.get(file);
    const glance = glanceAt(text, this.startsFor(file));
    this.glances.set(file, glance);
    const stems = this.index.set(file, glance.specifiers);
    const called = this.methods.note(file, text);
    if (this.entries.size > 0) {
      if (this.book.callsRare(called)) this.enqueue(file);
      const isSame = earlier?.specifiers.join() === glance.specifiers.join();
      const topics = isSame ? [] : stems.map((stem) => `importers ${stem}`);
      this.shared.noteNews(topics);
      this.tell(topics);
      const leads = this.book.leadsFor(file, new Set());
      if (glance.specifiers.some((each) => this.mayUse(file, each, leads.exportsBehind(each)))) this.enqueue(file);
    }
    if (glance.isStart) this.enqueue(file);
  }

  /** Tells which of a file's imports make it a place to start from. */
  private startsFor(file: string): (specifier: string) => boolean {
    const configured = this.settingsOf(file)?.clients ?? [];
    return (specifier) =>
      configured.some(({ module }) => module === specifier) ||
      (!specifier.startsWith('.') && isStartingPackage(packageName(this.project, file, specifier)));
  }

  private read(file: string): void {
    if (!this.entries.has(file)) this.entries.set(file, { reads: new Set([file]), asked: new Set() });
    // It may have been found idle since it was queued.
    this.reached.add(file);
    this.unsummed.add(file);
    this.analyse(file, (model) => {
      this.takeIn(file, model as FileModel & Entry);
      if (!model.isIdle || this.glances.get(file)?.isStart) return;
      this.reached.delete(file);
      this.models.delete(file);
    });
  }

  private sumUp(file: string): void {
    const hasChanged = this.reached.has(file)
      ? this.analyse(file, (model, settings) => this.facts.set(file, { model, settings }))
      : undefined;
    if (hasChanged ?? this.facts.set(file)) this.version++;
  }

  private analyse<T>(file: string, use: (model: FileModel, settings: Settings) => T): T | undefined {
    const [parsed, settings] = [this.project.parse(file), this.settingsOf(file)];
    if ('problem' in parsed) return void this.problems.set(file, parsed);
    try {
      return settings && this.withModel(parsed.tree, settings, (model) => use(model, settings));
    } catch (error) {
      this.problems.set(file, unanalysed(parsed.tree, error));
      return undefined;
    }
  }

  private takeIn(file: string, { reads, asked, offers }: FileModel & Entry): void {
    this.entries.set(file, { reads, asked });
    for (const topic of asked) this.askers.set(topic, (this.askers.get(topic) ?? new Set()).add(file));
    for (const read of reads) this.readers.set(read, (this.readers.get(read) ?? new Set()).add(file));
    this.spreadNews(file, this.book.note(file, offers));
  }

  private spreadNews(file: string, news: News): void {
    // Its own members it has followed already.
    this.tell(news.topics, (asker, topic) => asker !== file || !topic.startsWith('member '));
    for (const reader of news.sharedMembers.length > 0 ? (this.readers.get(file) ?? []) : []) {
      const topic = news.sharedMembers.find((each) => this.entries.get(reader)?.asked.has(each));
      if (topic && reader !== file) this.reread(reader, topic);
    }
    for (const callee of news.handedTo) this.enqueue(callee);
    for (const exporter of news.exporters) {
      const exported = this.book.exportsOf(exporter);
      const users = this.index.importersOf(exporter, (each, specifier) => this.mayUse(each, specifier, exported));
      for (const user of users) this.enqueue(user);
    }
    if (Object.values(news).some(({ length }) => length > 0)) this.version++;
  }

  /** Whether an importer's text names one of some exports, or needs no name to use one. */
  private mayUse(importer: string, specifier: string, exported: ReadonlyMap<string, Distance> | undefined): boolean {
    if (!exported) return false;
    const text = this.project.inPassing(importer, () => this.project.text(importer)) ?? '';
    const isNamed = (name: string): boolean => name === 'default' || wordEnds(text, name).length > 0;
    const isTaken = (exported.get('default') ?? Infinity) <= 2 || handsOnWhole(text, specifier);
    if (!isTaken && ![...exported.keys()].some(isNamed)) return false;
    // Wrappers are not followed into tests.
    const givesClient = [...exported].some(([name, distance]) => distance === 0 && (isTaken || isNamed(name)));
    return !this.settingsOf(importer)?.isTestFile || givesClient || callsRedisOnlyMethod(text);
  }

  private tell(topics: string[], concerns: (asker: string, topic: string) => boolean = () => true): void {
    for (const topic of topics) {
      for (const asker of this.askers.get(topic) ?? []) {
        if (this.entries.get(asker)?.asked.has(topic) && concerns(asker, topic)) this.reread(asker, topic);
      }
    }
  }

  private reread(file: string, topic: string): void {
    // Only a new wrapper leaves what the file's names mean as it was.
    if (!topic.startsWith('member')) this.models.delete(file);
    this.enqueue(file);
  }

  private enqueue(file: string): void {
    if (!this.glances.has(file)) return;
    this.reached.add(file);
    this.reachedStems.add(stemOf(file));
    const model = this.models.peek(file);
    if (model) model.hasNewLeads = true;
    this.queue.add(file, this.settingsOf(file)?.isTestFile ?? false);
  }

  private reachedImports(file: string): string[] {
    return (this.glances.get(file)?.specifiers ?? [])
      .filter((specifier) => this.reachedStems.has(this.index.stemOfImport(file, specifier) ?? ''))
      .flatMap((specifier) => resolveModule(this.project, file, specifier) ?? []);
  }
}

function takeFirst(files: Set<string>): string {
  const [first = ''] = files;
  files.delete(first);
  return first;
}
