import type { RedisCall } from '../../model/call';
import { perAnalysis, type SourceContext } from '../../model/context';
import { accessesNamed } from '../../syntax/references';
import { workOf } from './key-history';

// EXEC ends every WATCH on its connection, so a new MULTI can cancel one.

/** Whether the call's own function sends a WATCH. */
export function isWatching(context: SourceContext, call: RedisCall): boolean {
  return watchers(context).has(workOf(context, call.node));
}

/** Whether a WATCH is in sight: anywhere in this file, or in the file that creates the client. */
export function mayBeWatched(context: SourceContext, { client }: RedisCall): boolean {
  const home = client.creation?.node.getSourceFile();
  const isWatchedAtHome = home !== undefined && ['watch', 'WATCH'].some((name) => accessesNamed(home, name).length > 0);
  return watchers(context).size > 0 || isWatchedAtHome;
}

const watchers = perAnalysis(
  (context) =>
    new Set(context.calls.filter(({ command }) => command === 'WATCH').map(({ node }) => workOf(context, node))),
);
