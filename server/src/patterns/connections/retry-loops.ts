import { ts } from 'ts-morph';
import { statementsOf } from '../../flow/guards';
import { conditionOf, loopsAround } from '../../flow/loops';
import { variablesIn } from '../../flow/sources';
import {
  calleeName,
  contains,
  enclosingFunction,
  findAll,
  findOwn,
  isAssignment,
  methodCall,
  perNode,
} from '../../syntax/nodes';
import { RETRY_HELPER } from '../vocabulary/work-names';

/** The loop, or the callback of a retry helper, that runs a call again when it fails. */
export function retryAround(call: ts.CallExpression): ts.Node | undefined {
  const [loop] = loopsAround(call);
  if (!loop) {
    const callback = enclosingFunction(call);
    const helper = callback && (methodCall(callback.parent)?.name ?? calleeName(callback.parent));
    return helper && RETRY_HELPER.test(helper) ? callback : undefined;
  }
  if (!ts.isIterationStatement(loop.node, false)) return undefined;
  const attempt = attemptOf(loop.node);
  return attempt && contains(attempt.tryBlock, call) && !takesNewItem(loop.node, call) ? loop.node : undefined;
}

/** The `try` that ends a loop when it succeeds, and lets it go on when it fails. */
const attemptOf = perNode((loop: ts.IterationStatement): ts.TryStatement | undefined => {
  const body = ts.isBlock(loop.statement) ? statementsOf(loop.statement) : [loop.statement];
  const attempt = body.find(ts.isTryStatement);
  const onFailure = attempt?.catchClause?.block;
  if (!attempt || !onFailure || onFailure.statements.some((last) => endsLoop(last) || ts.isThrowStatement(last)))
    return undefined;
  const skipsRest = findOwn(onFailure, ts.isContinueStatement).length > 0;
  const onSuccess = [...attempt.tryBlock.statements, ...(skipsRest ? body.slice(body.indexOf(attempt) + 1) : [])];
  return onSuccess.some((statement) => endsLoop(statement) || setsFlagOf(loop, statement)) ? attempt : undefined;
});

function endsLoop(statement: ts.Statement): boolean {
  return ts.isReturnStatement(statement) || ts.isBreakStatement(statement);
}

function setsFlagOf(loop: ts.IterationStatement, statement: ts.Statement): boolean {
  const condition = conditionOf(loop);
  if (!condition || !ts.isExpressionStatement(statement) || !isAssignment(statement.expression)) return false;
  const { left, right } = statement.expression;
  return (
    /^(?:true|false)$/.test(right.getText()) &&
    findAll(condition, ts.isIdentifier).some(({ text }) => text === left.getText())
  );
}

/** A loop over servers or keys tries something else each time. */
function takesNewItem(loop: ts.IterationStatement, call: ts.CallExpression): boolean {
  if (!ts.isForOfStatement(loop) && !ts.isForInStatement(loop)) return false;
  return variablesIn(call).some((variable) => contains(loop, variable));
}
