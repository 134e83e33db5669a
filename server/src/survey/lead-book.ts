import { ts } from 'ts-morph';
import { functionName } from '../flow/functions';
import type { Distance, Handing, Leads, Offers } from '../model/leads';
import { keepNearest } from '../model/spread';
import {
  addTo,
  calledName,
  callsInOrder,
  declaredName,
  type FunctionNode,
  type Invocation,
  isFunction,
  perNode,
} from '../syntax/nodes';
import { resolveModule } from '../workspace/modules';
import type { Project } from '../workspace/project';
import { type ImportIndex, stemOf } from './import-index';
import type { MethodIndex } from './method-index';
import type { SharedAnswers } from './shared-answers';

/** The leads that the files read so far have given. They only grow: one that is out of date costs a look, and no more. */
export class LeadBook {
  private readonly exports = new Map<string, Map<string, Distance>>();
  private readonly members = new Map<string, Map<string, Distance>>();
  /** The members' names that have been a client, and those that have been something further out. */
  private readonly followed = { clients: new Set<string>(), others: new Set<string>() };
  private readonly assigners = new Map<string, string[]>();
  private readonly handings = new Map<string, Handing[]>();
  private readonly callers = new Map<string, Callers>();
  /** By name, the files in which such a method is static, and '' if one is not. */
  private readonly rare = new Map<string, Set<string>>();
  private readonly offeringStems = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly index: ImportIndex,
    private readonly methods: MethodIndex,
    private readonly shared: SharedAnswers,
    private readonly isTest: (file: string) => boolean,
  ) {}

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
    for (const [name, distance] of offers.exports) this.noteExport(file, name, distance, news);
    for (const { file: home, name } of offers.implemented) this.noteExport(home, name, 2, news);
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
      (isFollowed && offers.implemented.length === 0 ? news.sharedMembers : news.topics).push(`member ${name}`);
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
    for (const handing of offers.handings) if (this.mayCall(file, handing.file)) this.noteHanding(file, handing, news);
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
    const callersOf = (fn: ts.Node): Callers | undefined =>
      isFunction(fn)
        ? ask('handings', this.callers, calleeId(fn.getSourceFile().fileName, functionName(fn)))
        : undefined;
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
      handings: () => this.handings.get(file) ?? [],
      exportsBehind: (specifier) => {
        const stem = this.index.stemOfImport(file, specifier);
        const target =
          stem !== undefined && this.offeringStems.has(stem) && resolveModule(this.project, file, specifier);
        return target ? this.exports.get(target) : undefined;
      },
      isHanded: (fn, position) => callersOf(fn)?.positions.has(position) ?? false,
      possibleCalls: (fn) => {
        const callers = callersOf(fn);
        return callers && isFunction(fn) ? this.possibleCalls(fn, callers, asked) : [];
      },
    };
  }

  /** Besides the calls that are known to pass a client, those that may pass something else. */
  private *possibleCalls(fn: FunctionNode, callers: Callers, asked: Set<string>): Iterable<Invocation> {
    const home = fn.getSourceFile().fileName;
    const ownName = ts.isConstructorDeclaration(fn) ? declaredName(fn.parent) : functionName(fn);
    const names = new Set([...(ownName ? [ownName] : []), ...callers.names]);
    asked.add(`importers ${stemOf(home)}`);
    // A call under no name, as in `require('./store')(redis)`, may be in any importer.
    const mentions = (file: string): boolean => [...names].some((name) => this.project.text(file)?.includes(name));
    const importers = this.index.importersOf(home, (file) => this.mayCall(file, home));
    for (const file of [...new Set([home, ...callers.files, ...importers])].sort()) {
      const tree = file === home || callers.files.has(file) || mentions(file) ? this.project.tree(file) : undefined;
      if (tree) for (const name of names) yield* callsByName(tree).get(name) ?? [];
    }
  }

  /** A static method is called on what is named as a class, or on an import of its file. */
  private mayCallStatic(caller: string, name: string, home: string): boolean {
    const text = this.project.inPassing(caller, () => this.project.text(caller)) ?? '';
    const self = /\bstatic\b/.test(text) ? '|this|super' : '';
    const onClass = new RegExp(String.raw`(?:\b[A-Z]\w*|constructor${self})[\s)!?]*\.${name.replaceAll('$', '\\$')}\b`);
    return onClass.test(text) || text.includes(stemOf(home));
  }

  /** A test's mock is no rival to the real client, and a test's client says nothing of what is served. */
  private mayCall(caller: string, callee: string): boolean {
    return !this.isTest(caller) || this.isTest(callee);
  }

  private noteHanding(caller: string, handing: Handing, news: News): void {
    const { file, callee, calledAs, position, distance } = handing;
    const id = calleeId(file, callee);
    const isKnown = (each: Handing): boolean =>
      each.callee === callee && each.position === position && each.distance === distance;
    if (!this.handings.get(file)?.some(isKnown)) {
      addTo(this.handings, file, handing);
      news.handedTo.push(file);
    }
    const { positions, names, files } = this.callers.get(id) ?? {
      positions: new Set(),
      names: new Set(),
      files: new Set(),
    };
    // The calls in the callee's own file and in its importers were all found when the first became known.
    const isFound = files.has(caller) || caller === file || this.index.imports(caller, file);
    if (!isFound || !positions.has(position) || !names.has(calledAs)) news.topics.push(`handings ${id}`);
    this.callers.set(id, { positions: positions.add(position), names: names.add(calledAs), files: files.add(caller) });
  }

  private noteExport(file: string, name: string, distance: Distance, news: News): void {
    const exported = this.exports.get(file) ?? new Map<string, Distance>();
    this.exports.set(file, exported);
    this.offeringStems.add(stemOf(file));
    if (keepNearest(exported, name, distance) && !news.exporters.includes(file)) news.exporters.push(file);
  }
}

/** The calls that hand one function something: in which places, under which names and from which files. */
interface Callers {
  positions: Set<number>;
  names: Set<string>;
  files: Set<string>;
}

function calleeId(file: string, name = ''): string {
  return `${file} ${name}`;
}

const callsByName = perNode((tree: ts.SourceFile) => {
  const groups = new Map<string, Invocation[]>();
  for (const call of callsInOrder(tree)) addTo(groups, calledName(call), call);
  return groups;
});

export interface News {
  /** The topics with a new answer. */
  topics: string[];
  /** The topics with a new answer only for those who have read the file. */
  sharedMembers: string[];
  /** The files with a new export. */
  exporters: string[];
  /** The files that have something new to look at. */
  handedTo: string[];
}
