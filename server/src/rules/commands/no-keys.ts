import { countKeys } from '../../fixes/count-keys';
import { callThroughHelper, passToHelper } from '../../fixes/edits/calls';
import { type Fix, manualFix, unsafeFix } from '../../fixes/fix';
import { canTakeSteps, mayBeOvertaken } from '../../fixes/round-trips';
import { mayTouch } from '../../fixes/safety';
import { useScanKeys } from '../../fixes/scan-keys';
import { isSurely } from '../../flow/certainty';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { mayBeBinary } from '../../patterns/values/binary';
import type { Rule } from '../rule';

export const noKeys: Rule = {
  id: 'no-keys',
  summary: 'KEYS, which blocks the server while it walks every key.',
  severity: 'error',
  fix: 'SCAN, or DBSIZE for a count',
  seesThrough: true,
  isAboutServing: true,
  *check(context) {
    for (const call of context.operations) {
      if (call.command !== 'KEYS') continue;
      yield { calls: [call], message: messages().commands.keys, fixes: () => [replaceKeys(context, call)] };
    }
  },
};

function replaceKeys(context: SourceContext, call: Operation): Fix | undefined {
  const [pattern, ...others] = call.args;
  if (!pattern || pattern.isSpread || others.length > 0 || !canTakeSteps(context, call, 'call')) return undefined;
  // DBSIZE also counts the keys that have expired and are not yet removed.
  const mayExpire = context.workspace?.keyspace.uses.some(({ givesTtl, library }) => givesTtl || library);
  const count = !mayExpire && mayTouch(call, 'command') && countKeys(context, call);
  if (count) return unsafeFix(messages().commands.countWithDbsize, count);

  const isText = isSurely(context.usage, pattern.node, 'string');
  if (!isText && mayBeBinary(context, pattern.node)) return undefined;
  const makeFix = mayBeOvertaken(context, call) ? manualFix : unsafeFix;
  const helper = useScanKeys(call);
  if (!helper) return undefined;
  const edits =
    call.form === 'raw' ? passToHelper(call, helper.name, [pattern.node]) : callThroughHelper(call, helper.name);
  const title = messages().commands.replaceWithScan({ command: 'KEYS', scan: 'SCAN' });
  return makeFix(title, edits && [...edits, ...helper.edits]);
}
