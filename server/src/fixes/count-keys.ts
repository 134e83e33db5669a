import { mayBeSharded } from '../clients/dialect';
import { hasNoEffect } from '../flow/certainty';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { textOf } from '../resolve/value';
import { countInstead } from './count-instead';
import type { TextEdit } from './edits/edit';

/** Turns a `keys('*')` of which only the length is read into DBSIZE. */
export function countKeys(context: SourceContext, call: Operation): TextEdit[] | undefined {
  const { client } = call;
  const [pattern] = call.args;
  if (!pattern || textOf(pattern.value) !== '*' || !hasNoEffect(pattern.node)) return undefined;
  // On a cluster, DBSIZE may count one node.
  if (mayBeSharded(client.topology)) return undefined;
  return countInstead(context, call, `${client.dialect.method('DBSIZE')}()`, 'keyCount');
}
