import { ts } from 'ts-morph';
import { chosenClause } from '../resolve/conditions';
import { Evaluator } from '../resolve/evaluator';
import { exits, guardsOf } from './guards';

/** Whether the values of one call of a function keep a place in it from being reached. */
export function isRuledOut(evaluator: Evaluator, node: ts.Node, fn: ts.Node): boolean {
  const guards = guardsOf(node, { crossFunctions: true, from: fn.pos });
  if (guards.some(({ condition, holds }) => evaluator.holds(condition) === !holds)) return true;
  const isPassedBy = (each: ts.Node): boolean => ts.isCaseOrDefaultClause(each) && !mayRun(evaluator, each);
  return ts.findAncestor(node, (each) => (each === fn ? 'quit' : isPassedBy(each))) !== undefined;
}

function mayRun(evaluator: Evaluator, clause: ts.CaseOrDefaultClause): boolean {
  const { clauses, parent } = clause.parent;
  const start = chosenClause(parent, (part) => evaluator.evaluate(part));
  if (start === undefined) return true;
  const own = clauses.indexOf(clause);
  return start !== -1 && start <= own && !clauses.slice(start, own).some(({ statements }) => statements.some(exits));
}
