import type { ts } from 'ts-morph';
import { destinationOf } from '../../flow/destinations';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry } from '../../keyspace/keyspace';
import { byRedis } from '../../keyspace/redis';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { keyspaceId } from '../../model/sameness';
import { matchesKeyPattern } from '../../patterns/expiry/persistent-keys';
import { linksTo, ownEntries } from '../../patterns/keys/other-uses';
import { namesLegacy } from '../../patterns/vocabulary/work-names';
import { variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

export const noUnwrittenKey: Rule = {
  id: 'no-unwritten-key',
  summary: 'A key that is read, and that nothing in the workspace writes.',
  severity: 'warning',
  fix: 'declare it as external',
  *check(context) {
    const keyspace = context.workspace?.keyspace;
    if (!keyspace) return;
    for (const { entry, own } of ownEntries(context)) {
      const read = own.find(
        (use) => use.access === 'read' && !use.isOneOff && !use.isFromLibrary && use.command !== 'WATCH',
      );
      if (!read || entry.uses.some(({ creates }) => creates) || isWrittenOutside(context, entry)) continue;
      // A service that writes nothing reads what others write.
      if (!keyspace.writes.some((write) => byRedis([read, write]).length === 1)) continue;
      const possible = keyspace.writeIndex.overlapping(read);
      if (possible.some(({ id }) => id !== undefined)) continue;
      const near = keyspace.writeIndex.nearlyEqual(read);
      const key = read.shape ?? '';
      if (near?.shape)
        yield {
          at: read.span,
          message: messages().keyspace.misspelt({ key, written: near.shape }),
          related: linksTo([near]),
          evidence: isFallbackFor(context, read, near) ? messages().evidence.fallbackRead : undefined,
        };
      else if (possible.length === 0)
        yield { at: read.span, message: messages().keyspace.unwritten({ key }), atMost: 'info' };
    }
  },
};

/** Whether the variable that takes a read's reply has first been given that of the written key, as when two spellings are tried. */
function isFallbackFor({ operations }: SourceContext, read: KeyUse, written: KeyUse): boolean {
  const holderOf = ({ node }: Operation): ts.Node | undefined => variableOf(destinationOf(node).binding);
  const own = operations.find(({ name }) => name.getStart() === read.name.start);
  const holder = own && holderOf(own);
  const isEarlierTry = (other: Operation): boolean =>
    other.node.pos < read.name.start &&
    !!other.key &&
    keyspaceId(other.key.parts) === written.id &&
    holderOf(other) === holder;
  return !!holder && operations.some(isEarlierTry);
}

function isWrittenOutside({ settings }: SourceContext, { id, shape }: KeyEntry): boolean {
  const name = id.replaceAll('\0', '*');
  const isDeclared = settings.externalKeys.some((pattern) => matchesKeyPattern(pattern, name));
  return isDeclared || namesLegacy(shape);
}
