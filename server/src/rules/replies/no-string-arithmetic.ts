import { ts } from 'ts-morph';
import { does, factsOf } from '../../commands/table';
import { convertToNumber } from '../../fixes/convert-reply';
import { isBinary } from '../../flow/arithmetic';
import { operatorAround } from '../../flow/comparisons';
import { guardsOf } from '../../flow/guards';
import { callTaking } from '../../flow/step-forward';
import { memberTrail, pastFallbacks, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { handedReply } from '../../patterns/replies/handed-replies';
import { withElements } from '../../patterns/replies/parsed-replies';
import { numericKind } from '../../patterns/values/numbers';
import { calledName, contains, positionOf, unwrap } from '../../syntax/nodes';
import { isWrite } from '../../syntax/references';
import { referencesToName, variableOf } from '../../syntax/variables';
import type { Report, Rule } from '../rule';

export const noStringArithmetic: Rule = {
  id: 'no-string-arithmetic',
  summary: 'A reply that is text, added to a number.',
  severity: 'warning',
  fix: 'convert it with Number',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.operations) {
      if (!repliesWithText(call)) continue;
      const texts = textsIn(call, pastFallbacks(handedReply(context, call).plain));
      for (const read of [...texts.reads, ...texts.names.flatMap(increasedAfter)]) {
        const other = addedTo(read);
        if (!other || reported.has(read) || !isNumber(context, other) || isTypeTested(read, texts)) continue;
        reported.add(read);
        const fixes: Report['fixes'] = () => [convertToNumber(read)];
        yield { at: read, message: messages().replies.textInSum({ command: call.command }), fixes, callerFixes: fixes };
      }
    }
  },
};

function repliesWithText({ command, form, client }: Operation): boolean {
  const { serializesValues, hasNumericScores, hasNumericIncrements } = client.dialect;
  if (serializesValues || client.isRestricted || form === 'variant' || form === 'iterator') return false;
  const { type } = factsOf(command);
  if (/^Z(?:M?SCORE|INCRBY)$/.test(command) || (type === 'zset' && does(command, 'take'))) return !hasNumericScores;
  if (command.endsWith('INCRBYFLOAT')) return !hasNumericIncrements;
  return command === 'GETSET' || (type !== 'stream' && does(command, 'get', 'take'));
}

function textsIn({ command }: Operation, reply: Trail): Trail {
  if (command === 'HGETALL') return pastFallbacks(memberTrail(reply, (name) => name !== 'length'));
  return factsOf(command).reply || command === 'ZMSCORE' ? withElements(reply) : reply;
}

/** The `count` of a `count += 1` that is the next change of a variable. */
function increasedAfter(name: ts.Identifier): ts.Identifier[] {
  const next = referencesToName(name).find((use) => use.pos >= name.end && isWrite(use));
  return next && operatorAround(next) === '+=' ? [next] : [];
}

function addedTo(read: ts.Expression): ts.Expression | undefined {
  const { parent } = read;
  if (!isBinary(parent, '+', '+=')) return undefined;
  return parent.left === read ? parent.right : parent.left;
}

function isNumber({ usage }: SourceContext, expression: ts.Expression): boolean {
  if (numericKind(usage, expression)) return true;
  // A running total starts as a number: `let total = 0`, or the first parameter of `reduce(..., 0)`.
  const declaration = variableOf(unwrap(expression));
  if (!declaration || (!ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration))) return false;
  const fold = ts.isParameter(declaration) && positionOf(declaration) === 0 && callTaking(declaration.parent);
  const start = fold && calledName(fold) === 'reduce' ? fold.arguments[1] : declaration.initializer;
  return start !== undefined && ts.isNumericLiteral(start);
}

function isTypeTested(read: ts.Expression, { reads }: Trail): boolean {
  const tests = reads.filter(({ parent }) => ts.isTypeOfExpression(parent));
  return guardsOf(read).some(({ condition }) => tests.some((test) => contains(condition, test)));
}
