import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { accessesNamed } from '../../syntax/references';
import { activitiesSending, activityOf } from '../activities';

// EXEC ends every WATCH on its connection, so a new MULTI can cancel one.

/** Whether the call's own function sends a WATCH. */
export function isWatching(context: SourceContext, call: Operation): boolean {
  return activitiesSending(context, 'WATCH').has(activityOf(call.node));
}

/** Whether a WATCH is in sight: in this file, the file that creates the client, or any other of the workspace. */
export function mayBeWatched(context: SourceContext, { client }: Operation): boolean {
  const home = client.creation?.node.getSourceFile();
  const isWatchedAtHome = home !== undefined && ['watch', 'WATCH'].some((name) => accessesNamed(home, name).length > 0);
  return activitiesSending(context, 'WATCH').size > 0 || isWatchedAtHome || context.workspace?.sends('WATCH') === true;
}
