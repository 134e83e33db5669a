import { ts } from 'ts-morph';
import { type Fix, manualFix, unsafeFix } from '../../fixes/fix';
import { useKeyBuilder } from '../../fixes/key-builder/key-builder';
import { copiesByShape } from '../../fixes/key-builder/key-copies';
import type { KeyLiteral } from '../../keyspace/key-use';
import { messages } from '../../messages';
import type { Key } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { shapeId } from '../../model/sameness';
import { type InlineKey, inlineKeyOf, isBuilderBody } from '../../patterns/keys/inline-keys';
import { entryOf } from '../../patterns/keys/other-uses';
import { allWrittenKeys } from '../../patterns/keys/spelt-keys';
import { contains, methodCall, unwrap } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const preferKeyBuilder: Rule = {
  id: 'prefer-key-builder',
  summary: 'A key with variable parts that is built inline in more than one place.',
  severity: 'hint',
  fix: 'insert a key builder',
  seesThrough: 'pass-throughs',
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const key of allWrittenKeys(context)) {
      const inline = inlineKeyOf(context, key);
      const at = inline?.node ?? inlineJoin(context, key);
      if (!at || reported.has(at) || key.parts.every((part) => typeof part === 'string')) continue;
      reported.add(at);
      yield {
        at,
        calls: [key.call],
        isSilent: context.settings.preset !== 'strict' && !isBuiltElsewhere(context, key, at, inline),
        message: messages().keys.inlineKey,
        fixes: () => [inline && insertBuilder(context, inline)],
      };
    }
  },
};

function isBuiltElsewhere(context: SourceContext, key: Key, at: ts.Node, inline: InlineKey | undefined): boolean {
  if (inline && (copiesByShape(context).get(inline.shape)?.length ?? 0) > 1) return true;
  const isHere = ({ file, start }: KeyLiteral): boolean =>
    file === context.file.fileName && at.pos <= start && start < at.end;
  const uses = entryOf(context, key)?.uses ?? [];
  return uses.some(({ literals }) => literals.length > 0 && !literals.some(isHere));
}

/** `['user', id].join(':')`. It gets no fix, because `join` writes nothing for a missing part and a template does not. */
function inlineJoin({ usage, file }: SourceContext, key: Key): ts.Expression | undefined {
  const node = usage.evaluator.definition(key.node);
  const method = methodCall(node);
  const isJoin = method?.name === 'join' && ts.isArrayLiteralExpression(unwrap(method.receiver));
  return isJoin && shapeId(key.parts) && contains(file, node) && !isBuilderBody(node) ? node : undefined;
}

function insertBuilder(context: SourceContext, inline: InlineKey): Fix | undefined {
  const builder = useKeyBuilder(context, inline);
  const fix = builder?.isExact ? unsafeFix : manualFix;
  return builder && fix(messages().keys.insertBuilder(builder), builder.edits);
}
