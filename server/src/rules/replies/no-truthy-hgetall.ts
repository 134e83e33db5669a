import { ts } from 'ts-morph';
import { insertAt, replace, type TextEdit } from '../../fixes/edits/edit';
import { openingParenthesis, standsAlone } from '../../fixes/edits/parentheses';
import { type Fix, manualFix } from '../../fixes/fix';
import { negationOf, nullComparisonOf, operatorAround } from '../../flow/comparisons';
import { isTested } from '../../flow/guards';
import { isPresenceTest } from '../../flow/presence';
import { chained } from '../../flow/step-forward';
import { fallbackFor, pastFallbacks, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { makesNoDifference, meansMissing, noticesEmptiness } from '../../patterns/replies/empty-hashes';
import { replyTrail } from '../../patterns/replies/reply-trail';
import { isAccess, unwrap, wrapped } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const noTruthyHgetall: Rule = {
  id: 'no-truthy-hgetall',
  summary: 'A test of whether HGETALL found anything, on a client that answers `{}` for a missing key.',
  severity: 'warning',
  fix: 'test its size',
  *check(context) {
    for (const call of context.operations) {
      if (call.command !== 'HGETALL' || call.client.dialect.missingHash !== 'empty') continue;
      // With `?.` or a `catch`, the test has something else to find.
      if (ts.isOptionalChain(call.node) || chained(wrapped(call.node), 'catch')) continue;
      const hash = replyTrail(call);
      const tests = hash.reads.filter((read) => isPresenceTest(read) && !makesNoDifference(hash, read));
      if (tests.length === 0 || noticesEmptiness(pastFallbacks(hash))) continue;
      yield {
        calls: [call],
        message: messages().replies.truthyHash,
        fixes: () => [testSizes(call, hash, tests)],
      };
    }
  },
};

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
