import { ts } from 'ts-morph';
import type { ConfiguredClient } from '../config/settings';
import { Evaluator } from '../resolve/evaluator';
import type { Meaning, Resolver } from '../resolve/meaning';
import { createResolver } from '../resolve/resolver';
import { calleeName, enclosingScope, methodCall, walk } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import type { Batch, RedisCall } from './call';
import { type Client, Clients, type Creation } from './clients';
import { type CommandTarget, commandTargets, namesClientClass, RUNS_BATCH } from './command-calls';
import { type Handle, Handles } from './handles';
import { readCall } from './read-call';

const MAKES_CLIENT = /(?:^|\.)(?:create(?:Client|Cluster|Sentinel)\w*|duplicate|fromEnv)$/;
const RENAMED_FACTORY = /\bcreate(?:Client|Cluster|Sentinel)\w*(?:\s+as|\s*:)\s+([\w$]+)/g;

export interface RecognitionSettings {
  clients: ConfiguredClient[];
  redis: { cluster: boolean };
}

/** Everything that one file does with Redis. */
export class RedisUsage {
  /** In source order. */
  readonly calls: RedisCall[] = [];
  /** Calls whose receiver may be a client of more than one library, so that their arguments cannot be judged. */
  readonly ambiguousCalls = new Set<RedisCall>();
  readonly batches: Batch[] = [];
  /** The clients that this file makes. */
  creations: Creation[] = [];
  readonly evaluator: Evaluator;
  /** Trusts annotations. */
  readonly resolver: Resolver;

  private readonly tracer: Resolver;
  private readonly handles: Handles;
  private readonly clients: Clients;
  private readonly batchesByStart = new Map<unknown, Batch>();

  constructor(project: Project, file: ts.SourceFile, settings: RecognitionSettings) {
    const isOpaque = (specifier: string, name: string): boolean =>
      settings.clients.some((client) => client.module === specifier && client.export === name);
    this.resolver = createResolver(project, 'annotations', isOpaque);
    this.tracer = createResolver(project, 'assignments', isOpaque);
    this.evaluator = new Evaluator(this.tracer);
    this.handles = new Handles(project, settings.clients);
    this.clients = new Clients(this.evaluator, settings.redis.cluster);

    const namesClass = namesClientClass(file.text);
    const renamedFactories = new Set(Array.from(file.text.matchAll(RENAMED_FACTORY), (match) => match[1]));
    for (const node of callsInOrder(file)) {
      if (ts.isCallExpression(node))
        for (const target of commandTargets(node, file.text)) this.readCommand(node, target);
      if (ts.isNewExpression(node) ? namesClass : isFactoryCall(node, renamedFactories)) this.readCreation(node);
    }
  }

  /** The client that an expression is, or that it is a batch of. */
  clientOf(expression: ts.Expression): Client | undefined {
    const [first, ...others] = this.handlesOf(this.resolver.valueOf(expression));
    return first && this.clients.clientOf([first, ...others], this.handlesOf(this.tracer.valueOf(expression)));
  }

  private handlesOf(meanings: Meaning[]): Handle[] {
    return meanings.flatMap((meaning) => (meaning.kind === 'external' && this.handles.of(meaning)) || []);
  }

  private readCommand(node: ts.CallExpression, { receiver, member, method }: CommandTarget): void {
    const owners = this.resolver.valueOf(receiver);
    const [first, ...others] = this.handlesBehind(this.resolver, owners, member);
    if (!first || mayBeNarrowedAway(node, owners)) return;

    const traced = this.handlesBehind(this.tracer, this.tracer.valueOf(receiver), member);
    const client = this.clients.clientOf([first, ...others], traced);
    const batch = first.batch && this.batchOf([first, ...others], traced, client);
    if (batch && RUNS_BATCH.has(method)) {
      batch.runs.push(node);
      if (method.includes('AsPipeline')) batch.kind = 'pipeline';
      return;
    }
    const call = readCall(this.evaluator, node, method, client);
    if (!call) return;
    call.batch = batch;
    batch?.calls.push(call);
    this.calls.push(call);
    if (others.some((other) => other.library !== first.library)) this.ambiguousCalls.add(call);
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
    const known = [...proven, ...traced].flatMap(({ batch }) => (batch?.start ? [batch] : []));
    const origin = known.every(({ start }) => start === known[0]?.start) ? known[0] : undefined;
    const identity = origin?.start ?? proven[0];
    let batch = this.batchesByStart.get(identity);
    if (!batch) {
      batch = { kind: origin?.kind ?? 'pipeline', start: origin?.start, client, calls: [], runs: [] };
      this.batchesByStart.set(identity, batch);
      this.batches.push(batch);
    }
    return batch;
  }

  private readCreation(node: ts.CallExpression | ts.NewExpression): void {
    const handle = this.handlesOf(this.tracer.valueOf(node)).find(({ made }) => made?.node === node);
    const creation = handle && this.clients.creationOf(handle);
    if (creation) this.creations.push(creation);
  }
}

function isFactoryCall(node: ts.CallExpression, renamedFactories: Set<string | undefined>): boolean {
  const name = methodCall(node)?.name ?? calleeName(node);
  return MAKES_CLIENT.test(name) || renamedFactories.has(name);
}

/** The inner calls of a chain come first, so each link finds the one before it already resolved. */
function callsInOrder(file: ts.SourceFile): (ts.CallExpression | ts.NewExpression)[] {
  const nodes: (ts.CallExpression | ts.NewExpression)[] = [];
  walk(file, (node) => void ((ts.isCallExpression(node) || ts.isNewExpression(node)) && nodes.push(node)));
  return nodes.sort((a, b) => a.expression.end - b.expression.end);
}

/** A value that may be a client or a Map, say, is tested before use, and the resolver does not follow such tests. */
function mayBeNarrowedAway(call: ts.CallExpression, owners: Meaning[]): boolean {
  if (owners.some(({ kind }) => kind === 'map' || kind === 'list')) return true;
  const hasRival = owners.some(({ kind }) => kind === 'external') && owners.some(({ kind }) => kind === 'instance');
  return hasRival && /\binstanceof\s+(?!\w*Error\b)/.test(enclosingScope(call).getText());
}
