import { ts } from 'ts-morph';
import { factsOf } from '../../commands/table';
import { chained, passedTo, stepForward } from '../../flow/step-forward';
import { elementTrail, joinTrails, memberTrail, pastFallbacks, type Trail, trailOf } from '../../flow/trail';
import type { Operation } from '../../model/operation';
import { LIST_METHODS, listCalledBy } from '../../syntax/list-methods';
import { calledName, contains, wrapped } from '../../syntax/nodes';
import { replyTrail } from './reply-trail';

const PARSE = /^JSON\.parse$/;

/** The reply, and the stored values in it. A string inside a stored object is not one: that may well hold JSON. */
export function repliedValues(call: Operation): Trail {
  const reply = pastFallbacks(replyTrail(call));
  if (factsOf(call.command).reply !== 'record') return mayGiveList(call.command) ? withElements(reply) : reply;
  const listed = (callee: RegExp): Trail =>
    joinTrails(reply.reads.flatMap((read) => passedTo(read, callee) ?? []).map(trailOf));
  const entries = elementTrail(listed(/^Object\.entries$/));
  return pastFallbacks(
    joinTrails([
      memberTrail(reply, () => true),
      withElements(listed(/^Object\.values$/)),
      memberTrail(entries, (name) => name === '1'),
    ]),
  );
}

/** A list, and those that are filtered, sorted or cut from it. */
export function withCopies(list: Trail): Trail {
  const copies = list.reads.flatMap((read) => chained(read, ...LIST_METHODS.copy) ?? []);
  return joinTrails([list, ...copies.map(trailOf)]);
}

export function withElements(list: Trail): Trail {
  const lists = withCopies(list);
  return joinTrails([lists, pastFallbacks(elementTrail(lists))]);
}

/** Whether a call of a cache library parses what it reads, even if that was stored as text. */
export function isParsedByLibrary({ origin, cache, node }: Operation): boolean {
  return origin === 'library' && !!cache?.maker.library.parsingMethods?.includes(calledName(node));
}

export function mayGiveList(command: string): boolean {
  const { type, reply } = factsOf(command);
  // The names of keys and fields are no stored values, and a stream gives entries.
  return reply !== undefined && reply !== 'record' && type !== 'stream' && !command.endsWith('KEYS');
}

export function parseOf(read: ts.Expression): ts.CallExpression | undefined {
  const mapped = chained(read, 'map');
  if (mapped) return mapped.arguments[0]?.getText() === 'JSON.parse' ? mapped : undefined;
  const asText = passedTo(read, /^String$/) ?? chained(read, 'toString');
  return passedTo(asText ? wrapped(asText) : read, PARSE);
}

/** Whether the code first asks what it has, or falls back on the reply when parsing fails. */
export function copesWithParsed(parse: ts.CallExpression, { reads, names }: Trail): boolean {
  const typeTests = reads.filter(
    (read) => ts.isTypeOfExpression(read.parent) || passedTo(read, /(?:^|\.)is[A-Z]/) !== undefined,
  );
  if (typeTests.some((test) => test.pos < parse.pos)) return true;
  const handler = ts.findAncestor(parse, ts.isTryStatement)?.catchClause;
  const isKept = (read: ts.Expression): boolean =>
    ['returned', 'assigned'].includes(stepForward(read).kind) || listCalledBy(read.parent, 'add') !== undefined;
  const isInHandler = (node: ts.Node): boolean => handler !== undefined && contains(handler, node);
  return reads.filter(isKept).some(isInHandler) || names.some(isInHandler);
}
