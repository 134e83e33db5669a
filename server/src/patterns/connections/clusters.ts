import type { ts } from 'ts-morph';
import { guardsOf } from '../../flow/guards';
import { ASKS_FOR_CLUSTER } from '../vocabulary/work-names';

/** Whether a place runs only after the code has asked which kind of server it has. */
export function isBehindClusterCheck(place: ts.Node): boolean {
  return guardsOf(place, { crossFunctions: true }).some(({ condition }) => ASKS_FOR_CLUSTER.test(condition.getText()));
}
