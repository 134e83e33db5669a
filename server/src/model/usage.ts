import { ts } from 'ts-morph';
import type { Evaluator } from '../resolve/evaluator';
import { TOP } from '../resolve/frames';
import { calledName, callsInOrder, type Invocation } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import type { Creation } from './clients';
import { namesClientClass, RUNS_BATCH } from './command-calls';
import type { Links } from './links';
import type { Batch, Operation } from './operation';
import { type Command, Recogniser, type RecognitionSettings } from './recogniser';

const MAKES_CLIENT = /(?:^|\.)(?:create(?:Client|Cluster|Sentinel)\w*|duplicate|fromEnv)$/;
const RENAMED_FACTORY = /\bcreate(?:Client|Cluster|Sentinel)\w*(?:\s+as|\s*:)\s+([\w$]+)/g;

/** The clients that one file makes, and its calls of their methods. */
export class RedisUsage extends Recogniser {
  /** In source order. */
  readonly calls: Operation[] = [];
  readonly batches: Batch[] = [];
  /** The clients that this file makes. */
  creations: Creation[] = [];
  private readonly callsByNode = new Map<ts.Node, Operation>();

  constructor(
    project: Project,
    file: ts.SourceFile,
    settings: RecognitionSettings,
    links?: Links,
    root: ts.Node = file,
  ) {
    super(project, file, settings, links);
    const namesClass = namesClientClass(file.text);
    const renamedFactories = new Set(Array.from(file.text.matchAll(RENAMED_FACTORY), (match) => match[1]));
    for (const node of callsInOrder(root)) {
      if (ts.isCallExpression(node) && this.isLinked(node.expression)) this.link(node);
      if (ts.isCallExpression(node)) this.readCommand(node, this.commandAt(node));
      if ((ts.isNewExpression(node) && namesClass) || isFactoryCall(node, renamedFactories)) this.readCreation(node);
    }
  }

  override callAt(node: ts.CallExpression, command: Command, evaluator: Evaluator): Operation | undefined {
    const known = evaluator.frame === TOP ? this.callsByNode.get(node) : undefined;
    return known ?? super.callAt(node, command, evaluator);
  }

  private readCommand(node: ts.CallExpression, command: Command | undefined): void {
    if (!command) return;
    const { batch, method } = command;
    if (batch && batch.calls.length + batch.runs.length === 0) this.batches.push(batch);
    if (batch && RUNS_BATCH.has(method)) {
      batch.runs.push(node);
      if (method.includes('AsPipeline')) batch.kind = 'pipeline';
    }
    const call = this.callAt(node, command, this.evaluator);
    if (!call) return;
    batch?.calls.push(call);
    this.calls.push(call);
    this.callsByNode.set(node, call);
  }

  private readCreation(node: ts.CallExpression | ts.NewExpression): void {
    const handle = this.handlesOf(this.tracer.valueOf(node)).find(({ made }) => made?.node === node);
    const creation = handle && this.clients.creationOf(handle);
    if (creation) this.creations.push(creation);
  }
}

function isFactoryCall(node: Invocation, renamedFactories: Set<string | undefined>): boolean {
  const name = calledName(node);
  return MAKES_CLIENT.test(name) || renamedFactories.has(name);
}
