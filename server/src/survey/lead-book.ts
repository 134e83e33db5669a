import type { Distance, Leads, Offers } from '../model/leads';
import { keepNearest } from '../model/spread';
import { isFunction } from '../syntax/nodes';
import { resolveModule } from '../workspace/modules';
import type { Project } from '../workspace/project';
import { CallerBook, type CallerNews } from './caller-book';
import { type ImportIndex, stemOf } from './import-index';
import type { MethodIndex } from './method-index';
import type { SharedAnswers } from './shared-answers';

/**
 * The leads that the files read so far have given. One that is out of date costs a look, and stays. Only handings and
 * assignments are taken back, since they decide which values are weighed against a client.
 */
export class LeadBook {
  private readonly exports = new Map<string, Map<string, Distance>>();
  private readonly members = new Map<string, Map<string, Distance>>();
  /** The members' names that have been a client, and those that have been something further out. */
  private readonly followed = { clients: new Set<string>(), others: new Set<string>() };
  private readonly assigners = new Map<string, string[]>();
  private readonly callers: CallerBook;
  /** Each may take leads back once after a change, or files that hand a value round in a ring might never settle. */
  private readonly withdrawers = new Set<string>();
  private hasChanged = false;
  /** By name, the files in which such a method is static, and '' if one is not. */
  private readonly rare = new Map<string, Set<string>>();
  private readonly offeringStems = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly index: ImportIndex,
    private readonly methods: MethodIndex,
    private readonly shared: SharedAnswers,
    private readonly isTest: (file: string) => boolean,
  ) {
    this.callers = new CallerBook(project, index, isTest);
  }

  noteChange(): void {
    this.hasChanged = true;
    this.withdrawers.clear();
  }

  exportsOf(file: string): ReadonlyMap<string, Distance> | undefined {
    return this.exports.get(file);
  }

  /** Whether a file calls a wrapper that is found by its name. */
  callsRare(called: Set<string>): boolean {
    return [...this.rare.keys()].some((name) => called.has(`.${name}`));
  }

  /** Takes in a file's offers, and tells what is new. */
  note(file: string, offers: Offers): News {
    const news: News = { topics: [], exporters: [], handedTo: [], sharedMembers: [] };
    if (this.hasChanged && !this.withdrawers.has(file)) this.withdraw(file, offers, news);
    for (const [name, distance] of offers.exports) this.noteExport(file, name, distance, news);
    for (const { file: home, name } of offers.othersExports) {
      if (this.noteExport(home, name, 2, news) && name === 'default') news.handedTo.push(home);
    }
    for (const [name, distance] of offers.members) {
      if (distance > 0 && this.isTest(file)) continue;
      const homes = this.members.get(name) ?? new Map<string, Distance>();
      // For a name that is followed already, another home matters only to the files that have looked into it.
      const followed = this.followed[distance === 0 ? 'clients' : 'others'];
      const isFollowed = followed.has(name);
      if (!keepNearest(homes, file, distance)) continue;
      followed.add(name);
      if (!this.members.has(name)) news.topics.push(`member? ${name}`);
      this.members.set(name, homes);
      (isFollowed && offers.othersExports.length === 0 ? news.sharedMembers : news.topics).push(`member ${name}`);
    }
    for (const { name, isStatic } of offers.rare) {
      const homes = this.rare.get(name) ?? new Set();
      const home = isStatic ? file : '';
      if (homes.has(home)) continue;
      this.rare.set(name, homes.add(home));
      const callers = (this.methods.callersOf(name) ?? []).filter((each) => each !== file && !this.isTest(each));
      news.handedTo.push(...callers.filter((each) => !isStatic || this.mayCallStatic(each, name, file)));
    }
    for (const name of this.isTest(file) ? [] : offers.assigned) {
      if (this.assigners.get(name)?.includes(file)) continue;
      this.assigners.set(name, [...(this.assigners.get(name) ?? []), file].sort());
      news.topics.push(`assigners ${name}`);
    }
    this.callers.note(file, offers.handings, news);
    this.shared.noteNews([...news.topics, ...news.sharedMembers]);
    return news;
  }

  /** The leads for one file's analysis. Each topic that it asks about is added to `asked`. */
  leadsFor(file: string, asked: Set<string>, configFile?: string): Leads {
    const ask = <T>(topic: string, answers: Map<string, T>, subject: string): T | undefined => {
      asked.add(`${topic} ${subject}`);
      return answers.get(subject);
    };
    const shared = <A, T>(subject: object, question: string, work: (leads: Leads) => A, use: (answer: A) => T): T => {
      const variant = `${question} ${configFile}`;
      return this.shared.get({ subject, variant, asked }, (own) => work(this.leadsFor(file, own, configFile)), use);
    };
    const assigners = new Map<string, string[]>();
    return {
      member: (name) => ask('member', this.members, name),
      isMember: (name) => ask('member?', this.members, name) !== undefined,
      share: (subject, question, work) => shared(subject, question, work, (answer) => answer),
      shareWorker: (subject, make, use) => shared(subject, 'worker', make, use),
      isRare: (name) => this.methods.callersOf(name) !== undefined,
      filesAssigning: (name) => {
        if (!assigners.has(name)) assigners.set(name, ask('assigners', this.assigners, name) ?? []);
        return assigners.get(name) ?? [];
      },
      handings: () => this.callers.handedTo(file),
      exportsBehind: (specifier) => {
        const stem = this.index.stemOfImport(file, specifier);
        const target =
          stem !== undefined && this.offeringStems.has(stem) && resolveModule(this.project, file, specifier);
        return target ? this.exports.get(target) : undefined;
      },
      isHanded: (fn, position) => isFunction(fn) && this.callers.isHanded(fn, position, asked),
      possibleCalls: (fn) => (isFunction(fn) ? this.callers.possibleCalls(fn, asked) : []),
    };
  }

  private withdraw(file: string, { handings, assigned }: Offers, news: News): void {
    if (this.callers.withdraw(file, handings, news)) this.withdrawers.add(file);
    for (const [name, files] of this.assigners) {
      if (assigned.has(name) || !files.includes(file)) continue;
      this.assigners.set(
        name,
        files.filter((each) => each !== file),
      );
      this.withdrawers.add(file);
      news.topics.push(`assigners ${name}`);
    }
  }

  /** A static method is called on what is named as a class, or on an import of its file. */
  private mayCallStatic(caller: string, name: string, home: string): boolean {
    const text = this.project.inPassing(caller, () => this.project.text(caller)) ?? '';
    const self = /\bstatic\b/.test(text) ? '|this|super' : '';
    const onClass = new RegExp(String.raw`(?:\b[A-Z]\w*|constructor${self})[\s)!?]*\.${name.replaceAll('$', '\\$')}\b`);
    return onClass.test(text) || text.includes(stemOf(home));
  }

  private noteExport(file: string, name: string, distance: Distance, news: News): boolean {
    const exported = this.exports.get(file) ?? new Map<string, Distance>();
    this.exports.set(file, exported);
    this.offeringStems.add(stemOf(file));
    const isNew = keepNearest(exported, name, distance);
    if (isNew && !news.exporters.includes(file)) news.exporters.push(file);
    return isNew;
  }
}

export interface News extends CallerNews {
  /** The topics with a new answer only for those who have read the file. */
  sharedMembers: string[];
  /** The files with a new export. */
  exporters: string[];
}
