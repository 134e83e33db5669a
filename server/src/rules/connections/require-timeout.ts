import { setClientOption } from '../../fixes/edits/client-options';
import { manualFix } from '../../fixes/fix';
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
      const { path, alternatives, whileOffline } = timeout;
      if (alternatives.some((name) => mayUse(creation, name)) || waitsOnPurpose(context)(creation)) continue;
      const title = messages().connections.addTimeout({ milliseconds: TIMEOUT_MS });
      yield {
        at: headOf(creation.node),
        message: messages().connections.noTimeout({ option: path.join('.'), whileOffline }),
        fixes: () => [manualFix(title, setClientOption(creation, path, timeout.code(TIMEOUT_MS)))],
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
