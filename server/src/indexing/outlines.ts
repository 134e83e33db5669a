import type { Settings } from '../settings/settings';
import { isStartingPackage } from '../model/carriers';
import { fileOfSlot } from '../syntax/slots';
import { hashOf, USE, type WordUse } from '../syntax/words';
import type { Unread } from '../workspace/disk';
import { resolveModule } from '../workspace/modules';
import type { Project } from '../workspace/project';
import { packageName } from '../workspace/versions';
import { ImportIndex } from './import-index';
import type { Link } from './link';
import { type Outline, outlineOf, passesOnWhole } from './outline';

/** Reading so many costs less than finding out which of them to read. */
const FEW_FILES = 12;

/** Such a file is no test, and may still import a test's helpers. */
const SETS_UP_TOOL = /(?:config|setup|stories)[^/]*$/i;

interface Entry extends Outline {
  /** The revision at which it was read. */
  readAt: number;
  problem?: Unread;
  /** Whether it names a client, so that linking starts there. */
  isStart: boolean;
  isTest: boolean;
  /** Whether only a folder's name makes it a test, so that an import may show it to be served. */
  mayBeServed: boolean;
  /** For each specifier that has been asked about. */
  wholes: Map<string, boolean>;
}

/** The outlines of a workspace's files, which say where a name or a module is used. */
export class Outlines {
  private readonly entries = new Map<string, Entry>();
  private imports: ImportIndex;
  /** The answers so far, by a word's hash. Each file that is read again keeps them true. */
  private readonly mentions = new Map<number, Set<string>>();
  private readonly assigners = new Map<string, Set<string>>();
  private layoutAt = -1;

  constructor(
    private readonly project: Project,
    private readonly settingsOf: (file: string) => Settings | undefined,
  ) {
    this.imports = new ImportIndex(project);
  }

  /** Takes in the files that have come, gone or changed, one to a step. */
  *update(files: ReadonlySet<string>): Generator<void> {
    const { memo } = this.project;
    // Settings decide where an import leads, and which imports are clients.
    const isNewLayout = this.layoutAt !== memo.layoutChangedAt;
    if (isNewLayout) this.imports = new ImportIndex(this.project);
    for (const file of this.entries.keys()) if (!files.has(file)) this.set(file, undefined);
    for (const file of files) {
      const known = this.entries.get(file);
      const isSame = known !== undefined && !memo.hasChanged(file, known.readAt);
      if (isSame && !isNewLayout) continue;
      this.set(file, this.placed(file, isSame ? known : this.read(file)));
      yield;
    }
    this.layoutAt = memo.layoutChangedAt;
    this.findServedAmongTests();
  }

  private findServedAmongTests(): void {
    const doubtful = [...this.entries].filter(([, { mayBeServed }]) => mayBeServed);
    for (const [, entry] of doubtful) entry.isTest = true;
    const serves = (file: string): boolean => this.of(file)?.isTest === false && !SETS_UP_TOOL.test(file);
    for (let hasGrown = true; hasGrown;) {
      const found = doubtful.filter(
        ([file, { isTest }]) => isTest && this.imports.importersOf(file, serves).length > 0,
      );
      for (const [, entry] of found) entry.isTest = false;
      hasGrown = found.length > 0;
    }
  }

  of(file: string): Entry | undefined {
    return this.entries.get(file);
  }

  starts(): string[] {
    return [...this.entries].flatMap(([file, { isStart }]) => (isStart ? file : []));
  }

  private withWord(word: string, use: WordUse): Set<string> {
    const hash = hashOf(word, use);
    let files = this.mentions.get(hash);
    if (!files) {
      this.mentions.set(hash, (files = new Set()));
      for (const [file, { words }] of this.entries) if (words.has(hash)) files.add(file);
    }
    return files;
  }

  assigning(member: string): string[] {
    return [...(this.assigners.get(member) ?? [])].filter((file) => this.isConnected(file)).sort();
  }

  naming(word: string): string[] {
    return [...this.withWord(word, USE.any)].sort();
  }

  implementing(name: string): string[] {
    return [...this.withWord(name, USE.any)].filter((file) => this.of(file)?.implemented.includes(name)).sort();
  }

  /** No value can reach a file that imports no other and that nothing imports, such as a bundle for the browser. */
  private isConnected(file: string): boolean {
    const { isStart, specifiers = [] } = this.of(file) ?? {};
    const isOwn = (specifier: string): boolean => resolveModule(this.project, file, specifier) !== undefined;
    return isStart || specifiers.some(isOwn) || this.imports.importersOf(file, () => true).length > 0;
  }

  /** A link, or one to the same uses that has fewer files to read. */
  cheapest(link: Link): Link {
    if (link.kind !== 'member' || !link.owner) return link;
    const { name, owner, sought } = link;
    const count = this.withWord(name, USE.member).size;
    if (count <= FEW_FILES || (owner.name && count <= this.withWord(owner.name, USE.any).size)) return link;
    return { kind: 'declaration', slot: owner.slot, sought: { ...sought, member: name, isOwnerSought: true } };
  }

  /** The files that a link may lead into. */
  reachedBy(link: Link): string[] {
    if (link.kind === 'declaration') return [fileOfSlot(link.slot)];
    if (link.kind === 'member')
      return [...this.withWord(link.name, USE.member)].filter((file) => this.isConnected(file)).sort();
    const hash = hashOf(link.name, USE.any);
    return this.imports.importersOf(
      link.file,
      (importer, specifier) =>
        link.name === 'default' || this.of(importer)?.words.has(hash) || this.takesWhole(importer, specifier),
    );
  }

  isLoadedOnDemand(file: string, isServed: (file: string) => boolean): boolean {
    let isFound = false;
    const loaded = new Set([file]);
    const note = (importer: string, specifier: string): boolean => {
      isFound ||= isServed(importer) && this.of(importer)?.onDemand.includes(specifier) === true;
      return isServed(importer);
    };
    for (const each of loaded) for (const importer of this.imports.importersOf(each, note)) loaded.add(importer);
    return isFound;
  }

  private takesWhole(file: string, specifier: string): boolean {
    const { project } = this;
    const wholes = this.of(file)?.wholes;
    if (!wholes?.has(specifier))
      wholes?.set(specifier, passesOnWhole(project.inPassing(file, () => project.text(file)) ?? '', specifier));
    return wholes?.get(specifier) ?? false;
  }

  private read(file: string): Omit<Entry, 'isStart' | 'isTest' | 'mayBeServed'> {
    const { project } = this;
    const contents = project.inPassing(file, () => project.load(file));
    const problem = 'problem' in contents ? contents : undefined;
    const outline = outlineOf('text' in contents ? contents.text : '');
    return { ...outline, problem, readAt: project.memo.revision, wholes: new Map() };
  }

  private placed(file: string, entry: Omit<Entry, 'isStart' | 'isTest' | 'mayBeServed'>): Entry {
    const settings = this.settingsOf(file);
    const namesClient = (specifier: string): boolean =>
      settings?.clients.some(({ module }) => module === specifier) ||
      (!specifier.startsWith('.') && isStartingPackage(packageName(this.project, file, specifier)));
    const isStart = entry.looksLikeRedis || entry.specifiers.some(namesClient);
    return { ...entry, isStart, isTest: settings?.isTestFile ?? false, mayBeServed: settings?.mayBeServed ?? false };
  }

  private set(file: string, entry: Entry | undefined): void {
    const hasOtherWords = entry?.words !== this.entries.get(file)?.words;
    for (const member of this.of(file)?.assigned ?? []) this.assigners.get(member)?.delete(file);
    for (const member of entry?.assigned ?? [])
      this.assigners.set(member, (this.assigners.get(member) ?? new Set<string>()).add(file));
    if (entry) this.entries.set(file, entry);
    else this.entries.delete(file);
    this.imports.set(file, entry?.specifiers ?? []);
    for (const [hash, files] of hasOtherWords ? this.mentions : []) {
      if (entry?.words.has(hash)) files.add(file);
      else files.delete(file);
    }
  }
}
