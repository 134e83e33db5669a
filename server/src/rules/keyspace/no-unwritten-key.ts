import { distance } from 'fastest-levenshtein';
import { ANY_TEXT, mayOverlap } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry } from '../../keyspace/keyspace';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { matchesKeyPattern } from '../../patterns/expiry/persistent-keys';
import { linksTo, ownEntries } from '../../patterns/keys/other-uses';
import { namesLegacy } from '../../patterns/vocabulary/work-names';
import type { Rule } from '../rule';

/** The keys of queues and session stores, whose packages are not read. */
const WRITTEN_BY_PACKAGES = /^\{?(?:bull|bullmq|sess|socket\.io|keyv)\b/;

export const noUnwrittenKey: Rule = {
  id: 'no-unwritten-key',
  summary: 'A key that is read, and that nothing in the workspace writes.',
  severity: 'warning',
  fix: 'declare it as external',
  *check(context) {
    const writes = context.workspace?.keyspace.writes ?? [];
    for (const { entry, own } of writes.length > 0 ? ownEntries(context) : []) {
      const read = own.find(
        (use) => use.access === 'read' && !use.isOneOff && !use.isFromLibrary && use.command !== 'WATCH',
      );
      if (!read || entry.uses.some(({ creates }) => creates) || isWrittenOutside(context, entry)) continue;
      const possible = writes.filter((write) => mayWrite(write, read));
      if (possible.some(({ id }) => id !== undefined)) continue;
      const near = nearlyEqual(writes, read);
      const key = read.shape ?? '';
      if (near?.shape)
        yield {
          at: read.span,
          message: messages().keyspace.misspelt({ key, written: near.shape }),
          related: linksTo([near]),
        };
      else if (possible.length === 0)
        yield { at: read.span, message: messages().keyspace.unwritten({ key }), atMost: 'info' };
    }
  },
};

function isWrittenOutside({ settings }: SourceContext, { id, shape }: KeyEntry): boolean {
  const name = id.replaceAll('\0', '*');
  const isDeclared = settings.externalKeys.some((pattern) => matchesKeyPattern(pattern, name));
  return isDeclared || WRITTEN_BY_PACKAGES.test(id) || namesLegacy(shape);
}

/** A cache library may put a prefix of its own before the key. */
function mayWrite(write: KeyUse, read: KeyUse): boolean {
  const isOtherType =
    write.id === undefined && write.type !== read.type && write.type !== 'none' && read.type !== 'none';
  return !isOtherType && mayOverlap(write.isFromLibrary ? ANY_TEXT + write.glob : write.glob, read.glob);
}

/** A written key that differs only in its separators, its case, a plural or a slip of one letter. */
function nearlyEqual(writes: KeyUse[], read: KeyUse): KeyUse | undefined {
  const letters = (id = ''): string => id.toLowerCase().replace(/[^\p{L}\p{N}\0]/gu, '');
  const digits = (text: string): string => text.replace(/\D/g, '');
  const own = letters(read.id);
  return writes.find(({ id, type }) => {
    const other = letters(id);
    const fits =
      id !== undefined && (type === read.type || read.type === 'none') && Math.abs(other.length - own.length) <= 1;
    // `v1` beside `v2` is no slip.
    return (
      fits &&
      digits(other) === digits(own) &&
      other.split('\0').length === own.split('\0').length &&
      distance(other, own) <= Number(own.length > 5)
    );
  });
}
