import { REFUSE_OTHER_PATTERNS } from '../clients/text-pattern';
import { DELETES, factsOf } from '../commands/table';
import { serverHas } from '../settings/settings';
import type { Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { callThroughHelper } from './edits/calls';
import { useHelper } from './edits/declarations';
import type { TextEdit } from './edits/edit';
import { canTakeSteps } from './round-trips';
import { useScanKeys } from './scan-keys';

/** Turns a DEL of a pattern into a call of a helper that scans, unlinks, and gives the count as DEL does. */
export function unlinkMatching(context: SourceContext, call: Operation): TextEdit[] | undefined {
  const { dialect, keyPrefix, mayHaveUnseenPrefix } = call.client;
  const [pattern, ...others] = call.args;
  if (!DELETES.has(call.command) || !canTakeSteps(context, call)) return undefined;
  if (pattern?.value.kind !== 'string' || others.length > 0 || !serverHas(context.settings, factsOf('UNLINK').since))
    return undefined;
  const readsPrefix = !!dialect.showsKeyPrefix && (keyPrefix.length > 0 || mayHaveUnseenPrefix);
  if (keyPrefix.length > 0 && !readsPrefix) return undefined;

  const scan = useScanKeys(call);
  if (!scan) return undefined;
  const unlink = useHelper(call.node, 'unlinkMatching', (name) => helperSource(name, scan.name, readsPrefix));
  const edits = callThroughHelper(call, unlink.name);
  return edits && [...edits, ...unlink.edits, ...scan.edits];
}

// One key to a command works in any slot, and each round still takes a single trip.
function helperSource(name: string, scan: string, readsPrefix: boolean): string {
  const find = readsPrefix
    ? `// SCAN knows nothing of the client's prefix, but UNLINK adds it.
  const prefix = client.options.keyPrefix ?? '';
  const found = await ${scan}(client, prefix + pattern);
  const keys = found.map((key) => key.slice(prefix.length));`
    : `const keys = await ${scan}(client, pattern);`;
  return `async function ${name}(
  client: Parameters<typeof ${scan}>[0] & {${readsPrefix ? '\n    options: { keyPrefix?: string };' : ''}
    unlink(key: string): Promise<number>;
  },
  pattern: string,
): Promise<number> {
  ${REFUSE_OTHER_PATTERNS}
  ${find}
  let removed = 0;
  for (let start = 0; start < keys.length; start += 100) {
    const chunk = keys.slice(start, start + 100);
    const counts = await Promise.all(chunk.map((key) => client.unlink(key)));
    removed += counts.filter(Boolean).length;
  }
  return removed;
}`;
}
