import { ts } from 'ts-morph';
import { insertAt, replace, type TextEdit } from '../../fixes/edits/edit';
import { openingParenthesis, standsAlone } from '../../fixes/edits/parentheses';
import { type Fix, manualFix } from '../../fixes/fix';
import { negationOf, nullComparisonOf, operatorAround, wholeCondition } from '../../flow/comparisons';
import { callableAround } from '../../flow/functions';
import { isTested } from '../../flow/guards';
import { isPresenceTest } from '../../flow/presence';
import { chained } from '../../flow/step-forward';
import { fallbackFor, pastFallbacks, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { type Caused, onePerCause } from '../../patterns/causes';
import { makesNoDifference, meansMissing, noticesEmptiness } from '../../patterns/replies/empty-hashes';
import { isReplyUntouched } from '../../patterns/replies/reply-levels';
import { replyTrail } from '../../patterns/replies/reply-trail';
import { isAccess, unwrap, wrapped } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

export const noTruthyHgetall: Rule = {
  id: 'no-truthy-hgetall',
  summary: 'A test of whether HGETALL found anything, on a client that answers `{}` for a missing key.',
  severity: 'warning',
  fix: 'test its size',
  seesThrough: true,
  check: (context) => onePerCause([...faultsIn(context)]),
};

function* faultsIn({ operations }: SourceContext): Iterable<Caused<Report>> {
  for (const call of operations) {
    if (call.command !== 'HGETALL' || call.client.dialect.missingHash !== 'empty') continue;
    // With `?.` or a `catch`, the test has something else to find.
    if (ts.isOptionalChain(call.node) || chained(wrapped(call.node), 'catch') || !isReplyUntouched(call)) continue;
    const hash = replyTrail(call);
    const tests = hash.reads.filter((read) => isPresenceTest(read) && !makesNoDifference(hash, read));
    if (tests.length === 0 || noticesEmptiness(pastFallbacks(hash))) continue;
    // Of `hash === undefined || hash === null`, it is enough to mend the last.
    const lastTests = [...new Map(tests.map((test) => [wholeCondition(test), test])).values()];
    const fixes: Report['fixes'] = () => [testSizes(call, hash, lastTests)];
    // The fault is the caller's test, whatever it passes. One edit of the wrapper mends all its callers.
    const wrapper = call.via[0] && callableAround(call.via[0].node);
    const calls = wrapper ? [] : [call];
    const report = { at: call.name, calls, message: messages().replies.truthyHash, fixes, callerFixes: fixes };
    yield { report, place: call.name, cause: wrapper };
  }
}

function testSizes(call: Operation, hash: Trail, tests: ts.Expression[]): Fix | undefined {
  // A command that fails in a pipeline leaves no reply, and an index may lie past the end of a list.
  const mayHaveFailed = call.batch !== undefined && call.client.dialect.batchReplies === 'pairs';
  const mayBeNull = mayHaveFailed || tests.some((test) => isAccess(unwrap(test))) || hash.names.some(mayHoldNull);
  const edits = tests.map((test) => testSize(test, mayBeNull));
  return manualFix(
    messages().replies.testFieldCount,
    edits.every((each) => each !== undefined) ? edits.flat() : undefined,
  );
}

/** The test for null then stays, for the compiler and for the variable's other values. */
function mayHoldNull({ parent }: ts.Identifier): boolean {
  if (ts.isParameter(parent)) return parent.parent.parameters[0] !== parent;
  if (!ts.isVariableDeclaration(parent)) return true;
  const source = parent.initializer && unwrap(parent.initializer);
  const isElement = source !== undefined && (isAccess(source) || ts.isCallExpression(source));
  return isElement || /\b(?:null|undefined)\b/.test(parent.getText());
}

function testSize(test: ts.Expression, mayBeNull: boolean): TextEdit[] | undefined {
  const reply = unwrap(test);
  const isName = ts.isIdentifier(reply);
  const code = reply.getText();
  const size = `Object.keys(${code}).length`;
  const negation = negationOf(test);
  const doubleNegation = negation && negationOf(negation);
  const isMissing = meansMissing(test) && !doubleNegation;
  const replaced = doubleNegation ?? negation ?? nullComparisonOf(test)?.node ?? test;
  const fallback = replaced === test && !isTested(test) ? fallbackFor(test) : undefined;
  if (mayBeNull && !isName) return undefined;
  if (fallback) {
    // The value is needed a second time, and `a || b || c` has more than one fallback.
    if (!isName || !standsAlone(fallback)) return undefined;
    const guard = mayBeNull ? `${code} && ` : '';
    return [insertAt(test.getStart(), `${guard}${size} > 0 ? `), replace(fallback.operatorToken, ':')];
  }
  // `hash && use(hash)` would give false where it gave the reply's type.
  if (replaced === test && !isTested(test)) return undefined;
  const guard = !mayBeNull ? '' : isMissing ? `!${code} || ` : `!!${code} && `;
  const sizeTest = `${isTested(replaced) && !negationOf(replaced) ? guard.replace('!!', '') : guard}${size} ${isMissing ? '===' : '>'} 0`;
  const isOperand =
    ts.isConditionalExpression(replaced.parent) || (!guard && /^(?:&&|\|\|)$/.test(operatorAround(replaced)));
  const written = standsAlone(replaced) || isOperand ? sizeTest : `${openingParenthesis(replaced)}${sizeTest})`;
  return [replace(replaced, written)];
}
