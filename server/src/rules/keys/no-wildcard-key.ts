import { shapeId } from '../../flow/sameness';
import { commandHasFlag, DELETES, EXPIRES } from '../../redis/commands';
import { describeParts, type StringPart } from '../../resolve/value';
import { manualFix, perAnalysis, type Rule } from '../rule';
import { quoted } from '../wording';
import { unlinkMatching } from './unlink-matching';
import { writtenKeysOf } from './written-keys';

const LOOKS_UP = new Set([...DELETES, ...EXPIRES, 'GET', 'MGET', 'GETDEL', 'EXISTS', 'HGETALL']);
/** A star, a segment of question marks, or a range. A lone `?` or `[` is more often part of a URL. */
const GLOB = /\*|(?:^|:)\?{2,}(?::|$)|:\?$|\[\w-\w\]/;
/** Stars that are data: a media type, a cron line, a masked number, a wildcard domain. */
const LITERAL_STARS = /\*\/\*|\s\*|\*\s|\*{3,}|\*\.(?:\0|[\w-]+\.\w)/g;

export const noWildcardKey: Rule = {
  id: 'no-wildcard-key',
  summary: 'A glob pattern given to DEL, UNLINK, GET or EXISTS, which take it as a name.',
  severity: 'error',
  fix: 'scan and unlink',
  supersedes: ['key-format', 'prefer-key-builder'],
  *check(context) {
    for (const call of context.calls) {
      if (!LOOKS_UP.has(call.command)) continue;
      const key = writtenKeysOf(context, call).find(
        ({ parts }) => isPattern(parts) && !createdShapes(context).has(shapeOf(parts)),
      );
      if (!key) continue;
      const outcome = DELETES.has(call.command) ? 'deletes nothing' : 'finds nothing';
      yield {
        at: call.name,
        calls: [call],
        message: `${call.command} takes ${quoted(describeParts(key.parts))} as one exact name, not as a pattern, so it ${outcome}. Find the keys with SCAN first.`,
        fixes: () => [manualFix('Scan and unlink every key that matches', unlinkMatching(context, call))],
      };
    }
  },
};

function shapeOf(parts: StringPart[]): string {
  return shapeId(parts) ?? parts.filter((part) => typeof part === 'string').join('');
}

function isPattern(parts: StringPart[]): boolean {
  return GLOB.test(shapeOf(parts).replace(LITERAL_STARS, ''));
}

/** A key that the file creates, star and all, is a name after all. */
const createdShapes = perAnalysis((context) => {
  const writes = context.calls.filter(({ command }) => !LOOKS_UP.has(command) && commandHasFlag(command, 'write'));
  return new Set(writes.flatMap((call) => call.keys.map(({ parts }) => shapeOf(parts))));
});
