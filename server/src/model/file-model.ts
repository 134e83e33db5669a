import { ts } from 'ts-morph';
import { callsInOrder, perNode } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import type { Operation } from './operation';
import type { Leads, Offers } from './leads';
import { senderAt } from './senders';
import { Spread } from './spread';
import { type RecognitionSettings, RedisUsage } from './usage';

/** Everything that one file does with Redis. */
export interface FileModel {
  usage: RedisUsage;
  /** Those that can be read: direct calls, and what goes through wrappers, libraries and scripts. In source order. */
  operations: Operation[];
  /** What the objects and functions that it makes will send. Only the keyspace takes these. */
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
  const { offers, wrapped, made, hasClient } = new Spread(
    usage,
    leads,
    calls.flatMap((node) => sentAt(node) ?? []),
    // Few rules apply in a test, and a large part of a workspace is tests.
    !settings.isTestFile,
  );
  // The spread has added the calls of aliases.
  usage.calls.sort((a, b) => a.name.end - b.name.end);
  const aliases = new Map(usage.calls.map((call) => [call.node, [call]]));
  const operations = calls.flatMap((node) => sentAt(node) ?? wrapped.get(node) ?? aliases.get(node) ?? []);
  const promised = [...made.values()].flat();
  const isIdle = !hasClient && operations.length + promised.length + usage.creations.length === 0;
  return { usage, offers, isIdle, promised, operations: operations.filter((each) => !usage.ambiguousCalls.has(each)) };
}
