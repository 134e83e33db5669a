import type { ts } from 'ts-morph';
import { destinationOf } from '../../flow/destinations';
import { isAbove } from '../../keyspace/copies';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry, Keyspace } from '../../keyspace/keyspace';
import { byRedis } from '../../keyspace/redis';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { keyspaceId } from '../../model/sameness';
import { matchesKeyPattern } from '../../patterns/expiry/persistent-keys';
import { linksTo } from '../../patterns/keys/other-uses';
import { groupBy } from '../../patterns/lookups';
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
    const uses = keyspace.everyUseIn(context.file.fileName).filter(isOwnRead);
    const standing = new Set(keyspace.usesIn(context.file.fileName));
    for (const [entry, reads] of groupBy(uses, (use) => [keyspace.entryOf(use) ?? []].flat())) {
      const [read] = reads;
      if (!read || entry.uses.some(({ creates }) => creates) || isWrittenOutside(context, entry)) continue;
      // A service that writes nothing reads what others write.
      if (!keyspace.writes.some((write) => byRedis([read, write]).length === 1)) continue;
      const possible = keyspace.writeIndex.overlapping(read);
      if (possible.some(({ id }) => id !== undefined)) continue;
      const near = keyspace.writeIndex.nearlyEqual(read);
      const key = read.shape ?? '';
      const [slip, ...repeats] = near ? reads.filter((use) => spellsKey(keyspace, use)) : [];
      const first = reads.find((use) => standing.has(use));
      if (near?.shape && slip)
        yield {
          at: slip.span,
          message: messages().keyspace.misspelt({ key, written: near.shape }),
          related: linksTo([near, ...repeats]),
          standsFor: keyspace.uses.flatMap((use) => (isAbove(use, slip) ? use.file : [])),
          evidence: isFallbackFor(context, slip, near) ? messages().evidence.fallbackRead : undefined,
        };
      else if (!near && first && possible.length === 0)
        yield { at: first.span, message: messages().keyspace.unwritten({ key }), atMost: 'info' };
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

function isOwnRead({ access, command, isOneOff, isFromLibrary, isSearch, library }: KeyUse): boolean {
  return access === 'read' && command !== 'WATCH' && !isOneOff && !isFromLibrary && !isSearch && !library;
}

/** A slip is mended in the innermost function that has the whole key, and not at its callers. */
function spellsKey(keyspace: Keyspace, use: KeyUse): boolean {
  const below = use.via[0] ? keyspace.everyUseIn(use.via[0].file) : [];
  const hasSlip = (inner: KeyUse): boolean => !!keyspace.entryOf(inner) && !!keyspace.writeIndex.nearlyEqual(inner);
  return !below.some((inner) => isOwnRead(inner) && isAbove(use, inner) && hasSlip(inner));
}

function isWrittenOutside({ settings }: SourceContext, { id, shape }: KeyEntry): boolean {
  const name = id.replaceAll('\0', '*');
  const isDeclared = settings.externalKeys.some((pattern) => matchesKeyPattern(pattern, name));
  return isDeclared || namesLegacy(shape);
}
