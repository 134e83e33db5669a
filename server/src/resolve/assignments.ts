import { ts } from 'ts-morph';
import { perNode } from '../syntax/nodes';
import { type Assignment, assignmentTo, isWrite, referencesTo } from '../syntax/references';

/** Each use goes back through them all. */
const MAX_CHANGES = 50;

/** An assignment, with the `if` conditions that it stands under. */
export interface Change {
  assignment: Assignment;
  conditions: { condition: ts.Expression; holds: boolean }[];
}

/** The assignments to a variable, in source order. Nothing unless each is a plain statement, at most under `if`s. */
export const changesOf = perNode((variable: ts.Node): Change[] | undefined => {
  const home = ts.isParameter(variable) ? variable.parent : ts.findAncestor(variable, ts.isBlock);
  const changes = referencesTo(variable)
    .filter(isWrite)
    .map((use) => {
      const assignment = assignmentTo(use);
      const isStatement = assignment && ts.isExpressionStatement(assignment.parent);
      const conditions = isStatement ? conditionsBetween(assignment.parent, home) : undefined;
      return assignment && conditions && { assignment, conditions };
    });
  return changes.length <= MAX_CHANGES && changes.every((change) => change !== undefined) ? changes : undefined;
});

/** The conditions that a statement stands under. Nothing when it is in a loop, a `switch` or another function. */
export function conditionsBetween(statement: ts.Node, home: ts.Node | undefined): Change['conditions'] | undefined {
  const conditions: Change['conditions'] = [];
  for (let child = statement; child.parent !== home; child = child.parent) {
    const { parent } = child;
    if (ts.isIfStatement(parent))
      conditions.push({ condition: parent.expression, holds: child === parent.thenStatement });
    else if (!ts.isBlock(parent) && !(ts.isTryStatement(parent) && child === parent.tryBlock)) return undefined;
  }
  return conditions;
}
