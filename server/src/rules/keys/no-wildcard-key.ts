import { ts } from 'ts-morph';
import { commandHasFlag, DELETES, EXPIRES } from '../../commands/table';
import { manualFix } from '../../fixes/fix';
import { unlinkMatching } from '../../fixes/unlink-matching';
import { guardsOf } from '../../flow/guards';
import { itemsOf } from '../../flow/list-items';
import { messages } from '../../messages';
import type { Key } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { shapeId } from '../../model/sameness';
import { speltKeysOf } from '../../patterns/keys/spelt-keys';
import { NAMES_A_PATTERN } from '../../patterns/vocabulary/data-names';
import { iteratedList } from '../../resolve/declaration-lookup';
import { describeParts, partsOf, type StringPart } from '../../resolve/value';
import { referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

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
  seesThrough: true,
  *check(context) {
    for (const call of context.operations) {
      const { command } = call;
      if (!LOOKS_UP.has(command)) continue;
      const pattern = speltKeysOf(context, call)
        .flatMap((key) => textsOf(context, key))
        .find((parts) => isPattern(parts) && !createdShapes(context).has(shapeOf(parts)));
      const named = DELETES.has(command) ? call.keys.find(isCalledPattern) : undefined;
      const parts = pattern ?? named?.parts;
      if (!parts) continue;
      yield {
        calls: [call],
        atMost: pattern ? undefined : 'warning',
        message: messages().keys.wildcardKey({ command, key: describeParts(parts), deletes: DELETES.has(command) }),
        fixes: () => [manualFix(messages().keys.scanAndUnlink, unlinkMatching(context, call))],
      };
    }
  },
};

/** A key's own text, or that of each item when a loop over a visible list sends them all. */
function textsOf({ usage }: SourceContext, { node, value, parts }: Key): StringPart[][] {
  const variable = value.kind === 'unknown' ? variableOf(node) : undefined;
  const list = variable && iteratedList(variable);
  // A test in the loop may send the patterns another way.
  if (!list || guardsOf(node, { from: variable.end }).length > 0) return [parts];
  return itemsOf(usage, list).map((item) => partsOf(usage.evaluator.evaluate(item.node)));
}

/** A wrapper's `pattern` that goes to the command without a look at what it holds. */
function isCalledPattern({ node, value }: Key): boolean {
  const parameter = value.kind === 'unknown' ? variableOf(node, ts.isParameter) : undefined;
  return parameter !== undefined && NAMES_A_PATTERN.test(node.getText()) && referencesTo(parameter).length === 1;
}

function shapeOf(parts: StringPart[]): string {
  return shapeId(parts) ?? parts.filter((part) => typeof part === 'string').join('');
}

function isPattern(parts: StringPart[]): boolean {
  return GLOB.test(shapeOf(parts).replace(LITERAL_STARS, ''));
}

/** A key that the file creates, star and all, is a name after all. */
const createdShapes = perAnalysis((context) => {
  const writes = context.operations.filter(({ command }) => !LOOKS_UP.has(command) && commandHasFlag(command, 'write'));
  return new Set(
    writes.flatMap((call) =>
      speltKeysOf(context, call)
        .flatMap((key) => textsOf(context, key))
        .map(shapeOf),
    ),
  );
});
