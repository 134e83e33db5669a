import type { ts } from 'ts-morph';
import { messages } from '../../messages';
import type { Creation } from '../../model/clients';
import { filledWith } from '../../patterns/string-parts';
import { numberOf, propertyOf, type Value } from '../../resolve/value';
import { contains } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const noSelect: Rule = {
  id: 'no-select',
  summary: 'SELECT, and under `strict` a client on a database other than 0.',
  severity: 'warning',
  *check({ operations, usage, settings }) {
    for (const call of operations) {
      if (call.command !== 'SELECT') continue;
      yield { calls: [call], message: messages().commands.select };
    }
    if (settings.preset !== 'strict') return;
    for (const creation of usage.creations) {
      const database = databaseOf(creation);
      if (!database) continue;
      yield { at: placeOf(database, creation), message: messages().commands.numberedDatabase };
    }
  },
};

/** The option or the URL that names a database other than 0. */
function databaseOf({ connection: { opens, databaseOption }, options, url }: Creation): Value | undefined {
  if (opens === 'never') return undefined;
  const option = databaseOption === undefined ? undefined : propertyOf(options, databaseOption);
  if ((numberOf(option) ?? 0) > 0) return option;
  const text = url?.kind === 'string' ? filledWith('x', url.parts) : '';
  return /^(?:\w+:\/\/)?[^/]+\/0*[1-9]\d*(?:\?|$)|[?&]db=0*[1-9]/.test(text) ? url : undefined;
}

function placeOf({ node }: Value, creation: Creation): ts.Node {
  return contains(creation.node, node)
    ? node
    : (creation.optionsArgument ?? creation.node.arguments?.[0] ?? creation.node);
}
