import type { ts } from 'ts-morph';
import { mayBeSharded } from '../../clients/dialect';
import { factsOf } from '../../commands/table';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { Client } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { isBehindClusterCheck } from '../../patterns/connections/clusters';
import { speaksHttp } from '../../patterns/connections/creations';
import { scatteredBatches, scatteredKeys } from '../../patterns/keys/scattered-keys';
import { foundKeys } from '../../patterns/keys/searched-keys';
import { writtenKeysOf } from '../../patterns/keys/spelt-keys';
import type { Rule } from '../rule';

export const noCrossSlot: Rule = {
  id: 'no-cross-slot',
  summary: 'One command, script, MULTI or pipeline over keys in different slots of a cluster.',
  severity: 'error',
  supersedes: ['no-multi-key-transaction'],
  seesThrough: true,
  *check(context) {
    const reported = new Set<Operation>();
    const { batches } = context.usage;
    const transactions = batches.filter(({ kind }) => kind === 'multi');
    for (const { batch, at, keys } of scatteredBatches(context, transactions)) {
      if (!isOnCluster(context, batch.client, at)) continue;
      for (const call of batch.calls) reported.add(call);
      yield {
        at,
        calls: batch.calls,
        atMost: ceilingFor(context, batch.client),
        message: messages().keys.crossSlotTransaction({ keys }),
      };
    }
    for (const call of context.operations) {
      if (reported.has(call) || !isOnCluster(context, call.client, call.node) || mayBeSplit(call)) continue;
      if (!isPassedToClient(call)) continue;
      const keys = scatteredKeys(context, writtenKeysOf(context, call), call.node) ?? foundKeys(context, call);
      if (!keys) continue;
      reported.add(call);
      yield {
        calls: [call],
        atMost: ceilingFor(context, call.client),
        message: messages().keys.crossSlotCommand({ keys, command: call.command }),
      };
    }
    const pipelines = batches.filter(
      ({ kind, client, calls, start }) =>
        kind === 'pipeline' &&
        start &&
        !(client.dialect.routesPipelines && mayBeSharded(client.topology)) &&
        isOnCluster(context, client, start) &&
        !calls.some((call) => reported.has(call)),
    );
    for (const { batch, at, keys } of scatteredBatches(context, pipelines)) {
      // The slots may share a node, and a proxy in front of a cluster routes each command.
      yield {
        at,
        calls: batch.calls,
        atMost: ceilingFor(context, batch.client) ?? 'warning',
        message: messages().keys.crossSlotPipeline({ keys }),
      };
    }
  },
};

/** A library may split its keys, a script is judged as a whole, and a wrapper may have a branch for clusters. */
function isPassedToClient({ origin, sentAs = origin, via, batch }: Operation): boolean {
  if (sentAs !== 'direct' && sentAs !== 'alias') return false;
  return via.length === 0 || (!batch && !via.some(({ node }) => isBehindClusterCheck(node)));
}

function isOnCluster({ settings }: SourceContext, client: Client, place: ts.Node): boolean {
  if (client.topology === 'cluster') return true;
  if (!settings.redis.cluster && !client.mayBeCluster) return false;
  return client.topology !== 'sentinel' && !speaksHttp(client) && !isBehindClusterCheck(place);
}

/** A type that allows a cluster does not say that one is used. */
function ceilingFor({ settings }: SourceContext, { topology }: Client): 'info' | undefined {
  return topology === 'cluster' || settings.redis.cluster ? undefined : 'info';
}

function mayBeSplit({ client, command, batch }: Operation): boolean {
  const { spansCluster, splitsWatch, routesPipelines } = client.dialect;
  const isClusterClient = mayBeSharded(client.topology);
  // A client that spans a cluster sends such a command once for each slot, unless it is all or nothing.
  const isPerKey = command === 'WATCH' ? !!splitsWatch : factsOf(command).many === 'keys' && command !== 'MSETNX';
  const isSentAlone = !batch || (batch.kind === 'pipeline' && !!routesPipelines);
  return isClusterClient && spansCluster !== false && isSentAlone && isPerKey;
}
