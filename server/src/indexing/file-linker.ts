import { ts } from 'ts-morph';
import type { Settings } from '../settings/settings';
import { callableAround } from '../flow/functions';
import { OWNER } from '../flow/inputs';
import { isFromClientPackage, isStartingPackage } from '../model/carriers';
import { fill, type Filling, type Hole, holesOf } from '../model/holes';
import { labelOf, type Links } from '../model/links';
import { Recogniser } from '../model/recogniser';
import { senderAt } from '../model/senders';
import { decoratorOf } from '../syntax/decorators';
import { importsIn } from '../syntax/imports';
import { calledName, callsInOrder, declaredName, type FunctionNode, methodCall } from '../syntax/nodes';
import { identifiersNamed, namesIn } from '../syntax/references';
import { nodeAt, type Slot, slotOf } from '../syntax/slots';
import { useOf } from '../syntax/variables';
import type { Project } from '../workspace/project';
import { packageName } from '../workspace/versions';
import { Judge } from './judge';
import { CLIENT, type Link } from './link';
import { Walk } from './walk';

const NAMES_CLIENT = /[rR]edis|[vV]alkey/;

/** What one link, or the file's own mentions of a client, come to in a file. Plain data, with no position in it. */
export interface Found {
  links: Link[];
  /** See `Links.labelsIn`. */
  labels: string[];
  /** Whether the file is to be analysed for it. */
  isUsed: boolean;
  /** The commands that named functions send themselves. */
  commands: { fn: Slot; call: Slot; holes: Hole[] }[];
  /** The calls of the function that is sought. */
  calls: { call: Slot; name: string }[];
  /** The factories whose arguments settle a key. */
  factories: Slot[];
}

/** What a call makes of a hole in its callee, for the function that it is in. */
export type Filled = Filling & { fn?: Slot };

/** Answers the linker's questions about one file. No answer depends on the others, or on what the linker knows. */
export class FileLinker {
  private readonly usage: Recogniser;
  private readonly judge: Judge;

  constructor(
    private readonly project: Project,
    private readonly file: ts.SourceFile,
    private readonly settings: Settings,
    links: Links,
  ) {
    const usage = (this.usage = new Recogniser(project, file, settings, links));
    this.judge = new Judge([usage.far.resolver, usage.far.tracer], (each) => isFromClientPackage(usage, each));
  }

  /** Follows the client packages that the file imports, the names that speak of Redis, and the calls that it proves unaided. */
  start(): Found {
    const { file, usage } = this;
    const isClient = (specifier: string): boolean =>
      this.settings.clients.some(({ module }) => module === specifier) ||
      isStartingPackage(packageName(this.project, file.fileName, specifier));
    const imported = importsIn(file).flatMap(({ specifier, bindings }) => (isClient(specifier) ? bindings : []));
    const named = [...namesIn(file)]
      .filter((name) => NAMES_CLIENT.test(name))
      .flatMap((name) => identifiersNamed(file, name));
    const proved = callsInOrder(file).filter((call) => ts.isCallExpression(call) && senderAt(usage, call));
    const seeds = [
      ...imported.map(({ node }) => node),
      ...named.map(useOf).filter((node) => this.judge.near.carries(node, { origin: CLIENT })),
      ...proved.map((call) => methodCall(call)?.receiver ?? call.expression),
    ];
    return { ...this.foundBy(new Walk(file, this.judge).fromNodes(seeds, { origin: CLIENT })), isUsed: true };
  }

  follow(link: Link): Found {
    return this.foundBy(new Walk(this.file, this.judge).from(link));
  }

  fill(slot: Slot, hole: Hole): Filled {
    const call = nodeAt(this.file, slot);
    if (!call || !ts.isCallExpression(call)) return {};
    const fn = callableAround(call);
    return { ...fill(this.usage, call, hole), fn: fn && slotOf(fn) };
  }

  private foundBy({ links, calls, passed, subclasses, hasClient }: Walk): Found {
    const labels = [...new Set([...passed].flatMap((node) => labelOf(node) ?? []))];
    const found: Found = {
      links,
      labels,
      isUsed: hasClient || subclasses.length > 0,
      commands: [],
      calls: [],
      factories: [],
    };
    for (const [call, sought] of calls) {
      if (!ts.isCallExpression(call)) continue;
      const factory = decoratorOf(callableAround(call) ?? call)?.factory;
      if (factory) found.factories.push(slotOf(factory));
      if (sought.origin === CLIENT) this.addCommands(call, found);
      else found.calls.push({ call: slotOf(call), name: calledName(call) });
    }
    return found;
  }

  private addCommands(call: ts.CallExpression, found: Found): void {
    const { usage } = this;
    const fn = this.settings.isTestFile ? undefined : callableAround(call);
    if (!fn) return;
    usage.link(call);
    const operations = senderAt(usage, call)?.(usage.evaluator) ?? [];
    const holes = operations.flatMap((operation) => holesOf(usage, operation));
    if (operations.length > 0) found.commands.push({ fn: slotOf(fn), call: slotOf(call), holes });
    if (holes.some(({ kind, inputs }) => kind !== 'option' && inputs.includes(OWNER))) this.addMakers(fn, found);
  }

  /** A key may be settled where a closure's factory is called, or where a subclass calls `super`. */
  private addMakers(fn: FunctionNode, { links, factories }: Found): void {
    const [member, factory] = [declaredName(fn), callableAround(fn)];
    if (factory) factories.push(slotOf(factory));
    const takesArguments = (node: ts.Node): boolean => ts.isConstructorDeclaration(node) && node.parameters.length > 0;
    if (member !== undefined && ts.isClassLike(fn.parent) && fn.parent.members.some(takesArguments))
      links.push({
        kind: 'declaration',
        slot: slotOf(fn.parent),
        sought: { origin: slotOf(fn), member, isOwnerSought: true },
      });
  }
}
