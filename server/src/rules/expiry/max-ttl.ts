import { ts } from 'ts-morph';
import { placeOfTtl, replaceValue } from '../../fixes/change-ttl';
import { commentsIn } from '../../fixes/edits/comments';
import { replace, type TextEdit } from '../../fixes/edits/edit';
import { isWrittenIn } from '../../fixes/edits/options';
import { styleOf } from '../../fixes/edits/style';
import { type Fix, manualFix } from '../../fixes/fix';
import { lifetimeFix } from '../../fixes/lifetime-fix';
import { isBinary } from '../../flow/arithmetic';
import { originsOf, THROUGH } from '../../flow/origins';
import { variablesIn } from '../../flow/sources';
import { messages } from '../../messages';
import type { Expiry, Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { MENTIONS_RANDOM, namesPeriod } from '../../patterns/vocabulary/data-names';
import { numberOf } from '../../resolve/value';
import { isReassigned, referencesTo } from '../../syntax/references';
import { isExported, variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

export const maxTtl: Rule = {
  id: 'max-ttl',
  summary: 'A TTL that is longer than the limit, which is 3 hours by default.',
  severity: 'hint',
  fix: 'lower it to the limit',
  seesThrough: true,
  *check(context) {
    const limit = context.settings.limits.maxTtlSeconds;
    for (const call of context.operations) {
      const { expiry } = call;
      if (!expiry || expiry.kind.endsWith('AT')) continue;
      const perSecond = expiry.kind === 'PX' ? 1000 : 1;
      const seconds = expiry.seconds ?? longestAmount(context, expiry.argument.node) / perSecond;
      if (!Number.isFinite(seconds) || seconds <= limit) continue;
      const isFixable = expiry.seconds !== undefined && isWrittenIn(call, expiry.argument.node);
      yield {
        at: placeOfTtl(call, expiry),
        calls: [call],
        message: messages().expiry.longTtl({ seconds, limit }),
        fixes: () => (isFixable ? [lower(context, call, expiry, limit * perSecond)] : []),
      };
    }
  },
};

function longestAmount(context: SourceContext, node: ts.Expression): number {
  const { usage } = context;
  const sides = originsOf(usage, usage.evaluator.definition(node), [THROUGH.branches]);
  const amountOf = (side: ts.Expression): number =>
    numberOf(usage.evaluator.evaluate(side)) ?? amountBeforeJitter(context, side) ?? 0;
  return Math.max(0, ...sides.map(amountOf));
}

/** The fixed part of `86400 + Math.floor(Math.random() * 600)`. */
function amountBeforeJitter({ usage: { evaluator } }: SourceContext, node: ts.Expression): number | undefined {
  const sum = evaluator.definition(node);
  if (!isBinary(sum, '+')) return undefined;
  const jitter = evaluator.definition(sum.right).getText();
  const onlyAdds = MENTIONS_RANDOM.test(jitter) && !jitter.includes('-');
  return onlyAdds ? numberOf(evaluator.evaluate(sum.left)) : undefined;
}

function lower(context: SourceContext, call: Operation, expiry: Expiry, amount: number): Fix | undefined {
  const { node, value } = expiry.argument;
  const title = messages().expiry.lowerTtl({ seconds: context.settings.limits.maxTtlSeconds });
  const code = value.kind === 'number' ? `${amount}` : styleOf(context.file).quote(`${amount}`);
  const written = ownConstantOf(node) ?? node;
  if (commentsIn(written).length > 0) return undefined;
  const edits: TextEdit[] = written === node ? replaceValue(node, code) : [replace(written, code)];

  const variables = variablesIn(written);
  // A name that lost its last use would fail a build that forbids unused names.
  if (variables.some((variable) => referencesTo(variable).length < 2)) return undefined;
  const isManual = variables.length > 0 || /\bthis\b/.test(written.getText()) || [node, written].some(hasCommentBeside);
  return isManual ? manualFix(title, edits) : lifetimeFix(context, call, title, edits);
}

/** The value of a constant that only this TTL reads, and whose name stays true with another value. */
function ownConstantOf(node: ts.Expression): ts.Expression | undefined {
  const constant = variableOf(node, ts.isVariableDeclaration);
  if (!constant || namesPeriod(constant.name.getText()) || isReassigned(constant)) return undefined;
  return !isExported(constant) && referencesTo(constant).length === 1 ? constant.initializer : undefined;
}

/** Such a comment usually gives the duration, and would turn false. */
function hasCommentBeside(node: ts.Node): boolean {
  const { text } = node.getSourceFile();
  const statement = ts.findAncestor(node, ts.isStatement) ?? node;
  const isIntroduced = ts.getLeadingCommentRanges(text, statement.pos) !== undefined;
  return isIntroduced || /^[^\n'"`]*\/[/*]/.test(text.slice(node.end, node.end + 200));
}
