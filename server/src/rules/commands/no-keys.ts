import { callThroughHelper, passToHelper } from '../../edits/calls';
import { useHelper } from '../../edits/declarations';
import type { TextEdit } from '../../edits/edit';
import type { RedisCall } from '../../redis/call';
import { type Rule, safeFix } from '../rule';
import { isReplaceable } from './replaceable';

export const noKeys: Rule = {
  id: 'no-keys',
  summary: 'KEYS, which blocks the server while it walks every key.',
  severity: 'error',
  fix: 'SCAN',
  *check({ calls }) {
    for (const call of calls) {
      if (call.command !== 'KEYS') continue;
      yield {
        at: call.name,
        calls: [call],
        message: 'KEYS walks the whole keyspace and blocks every other client meanwhile. Use SCAN.',
        fixes: () => [safeFix('Replace KEYS with SCAN', scanInstead(call))],
      };
    }
  },
};

function scanInstead(call: RedisCall): TextEdit[] | undefined {
  const { dialect, topology } = call.client;
  const [pattern, ...others] = call.args;
  if (!isReplaceable(call)) return undefined;
  if (!pattern || pattern.isSpread || others.length > 0) return undefined;

  const wanted = topology === 'cluster' || topology === 'either' ? 'scanClusterKeys' : 'scanKeys';
  if (dialect.scanKeysHelper(wanted, topology) === undefined) return undefined;
  const helper = useHelper(call.node, wanted, (name) => dialect.scanKeysHelper(name, topology) ?? '');
  const edits =
    call.form === 'raw' ? passToHelper(call, helper.name, [pattern.node]) : callThroughHelper(call, helper.name);
  return edits && [...edits, ...helper.edits];
}
