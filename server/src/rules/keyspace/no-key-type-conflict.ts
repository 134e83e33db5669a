import type { KeyUse } from '../../keyspace/key-use';
import { messages } from '../../messages';
import { areOfOneKind, linksTo, ownEntries } from '../../patterns/keys/other-uses';
import type { Rule } from '../rule';

export const noKeyTypeConflict: Rule = {
  id: 'no-key-type-conflict',
  summary: 'One key that is used as two data types.',
  severity: 'warning',
  *check(context) {
    for (const { entry, own } of ownEntries(context)) {
      // Code that asks for the type expects several.
      if (entry.uses.some(({ command }) => command === 'TYPE')) continue;
      const isTyped = ({ type }: KeyUse): boolean => type !== 'none' && type !== 'other';
      const writes = entry.uses.filter((use) => use.creates && isTyped(use) && use.type === entry.type);
      for (const use of own.filter((each) => isTyped(each) && each.type !== entry.type)) {
        const rivals = writes.filter((write) => areOfOneKind(write, use));
        if (rivals.length === 0) continue;
        const data = { key: use.shape ?? '', command: use.command, type: use.type, other: entry.type ?? '' };
        yield { at: use.name, message: messages().keyspace.typeConflict(data), related: linksTo(rivals) };
        break;
      }
    }
  },
};
