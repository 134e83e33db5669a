import { ts } from 'ts-morph';
import { functionName } from '../flow/functions';
import type { Handing } from '../model/leads';
import { boundName } from '../resolve/declarations';
import {
  addTo,
  calledName,
  callsInOrder,
  declaredName,
  type FunctionNode,
  type Invocation,
  perNode,
} from '../syntax/nodes';
import { identifiersNamed } from '../syntax/references';
import type { Project } from '../workspace/project';
import { type ImportIndex, stemOf } from './import-index';

const PASSES_MODULE_ON = /\bexport\s*(?:\*|{[^{}]*}\s*from\b)|(?:\bmodule\.exports\s*=|\.\.\.)\s*require\(/;

/** The calls that hand one function something: in which places, under which names and from which files. */
interface Callers {
  positions: Set<number>;
  names: Set<string>;
  files: Set<string>;
}

export interface CallerNews {
  /** The topics with a new answer. */
  topics: string[];
  /** The files that have something new to look at. */
  handedTo: string[];
}

/** Which functions are handed something that leads to Redis, and where their calls are. */
export class CallerBook {
  private readonly byCaller = new Map<string, Map<string, Handing>>();
  private readonly byHome = new Map<string, Handing[]>();
  private readonly callers = new Map<string, Callers>();

  constructor(
    private readonly project: Project,
    private readonly index: ImportIndex,
    private readonly isTest: (file: string) => boolean,
  ) {}

  handedTo(home: string): Handing[] {
    return this.byHome.get(home) ?? [];
  }

  isHanded(fn: FunctionNode, position: number, asked: Set<string>): boolean {
    return this.callersOf(fn, asked)?.positions.has(position) ?? false;
  }

  note(caller: string, handings: Handing[], news: CallerNews): void {
    for (const handing of handings.filter(({ file }) => this.mayCall(caller, file))) {
      const own = this.byCaller.get(caller) ?? new Map<string, Handing>();
      this.byCaller.set(caller, own.set(JSON.stringify(handing), handing));
      this.enter(caller, handing, news);
    }
  }

  /** Takes back what a file has handed, but for `kept`. Returns whether there was any. */
  withdraw(caller: string, kept: Handing[], news: CallerNews): boolean {
    const keptIds = new Set(kept.map((handing) => JSON.stringify(handing)));
    const own = this.byCaller.get(caller) ?? new Map<string, Handing>();
    const gone = [...own].filter(([id]) => !keptIds.has(id));
    for (const [id, { file, callee }] of gone) {
      own.delete(id);
      news.topics.push(topicOf(file, callee));
    }
    for (const home of new Set(gone.map(([, { file }]) => file))) {
      this.enterAfresh(home);
      news.handedTo.push(home);
    }
    return gone.length > 0;
  }

  /** Besides the calls that are known to pass a client, those that may pass something else. */
  *possibleCalls(fn: FunctionNode, asked: Set<string>): Iterable<Invocation> {
    const home = fn.getSourceFile().fileName;
    const callers = this.callersOf(fn, asked);
    const ownName = ts.isConstructorDeclaration(fn) ? declaredName(fn.parent) : functionName(fn);
    const names = [...(ownName ? [ownName] : []), ...(callers?.names ?? [])];
    const known = new Set([home, ...(callers?.files ?? [])]);
    const files = new Set([...known, ...this.importersOf(home, home, asked)].sort());
    for (const file of files) {
      const text = this.project.text(file) ?? '';
      if (offersToImporters(text, fn)) for (const importer of this.importersOf(file, home, asked)) files.add(importer);
      // A call under no name, as in `require('./store')(redis)`, may be in any importer.
      const tree = known.has(file) || names.some((name) => text.includes(name)) ? this.project.tree(file) : undefined;
      if (!tree) continue;
      for (const name of new Set([...names, ...aliasesOf(ownName, tree)])) yield* callsByName(tree).get(name) ?? [];
    }
  }

  private importersOf(file: string, home: string, asked: Set<string>): string[] {
    asked.add(`importers ${stemOf(file)}`);
    return this.index.importersOf(file, (importer) => this.mayCall(importer, home));
  }

  private callersOf(fn: FunctionNode, asked: Set<string>): Callers | undefined {
    const topic = topicOf(fn.getSourceFile().fileName, functionName(fn));
    asked.add(topic);
    return this.callers.get(topic);
  }

  /** A test's mock is no rival to the real client, and a test's client says nothing of what is served. */
  private mayCall(caller: string, callee: string): boolean {
    return !this.isTest(caller) || this.isTest(callee);
  }

  private enterAfresh(home: string): void {
    for (const { callee } of this.handedTo(home)) this.callers.delete(topicOf(home, callee));
    this.byHome.delete(home);
    const oldNews: CallerNews = { topics: [], handedTo: [] };
    for (const [caller, handings] of this.byCaller)
      for (const handing of handings.values()) if (handing.file === home) this.enter(caller, handing, oldNews);
  }

  private enter(caller: string, handing: Handing, news: CallerNews): void {
    const { file, callee, calledAs, position, distance } = handing;
    const topic = topicOf(file, callee);
    const isKnown = (each: Handing): boolean =>
      each.callee === callee && each.position === position && each.distance === distance;
    if (!this.handedTo(file).some(isKnown)) {
      addTo(this.byHome, file, handing);
      news.handedTo.push(file);
    }
    const { positions, names, files } = this.callers.get(topic) ?? {
      positions: new Set(),
      names: new Set(),
      files: new Set(),
    };
    // The calls in the callee's own file and in its importers were all found when the first became known.
    const isFound = files.has(caller) || caller === file || this.index.imports(caller, file);
    if (!isFound || !positions.has(position) || !names.has(calledAs)) news.topics.push(topic);
    this.callers.set(topic, {
      positions: positions.add(position),
      names: names.add(calledAs),
      files: files.add(caller),
    });
  }
}

function topicOf(file: string, callee = ''): string {
  return `handings ${file} ${callee}`;
}

/** Whether a file's importers may call a function that it imports: it is a barrel, or makes an instance of the class. */
function offersToImporters(text: string, fn: FunctionNode): boolean {
  const className = ts.isMethodDeclaration(fn) && ts.isClassLike(fn.parent) ? declaredName(fn.parent) : undefined;
  return PASSES_MODULE_ON.test(text) || (className !== undefined && text.includes(`new ${className}`));
}

/** The other names under which a file picks something: `list` for `{ all: list }` and `{ all as list }`. */
function aliasesOf(name: string | undefined, tree: ts.SourceFile): string[] {
  return identifiersNamed(tree, name ?? '').flatMap(({ parent }) => {
    const isPicked = ts.isImportSpecifier(parent) || (ts.isBindingElement(parent) && boundName(parent) === name);
    return (isPicked && declaredName(parent)) || [];
  });
}

const callsByName = perNode((tree: ts.SourceFile) => {
  const groups = new Map<string, Invocation[]>();
  for (const call of callsInOrder(tree)) addTo(groups, calledName(call), call);
  return groups;
});
