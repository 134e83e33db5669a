import { ts } from 'ts-morph';
import { operatorOf } from '../../flow/arithmetic';
import { hasNoEffect, isRepeatable, isSameAt, isSurely } from '../../flow/certainty';
import { destinationOf } from '../../flow/destinations';
import { areExclusive, countEndedBy, type Guard, guardsBetween, statementOf, statementsOf } from '../../flow/guards';
import { functionBehind } from '../../flow/origins';
import { variablesIn } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { numberOf } from '../../resolve/value';
import { contains, enclosingScope, findAll, isAccess, isInvocation, unwrap, walk } from '../../syntax/nodes';
import { isReassigned, isWrite, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { historyOf } from '../keys/key-history';

const FORMATS = /^(?:JSON\.stringify|Date)$|\.(?:toString|toISOString|getTime)$/;
const SIMPLE_WRITE = /^(?:P?EXPIRE|P?SETEX|SET|HSET|SADD|ZADD|INCR)$/;

/** A write and its EXPIRE, laid out plainly enough for the EXPIRE to be moved up to the write. */
export interface Pair {
  writeStatement: ts.Statement;
  expireStatement: ts.Statement;
  /** The `if` whose whole work is the EXPIRE. */
  soleIf: ts.IfStatement | undefined;
  /** Whether the EXPIRE, or its `if`, is the very next statement. */
  isAdjacent: boolean;
  /** What runs between the two: nothing with an effect, only other Redis commands, or anything. */
  between: 'nothing' | 'commands' | 'work';
  /** Whether the EXPIRE's key and TTL are sure to be the same when they are read before the write. */
  isSteady: boolean;
  /** `created` is when the write's reply says that the key is new, and `asked` when some other condition holds. */
  when: 'always' | 'created' | 'asked';
}

export function readPair(context: SourceContext, write: Operation, expire: Operation): Pair | undefined {
  const [writeStatement, expireStatement] = [statementOf(write.node), statementOf(expire.node)];
  if (!writeStatement || !expireStatement || !isLoneCall(expireStatement, expire.node)) return undefined;
  if (ts.isAwaitExpression(expire.node.parent) && !destinationOf(write.node).isAwaited) return undefined;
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
  const between = workBetween(context, siblings.slice(from, to + 1), write, expire);
  const ttlAndFlags = expire.args.slice(1).map(({ node }) => node);
  const isSteady =
    isSteadyKey(context, write, expire, writeStatement) &&
    ttlAndFlags.every((node) => isSameAt(context.usage, node, writeStatement));
  if (!when || expire.args.some(({ node, isSpread }) => isSpread || isSetFrom(node, writeStatement, expire)))
    return undefined;
  // A statement in between may change a field, or be the assertion that makes the TTL a number.
  const isNumber = expire.expiry && isSurely(context.usage, expire.expiry.argument.node, 'number');
  if (between !== 'nothing' && !(isSteady && isNumber)) return undefined;
  // An exit that hides in a `try`, a `switch` or a nested `if` is a condition too.
  const hasHiddenExit = siblings
    .slice(from, to + 1)
    .flatMap((statement) => findAll(statement, isExit))
    .some(
      (exit) =>
        exit.pos >= write.node.end &&
        exit.end <= expireStatement.pos &&
        !isBehind(exit, guardsBetween(write.node, expire.node)),
    );
  return hasHiddenExit ? undefined : { writeStatement, expireStatement, soleIf, isAdjacent, between, isSteady, when };
}

export function isLoneCall(statement: ts.Statement, call: ts.CallExpression): boolean {
  const outer = ts.isAwaitExpression(call.parent) ? call.parent : call;
  return ts.isExpressionStatement(statement) && statement.expression === outer;
}

function workBetween(
  context: SourceContext,
  statements: ts.Statement[],
  write: Operation,
  expire: Operation,
): Pair['between'] {
  const { expression, binding } = destinationOf(write.node);
  const taker = binding ? expression.parent : expression;
  const effects: ts.Node[] = [];
  for (const statement of statements) {
    walk(statement, (node) => {
      if (node.end <= write.node.end || node.pos >= expire.node.pos || contains(taker, node)) return 'skip';
      if (contains(node, expire.node) || (!ts.isExpression(node) && !ts.isIterationStatement(node, false)))
        return undefined;
      // A test of the reply, such as `(await set()) === 'OK'`, does nothing more than its other side.
      const isTest =
        ts.isParenthesizedExpression(node) || ts.isBinaryExpression(node) || ts.isPrefixUnaryExpression(node);
      if (isTest && contains(node, taker)) return undefined;
      if (!hasNoEffect(node) && !areExclusive(node, expire.node)) effects.push(node);
      return 'skip';
    });
  }
  const isCommand = (node: ts.Node): boolean => {
    const call = context.index.at(ts.isAwaitExpression(node) ? node.expression : node);
    return call !== undefined && SIMPLE_WRITE.test(call.command) && call.node.arguments.every(hasNoEffect);
  };
  return effects.length === 0 ? 'nothing' : effects.every(isCommand) ? 'commands' : 'work';
}

/** Whether the EXPIRE names the key that was written, and reading its name once less changes nothing. */
function isSteadyKey({ usage }: SourceContext, write: Operation, { key }: Operation, place: ts.Node): boolean {
  if (!key) return false;
  const node = unwrap(key.node);
  const fn = ts.isCallExpression(node) ? functionBehind(usage, node.expression) : undefined;
  const builder = fn?.body;
  // Work that the write's own arguments do or wait for may change a field or a list that the key is made of.
  const isQuiet =
    write.args.every((argument) => argument.node === write.key?.node || onlyReads(argument.node)) &&
    findAll(place, ts.isAwaitExpression).length <= 1;
  const isPrimitive = (part: ts.Expression): boolean => isSurely(usage, part, 'string', 'number');
  const parts = builder && ts.isCallExpression(node) ? [...node.arguments] : partsIn(node);
  if (!isQuiet && !ts.isIdentifier(node) && !parts.every(isPrimitive)) return false;
  if (isSameAt(usage, node, place)) return true;
  if (!isQuiet && [node, fn ?? []].flat().some((part) => findAll(part, isFieldRead).length > 0)) return false;
  if (builder && (!hasNoEffect(builder) || /\b(?:Date|random)\b/.test(builder.getText()))) return false;
  const inputs = builder && ts.isCallExpression(node) ? [...node.arguments] : [node];
  const isChangedElsewhere = (variable: ts.Node): boolean =>
    isReassigned(variable) &&
    (enclosingScope(variable) !== enclosingScope(place) ||
      referencesTo(variable).some((use) => isWrite(use) && enclosingScope(use) !== enclosingScope(place)));
  return inputs.every(isRepeatable) && ![...inputs, builder ?? []].flat().flatMap(variablesIn).some(isChangedElsewhere);
}

function isFieldRead(node: ts.Node): node is ts.Node {
  return isAccess(node) || ts.isBindingElement(node);
}

/** What a template or a sum turns into text each time that it is evaluated. */
function partsIn(expression: ts.Expression): ts.Expression[] {
  const node = unwrap(expression);
  if (ts.isTemplateExpression(node)) return node.templateSpans.flatMap((span) => partsIn(span.expression));
  return ts.isBinaryExpression(node) ? [node.left, node.right].flatMap(partsIn) : [node];
}

function onlyReads(node: ts.Node): boolean {
  if (hasNoEffect(node)) return true;
  const mayHoldReads = isInvocation(node)
    ? FORMATS.test(node.expression.getText())
    : ts.isObjectLiteralExpression(node) || ts.isPropertyAssignment(node) || ts.isPropertyAccessExpression(node);
  return mayHoldReads && !ts.forEachChild(node, (child) => !onlyReads(child));
}

/** Whether an expression reads a variable that gets its value from the write's statement on, as its reply does. */
function isSetFrom(node: ts.Expression, writeStatement: ts.Statement, expire: Operation): boolean {
  const isBetween = (place: ts.Node): boolean =>
    contains(writeStatement.parent, place) && place.pos >= writeStatement.pos && place.end <= expire.node.end;
  return variablesIn(node).some(
    (variable) =>
      isBetween(variable) || (isReassigned(variable) && referencesTo(variable).filter(isWrite).some(isBetween)),
  );
}

function conditionBetween(context: SourceContext, write: Operation, expire: Operation): Pair['when'] | undefined {
  if (guardsBetween(expire.node, write.node).length > 0) return undefined;
  const [guard, ...others] = guardsBetween(write.node, expire.node);
  if (!guard) return 'always';
  return others.length === 0 && meansCreated(context, write, guard) ? 'created' : 'asked';
}

function meansCreated({ usage }: SourceContext, write: Operation, { condition, holds }: Guard): boolean {
  const { uses, binding } = destinationOf(write.node);
  const variable = variableOf(binding);
  if (variable && isReassigned(variable)) return false;
  const isReply = (node: ts.Expression): boolean => uses.some((use) => unwrap(use) === unwrap(node));
  const isSet = write.command.startsWith('SET');
  // With GET, the reply is the old value.
  if (write.options.has('GET')) return false;
  if (isReply(condition)) return isSet && holds;
  if (!ts.isBinaryExpression(condition)) return false;

  const other = isReply(condition.left) ? condition.right : isReply(condition.right) ? condition.left : undefined;
  if (!other) return false;
  const operator = operatorOf(condition);
  const isEqual = /^[=!]==?$/.test(operator) ? operator.startsWith('=') === holds : undefined;
  const value = usage.evaluator.evaluate(other);
  if (isSet)
    return isEqual !== undefined && repliesOf(write)[isEqual ? 0 : 1] === value.node.getText().replace(/['"`]/g, "'");
  const step = write.command === 'INCRBY' ? write.args[1]?.node : undefined;
  if (step) return isEqual === true && sameExpression(step, other);
  if (write.command !== 'INCR') return false;
  const test = other === condition.right && holds ? `${operator} ${numberOf(value)}` : '';
  return (isEqual === true && numberOf(value) === 1) || test === '<= 1' || test === '< 2';
}

/** The code of what a SET or a SETNX answers when it writes, and when it is refused. */
function repliesOf({ command, client }: Operation): string[] {
  if (command === 'SET') return ["'OK'", 'null'];
  const { booleanReplies } = client.dialect;
  return booleanReplies === undefined ? [] : booleanReplies ? ['true', 'false'] : ['1', '0'];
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
