import { ts } from 'ts-morph';
import { operatorOf } from '../../flow/arithmetic';
import { guardsOf, statementsOf } from '../../flow/guards';
import { measuredList } from '../../flow/loops';
import type { Operation } from '../../model/operation';
import { contains, findAll, perNode } from '../../syntax/nodes';
import { empties, testsLimit } from '../lists/chunks';

/** Not when it handles an error, ends the loop, or waits for a buffer to fill. */
export function runsOnMostTurns({ node }: Operation, loop: ts.IterationStatement): boolean {
  for (let child: ts.Node = node; child !== loop; child = child.parent) {
    const last = statementsOf(child).at(-1);
    const isInSwitch = ts.isCaseOrDefaultClause(child) || ts.isCaseOrDefaultClause(child.parent);
    const endsLoop =
      last && (ts.isReturnStatement(last) || ts.isThrowStatement(last) || (ts.isBreakStatement(last) && !isInSwitch));
    const isCleanUp =
      ts.isCatchClause(child) || (ts.isTryStatement(child.parent) && child.parent.finallyBlock === child);
    if (endsLoop || isCleanUp || ts.isReturnStatement(child)) return false;
  }
  const periodic = periodicTests(loop);
  if (periodic.length === 0) return true;
  return !guardsOf(node, { from: loop.statement.pos }).some(({ condition }) =>
    periodic.some((test) => contains(condition, test)),
  );
}

/** `done % 100 === 0`, or a limit on a buffer that the loop empties. */
const periodicTests = perNode(({ statement }: ts.IterationStatement): ts.Expression[] => {
  const names = [...findAll(statement, ts.isIdentifier), ...findAll(statement, ts.isPropertyAccessExpression)];
  const emptied = new Set(names.filter(empties).map((name) => name.getText()));
  const isBuffer = (side: ts.Expression): boolean => emptied.has(measuredList(side)?.getText() ?? '');
  return findAll(statement, testsLimit).filter(
    (test) => operatorOf(test) === '%' || isBuffer(test.left) || isBuffer(test.right),
  );
});
