import { setClientOption } from '../../fixes/edits/client-options';
import { unsafeFix } from '../../fixes/fix';
import { messages } from '../../messages';
import { type Creation, mayHaveClientOption } from '../../model/clients';
import { usesOfClient } from '../../patterns/connections/client-uses';
import { headOf, waitsOnPurpose } from '../../patterns/connections/creations';
import type { Rule } from '../rule';

const TIMEOUT_MS = 500;

export const requireTimeout: Rule = {
  id: 'require-timeout',
  summary: 'A client whose commands have no timeout.',
  severity: 'hint',
  fix: `add a ${TIMEOUT_MS} ms timeout`,
  *check(context) {
    for (const creation of context.usage.creations) {
      const { timeout } = creation.connection;
      if (!timeout || creation.isDuplicate || mayHaveClientOption(creation, ...timeout.path)) continue;
      if (timeout.alternatives.some((name) => mayUse(creation, name)) || waitsOnPurpose(context)(creation)) continue;
      yield {
        at: headOf(creation.node),
        message: messages().connections.noTimeout({
          option: timeout.path.join('.'),
          whileOffline: timeout.whileOffline,
        }),
        fixes: () => [
          unsafeFix(
            messages().connections.addTimeout({ milliseconds: TIMEOUT_MS }),
            setClientOption(creation, timeout.path, timeout.code(TIMEOUT_MS)),
          ),
        ],
      };
    }
  },
};

function mayUse(creation: Creation, optionOrMethod: string): boolean {
  return (
    mayHaveClientOption(creation, optionOrMethod) ||
    // A cluster's options for each of its nodes.
    mayHaveClientOption(creation, 'defaults', optionOrMethod) ||
    usesOfClient(creation.node).methods.some(({ name }) => name === optionOrMethod)
  );
}
