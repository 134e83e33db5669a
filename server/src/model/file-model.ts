import { ts } from 'ts-morph';
import { itemsOf } from '../flow/list-items';
import { calledName, callsInOrder, methodCall, perNode } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import type { Operation } from './operation';
import type { Leads, Offers } from './leads';
import { readListed } from './read-call';
import type { RecognitionSettings } from './recogniser';
import { senderAt } from './senders';
import { Spread } from './spread';
import { RedisUsage } from './usage';
import { Wrappers } from './wrappers';

/** Everything that one file does with Redis. */
export interface FileModel {
  usage: RedisUsage;
  /** Those that can be read: direct calls, and what goes through wrappers, libraries and scripts. In source order. */
  operations: Operation[];
  /** What the objects, the functions and the lists of commands that it makes will send. Only the keyspace takes these. */
  promised: Operation[];
  offers: Offers;
  /** True when it has turned out to have nothing to do with Redis. */
  isIdle: boolean;
}

/** An earlier model's `usage` may be given, when only the leads to wrappers have grown since. */
export function modelFile(
  project: Project,
  file: ts.SourceFile,
  settings: RecognitionSettings & { isTestFile: boolean },
  leads: Leads,
  usage = new RedisUsage(project, file, settings, leads),
): FileModel {
  const calls = callsInOrder(file).filter(ts.isCallExpression);
  const sentAt = perNode((node: ts.CallExpression) => senderAt(usage, node)?.(usage.evaluator));
  const own = calls.flatMap((node) => sentAt(node) ?? []);
  // Few rules apply in a test, and a large part of a workspace is tests.
  const followsWrappers = !settings.isTestFile;
  const { offers, wrapped, made, hasClient } = leads.shareWorker(
    usage,
    (asking) => new Wrappers(usage, asking),
    (wrappers) => new Spread(usage, leads, wrappers, own, followsWrappers),
  );
  // The spread has added the calls of aliases.
  usage.calls.sort((a, b) => a.name.end - b.name.end);
  const aliases = new Map(usage.calls.map((call) => [call.node, [call]]));
  const operations = calls.flatMap((node) => sentAt(node) ?? wrapped.get(node) ?? aliases.get(node) ?? []);
  const promised = [...made.values(), ...calls.map((node) => listedIn(usage, node))].flat();
  const isIdle = !hasClient && operations.length + promised.length + usage.creations.length === 0;
  return { usage, offers, isIdle, promised, operations: operations.filter((each) => !usage.ambiguousCalls.has(each)) };
}

/** The commands that a batch is opened with, as in `pipeline([['get', key]])`. */
function listedIn(usage: RedisUsage, start: ts.CallExpression): Operation[] {
  const [list] = start.arguments;
  const receiver = list && /^(?:multi|pipeline)$/.test(calledName(start)) ? methodCall(start)?.receiver : undefined;
  const client = receiver && usage.clientOf(receiver);
  if (!list || !client) return [];
  return itemsOf(usage, list).flatMap((item) => readListed(usage.evaluator, start, item.node, client) ?? []);
}
