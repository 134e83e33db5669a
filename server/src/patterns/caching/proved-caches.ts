import { DELETES, does, EXPIRES } from '../../commands/table';
import { isIgnored } from '../../flow/destinations';
import { callableAround } from '../../flow/functions';
import type { KeyUse } from '../../keyspace/key-use';
import { perAnalysis, type SourceContext, type Workspace } from '../../model/context';
import type { Operation } from '../../model/operation';
import { returnedExpressions } from '../../syntax/nodes';
import { callersOf } from '../callers';
import { isPlaceOf, mayMeet, usesThrough } from '../keys/other-uses';
import { unprovedCalls } from '../unproved-calls';

/**
 * Whether a call's keys may lapse at any time with no loss: in the whole workspace, whatever may be one of them is only
 * filled after a miss, read by such a fill, expired or deleted.
 */
export function isProvedCache(context: SourceContext, call: Operation): boolean {
  const { workspace } = context;
  if (!workspace || unprovedCalls(context).size > 0 || runsUnreadScript(context)) return false;
  const all = workspace.keyspace.uses;
  const own = usesThrough(context, call);
  // Below the test for the miss is a plain wrapper, whose other callers may be out of sight.
  const isAboveTest = (use: KeyUse): boolean =>
    EXPIRES.has(call.command)
      ? isPlaceOf(call, use)
      : [use, ...use.via].findIndex((place) => isPlaceOf(call, place)) <= (use.refillDepth ?? -1);
  return (
    own.length > 0 &&
    own.every((use) => isAboveTest(use) && isOnlyRefilled(workspace, all, use)) &&
    isCalledForResult(context, call)
  );
}

/** A script can make up any key. */
const runsUnreadScript = perAnalysis(({ operations }): boolean => {
  const read = new Set(operations.filter(({ inScript }) => inScript).map(({ node }) => node));
  return operations.some(({ command, node }) => does(command, 'script') && !read.has(node));
});

/** A caller that drops the value wants it stored as it is now, as a snapshot is. */
function isCalledForResult(context: SourceContext, { node }: Operation): boolean {
  const fn = callableAround(node);
  return !fn || returnedExpressions(fn).length === 0 || !callersOf(context, fn).some(isIgnored);
}

function isOnlyRefilled(workspace: Workspace, all: KeyUse[], use: KeyUse): boolean {
  if (use.id === undefined) return false;
  const near = all.filter((other) => mayMeet(use, other));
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
