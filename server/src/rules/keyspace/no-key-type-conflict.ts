import type { KeyUse } from '../../keyspace/key-use';
import { allCommonest } from '../../keyspace/keyspace';
import { messages } from '../../messages';
import { areOfOneKind, linksTo, ownEntries } from '../../patterns/keys/other-uses';
import type { Rule } from '../rule';

export const noKeyTypeConflict: Rule = {
  id: 'no-key-type-conflict',
  summary: 'One key that is used as two data types.',
  severity: 'warning',
  *check(context) {
    const reported = new Set<KeyUse>();
    for (const { entry, own } of ownEntries(context)) {
      // Code that asks for the type expects several.
      if (entry.uses.some(({ command }) => command === 'TYPE')) continue;
      const writes = entry.uses.filter((use) => use.creates && isTyped(use));
      // In a tie nothing says which side is wrong, so each is told of the other.
      for (const other of allCommonest(writes.map(typeOf))) {
        const rivalsOf = (use: KeyUse): KeyUse[] =>
          writes.filter((write) => typeOf(write) === other && areOfOneKind(write, use));
        const use = own.find((each) => isTyped(each) && typeOf(each) !== other && rivalsOf(each).length > 0);
        if (!use || reported.has(use)) continue;
        reported.add(use);
        const data = { key: use.shape ?? '', command: use.command, type: typeOf(use), other };
        yield { at: use.name, message: messages().keyspace.typeConflict(data), related: linksTo(rivalsOf(use)) };
      }
    }
  },
};

/** A document is a type of its own, although the keyspace lists it with those of the other modules. */
function typeOf({ type, command }: KeyUse): string {
  return type === 'other' && command.startsWith('JSON.') ? 'JSON document' : type;
}

function isTyped(use: KeyUse): boolean {
  return !['none', 'other'].includes(typeOf(use));
}
