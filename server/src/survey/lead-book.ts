import { isDeepStrictEqual } from 'node:util';
import { ts } from 'ts-morph';
import { functionName } from '../flow/functions';
import type { Distance, Handing, Leads, Offers } from '../model/leads';
import { keepNearest } from '../model/spread';
import type { Meaning, Outside } from '../resolve/meaning';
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
import { MethodIndex } from './method-index';

/** The leads that the files read so far have given. They only grow: one that is out of date costs a look, and no more. */
export class LeadBook {
  private readonly exports = new Map<string, Map<string, Distance>>();
  private readonly members = new Map<string, Map<string, Distance>>();
  /** The members' names that have been a client, and those that have been something further out. */
  private readonly followed = { clients: new Set<string>(), others: new Set<string>() };
  private readonly assigners = new Map<string, string[]>();
  private readonly handings = new Map<string, (Handing & { caller: string })[]>();
  private shared = new WeakMap<ts.Node, Map<string, SharedAnswer>>();
  /** When each topic last got a new answer. */
  private readonly newsTimes = new Map<string, number>();
  private time = 0;
  /** By name, the files in which such a method is static, and '' if one is not. */
  private readonly rare = new Map<string, Set<string>>();
  private readonly offeringStems = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly index: ImportIndex,
    private readonly methods: MethodIndex,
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
    for (const handing of offers.handings.filter((each) => this.mayCall(file, each.file))) {
      const noted = { ...handing, caller: file };
      const known = this.handings.get(handing.file) ?? [];
      if (known.some((each) => isDeepStrictEqual(each, noted))) continue;
      addTo(this.handings, handing.file, noted);
      news.topics.push(`handings ${handing.file}`);
      news.handedTo.push(handing.file);
    }
    this.time++;
    for (const topic of news.topics) this.newsTimes.set(topic, this.time);
    return news;
  }

  /** After any change of a file. */
  forgetShared(): void {
    this.shared = new WeakMap();
  }

  private sharedAnswer(
    node: ts.Node,
    variant: string,
    work: (outside: Outside) => Meaning[] | undefined,
  ): SharedAnswer {
    const answers = this.shared.get(node) ?? new Map<string, SharedAnswer>();
    const known = answers.get(variant);
    if (known && [...known.asked].every((topic) => (this.newsTimes.get(topic) ?? 0) <= known.time)) return known;
    const asked = new Set<string>();
    const outside = { ...this.leadsFor(node.getSourceFile().fileName, asked), share: undefined };
    const answer = { ...this.project.track(() => work(outside)), asked, time: this.time };
    this.shared.set(node, answers.set(variant, answer));
    return answer;
  }

  /** The leads for one file's analysis. Each topic that it asks about is added to `asked`. */
  leadsFor(file: string, asked: Set<string>, configFile?: string): Leads {
    const ask = <T>(topic: string, answers: Map<string, T>, subject: string): T | undefined => {
      asked.add(`${topic} ${subject}`);
      return answers.get(subject);
    };
    const assigners = new Map<string, string[]>();
    const callsByFunction = new Map<ts.Node, Invocation[]>();
    return {
      member: (name) => ask('member', this.members, name),
      share: (node, variant, work) => {
        const answer = this.sharedAnswer(node, `${variant} ${configFile}`, work);
        this.project.noteReads(answer.reads);
        for (const topic of answer.asked) asked.add(topic);
        return answer.result;
      },
      isRare: (name) => this.methods.callersOf(name) !== undefined,
      filesAssigning: (name) => {
        if (!assigners.has(name)) assigners.set(name, ask('assigners', this.assigners, name) ?? []);
        return assigners.get(name) ?? [];
      },
      handings: () => ask('handings', this.handings, file) ?? [],
      exportsBehind: (specifier) => {
        const stem = this.index.stemOfImport(file, specifier);
        const target =
          stem !== undefined && this.offeringStems.has(stem) && resolveModule(this.project, file, specifier);
        return target ? this.exports.get(target) : undefined;
      },
      possibleCalls: (fn, position) => {
        const home = fn.getSourceFile().fileName;
        const handings = ask('handings', this.handings, home);
        if (!isFunction(fn) || !handings?.some((each) => each.position === position)) return [];
        if (!callsByFunction.has(fn)) callsByFunction.set(fn, this.possibleCalls(fn, handings, asked));
        return callsByFunction.get(fn) ?? [];
      },
    };
  }

  /** Besides the calls that are known to pass a client, those that may pass something else. */
  private possibleCalls(fn: FunctionNode, all: (Handing & { caller: string })[], asked: Set<string>): Invocation[] {
    const handings = all.filter(({ callee }) => callee === (functionName(fn) ?? ''));
    if (handings.length === 0) return [];
    const home = fn.getSourceFile().fileName;
    const ownName = ts.isConstructorDeclaration(fn) ? declaredName(fn.parent) : functionName(fn);
    const names = new Set([ownName ?? '', ...handings.map(({ calledAs }) => calledAs)]);
    asked.add(`importers ${stemOf(home)}`);
    const mentions = (file: string): boolean =>
      [...names].some((name) => name && this.project.text(file)?.includes(name));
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

  private noteExport(file: string, name: string, distance: Distance, news: News): void {
    const exported = this.exports.get(file) ?? new Map<string, Distance>();
    this.exports.set(file, exported);
    this.offeringStems.add(stemOf(file));
    if (keepNearest(exported, name, distance) && !news.exporters.includes(file)) news.exporters.push(file);
  }
}

const callsByName = perNode((tree: ts.SourceFile) => {
  const groups = new Map<string, Invocation[]>();
  for (const call of callsInOrder(tree)) addTo(groups, calledName(call), call);
  return groups;
});

interface SharedAnswer {
  result: Meaning[] | undefined;
  reads: Set<string>;
  asked: Set<string>;
  time: number;
}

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
