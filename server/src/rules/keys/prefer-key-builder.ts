import type { ts } from 'ts-morph';
import { type Fix, type Rule, safeFix, type SourceContext } from '../rule';
import { type InlineKey, inlineKeyOf } from './inline-keys';
import { useKeyBuilder } from './key-builder';

export const preferKeyBuilder: Rule = {
  id: 'prefer-key-builder',
  summary: 'A key with variable parts that is built inline.',
  severity: 'hint',
  fix: 'insert a key builder',
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.calls) {
      for (const key of call.keys) {
        const inline = inlineKeyOf(context, key);
        if (!inline || reported.has(inline.node) || key.parts.every((part) => typeof part === 'string')) continue;
        reported.add(inline.node);
        yield {
          at: inline.node,
          calls: [call],
          message:
            'A key that is built inline drifts from its other copies, and reads then miss. Build it in one named function.',
          fixes: () => [insertBuilder(context, inline)],
        };
      }
    }
  },
};

function insertBuilder(context: SourceContext, inline: InlineKey): Fix | undefined {
  const builder = useKeyBuilder(context, inline, inline.pieces);
  return (
    builder && safeFix(`Insert key builder ${builder.name}${builder.isNew ? '' : ' (already in scope)'}`, builder.edits)
  );
}
