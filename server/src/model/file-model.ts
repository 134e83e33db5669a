import { ts } from 'ts-morph';
import { perNode } from '../syntax/nodes';
import type { Project } from '../workspace/project';
import type { Operation } from './operation';
import type { Leads, Offers } from './leads';
import { senderAt } from './senders';
import { Spread } from './spread';
import { callsInOrder, type RecognitionSettings, RedisUsage } from './usage';

/** Everything that one file does with Redis. */
export interface FileModel {
  usage: RedisUsage;
  /** Those that can be read: direct calls, and what goes through wrappers, libraries and scripts. In source order. */
  operations: Operation[];
  offers: Offers;
}

export function modelFile(
  project: Project,
  file: ts.SourceFile,
  settings: RecognitionSettings,
  leads: Leads,
): FileModel {
  const usage = new RedisUsage(project, file, settings, leads);
  const calls = callsInOrder(file).filter(ts.isCallExpression);
  const sentAt = perNode((node: ts.CallExpression) => senderAt(usage, node)?.(usage.evaluator));
  const { offers, wrapped } = new Spread(
    usage,
    leads,
    calls.flatMap((node) => sentAt(node) ?? []),
  );
  // The spread has added the calls of aliases.
  usage.calls.sort((a, b) => a.name.end - b.name.end);
  const aliases = new Map(usage.calls.map((call) => [call.node, [call]]));
  const operations = calls.flatMap((node) => sentAt(node) ?? wrapped.get(node) ?? aliases.get(node) ?? []);
  return { usage, offers, operations: operations.filter((each) => !usage.ambiguousCalls.has(each)) };
}
