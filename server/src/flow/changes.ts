import { ts } from 'ts-morph';
import { contains, enclosingScope, perNode, wrapped } from '../syntax/nodes';
import { assignmentTo, isReassigned, isWrite, referencesTo } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';
import { areExclusive, countEndedBy } from './guards';

/** Looking further back would make a function with thousands of branches quadratic. */
const CHANGES_IN_SIGHT = 12;

/** The last change, such as an assignment or `++`, that may have been made to a variable when it is read. */
export function lastChangeBefore(use: ts.Identifier): ts.Node | undefined {
  return lastOf(changesTo, use);
}

/** The same, without the changes in a branch after which the variable is read: there it may hold either value. */
export function lastCertainChangeBefore(use: ts.Identifier): ts.Node | undefined {
  return lastOf(certainChangesTo, use);
}

function lastOf(changesOf: (declaration: ts.Node) => ts.Node[], use: ts.Identifier): ts.Node | undefined {
  const declaration = declarationOf(use);
  if (!declaration || !isReassigned(declaration)) return undefined;
  const changes = changesOf(declaration);
  const count = countEndedBy(changes, use.pos);
  const change = changes
    .slice(Math.max(0, count - CHANGES_IN_SIGHT), count)
    .findLast((each) => !areExclusive(each, use));
  // Nothing says when another function runs.
  return change && contains(enclosingScope(change), use) ? change : undefined;
}

const changesTo = perNode((declaration: ts.Node): ts.Node[] =>
  referencesTo(declaration)
    .filter(isWrite)
    .map((target) => assignmentTo(target) ?? wrapped(target))
    .sort((a, b) => a.end - b.end),
);

const certainChangesTo = perNode((declaration: ts.Node): ts.Node[] => {
  const lastUse = referencesTo(declaration).at(-1)?.end ?? 0;
  const isBranching = (node: ts.Node): boolean =>
    ts.isIfStatement(node) || ts.isSwitchStatement(node) || ts.isConditionalExpression(node) || ts.isCatchClause(node);
  return changesTo(declaration).filter((change) => (ts.findAncestor(change, isBranching)?.end ?? lastUse) >= lastUse);
});
