import { DELETES, EXPIRES } from '../../commands/table';
import { ANY_TEXT, mayOverlap } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import type { Keyspace } from '../../keyspace/keyspace';
import type { SourceContext, Workspace } from '../../model/context';
import type { Operation } from '../../model/operation';
import { mayShareKeys } from '../../model/sameness';
import { type FilePlace, placeIn } from '../../syntax/span';
import { unprovedCalls } from '../unproved-calls';

/**
 * Whether a call's keys may lapse at any time with no loss: in the whole workspace, whatever may be one of them is only
 * filled after a miss, read by such a fill, expired or deleted.
 */
export function isProvedCache(context: SourceContext, { name, command }: Operation): boolean {
  const { workspace, file } = context;
  if (!workspace || unprovedCalls(context).size > 0) return false;
  const here = placeIn(file, name.getStart());
  const isHere = (place: FilePlace): boolean =>
    place.file === here.file && place.line === here.line && place.column === here.column;
  const all = usesIn(workspace.keyspace);
  const own = all.filter((use) => isHere(use) || use.via.some(isHere));
  // Below the test for the miss is a plain wrapper, whose other callers may be out of sight.
  const isAboveTest = (use: KeyUse): boolean =>
    EXPIRES.has(command) ? isHere(use) : [use, ...use.via].findIndex(isHere) <= (use.refillDepth ?? -1);
  return own.length > 0 && own.every((use) => isAboveTest(use) && isOnlyRefilled(workspace, all, use));
}

function usesIn({ entries, unknown, searches }: Keyspace): KeyUse[] {
  return [...entries.flatMap(({ uses }) => uses), ...unknown, ...searches];
}

function isOnlyRefilled(workspace: Workspace, all: KeyUse[], use: KeyUse): boolean {
  if (use.id === undefined) return false;
  // A cache library may put a prefix of its own before the key.
  const globOf = ({ glob, isFromLibrary }: KeyUse): string => (isFromLibrary ? ANY_TEXT + glob : glob);
  const near = all.filter((other) => mayShareKeys(use, other) && mayOverlap(globOf(use), globOf(other)));
  const fill = near.find(({ id, creates }) => id === use.id && creates);
  const isOtherType = ({ id, type, creates }: KeyUse): boolean =>
    id === undefined && type !== 'none' && type !== fill?.type && !(creates && type === 'string');
  const isInvalidation = ({ isSearch, nesting }: KeyUse): boolean =>
    isSearch && all.some((other) => DELETES.has(other.command) && other.nesting.home === nesting.home);
  const isHarmless = (other: KeyUse): boolean =>
    other.refillDepth !== undefined ||
    DELETES.has(other.command) ||
    EXPIRES.has(other.command) ||
    isOtherType(other) ||
    isInvalidation(other);
  return fill !== undefined && near.every(isHarmless) && !isSpeltElsewhere(workspace, all, use.id);
}

/** A file that spells the start of the key, and has no use that explains it, may write it in a way that is not seen. */
function isSpeltElsewhere(workspace: Workspace, all: KeyUse[], id: string): boolean {
  const text = id.split('\0').find((part) => /[\p{L}\p{N}]/u.test(part)) ?? id;
  const users = all.filter((use) => use.id?.includes(text));
  const known = new Set(users.flatMap((use) => [use, ...use.via, ...use.literals].map(({ file }) => file)));
  return ["'", '"', '`'].some((quote) => {
    const spelling = quote + text + (text === id ? quote : '');
    return workspace.filesMentioning(spelling).some((file) => !known.has(file));
  });
}
