import { ts } from 'ts-morph';
import { factsOf } from '../../commands/table';
import { dropParse, retypeReply } from '../../fixes/drop-parse';
import { unsafeFix } from '../../fixes/fix';
import { chained, passedTo, stepForward } from '../../flow/step-forward';
import {
  elementTrail,
  joinTrails,
  memberTrail,
  pastFallbacks,
  settledTrail,
  type Trail,
  trailOf,
} from '../../flow/trail';
import { messages } from '../../messages';
import type { Batch, RedisCall } from '../../model/call';
import { type Client, clientOption, mayHaveClientOption } from '../../model/clients';
import { methodNameOf } from '../../patterns/replies/method-name';
import { replyTrail } from '../../patterns/replies/reply-trail';
import { LIST_METHODS, listCalledBy } from '../../syntax/list-methods';
import { contains, wrapped } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

const PARSE = /^JSON\.parse$/;

export const noDoubleParse: Rule = {
  id: 'no-double-parse',
  summary: 'JSON.parse of a reply that the Upstash client has parsed already.',
  severity: 'warning',
  fix: 'drop it',
  *check({ calls, usage }) {
    for (const call of calls) {
      // A batch's replies are judged together, below.
      if (!call.batch && parsesReplies(call.client)) yield* report(call.name, storedValues(call), [call]);
    }
    for (const batch of usage.batches) if (parsesReplies(batch.client)) yield* checkBatch(batch);
  },
};

function parsesReplies({ dialect, creation }: Client): boolean {
  if (!dialect.serializesValues) return false;
  const option = clientOption(creation, 'automaticDeserialization');
  if (option) return option.kind === 'boolean' && option.boolean;
  return !creation || !mayHaveClientOption(creation, 'automaticDeserialization');
}

function* checkBatch({ runs, calls }: Batch): Iterable<Report> {
  for (const run of runs) {
    const replies = settledTrail(run);
    const holdsLists = calls.every(({ command }) => mayGiveList(command));
    if (replies) yield* report(methodNameOf(run), withElements(holdsLists ? elementTrail(replies) : replies), []);
  }
}

/** The reply, and the stored values in it. A string inside a stored object is not one: that may well hold JSON. */
function storedValues(call: RedisCall): Trail {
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

function withElements(list: Trail): Trail {
  const filtered = list.reads.flatMap((read) => chained(read, ...LIST_METHODS.copy) ?? []).map(trailOf);
  const lists = joinTrails([list, ...filtered]);
  return joinTrails([lists, pastFallbacks(elementTrail(lists))]);
}

function* report(at: ts.Node, values: Trail, calls: RedisCall[]): Iterable<Report> {
  const parses = values.reads.flatMap((read) => {
    const node = parseOf(read);
    return node && !copesWithParsed(node, values) ? [{ node, read }] : [];
  });
  if (parses.length === 0) return;
  yield {
    at,
    calls,
    message: messages().replies.doubleParse,
    // Never safe: a value that was encoded twice arrives as text, and does need its parse.
    fixes() {
      const [call] = calls;
      const [only, ...others] = parses;
      const retyped = call && only && others.length === 0 && retypeReply(call, only.node, only.read);
      if (retyped) return [unsafeFix(messages().replies.dropParse, retyped)];
      const edits = parses.map(({ node, read }) => dropParse(node, read));
      return [unsafeFix(messages().replies.dropParse, edits.every((edit) => edit !== undefined) ? edits : undefined)];
    },
  };
}

function parseOf(read: ts.Expression): ts.CallExpression | undefined {
  const mapped = chained(read, 'map');
  if (mapped) return mapped.arguments[0]?.getText() === 'JSON.parse' ? mapped : undefined;
  const asText = passedTo(read, /^String$/) ?? chained(read, 'toString');
  return passedTo(asText ? wrapped(asText) : read, PARSE);
}

/** Whether the code first asks what it has, or falls back on the reply when parsing fails. */
function copesWithParsed(parse: ts.CallExpression, { reads, names }: Trail): boolean {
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

function mayGiveList(command: string): boolean {
  const { type, reply } = factsOf(command);
  // The names of keys and fields are no stored values, and a stream gives entries.
  return reply !== undefined && reply !== 'record' && type !== 'stream' && !command.endsWith('KEYS');
}
