import { ts } from 'ts-morph';
import { unwrap } from '../../syntax/nodes';

/** Where a finding about a batch's `exec()` sits. */
export function methodNameOf(call: ts.CallExpression): ts.Node {
  const callee = unwrap(call.expression);
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  return ts.isElementAccessExpression(callee) ? callee.argumentExpression : callee;
}
