import { wordsOf } from '../../patterns/vocabulary/words';
import type { KeyUse } from '../../keyspace/key-use';
import { messages } from '../../messages';
import { areOfOneKind, linksTo, ownEntries } from '../../patterns/keys/other-uses';
import { namesBag, namesIdentifier } from '../../patterns/vocabulary/data-names';
import type { Rule } from '../rule';

export const noKeyCollision: Rule = {
  id: 'no-key-collision',
  summary: 'One key shape that is filled from two different fields of one record.',
  severity: 'warning',
  *check(context) {
    for (const { entry, own } of ownEntries(context)) {
      const writes = entry.uses.filter(({ creates, fields }) => creates && fields.some(Boolean));
      const [first] = writes;
      // Where the writes clash, the other uses only follow them.
      const doWritesClash = writes.some((write) => first && clashOf(first, write));
      for (const use of own.filter(({ creates }) => creates || !doWritesClash)) {
        const clash = first && areOfOneKind(first, use) ? clashOf(first, use) : undefined;
        if (!first || !clash) continue;
        yield {
          at: use.span,
          message: messages().keyspace.collision({ key: entry.shape, ...clash }),
          related: linksTo([first]),
        };
        break;
      }
    }
  },
};

/** `order.buyerId` and `order.sellerId` are ids of one kind, and `user.id` and `user.email` are not. */
function clashOf(first: KeyUse, use: KeyUse): { field: string; other: string } | undefined {
  const differing = use.fields.flatMap((own, at) => {
    const other = first.fields[at];
    if (!own || own.record !== other?.record || own.field === other.field) return [];
    const isOneRecord = !namesBag(own.record) || first.nesting.home === use.nesting.home;
    const kinds = [own, other].map(({ field }) => wordsOf(field).at(-1) ?? '');
    const areOfTwoKinds = kinds[0] !== kinds[1] && kinds.every(namesIdentifier);
    return isOneRecord && areOfTwoKinds
      ? [{ field: `${own.record}.${own.field}`, other: `${other.record}.${other.field}` }]
      : [];
  });
  return differing[0];
}
