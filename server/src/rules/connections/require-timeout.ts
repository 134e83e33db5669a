import { setClientOption } from '../../edits/client-options';
import { usesOfClient } from '../../flow/client-uses';
import { type Creation, mayHaveClientOption } from '../../redis/clients';
import { type Rule, unsafeFix } from '../rule';
import { headOf, waitsOnPurpose } from './creations';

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
        message: `With no command timeout, every request that needs Redis hangs while Redis cannot be reached. Set ${timeout.path.join('.')}.`,
        fixes: () => [
          unsafeFix(
            `Add a ${TIMEOUT_MS} ms timeout`,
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
