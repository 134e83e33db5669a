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
  private readonly handingsByCallee = new Map<string, NotedHanding[]>();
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
    const callsByFunction = new Map<ts.Node, Invocation[]>();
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
      possibleCalls: (fn, position) => {
        if (!isFunction(fn)) return [];
        const handings = ask(
          'handings',
          this.handingsByCallee,
          calleeId(fn.getSourceFile().fileName, functionName(fn)),
        );
        if (!handings?.some((each) => each.position === position)) return [];
        if (!callsByFunction.has(fn)) callsByFunction.set(fn, this.possibleCalls(fn, handings, asked));
        return callsByFunction.get(fn) ?? [];
      },
    };
  }

  /** Besides the calls that are known to pass a client, those that may pass something else. */
  private possibleCalls(fn: FunctionNode, handings: NotedHanding[], asked: Set<string>): Invocation[] {
    const home = fn.getSourceFile().fileName;
    const ownName = ts.isConstructorDeclaration(fn) ? declaredName(fn.parent) : functionName(fn);
    const names = new Set([...(ownName ? [ownName] : []), ...handings.map(({ calledAs }) => calledAs)]);
    asked.add(`importers ${stemOf(home)}`);
    // A call under no name, as in `require('./store')(redis)`, may be in any importer.
    const mentions = (file: string): boolean => [...names].some((name) => this.project.text(file)?.includes(name));
    const importers = this.project.sourceFact(`callers ${home} ${[...names].join()} ${this.index.version}`, () =>
      this.index.importersOf(home, (file) => this.mayCall(file, home) && mentions(file)),
    );
    return [...new Set([home, ...handings.map(({ caller }) => caller), ...importers])].sort().flatMap((file) => {
      const tree = this.project.tree(file);
      return tree ? [...names].flatMap((name) => callsByName(tree).get(name) ?? []) : [];
    });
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
    const known = this.handingsByCallee.get(id) ?? [];
    const alike = known.filter((each) => each.position === position);
    if (!alike.some((each) => each.distance === distance)) {
      addTo(this.handings, file, handing);
      news.handedTo.push(file);
    }
    const sameCalls = alike.filter((each) => each.calledAs === calledAs);
    if (sameCalls.some((each) => each.caller === caller && each.distance === distance)) return;
    // The calls in the callee's own file and in its importers were all found when the first became known.
    const isFound =
      caller === file || this.index.imports(caller, file) || sameCalls.some((each) => each.caller === caller);
    if (sameCalls.length === 0 || !isFound) news.topics.push(`handings ${id}`);
    addTo(this.handingsByCallee, id, { ...handing, caller });
  }

  private noteExport(file: string, name: string, distance: Distance, news: News): void {
    const exported = this.exports.get(file) ?? new Map<string, Distance>();
    this.exports.set(file, exported);
    this.offeringStems.add(stemOf(file));
    if (keepNearest(exported, name, distance) && !news.exporters.includes(file)) news.exporters.push(file);
  }
}

type NotedHanding = Handing & { caller: string };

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
