import { ts } from 'ts-morph';
import { contains, isFunction, perNode, unwrap } from '../syntax/nodes';
import { isBinary, operatorOf } from './arithmetic';
import { assertedBy, callMadeBy, neverReturns } from './stopping-calls';

/** A condition, and whether it is true or false wherever the guarded code runs. */
export interface Guard {
  condition: ts.Expression;
  holds: boolean;
}

/** Of a block's early exits only the first and the nearest count, so that a function with thousands stays linear. */
const EXITS_IN_SIGHT = 40;

/**
 * What is known on reaching `node`: from `if`, `?:`, `&&`, `||`, loop conditions, earlier exits and assertions.
 * Negations are unwrapped, and conditions are split wherever each part is known. By default it stops at the function.
 * `from` leaves out the conditions that have ended by a position.
 */
export function guardsOf(node: ts.Node, { crossFunctions = false, from = 0, stops = provenStops } = {}): Guard[] {
  const guards: Guard[] = [];
  for (
    let child = node;
    child.parent && (crossFunctions || child === node || !isFunction(child));
    child = child.parent
  ) {
    const own = branchGuard(child.parent, child);
    guards.push(
      ...(own ? split(own) : stopsBefore(child, from, stops)).filter(({ condition }) => condition.end > from),
    );
  }
  return guards;
}

/** What must hold for the second node to run, beyond what holds for the first. */
export function guardsBetween(first: ts.Node, second: ts.Node): Guard[] {
  const [early, late] = first.end < second.end ? [first, second] : [second, first];
  // Whatever comes before the place where their paths part guards both.
  const parting = ts.findAncestor(early, ({ parent }) => !parent || contains(parent, late));
  const reach = { crossFunctions: true, from: parting?.pos };
  const known = new Set(guardsOf(first, reach).map(({ condition }) => condition));
  return guardsOf(second, reach).filter(({ condition }) => !known.has(condition));
}

/** Whether no run of the function reaches both nodes: they are in different branches, or the first is followed by an exit. */
export function areExclusive(a: ts.Node, b: ts.Node): boolean {
  const [first, second] = a.pos <= b.pos ? [a, b] : [b, a];
  if (isFinallyOf(first, second)) return false;
  for (let child = first; child.parent && !isFunction(child); child = child.parent) {
    const { parent } = child;
    if (!contains(parent, second)) {
      if (ts.isStatement(child) && !ts.isIfStatement(parent) && statementsOf(parent).slice(-1).some(leavesFunction))
        return true;
      if (ts.isIfStatement(parent) && child !== parent.expression && leavesFunction(child as ts.Statement)) return true;
      continue;
    }
    if (ts.isIfStatement(parent)) return child === parent.thenStatement;
    if (ts.isConditionalExpression(parent)) return child === parent.whenTrue;
    return ts.isCaseBlock(parent) && statementsOf(child).slice(-1).some(exits);
  }
  return false;
}

/** Whether the second node is in a `finally` that runs however the code round the first is left. */
function isFinallyOf(first: ts.Node, second: ts.Node): boolean {
  const shared = ts.findAncestor(first, (node) => contains(node, second));
  return !!shared && ts.isTryStatement(shared) && !!shared.finallyBlock && contains(shared.finallyBlock, second);
}

/** Whether control never goes on to the next statement. */
export function exits(statement: ts.Statement): boolean {
  return endsWith(statement, (last) => leavesFunction(last) || ts.isBreakOrContinueStatement(last));
}

function leavesFunction(statement: ts.Statement): boolean {
  return endsWith(statement, (last) => ts.isReturnStatement(last) || ts.isThrowStatement(last) || neverReturns(last));
}

function endsWith(statement: ts.Statement | undefined, test: (last: ts.Statement) => boolean): boolean {
  if (!statement) return false;
  if (ts.isBlock(statement)) return endsWith(statement.statements.at(-1), test);
  if (ts.isIfStatement(statement))
    return endsWith(statement.thenStatement, test) && endsWith(statement.elseStatement, test);
  return test(statement);
}

/** The statements directly in a block, a file or a `case`. */
export function statementsOf(node: ts.Node): readonly ts.Statement[] {
  return (node as Partial<ts.Block>).statements ?? [];
}

/** The statements of one block, from the one that holds `first` to the one that holds `last`. Otherwise none. */
export function statementsSpanning(first: ts.Node, last: ts.Node): ts.Statement[] {
  const block = statementOf(first)?.parent;
  const siblings = block && contains(block, last) ? statementsOf(block) : [];
  return siblings.slice(countEndedBy(siblings, first.pos), countEndedBy(siblings, last.pos) + 1);
}

/** The statement that `node` is part of, within its function. Nothing in an arrow function without braces. */
export function statementOf(node: ts.Node): ts.Statement | undefined {
  const found = ts.findAncestor(
    node,
    (ancestor) => ts.isStatement(ancestor) || (ancestor !== node && isFunction(ancestor)),
  );
  return found && ts.isStatement(found) && !isFunction(found) ? found : undefined;
}

/** Whether only the truth of this expression's value is used. */
export function isTested(node: ts.Expression): boolean {
  const { parent } = node;
  if (ts.isParenthesizedExpression(parent)) return isTested(parent);
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken;
  if (ts.isIfStatement(parent) || ts.isWhileStatement(parent) || ts.isDoStatement(parent)) return true;
  if (ts.isConditionalExpression(parent) || ts.isForStatement(parent)) return parent.condition === node;
  if (ts.isCallExpression(parent)) return parent.expression !== node && parent.expression.getText() === 'Boolean';
  return isBinary(parent, '&&', '||') && isTested(parent);
}

function branchGuard(parent: ts.Node, child: ts.Node): Guard | undefined {
  if (ts.isIfStatement(parent) && child !== parent.expression) {
    return { condition: parent.expression, holds: child === parent.thenStatement };
  }
  if (ts.isConditionalExpression(parent) && child !== parent.condition) {
    return { condition: parent.condition, holds: child === parent.whenTrue };
  }
  if (isBinary(parent, '&&', '||') && child === parent.right) {
    return { condition: parent.left, holds: operatorOf(parent) === '&&' };
  }
  if (ts.isWhileStatement(parent) && child === parent.statement) return { condition: parent.expression, holds: true };
  const isInFor = ts.isForStatement(parent) && child === parent.statement;
  return isInFor && parent.condition ? { condition: parent.condition, holds: true } : undefined;
}

function stopsBefore(node: ts.Node, from: number, stops: Stops): Guard[] {
  if (statementsOf(node.parent).length === 0) return [];
  const all = stops(node.parent);
  const [start, end] = [countEndedBy(all, from), countEndedBy(all, node.pos)];
  const firstEnd = Math.min(end, start + EXITS_IN_SIGHT);
  const inSight = [...all.slice(start, firstEnd), ...all.slice(Math.max(firstEnd, end - EXITS_IN_SIGHT), end)];
  return inSight.flatMap(({ guards }) => guards);
}

/** How many of some ranges, which are in source order, have ended by a position. */
export function countEndedBy(ranges: readonly { end: number }[], position: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.end ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The statements of a block that only let some runs go on, with what holds for those. */
type Stops = (block: ts.Node) => { guards: Guard[]; end: number }[];

export function stopsBy(guardsLeftBy: (statement: ts.Statement) => Guard[]): Stops {
  return perNode((block: ts.Node) =>
    statementsOf(block)
      .map((statement) => ({ guards: guardsLeftBy(statement).flatMap(split), end: statement.end }))
      .filter(({ guards }) => guards.length > 0),
  );
}

const provenStops = stopsBy(guardsAfter);

/** What a statement proves for those that follow it. */
export function guardsAfter(statement: ts.Statement): Guard[] {
  if (!ts.isIfStatement(statement)) {
    const call = callMadeBy(statement);
    const condition = call && assertedBy(call);
    return condition ? [{ condition, holds: true }] : [];
  }
  const { expression: condition, thenStatement, elseStatement } = statement;
  if (exits(thenStatement)) return [{ condition, holds: false }];
  return elseStatement && exits(elseStatement) ? [{ condition, holds: true }] : [];
}

function split({ condition: written, holds }: Guard): Guard[] {
  const condition = unwrap(written);
  if (ts.isPrefixUnaryExpression(condition) && condition.operator === ts.SyntaxKind.ExclamationToken) {
    return split({ condition: condition.operand, holds: !holds });
  }
  if (isBinary(condition, holds ? '&&' : '||')) {
    return [condition.left, condition.right].flatMap((part) => split({ condition: part, holds }));
  }
  return [{ condition, holds }];
}

export function isEndless(loop: ts.IterationStatement): boolean {
  if (ts.isForStatement(loop)) return loop.condition === undefined;
  return (ts.isWhileStatement(loop) || ts.isDoStatement(loop)) && /^(?:true|1)$/.test(loop.expression.getText());
}
