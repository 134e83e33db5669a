import { isSameModel } from '../../keyspace/copies';
import type { Copy } from '../../keyspace/key-use';
import type { RecordCall } from './record-calls';

/** Whether a write is shown to change what an entry holds, or only may. */
export type Effect = 'shown' | 'possible';

export function effectOn(copies: Copy[], write: RecordCall): Effect | undefined {
  const effects = copies.map((copy) => effectOnOne(copy, write));
  return effects.includes('shown') ? 'shown' : effects.find((effect) => effect !== undefined);
}

function effectOnOne(copy: Copy, write: RecordCall): Effect | undefined {
  const isOfOthers = Object.entries(copy.fixed).some(([name, value]) => (write.where[name] ?? value) !== value);
  if (!isSameModel(write.model, copy.model) || isOfOthers) return undefined;
  if (write.action === 'creates') return joins(copy, write) ? 'shown' : undefined;
  const effect = write.action === 'deletes' ? 'shown' : effectOfUpdate(copy, write);
  // Two conditions, such as "live" and "long expired", may have no record in common.
  const mayMiss = hasOther(copy.conditions, write.conditions) && hasOther(write.conditions, copy.conditions);
  return effect && mayMiss ? 'possible' : effect;
}

function effectOfUpdate({ fields, without, proved }: Copy, { fields: changed }: RecordCall): Effect | undefined {
  if (fields !== 'all')
    return changed !== 'all' && changed.some((field) => fields.includes(field)) ? 'shown' : undefined;
  if (changed === 'all') return without.length > 0 ? undefined : proved.length > 0 ? 'shown' : 'possible';
  const kept = changed.filter((field) => !without.includes(field));
  if (kept.length === 0) return undefined;
  return proved === 'all' || kept.some((field) => proved.includes(field)) ? 'shown' : 'possible';
}

/** Whether a new record is shown to belong in a list: it is given each field that the list is found by. */
function joins({ isWholeList, foundBy, fixed, conditions }: Copy, { stores, fields, where }: RecordCall): boolean {
  const isGiven = (field: string): boolean =>
    field in fixed ? where[field] === fixed[field] : fields !== 'all' && fields.includes(field);
  return isWholeList && stores && conditions.length <= Object.keys(fixed).length && foundBy.every(isGiven);
}

function hasOther(conditions: string[], known: string[]): boolean {
  return conditions.some((condition) => !known.includes(condition));
}
