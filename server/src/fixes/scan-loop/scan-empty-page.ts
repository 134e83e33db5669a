import { ts } from 'ts-morph';
import { isRepeatable } from '../../flow/certainty';
import { comparisonOf, negationOf, operatorAround } from '../../flow/comparisons';
import { exits, statementOf, statementsOf } from '../../flow/guards';
import { conditionOf, loopsAround } from '../../flow/loops';
import { memberTrail, type Trail, trailOf } from '../../flow/trail';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { consumersOf, cursorTrail, pageTrail } from '../../patterns/scans/scan-replies';
import { contains, findAll, isFunction, unwrap, wrapped } from '../../syntax/nodes';
import { assignmentTo } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import { variableOf } from '../../syntax/variables';
import { replace, type TextEdit } from '../edits/edit';
import { indentOf, startsLine, styleOf } from '../edits/style';
import { manualFix } from '../fix';
import { cursorReads, cursorTypeOf, isConverted, zeroCode } from './scan-cursor';
import type { ScanFault } from './scan-fault';

/** A test of a page's length that ends the loop when the page is empty. */
interface EarlyEnd {
  loop: ts.IterationStatement;
  test: ts.Expression;
  /** The `break` or `return`. Nothing when the test is in the loop's own condition. */
  exit: ts.Statement | undefined;
  /** False for a test such as `length < 100`, which also ends the loop on a short page. */
  isOnlyEmpty: boolean;
}

export function checkEmptyPage(call: Operation): ScanFault | undefined {
  const [end] = pagedLoops(call).flatMap(({ loop, page }) =>
    memberTrail(page, (name) => name === 'length').reads.flatMap((length) => earlyEnd(loop, length) ?? []),
  );
  return (
    end && {
      message: messages().replies.stopsOnEmptyPage({ command: call.command }),
      fixes: () => [manualFix(messages().replies.passEmptyPages, mend(call, end))],
    }
  );
}

function pagedLoops(call: Operation): { loop: ts.IterationStatement; page: Trail }[] {
  if (call.form === 'iterator') {
    const consumers = call.client.dialect.scanIteratorYields === 'pages' ? consumersOf(call) : [];
    return consumers.flatMap(({ loop, item }) => (loop ? [{ loop, page: item }] : []));
  }
  const loop = loopsAround(call.node)[0]?.node;
  return loop && !isFunction(loop) && cursorUpdate(call) ? [{ loop, page: pageTrail(call) }] : [];
}

/** Where the answered cursor is given to the variable that the scan reads. */
function cursorUpdate(call: Operation): ts.Identifier | undefined {
  const passed = call.args[call.command === 'SCAN' ? 0 : 1]?.node;
  const variable = passed && unwrap(passed);
  const declaration = variableOf(variable);
  const cursor = cursorTrail(call);
  const converted = cursor.reads.flatMap((read) =>
    isConverted(read) && ts.isExpression(read.parent) ? trailOf(read.parent).names : [],
  );
  return declaration && [...cursor.names, ...converted].find((name) => declarationOf(name) === declaration);
}

function earlyEnd(loop: ts.IterationStatement, length: ts.Expression): EarlyEnd | undefined {
  const comparison = comparisonOf(length);
  // A limit that is no literal is a page size.
  const limit = comparison && ts.isNumericLiteral(comparison.other) ? Number(comparison.other.text) : Infinity;
  let holds = comparison ? holdsForZero(comparison.operator, limit) : false;
  const test = comparison?.node ?? negationOf(length) ?? length;
  let condition = wrapped(comparison?.node ?? length);
  while (negationOf(condition) || operatorAround(condition) === (holds ? '||' : '&&')) {
    if (negationOf(condition)) holds = !holds;
    condition = wrapped(condition.parent as ts.Expression);
  }
  const isOnlyEmpty =
    !comparison || holdsForZero(comparison.operator, limit) !== holdsForZero(comparison.operator, limit - 1);
  if (conditionOf(loop) === condition) return holds ? undefined : { loop, test, exit: undefined, isOnlyEmpty };

  const { parent } = condition;
  if (!ts.isIfStatement(parent) || !statementsOf(loop.statement).includes(parent)) return undefined;
  const branch = holds ? parent.thenStatement : parent.elseStatement;
  const exit = branch && (statementsOf(branch).at(-1) ?? branch);
  const leaves = exit && (ts.isBreakStatement(exit) || ts.isReturnStatement(exit));
  return leaves && !skipsEmptyFirst(loop, parent, length) ? { loop, test, exit, isOnlyEmpty } : undefined;
}

function holdsForZero(operator: string, limit: number): boolean {
  const results: Record<string, boolean> = { '<': limit > 0, '<=': limit >= 0, '>': limit < 0, '>=': limit <= 0 };
  return results[operator] ?? (limit === 0) === operator.startsWith('=');
}

/** An earlier `if` on the same length has dealt with the empty page. */
function skipsEmptyFirst(loop: ts.IterationStatement, test: ts.IfStatement, length: ts.Expression): boolean {
  return statementsOf(loop.statement)
    .filter(ts.isIfStatement)
    .some(
      (other) =>
        other.end <= test.pos && exits(other.thenStatement) && other.expression.getText().includes(length.getText()),
    );
}

function mend(call: Operation, end: EarlyEnd): TextEdit[] | undefined {
  const { loop, test, exit } = end;
  const reads = call.form === 'iterator' ? [] : cursorReads(call, cursorTrail(call));
  const testsCursor = (condition: ts.Node | undefined): boolean =>
    !!condition && reads.some((read) => contains(condition, read));
  const { parent } = wrapped(test);
  if (ts.isBinaryExpression(parent)) {
    // Code below the test may rely on the page not being empty.
    const isLast = !exit || contains(statementsOf(loop.statement).at(-1) ?? loop, test);
    const other = contains(parent.left, test) ? parent.right : parent.left;
    return isLast && testsCursor(other) ? [replace(parent, other.getText())] : undefined;
  }
  if (exit) return ts.isForOfStatement(loop) || testsCursor(conditionOf(loop)) ? skipPage(call, end, exit) : undefined;
  const [type, cursor] = [cursorTypeOf(call), cursorUpdate(call)];
  if (!ts.isDoStatement(loop) || parent !== loop || !type || !cursor || reads.some(isConverted)) return undefined;
  return [replace(test, `${cursor.text} !== ${zeroCode(call, type)}`)];
}

/** Turns the `break` into a `continue`, which must not jump over the cursor's update. */
function skipPage(call: Operation, { test, isOnlyEmpty }: EarlyEnd, exit: ts.Statement): TextEdit[] | undefined {
  const isBare = !ts.isBlock(exit.parent) || exit.parent.statements.length === 1;
  if (!isOnlyEmpty || !isBare || !ts.isBreakStatement(exit) || exit.label) return undefined;
  const { semicolon, newline, indent } = styleOf(exit.getSourceFile());
  const cursor = call.form === 'iterator' ? undefined : cursorUpdate(call);
  if (!cursor || cursor.pos < test.pos) return [replace(exit, `continue${semicolon}`)];

  const update = assignmentTo(cursor);
  if (!update || !isKnownAt(update.right, test)) return undefined;
  const outer = indentOf(statementOf(test) ?? test);
  const lines = [update.getText() + semicolon, `continue${semicolon}`].join(newline + outer + indent);
  if (ts.isBlock(exit.parent) && startsLine(exit)) return [replace(exit, lines)];
  const block = `{${newline}${outer}${indent}${lines}${newline}${outer}}`;
  return [replace(ts.isBlock(exit.parent) ? exit.parent : exit, block)];
}

function isKnownAt(value: ts.Expression, place: ts.Node): boolean {
  const inner = unwrap(value);
  const [root] = findAll(inner, ts.isIdentifier);
  const declaration = root && declarationOf(root);
  const isPlain = isRepeatable(ts.isElementAccessExpression(inner) ? inner.expression : inner);
  return isPlain && declaration !== undefined && declaration.end <= place.pos;
}
