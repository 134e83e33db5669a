import { ts } from 'ts-morph';
import type { BatchKind } from '../clients/dialect';
import { isMockOfClient, RAW_METHODS } from '../clients/libraries';
import { commandOfMethod } from '../commands/methods';
import type { ConfiguredClient } from '../settings/settings';
import { Evaluator } from '../resolve/evaluator';
import { type External, known, may, must, type Resolved, type Resolver } from '../resolve/resolved';
import { createResolver } from '../resolve/resolver';
import { byReach, chainUnder } from '../resolve/two-reaches';
import { accessedName, calledName, enclosingScope, findAll, isAccess, methodCall } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import { Caches } from './caches/caches';
import { type Client, Clients } from './clients';
import { type CommandTarget, commandTargets, RUNS_BATCH } from './command-calls';
import { type Handle, Handles } from './handles';
import { labelOf, type Links, NO_LINKS } from './links';
import type { Batch, Operation } from './operation';
import { readCall } from './read-call';
import { type ScriptDefinition, ScriptDefinitions } from './scripts/definitions';

export interface RecognitionSettings {
  clients: ConfiguredClient[];
  redis: { cluster: boolean };
}

/** A client's method, as one call reaches it. */
export interface Command {
  method: string;
  client: Client;
  batch?: Batch;
  /** True when the receiver may be a client of more than one library. */
  isAmbiguous?: boolean;
  isAlias?: boolean;
  /** For an alias: the client that the method was taken from. */
  owner?: ts.Expression;
  isCertain?: boolean;
  /** The scripts that are defined under its name. */
  defined?: ScriptDefinition[];
}

const isSoughtMember = (name: string): boolean => RAW_METHODS.has(name) || commandOfMethod(name) !== undefined;

/** Tells, on demand, which calls go to a client's methods. They may be in `file` or in any that it leads to. */
export class Recogniser {
  readonly evaluator: Evaluator;
  /** Trusts annotations. */
  readonly resolver: Resolver;
  /** Trusts assignments. */
  readonly tracer: Resolver;
  /** The same two, following every parameter to its callers. */
  readonly far: { resolver: Resolver; tracer: Resolver };
  readonly handles: Handles;
  readonly scripts: ScriptDefinitions;
  readonly caches = new Caches(this);

  protected readonly clients: Clients;
  private readonly batchesByStart = new Map<unknown, Batch>();
  private readonly commands = new Map<ts.Node, Command | undefined>();
  private readonly linked = new Set<ts.Node>();
  private readonly labels: Set<string | undefined>;

  constructor(
    project: Project,
    readonly file: ts.SourceFile,
    readonly settings: RecognitionSettings,
    readonly links: Links = NO_LINKS,
  ) {
    const isOpaque = (specifier: string, name: string): boolean =>
      settings.clients.some((client) => client.module === specifier && client.export === name);
    const isAlike = (external: External): boolean =>
      this.handles.of(external) !== undefined || isMockOfClient(external.specifier);
    const variant = JSON.stringify(settings.clients);
    const resolverOf = (trusts: Resolver['trusts']): Resolver =>
      createResolver({ project, outside: links.outside, isOpaque, isAlike, isSoughtMember, variant }, trusts);
    const isFar = (node: ts.Node): boolean => this.linked.has(node) || this.hasLinkedLabel(node);
    this.labels = new Set(links.labelsIn(file.fileName));
    this.far = { resolver: resolverOf('annotations'), tracer: resolverOf('assignments') };
    this.resolver = byReach(this.far.resolver, isFar);
    this.tracer = byReach(this.far.tracer, isFar);
    this.evaluator = new Evaluator(this.tracer);
    this.handles = new Handles(project, settings.clients);
    this.clients = new Clients(this.evaluator, settings.redis.cluster);
    this.scripts = new ScriptDefinitions(this.evaluator, links, (node, receiver) => {
      this.followFar(receiver);
      return this.scriptingOn(node, receiver) !== undefined;
    });
  }

  /** Whether the linker has seen something that leads to Redis in an expression's chain. */
  isLinked(expression: ts.Expression): boolean {
    for (const node of chainUnder(expression)) if (this.linked.has(node) || this.hasLinkedLabel(node)) return true;
    return false;
  }

  /** Takes a call for one that may lead to Redis, also under another name than its command's. */
  link(call: ts.CallExpression): void {
    if (this.linked.has(call.expression) && this.commands.has(call)) return;
    this.followFar(call.expression);
    this.commands.set(call, this.methodAt(call) ?? this.aliasAt(call));
  }

  private followFar(expression: ts.Expression): void {
    for (const node of chainUnder(expression)) {
      if (this.linked.has(node)) break;
      this.linked.add(node);
    }
  }

  private hasLinkedLabel(node: ts.Node): boolean {
    return this.labels.size > 0 && this.labels.has(labelOf(node));
  }

  /** The client that an expression is, or that it is a batch of. */
  clientOf(expression: ts.Expression): Client | undefined {
    const [first, ...others] = this.handlesOf(this.resolver.valueOf(expression));
    return first && this.clients.clientOf([first, ...others], this.handlesOf(this.tracer.valueOf(expression)));
  }

  /** The kind of batch that an expression is. */
  batchAt(expression: ts.Expression): BatchKind | undefined {
    return this.handlesOf(this.resolver.valueOf(expression))[0]?.batch?.kind;
  }

  protected handlesOf(resolved: Resolved[]): Handle[] {
    return resolved.flatMap((item) => (item.kind === 'external' && this.handles.of(item)) || []);
  }

  /** The client's method that a call, in any file, goes to. */
  commandAt(node: ts.CallExpression): Command | undefined {
    if (!this.commands.has(node)) this.commands.set(node, this.methodAt(node));
    return this.commands.get(node);
  }

  private methodAt(node: ts.CallExpression): Command | undefined {
    const targets = commandTargets(node, node.getSourceFile().text);
    return targets.map((target) => this.commandOn(node, target)).find(Boolean) ?? this.scriptAt(node);
  }

  /** A method under another name: `const get = promisify(client.get).bind(client)`. */
  private aliasAt(node: ts.CallExpression): Command | undefined {
    const [callee, ...others] = known(this.resolver.valueOf(node.expression));
    const step = callee?.kind === 'external' && others.length === 0 ? callee.step : undefined;
    const handle = step?.kind === 'member' ? this.handles.of(step.from) : undefined;
    if (step?.kind !== 'member' || !handle || handle.batch) return undefined;
    // Bluebird's `promisifyAll` adds these.
    const method = step.name.replace(/Async$/, '');
    // Under its own name it is an alias only on another object, as in `{ get: promisify(client.get) }`.
    const receiver = method === calledName(node) ? methodCall(node)?.receiver : undefined;
    if (!commandOfMethod(method) || (receiver && this.clientOf(receiver))) return undefined;
    const taken = findAll(this.evaluator.definition(node.expression), isAccess);
    const owner = taken.find((access) => accessedName(access) === step.name)?.expression;
    return { method, client: this.clients.clientOf([handle], [handle]), isAlias: true, owner };
  }

  /** What a call of a client's method sends, with its arguments as an evaluator sees them. */
  callAt(
    node: ts.CallExpression,
    { method, client, batch, isAlias, owner, isCertain, defined }: Command,
    evaluator: Evaluator,
  ): Operation | undefined {
    if (batch && RUNS_BATCH.has(method)) return undefined;
    const call = readCall(evaluator, node, method, client, defined);
    const origin = isAlias ? 'alias' : 'direct';
    return call && Object.assign(call, { batch, isCertain, origin, receiver: owner ?? call.receiver });
  }

  /** A call that runs a script which is defined elsewhere. */
  private scriptAt(node: ts.CallExpression): Command | undefined {
    const found = this.scripts.calledBy(node);
    const command = found && this.scriptingOn(node, found.client);
    return command && { ...command, method: calledName(node), defined: found.defined, isAlias: true };
  }

  /** A type that declares a script's method has the client only behind the client's own. */
  private scriptingOn(node: ts.CallExpression, receiver: ts.Expression): Command | undefined {
    return this.commandOn(node, { receiver, member: 'eval', method: 'eval' });
  }

  private commandOn(node: ts.CallExpression, { receiver, member, method }: CommandTarget): Command | undefined {
    const owners = this.resolver.valueOf(receiver);
    const [first, ...others] = this.handlesBehind(this.resolver, owners, member);
    if (!first || mayBeNarrowedAway(node, owners)) return undefined;

    const traced = this.handlesBehind(this.tracer, this.tracer.valueOf(receiver), member);
    const client = this.clients.clientOf([first, ...others], traced);
    const batch = first.batch && this.batchOf([first, ...others], traced, client);
    const isAmbiguous = others.some((other) => other.library !== first.library);
    return { method, client, batch, isAmbiguous, isCertain: this.mustBeClient(receiver, member) };
  }

  /** Whether all that a receiver may be is known, and is a client. A type is proof, unless a value is seen to belie it. */
  private mustBeClient(receiver: ts.Expression, member: string): boolean {
    const isClient = (resolver: Resolver, owner: Resolved): boolean => {
      const targets = resolver.memberTargets(owner, member);
      // The other half of `Redis & { scripts }` takes no call of a command.
      if (targets.length === 0)
        return owner.kind === 'instance' && (ts.isTypeNode(owner.node) || ts.isInterfaceDeclaration(owner.node));
      return this.handlesBehind(resolver, [owner], member).length === targets.length;
    };
    return (
      must(this.resolver.valueOf(receiver), (owner) => isClient(this.resolver, owner)) &&
      !may(this.tracer.valueOf(receiver), (owner) => owner.kind !== 'external' && !isClient(this.tracer, owner))
    );
  }

  /** The clients whose own member this is. A subclass that overrides the method is a wrapper, not a client. */
  private handlesBehind(resolver: Resolver, owners: Resolved[], member: string): Handle[] {
    const targets = owners.flatMap((owner) => (owner.kind === 'record' ? [] : resolver.memberTargets(owner, member)));
    return this.handlesOf(
      targets.flatMap((target) =>
        target.kind === 'external' && target.step?.kind === 'member' && target.step.name === member
          ? [target.step.from]
          : [],
      ),
    );
  }

  private batchOf(proven: [Handle, ...Handle[]], traced: Handle[], client: Client): Batch {
    const started = [...proven, ...traced].flatMap(({ batch }) => (batch?.start ? [batch] : []));
    const origin = started.every(({ start }) => start === started[0]?.start) ? started[0] : undefined;
    const identity = origin?.start ?? proven[0];
    let batch = this.batchesByStart.get(identity);
    if (!batch) {
      batch = { kind: origin?.kind ?? 'pipeline', start: origin?.start, client, calls: [], runs: [] };
      this.batchesByStart.set(identity, batch);
    }
    return batch;
  }
}

/** A value that may be a client or a Map, say, is tested before use, and the resolver does not follow such tests. */
function mayBeNarrowedAway(call: ts.CallExpression, owners: Resolved[]): boolean {
  if (owners.some(({ kind }) => kind === 'map' || kind === 'list')) return true;
  const hasRival = owners.some(({ kind }) => kind === 'external') && owners.some(({ kind }) => kind === 'instance');
  return hasRival && /\binstanceof\s+(?!\w*Error\b)/.test(enclosingScope(call).getText());
}
