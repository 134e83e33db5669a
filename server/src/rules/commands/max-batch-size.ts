import type { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import { sendInChunks } from '../../fixes/send-in-chunks';
import { messages } from '../../messages';
import type { RedisCall } from '../../model/call';
import type { SourceContext } from '../../model/context';
import { joined, type List } from '../../patterns/lists/list';
import { listsOf } from '../../patterns/lists/lists';
import type { Rule } from '../rule';

const TAKES_KEYS = new Set('MGET MSET MSETNX DEL UNLINK EXISTS TOUCH'.split(' '));
const TAKES_MEMBERS = new Set(
  'HMGET HDEL HSET HMSET SADD SREM SMISMEMBER ZADD ZREM ZMSCORE LPUSH RPUSH PFADD XDEL'.split(' '),
);
const TAKES_PAIRS = /^(?:MSET|HSET|HMSET|ZADD)/;

export const maxBatchSize: Rule = {
  id: 'max-batch-size',
  summary: 'A command with more than 100 keys or elements, or with a whole list of unknown size.',
  severity: 'info',
  fix: 'send it in chunks',
  *check(context) {
    const limit = context.settings.limits.maxBatchSize;
    for (const call of context.calls) {
      if (!TAKES_KEYS.has(call.command) && !TAKES_MEMBERS.has(call.command)) continue;
      const elements = call.args.slice(TAKES_KEYS.has(call.command) ? 0 : 1);
      const { size } = joined(elements.map((argument) => elementsIn(context, call, argument)));
      if (size === 'limited' || (size !== 'unlimited' && size <= limit)) continue;

      yield {
        at: call.name,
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

function elementsIn(context: SourceContext, { command, args, client }: RedisCall, { node, isSpread }: Argument): List {
  const takesPairs = TAKES_PAIRS.test(command);
  const one = { size: takesPairs ? 0.5 : 1 };
  // Upstash stores an array that is not spread as one JSON value.
  if (!isSpread && client.dialect.serializesValues && !/^(?:MGET|MSET|HM?SET)/.test(command)) return one;
  if (!isSpread && /^HM?SET/.test(command) && args.length > 2) return one;

  const list = listsOf(context).listOf(node);
  // An object of unknown size that is written to a hash is usually a record.
  const mayBeRecord = list.form !== 'array' && typeof list.size !== 'number' && !isMadeFromList(context, node);
  if (!isSpread && /^HM?SET/.test(command) && mayBeRecord) return one;
  const isKeyedByName = list.form === 'object' || list.form === 'set';
  const mustBeList = args.length === 1 && /^M[GS]ET/.test(command);
  if (!isSpread && !mustBeList && list.form !== 'array' && !(takesPairs && isKeyedByName)) return one;
  const isFlat = takesPairs && !isKeyedByName && client.dialect.family === 'ioredis';
  return isFlat && typeof list.size === 'number' ? { size: list.size / 2 } : list;
}

/** `Object.fromEntries(rows.map(...))`, unlike a record whose own entries were mapped. */
function isMadeFromList({ usage }: SourceContext, object: ts.Expression): boolean {
  const origin = usage.evaluator.definition(object);
  return /^Object\.fromEntries\(\s*(?!Object\.)[\w.]+\s*\.map\(/.test(origin.getText());
}
