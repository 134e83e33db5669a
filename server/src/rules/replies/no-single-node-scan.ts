import { REFUSE_OTHER_PATTERNS } from '../../clients/text-pattern';
import { callThroughHelper } from '../../fixes/edits/calls';
import { useHelper } from '../../fixes/edits/declarations';
import type { TextEdit } from '../../fixes/edits/edit';
import { manualFix } from '../../fixes/fix';
import { canTakeSteps } from '../../fixes/round-trips';
import { cursorReads, isConverted } from '../../fixes/scan-loop/scan-cursor';
import { comparisonOf } from '../../flow/comparisons';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { isBehindClusterCheck } from '../../patterns/connections/clusters';
import { cursorTrail } from '../../patterns/scans/scan-replies';
import { accessesNamed } from '../../syntax/references';
import type { Rule } from '../rule';

export const noSingleNodeScan: Rule = {
  id: 'no-single-node-scan',
  summary: 'SCAN on a cluster client, which sends it to one node.',
  severity: 'warning',
  fix: 'scan every master',
  *check(context) {
    for (const call of context.operations) {
      if (call.command !== 'SCAN' || call.client.dialect.spansCluster !== false || !isOnCluster(context, call))
        continue;
      // Such a raw command names the key that it is routed by.
      if (call.form === 'raw' && call.client.dialect.sendsRawAsIs) continue;
      yield {
        calls: [call],
        message: messages().replies.singleNodeScan,
        evidence:
          call.client.topology === 'cluster' || context.settings.redis.cluster
            ? undefined
            : messages().evidence.optionalCluster,
        fixes: () => [manualFix(messages().replies.scanEveryMaster, scanMasters(context, call))],
      };
    }
  },
};

function isOnCluster({ file, settings, usage }: SourceContext, call: Operation): boolean {
  const { topology } = call.client;
  if (topology !== 'either') return topology === 'cluster';
  // A client that may be either counts when a cluster is one of its origins, and the file takes no care of that.
  const origins = usage.resolver.valueOf(call.receiver).filter(({ kind }) => kind === 'external');
  if (origins.length < 2 && !settings.redis.cluster) return false;
  const visitsNodes = ['nodes', 'masters'].some((name) => accessesNamed(file, name).length > 0);
  return !visitsNodes && !isBehindClusterCheck(call.node);
}

function scanMasters(context: SourceContext, call: Operation): TextEdit[] | undefined {
  const { dialect, topology } = call.client;
  if (!canTakeSteps(context, call)) return undefined;
  if (call.hasUnknownOptions || call.misspeltOptions.length > 0) return undefined;
  // The helper's cursor also names the master, so it is no number.
  const isNumeric = cursorReads(call, cursorTrail(call)).some(
    (read) => isConverted(read) || /^[<>]/.test(comparisonOf(read)?.operator ?? ''),
  );
  const isTuple = dialect.scanReply === 'tuple';
  if (isNumeric || (!isTuple && (topology !== 'cluster' || dialect.scanCursor !== 'string'))) return undefined;
  const helper = useHelper(call.node, 'scanMasters', isTuple ? tupleHelper : objectHelper);
  const edits = callThroughHelper(call, helper.name);
  return edits && [...edits, ...helper.edits];
}

const READ_CURSOR = `// The cursor is a master's own, then that master's place in the list.
  const [position = '0', place = '0'] = String(cursor).split('@');`;

function tupleHelper(name: string): string {
  return `async function ${name}(
  client: {
    ping(): Promise<unknown>;
    nodes?(role: 'master'): (typeof client)[];
    call(command: string, ...args: (string | number)[]): Promise<unknown>;
  },
  cursor: string | number,
  ...options: (string | number)[]
): Promise<[string, string[]]> {
  const match = options.findIndex((word) => /^match$/i.test(String(word)));
  const pattern = match === -1 ? '*' : options[match + 1];
  ${REFUSE_OTHER_PATTERNS}
  ${READ_CURSOR}
  // A cluster knows its masters only once it has connected.
  if (position === '0') await client.ping();
  const masters = client.nodes?.('master') ?? [client];
  const [master, following] = masters.slice(Number(place));
  if (!master) throw new Error('The cluster changed during the scan.');
  const reply = await master.call('SCAN', position, ...options);
  const [next, keys] = reply as [string, string[]];
  if (next !== '0') return [\`\${next}@\${place}\`, keys];
  return [following ? \`0@\${Number(place) + 1}\` : '0', keys];
}`;
}

function objectHelper(name: string): string {
  return `async function ${name}<Master>(
  cluster: {
    masters: Master[];
    nodeClient(master: Master): Promise<{
      scan(cursor: string, options?: object): Promise<{ cursor: string; keys: string[] }>;
    }>;
  },
  cursor: string,
  options?: { MATCH?: string; COUNT?: number; TYPE?: string },
): Promise<{ cursor: string; keys: string[] }> {
  const pattern = options && 'MATCH' in options ? options.MATCH : '*';
  ${REFUSE_OTHER_PATTERNS}
  ${READ_CURSOR}
  const [master, following] = cluster.masters.slice(Number(place));
  if (!master) throw new Error('The cluster changed during the scan.');
  const node = await cluster.nodeClient(master);
  const { cursor: next, keys } = await node.scan(position, options);
  if (next !== '0') return { cursor: \`\${next}@\${place}\`, keys };
  return { cursor: following ? \`0@\${Number(place) + 1}\` : '0', keys };
}`;
}
