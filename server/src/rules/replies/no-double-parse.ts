import type { ts } from 'ts-morph';
import { dropParse, retypeReply } from '../../fixes/drop-parse';
import { manualFix } from '../../fixes/fix';
import { elementTrail, settledTrail, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import type { Batch, Operation } from '../../model/operation';
import { type Client, clientOption, mayHaveClientOption } from '../../model/clients';
import {
  copesWithParsed,
  isParsedByLibrary,
  mayGiveList,
  parseOf,
  repliedValues,
  withElements,
} from '../../patterns/replies/parsed-replies';
import { nameOfCall } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

export const noDoubleParse: Rule = {
  id: 'no-double-parse',
  summary: 'JSON.parse of a reply that the Upstash client or unstorage has parsed already.',
  severity: 'warning',
  fix: 'drop it',
  seesThrough: true,
  *check({ operations, usage }) {
    for (const call of operations) {
      // A batch's replies are judged together, below.
      const isOwn = (call.origin === 'direct' || call.origin === 'alias') && !call.batch;
      if (isOwn ? parsesReplies(call.client) : isParsedByLibrary(call))
        yield* report(call.name, repliedValues(call), [call]);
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
    if (replies) yield* report(nameOfCall(run), withElements(holdsLists ? elementTrail(replies) : replies), []);
  }
}

function* report(at: ts.Node, values: Trail, calls: Operation[]): Iterable<Report> {
  const parses = values.reads.flatMap((read) => {
    const node = parseOf(read);
    return node && !copesWithParsed(node, values) ? [{ node, read }] : [];
  });
  if (parses.length === 0) return;
  // Editor-only: a value that was encoded twice arrives as text, and does need its parse.
  const fixes: Report['fixes'] = () => {
    const [call] = calls;
    const [only, ...others] = parses;
    const retyped = call && only && others.length === 0 && retypeReply(call, only.node, only.read);
    if (retyped) return [manualFix(messages().replies.dropParse, retyped)];
    const edits = parses.map(({ node, read }) => dropParse(node, read));
    return [manualFix(messages().replies.dropParse, edits.every((edit) => edit !== undefined) ? edits : undefined)];
  };
  yield { at, calls, message: messages().replies.doubleParse, fixes, callerFixes: calls[0]?.cache && fixes };
}
