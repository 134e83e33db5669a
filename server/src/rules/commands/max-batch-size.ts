import type { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import { factsOf, takesPairs } from '../../commands/table';
import { sendInChunks } from '../../fixes/send-in-chunks';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { joined, type List } from '../../patterns/lists/list';
import { listsOf } from '../../patterns/lists/lists';
import type { Rule } from '../rule';

export const maxBatchSize: Rule = {
  id: 'max-batch-size',
  summary: 'A command with more than 100 keys or elements, or with a whole list of unknown size.',
  severity: 'info',
  isAboutServing: true,
  fix: 'send it in chunks',
  seesThrough: 'pass-throughs',
  *check(context) {
    const limit = context.settings.limits.maxBatchSize;
    for (const call of context.operations) {
      const { many } = factsOf(call.command);
      // A cache's store decides how it sends a list.
      if (call.cache || (many !== 'keys' && many !== 'members')) continue;
      const elements = call.args.slice(many === 'keys' ? 0 : 1);
      const { size } = joined(elements.map((argument) => elementsIn(context, call, argument)));
      if (size === 'limited' || (size !== 'unlimited' && size <= limit)) continue;
      yield {
        calls: [call],
        message:
          size === 'unlimited'
            ? messages().commands.unlimitedBatch({ command: call.command, limit })
            : messages().commands.largeBatch({ command: call.command, size: Math.floor(size), limit }),
        fixes: () => [sendInChunks(context, call, elements)],
      };
    }
  },
};

function elementsIn(context: SourceContext, { command, args, client }: Operation, { node, isSpread }: Argument): List {
  const { type, stores } = factsOf(command);
  const isPaired = takesPairs(command);
  const setsFields = type === 'hash' && stores !== undefined;
  const one = { size: isPaired ? 0.5 : 1 };
  // Upstash stores an array that is not spread as one JSON value.
  if (!isSpread && client.dialect.serializesValues && type !== 'string' && !setsFields) return one;
  if (!isSpread && setsFields && args.length > 2) return one;

  const list = listsOf(context).listOf(node);
  // An object of unknown size that is written to a hash is usually a record.
  const mayBeRecord = list.form !== 'array' && typeof list.size !== 'number' && !isMadeFromList(context, node);
  if (!isSpread && setsFields && mayBeRecord) return one;
  const isKeyedByName = list.form === 'object' || list.form === 'set';
  const mustBeList = args.length === 1 && type === 'string';
  if (!isSpread && !mustBeList && list.form !== 'array' && !(isPaired && isKeyedByName)) return one;
  const isFlat = isPaired && !isKeyedByName && client.dialect.coercesArguments;
  return isFlat && typeof list.size === 'number' ? { size: list.size / 2 } : list;
}

/** `Object.fromEntries(rows.map(...))`, unlike a record whose own entries were mapped. */
function isMadeFromList({ usage }: SourceContext, object: ts.Expression): boolean {
  const origin = usage.evaluator.definition(object);
  return /^Object\.fromEntries\(\s*(?!Object\.)[\w.]+\s*\.map\(/.test(origin.getText());
}
