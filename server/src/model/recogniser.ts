import { ts } from 'ts-morph';
import type { BatchKind } from '../clients/dialect';
import { isMockOfClient } from '../clients/libraries';
import { commandOfMethod } from '../commands/methods';
import type { ConfiguredClient } from '../config/settings';
import { Evaluator } from '../resolve/evaluator';
import { type External, known, type Meaning, type Resolver } from '../resolve/meaning';
import { createResolver, NOTHING_OUTSIDE } from '../resolve/resolver';
import { calledName, enclosingScope } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import { Caches } from './caches/caches';
import { type Client, Clients } from './clients';
import { type CommandTarget, commandTargets, RUNS_BATCH } from './command-calls';
import { type Handle, Handles } from './handles';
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
  isCertain?: boolean;
  /** The scripts that are defined under its name. */
  defined?: ScriptDefinition[];
}

/** Tells, on demand, which calls go to a client's methods. They may be in `file` or in any that it leads to. */
export class Recogniser {
  readonly evaluator: Evaluator;
  /** Trusts annotations. */
  readonly resolver: Resolver;
  readonly handles: Handles;
  readonly scripts: ScriptDefinitions;
  readonly caches = new Caches(this);

  protected readonly tracer: Resolver;
  protected readonly clients: Clients;
  private readonly batchesByStart = new Map<unknown, Batch>();
  private readonly commands = new Map<ts.Node, Command | undefined>();

  constructor(
    project: Project,
    readonly file: ts.SourceFile,
    readonly settings: RecognitionSettings,
    outside = NOTHING_OUTSIDE,
  ) {
    const isOpaque = (specifier: string, name: string): boolean =>
      settings.clients.some((client) => client.module === specifier && client.export === name);
    const isAlike = (external: External): boolean =>
      this.handles.of(external) !== undefined || isMockOfClient(external.specifier);
    this.resolver = createResolver({ project, outside, isOpaque, isAlike }, 'annotations');
    this.tracer = createResolver({ project, outside, isOpaque, isAlike }, 'assignments');
    this.evaluator = new Evaluator(this.tracer);
    this.handles = new Handles(project, settings.clients);
    this.clients = new Clients(this.evaluator, settings.redis.cluster);
    this.scripts = new ScriptDefinitions(this.evaluator, (node, receiver) => !!this.scriptingOn(node, receiver));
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

  protected handlesOf(meanings: Meaning[]): Handle[] {
    return meanings.flatMap((meaning) => (meaning.kind === 'external' && this.handles.of(meaning)) || []);
  }

  /** The client's method that a call, in any file, goes to. */
  commandAt(node: ts.CallExpression): Command | undefined {
    if (!this.commands.has(node)) {
      const targets = commandTargets(node, node.getSourceFile().text);
      this.commands.set(
        node,
        targets.map((target) => this.commandOn(node, target)).find(Boolean) ?? this.scriptAt(node),
      );
    }
    return this.commands.get(node);
  }

  /** Like `commandAt`, for a method under another name: `const get = promisify(client.get).bind(client)`. */
  aliasAt(node: ts.CallExpression): Command | undefined {
    if (this.commandAt(node)) return undefined;
    const [callee, ...others] = known(this.resolver.valueOf(node.expression));
    const step = callee?.kind === 'external' && others.length === 0 ? callee.step : undefined;
    const handle = step?.kind === 'member' ? this.handles.of(step.from) : undefined;
    if (step?.kind !== 'member' || !handle || handle.batch) return undefined;
    // Bluebird's `promisifyAll` adds these.
    const method = step.name.replace(/Async$/, '');
    if (method === calledName(node) || !commandOfMethod(method)) return undefined;
    const command = { method, client: this.clients.clientOf([handle], [handle]), isAlias: true };
    this.commands.set(node, command);
    return command;
  }

  /** What a call of a client's method sends, with its arguments as an evaluator sees them. */
  callAt(
    node: ts.CallExpression,
    { method, client, batch, isAlias, isCertain, defined }: Command,
    evaluator: Evaluator,
  ): Operation | undefined {
    if (batch && RUNS_BATCH.has(method)) return undefined;
    const call = readCall(evaluator, node, method, client, defined);
    return call && Object.assign(call, { batch, isCertain, origin: isAlias ? 'alias' : 'direct' });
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
    const isClient = (resolver: Resolver, owner: Meaning): boolean => {
      const targets = resolver.memberTargets(owner, member);
      // The other half of `Redis & { scripts }` takes no call of a command.
      if (targets.length === 0)
        return owner.kind === 'instance' && (ts.isTypeNode(owner.node) || ts.isInterfaceDeclaration(owner.node));
      return this.handlesBehind(resolver, [owner], member).length === targets.length;
    };
    const assigned = known(this.tracer.valueOf(receiver)).filter(({ kind }) => kind !== 'external');
    return (
      this.resolver.valueOf(receiver).every((owner) => isClient(this.resolver, owner)) &&
      assigned.every((owner) => isClient(this.tracer, owner))
    );
  }

  /** The clients whose own member this is. A subclass that overrides the method is a wrapper, not a client. */
  private handlesBehind(resolver: Resolver, owners: Meaning[], member: string): Handle[] {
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
function mayBeNarrowedAway(call: ts.CallExpression, owners: Meaning[]): boolean {
  if (owners.some(({ kind }) => kind === 'map' || kind === 'list')) return true;
  const hasRival = owners.some(({ kind }) => kind === 'external') && owners.some(({ kind }) => kind === 'instance');
  return hasRival && /\binstanceof\s+(?!\w*Error\b)/.test(enclosingScope(call).getText());
}
