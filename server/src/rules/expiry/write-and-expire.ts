import { ts } from 'ts-morph';
import { countEndedBy, type Guard, guardsOf, statementOf, statementsOf } from '../../flow/guards';
import { replyOf } from '../../flow/replies';
import { sameExpression } from '../../flow/sameness';
import { contains, findAll, isAssignment, unwrap } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { isReassigned } from '../../resolve/references';
import { declarationOf } from '../../resolve/scopes';
import { numberOf } from '../../resolve/value';
import type { SourceContext } from '../rule';
import { historyOf } from './key-history';

const WAS_SET = /^(?:1|true|['"]OK['"])$/;
const WAS_REFUSED = /^(?:0|false|null)$/;
const PURE_FUNCTION = /^(?:Math\.\w+|Number(?:\.\w+)?|String|parseInt|Date\.now)$/;

/** A write and its EXPIRE, laid out plainly enough for the EXPIRE to be moved up to the write. */
export interface Pair {
  writeStatement: ts.Statement;
  expireStatement: ts.Statement;
  /** The `if` whose whole work is the EXPIRE. */
  soleIf: ts.IfStatement | undefined;
  /** Whether the EXPIRE, or its `if`, is the very next statement. */
  isAdjacent: boolean;
  /** `created` is when the write's reply says that the key is new, and `asked` when some other condition holds. */
  when: 'always' | 'created' | 'asked';
}

export function readPair(context: SourceContext, write: RedisCall, expire: RedisCall): Pair | undefined {
  const [writeStatement, expireStatement] = [statementOf(write.node), statementOf(expire.node)];
  if (!writeStatement || !expireStatement || !isLoneCall(expireStatement, expire.node)) return undefined;
  if (ts.isAwaitExpression(expire.node.parent) && !replyOf(write.node).isAwaited) return undefined;
  if (!write.key || historyOf(context, write, write.key).later[0] !== expire) return undefined;

  const siblings = statementsOf(writeStatement.parent);
  let holder: ts.Node = expireStatement;
  while (holder.parent !== writeStatement.parent && (ts.isBlock(holder.parent) || ts.isIfStatement(holder.parent)))
    holder = holder.parent;
  if (siblings.length === 0 || holder.parent !== writeStatement.parent) return undefined;
  const [from, to] = [countEndedBy(siblings, writeStatement.pos), countEndedBy(siblings, holder.pos)];

  const when = conditionBetween(context, write, expire);
  const soleIf = ifAround(expireStatement);
  const isAdjacent = siblings[from + 1] === (soleIf ?? expireStatement);
  if (!when || !canMoveUp(expire, writeStatement, isAdjacent)) return undefined;
  // An exit that hides in a `try`, a `switch` or a nested `if` is a condition too.
  const hasHiddenExit = siblings
    .slice(from, to + 1)
    .flatMap((statement) => findAll(statement, isExit))
    .some(
      (exit) =>
        exit.pos >= write.node.end && exit.end <= expireStatement.pos && !isBehind(exit, guardsBetween(write, expire)),
    );
  return hasHiddenExit ? undefined : { writeStatement, expireStatement, soleIf, isAdjacent, when };
}

/** What must hold for the second call to run, beyond what holds for the first. */
export function guardsBetween(first: RedisCall, second: RedisCall): Guard[] {
  const [early, late] = first.name.pos < second.name.pos ? [first.node, second.node] : [second.node, first.node];
  // Whatever comes before the place where their paths part guards both.
  const parting = ts.findAncestor(early, ({ parent }) => !parent || contains(parent, late));
  const reach = { crossFunctions: true, from: parting?.pos };
  const known = new Set(guardsOf(first.node, reach).map(({ condition }) => condition));
  return guardsOf(second.node, reach).filter(({ condition }) => !known.has(condition));
}

export function isLoneCall(statement: ts.Statement, call: ts.CallExpression): boolean {
  const outer = ts.isAwaitExpression(call.parent) ? call.parent : call;
  return ts.isExpressionStatement(statement) && statement.expression === outer;
}

/** Whether an expression only reads variables, so that it can be worked out a little earlier. */
export function isPure(node: ts.Node): boolean {
  const acts = (inner: ts.Node): inner is ts.Node =>
    ts.isAwaitExpression(inner) ||
    isAssignment(inner) ||
    ts.isPostfixUnaryExpression(inner) ||
    (ts.isCallExpression(inner) && !PURE_FUNCTION.test(inner.expression.getText()));
  return findAll(node, acts).length === 0;
}

function conditionBetween(context: SourceContext, write: RedisCall, expire: RedisCall): Pair['when'] | undefined {
  if (guardsBetween(expire, write).length > 0) return undefined;
  const [guard, ...others] = guardsBetween(write, expire);
  if (!guard) return 'always';
  return others.length === 0 && meansCreated(context, write, guard) ? 'created' : 'asked';
}

function meansCreated({ usage }: SourceContext, write: RedisCall, { condition, holds }: Guard): boolean {
  const { uses, binding } = replyOf(write.node);
  const variable = binding && ts.isIdentifier(binding) ? declarationOf(binding) : undefined;
  if (variable && isReassigned(variable)) return false;
  const isReply = (node: ts.Expression): boolean => uses.some((use) => unwrap(use) === unwrap(node));
  const isSet = write.command.startsWith('SET');
  if (isReply(condition)) return isSet && holds;
  if (!ts.isBinaryExpression(condition)) return false;

  const other = isReply(condition.left) ? condition.right : isReply(condition.right) ? condition.left : undefined;
  if (!other) return false;
  const operator = condition.operatorToken.getText();
  const isEqual = /^[=!]==?$/.test(operator) ? operator.startsWith('=') === holds : undefined;
  const value = usage.evaluator.evaluate(other);
  if (isSet) return isEqual !== undefined && (isEqual ? WAS_SET : WAS_REFUSED).test(value.node.getText());
  const step = write.command === 'INCRBY' ? write.args[1]?.node : undefined;
  if (step) return isEqual === true && sameExpression(step, other);
  if (write.command !== 'INCR') return false;
  const test = other === condition.right && holds ? `${operator} ${numberOf(value)}` : '';
  return (isEqual === true && numberOf(value) === 1) || test === '<= 1' || test === '< 2';
}

function canMoveUp(expire: RedisCall, writeStatement: ts.Statement, isAdjacent: boolean): boolean {
  return expire.args.every(({ node, isSpread, value }, index) => {
    const declarations = findAll(node, ts.isIdentifier).flatMap((name) => declarationOf(name) ?? []);
    const isLate = (declaration: ts.Node): boolean =>
      declaration.pos >= writeStatement.pos && contains(writeStatement.parent, declaration);
    if (isSpread || declarations.some(isLate)) return false;
    return isAdjacent || value.kind === 'number' || ((index === 0 || isPure(node)) && !declarations.some(isReassigned));
  });
}

function ifAround(statement: ts.Statement): ts.IfStatement | undefined {
  const branch = statementsOf(statement.parent).length === 1 ? statement.parent : statement;
  const { parent } = branch;
  return parent && ts.isIfStatement(parent) && !parent.elseStatement ? parent : undefined;
}

function isExit(node: ts.Node): node is ts.Statement {
  return ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isBreakOrContinueStatement(node);
}

function isBehind(exit: ts.Node, guards: Guard[]): boolean {
  const choice = ts.findAncestor(exit, ts.isIfStatement);
  return choice !== undefined && guards.some(({ condition }) => contains(choice.expression, condition));
}
