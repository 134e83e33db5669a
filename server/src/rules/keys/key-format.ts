import path from 'node:path';
import type { ts } from 'ts-morph';
import { type Fix, manualFix } from '../../fixes/fix';
import { useKeyBuilder } from '../../fixes/key-builder/key-builder';
import { messages } from '../../messages';
import type { Key } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { shapeId } from '../../model/sameness';
import { type InlineKey, inlineKeyOf, type Piece } from '../../patterns/keys/inline-keys';
import { entryOf, linksTo, othersIfFirst } from '../../patterns/keys/other-uses';
import { applicationSegment, asSegment } from '../../patterns/keys/segments';
import { allWrittenKeys } from '../../patterns/keys/spelt-keys';
import { filledWith } from '../../patterns/string-parts';
import { describeParts, type StringPart } from '../../resolve/value';
import { contains } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const keyFormat: Rule = {
  id: 'key-format',
  summary: 'A key with too few colon-separated segments to show who owns it.',
  severity: 'info',
  fix: 'rename it through a key builder',
  supersedes: ['prefer-key-builder'],
  seesThrough: true,
  *check(context) {
    const wanted = context.settings.limits.minKeySegments;
    const reported = new Set<ts.Node>();
    for (const key of allWrittenKeys(context)) {
      const { call } = key;
      const parts = [...call.client.keyPrefix, ...key.parts];
      if (key.value.kind !== 'string' || typeof parts[0] !== 'string' || typeof key.parts[0] !== 'string') continue;
      if (segmentCount(parts) >= wanted) continue;
      const inline = inlineKeyOf(context, key);
      const at = inline?.node ?? key.passedAs.node;
      if (reported.has(at)) continue;
      reported.add(at);
      const uses = entryOf(context, key)?.uses ?? [];
      const writes = uses.filter(({ creates }) => creates);
      const others = othersIfFirst(call, [...writes, ...uses.filter(({ creates }) => !creates)]);
      // A prefix that cannot be seen may be what names the owner, and a key that only others write is theirs to name.
      const isOwn = !call.client.mayHaveUnseenPrefix && (writes.length > 0 || uses.length <= 1);
      yield {
        byDefault: others && isOwn ? undefined : 'hint',
        related: linksTo(others ?? []),
        at: contains(context.file, at) ? at : call.name,
        calls: [call],
        message: messages().keys.fewSegments({ key: describeParts(parts), wanted }),
        fixes: () => [inline && rename(context, key, inline)],
      };
    }
  },
};

function segmentCount(parts: StringPart[]): number {
  return filledWith('*', parts).split(':').filter(Boolean).length;
}

/** The shapes that some call gets from a helper or another file. Renaming only the inline uses would split such a key. */
const shapesMadeElsewhere = perAnalysis((context) => {
  const isElsewhere = (key: Key): boolean => inlineKeyOf(context, key)?.shape !== shapeId(key.parts);
  const keys = allWrittenKeys(context).filter(isElsewhere);
  return new Set(keys.map((key) => shapeId(key.parts)));
});

function rename(context: SourceContext, key: Key, inline: InlineKey): Fix | undefined {
  const isWhole = shapeId(key.parts) === inline.shape;
  if (!isWhole || shapesMadeElsewhere(context).has(inline.shape)) return undefined;
  const pieces = renamed(context, inline);
  const name = describeParts(pieces.map((piece) => ('hole' in piece ? piece.hole : piece.text)));
  return manualFix(messages().keys.renameWithBuilder({ key: name }), useKeyBuilder(context, inline, pieces)?.edits);
}

/** Puts the application first, and gives each variable part a segment of its own. */
function renamed({ settings, file }: SourceContext, { shape, holes }: InlineKey): Piece[] {
  const own = shape
    .split(/:|(\{[^{}]*\}|\0)/)
    .map((segment) => asSegment(segment ?? ''))
    .filter(Boolean);
  const app = applicationSegment(settings);
  const rest = own[0] === app ? own.slice(1) : own;
  const fileName = asSegment(path.basename(file.fileName).split('.')[0] ?? '');
  const missing = Math.max(0, settings.limits.minKeySegments - 1 - rest.length);
  const business = Array.from({ length: missing }, (_, index) =>
    index === 0 && fileName && fileName !== rest[0] ? fileName : 'data',
  );
  return [app, ...business, ...rest]
    .join(':')
    .split('\0')
    .flatMap((text, index): Piece[] => [{ text }, ...holes.slice(index, index + 1).map((hole) => ({ hole }))]);
}
