import { ts } from 'ts-morph';
import type { Project } from '../project/project';
import { calleeName, enclosingScope, methodCall, perNode, unwrap, walk } from '../project/syntax';
import { Evaluator } from '../resolve/evaluator';
import type { Meaning, Resolver } from '../resolve/meaning';
import { createResolver } from '../resolve/resolver';
import type { Batch, RedisCall } from './call';
import { type Client, Clients, type Creation } from './clients';
import { commandOfMethod, MODULE_NAMESPACES, RAW_METHODS } from './commands';
import { type Handle, Handles } from './handles';
import type { ConfiguredClient } from './libraries';
import { readCall } from './read-call';

const RUNS_BATCH = new Set(['exec', 'EXEC', 'execAsPipeline', 'execTyped', 'execAsPipelineTyped', 'execBuffer']);
const MAKES_CLIENT = /(?:^|\.)(?:create(?:Client|Cluster|Sentinel)\w*|duplicate|fromEnv)$/;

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

    for (const node of callsInOrder(file)) {
      if (ts.isCallExpression(node)) for (const target of commandTargets(node)) this.readCommand(node, target);
      this.readCreation(node);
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
    if (ts.isCallExpression(node) && !this.mayMakeClient(node)) return;
    const handle = this.handlesOf(this.tracer.valueOf(node)).find(({ made }) => made?.node === node);
    const creation = handle && this.clients.creationOf(handle);
    if (creation) this.creations.push(creation);
  }

  private mayMakeClient(node: ts.CallExpression): boolean {
    const name = methodCall(node)?.name ?? calleeName(node);
    // A factory may be imported under another name, which the import's own text then shows.
    return MAKES_CLIENT.test(name) || (name !== '' && renamedFactories(node.getSourceFile()).has(name));
  }
}

const renamedFactories = perNode(
  (file: ts.SourceFile) =>
    new Set(
      Array.from(
        file.text.matchAll(/\bcreate(?:Client|Cluster|Sentinel)\w*(?:\s+as|\s*:)\s+([\w$]+)/g),
        (match) => match[1],
      ),
    ),
);

/** The inner calls of a chain come first, so each link finds the one before it already resolved. */
function callsInOrder(file: ts.SourceFile): (ts.CallExpression | ts.NewExpression)[] {
  const nodes: (ts.CallExpression | ts.NewExpression)[] = [];
  walk(file, (node) => void ((ts.isCallExpression(node) || ts.isNewExpression(node)) && nodes.push(node)));
  return nodes.sort((a, b) => a.expression.end - b.expression.end);
}

/** A way to read a call as a command. In `client.json.get(...)` the client's member is `json`. */
interface CommandTarget {
  receiver: ts.Expression;
  member: string;
  method: string;
}

function commandTargets(node: ts.CallExpression): CommandTarget[] {
  const call = methodCall(node);
  if (!call) return [];
  const { name, receiver } = call;
  const isCandidate = RAW_METHODS.has(name) || RUNS_BATCH.has(name) || commandOfMethod(name) !== undefined;
  const targets = isCandidate ? [{ receiver, member: name, method: name }] : [];
  const namespace = unwrap(receiver);
  if (!ts.isPropertyAccessExpression(namespace) || !MODULE_NAMESPACES.has(namespace.name.text)) return targets;
  const member = namespace.name.text;
  return [...targets, { receiver: namespace.expression, member, method: `${member}.${name}` }];
}

/** A value that may be a client or a Map, say, is tested before use, and the resolver does not follow such tests. */
function mayBeNarrowedAway(call: ts.CallExpression, owners: Meaning[]): boolean {
  if (owners.some(({ kind }) => kind === 'map' || kind === 'list')) return true;
  const hasRival = owners.some(({ kind }) => kind === 'external') && owners.some(({ kind }) => kind === 'instance');
  return hasRival && /\binstanceof\s+(?!\w*Error\b)/.test(enclosingScope(call).getText());
}
