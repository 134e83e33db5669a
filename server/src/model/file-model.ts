import { ts } from 'ts-morph';
import { callableAround } from '../flow/functions';
import { itemsOf } from '../flow/list-items';
import { calledName, callsInOrder, methodCall } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import { restsOnInput } from './holes';
import type { Links } from './links';
import type { Operation } from './operation';
import { readListed } from './read-call';
import type { RecognitionSettings } from './recogniser';
import { senderAt } from './senders';
import { RedisUsage } from './usage';
import { Wrappers } from './wrappers';

/** Everything that one file does with Redis. */
export interface FileModel {
  usage: RedisUsage;
  /** Those that can be read: direct calls, and what goes through wrappers, libraries and scripts. In source order. */
  operations: Operation[];
  /** What the objects, the functions and the lists of commands that it makes will send. Only the keyspace takes these. */
  sentLater: Operation[];
  /** Whether the callers of the function round an operation are shown it, and have a say in it. */
  dependsOnCaller(operation: Operation): boolean;
}

/** With a `root`, it has only the calls under that node. */
export function modelFile(
  project: Project,
  file: ts.SourceFile,
  settings: RecognitionSettings & { isTestFile: boolean },
  links: Links,
  root: ts.Node = file,
): FileModel {
  const usage = new RedisUsage(project, file, settings, links, root);
  const wrappers = new Wrappers(usage);
  const [operations, sentLater]: [Operation[], Operation[]] = [[], []];
  for (const node of callsInOrder(root).filter(ts.isCallExpression)) {
    const sender = senderAt(usage, node);
    // Few rules apply in a test, and a large part of a workspace is tests.
    const mayBeWrapper = !sender && !settings.isTestFile && usage.isLinked(calleeOf(node)) && !usage.commandAt(node);
    const sent = mayBeWrapper ? wrappers.operationsAt(node) : sender?.(usage.evaluator);
    for (const operation of sent ?? []) operations.push(operation);
    sentLater.push(...listedIn(usage, node), ...(mayBeWrapper && !sent ? wrappers.operationsSentLater(node) : []));
  }
  const dependsOnCaller = (operation: Operation): boolean => {
    const fn = callableAround(operation.node);
    return !!fn && wrappers.callsIn(fn).includes(operation.node) && restsOnInput(operation);
  };
  return { usage, operations, sentLater, dependsOnCaller };
}

/** For `super(...)`, the class that is extended. */
function calleeOf({ expression }: ts.CallExpression): ts.Expression {
  if (expression.kind !== ts.SyntaxKind.SuperKeyword) return expression;
  return ts.findAncestor(expression, ts.isClassLike)?.heritageClauses?.[0]?.types[0]?.expression ?? expression;
}

/** The commands that a batch is opened with, as in `pipeline([['get', key]])`. */
function listedIn(usage: RedisUsage, start: ts.CallExpression): Operation[] {
  const [list] = start.arguments;
  const receiver = list && /^(?:multi|pipeline)$/.test(calledName(start)) ? methodCall(start)?.receiver : undefined;
  const client = receiver && usage.clientOf(receiver);
  if (!list || !client) return [];
  return itemsOf(usage, list).flatMap((item) => readListed(usage.evaluator, start, item.node, client) ?? []);
}
