import type { ts } from 'ts-morph';
import { factsOf } from '../../commands/table';
import { countInstead } from '../../fixes/count-instead';
import { commentsIn } from '../../fixes/edits/comments';
import { type Fix, unsafeFix } from '../../fixes/fix';
import { mayTouch } from '../../fixes/safety';
import { nullComparisonOf } from '../../flow/comparisons';
import { isTested } from '../../flow/guards';
import { passedTo, targetOf } from '../../flow/step-forward';
import { fallbackFor, pastFallbacks, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { readsWholeCollection } from '../../model/whole-reads';
import { LISTS_FIELDS } from '../../patterns/replies/empty-hashes';
import { handedReply } from '../../patterns/replies/handed-replies';
import { numberOf, textOf } from '../../resolve/value';
import { accessedName, isAccess, wrapped } from '../../syntax/nodes';
import { isWrite, referencesTo } from '../../syntax/references';
import { isExported, variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

const COUNTERS = { hash: 'HLEN', list: 'LLEN', set: 'SCARD', zset: 'ZCARD', stream: 'XLEN' } as Record<string, string>;

export const noReadToCount: Rule = {
  id: 'no-read-to-count',
  summary: 'A read of a whole collection, of which only the length is used.',
  severity: 'info',
  fix: 'SCARD, HLEN, LLEN, ZCARD, ZCOUNT or XLEN',
  supersedes: ['no-unbounded-read'],
  seesThrough: true,
  *check(context) {
    for (const call of context.operations) {
      const counter = counterFor(call);
      if (!counter || !isOnlyCounted(call, handedReply(context, call).plain)) continue;
      yield {
        // Only what the caller does with a wrapper's reply is at fault, and never the wrapper.
        ...(call.via.length > 0 ? { at: call.name } : { calls: [call] }),
        message: messages().commands.readToCount({ command: call.command, counter }),
        fixes: () => [useCounter(context, call, counter)],
      };
    }
  },
};

function counterFor(call: Operation): string | undefined {
  const { command, args } = call;
  if (/^Z(?:REV)?RANGEBYSCORE$/.test(command) && args.length === 3) return 'ZCOUNT';
  const { type, many } = factsOf(command);
  return many !== 'operands' && !/^Z(?:UNION|INTER|DIFF)/.test(command) && readsWholeCollection(call)
    ? COUNTERS[type]
    : undefined;
}

function isOnlyCounted({ command }: Operation, reply: Trail): boolean {
  const { reads, patterns, names } = pastFallbacks(reply);
  const isCount = (read: ts.Expression): boolean => {
    const list = command === 'HGETALL' ? passedTo(read, LISTS_FIELDS) : read;
    return list !== undefined && isAccess(list.parent) && /^(?:length|size)$/.test(accessedName(list.parent) ?? '');
  };
  const takesLength = (pattern: ts.Node): boolean =>
    command !== 'HGETALL' && /^\{\s*length\s*(?::\s*\w+\s*)?\}$/.test(pattern.getText());
  const isFollowed = (use: ts.Identifier): boolean =>
    isWrite(use) || reads.includes(wrapped(use)) || !!targetOf(wrapped(use)) || !!fallbackFor(wrapped(use));
  // A variable from further out, or an exported one, may be read anywhere.
  const isLocal = (name: ts.Identifier): boolean => {
    const declaration = variableOf(name);
    return !!declaration && !isExported(declaration) && referencesTo(declaration).every(isFollowed);
  };
  const isUsedUp = reads.every((read) => isCount(read) || isTested(read) || nullComparisonOf(read));
  return (
    (reads.some(isCount) || patterns.length > 0) && isUsedUp && patterns.every(takesLength) && names.every(isLocal)
  );
}

function useCounter(context: SourceContext, call: Operation, counter: string): Fix | undefined {
  const { command, args, node, client, batch } = call;
  if (!mayTouch(call, 'each argument') || batch || commentsIn(node).length > 0) return undefined;
  const [key, ...bounds] = node.arguments.map((argument) => argument.getText());
  const limits = args.slice(1).map(({ value }) => numberOf(value) ?? textOf(value));
  const isWhole = args.length === 1 || /^(?:0,-1|-,\+|\+,-)$/.test(limits.join());
  if (counter !== 'ZCOUNT' && !isWhole) return undefined;
  const range = counter !== 'ZCOUNT' ? [] : command.includes('REV') ? bounds.toReversed() : bounds;
  const code = `${client.dialect.method(counter)}(${[key, ...range].join(', ')})`;
  return unsafeFix(messages().commands.useCounter({ counter }), countInstead(context, call, code, 'count'));
}
