import { ts } from 'ts-morph';
import { commentsIn, type TextEdit } from '../../edits/edit';
import { styleOf } from '../../edits/style';
import { findAll } from '../../project/syntax';
import type { Expiry, RedisCall } from '../../redis/call';
import { numberOf } from '../../resolve/value';
import { labelOf, namesTimedEntry } from '../names';
import { manualFix, type Rule, type SourceContext, unsafeFix } from '../rule';
import { plainDuration } from '../wording';
import { isTtlEditable, placeOfTtl, replaceValue, wrapValue } from './ttl-argument';

export const maxTtl: Rule = {
  id: 'max-ttl',
  summary: 'A TTL that is longer than the limit, which is 3 hours by default.',
  severity: 'hint',
  fix: 'lower it to the limit',
  *check(context) {
    const limit = context.settings.limits.maxTtlSeconds;
    for (const call of context.calls) {
      const { expiry } = call;
      if (!expiry || expiry.kind.endsWith('AT')) continue;
      const perSecond = expiry.kind === 'PX' ? 1000 : 1;
      const seconds = expiry.seconds ?? (amountBeforeJitter(context, expiry.argument.node) ?? 0) / perSecond;
      if (!Number.isFinite(seconds) || seconds <= limit) continue;
      const isFixable = expiry.seconds !== undefined && isTtlEditable(call, expiry);
      yield {
        at: placeOfTtl(call, expiry),
        calls: [call],
        message: `A TTL of ${plainDuration(seconds)} keeps cold and stale entries in memory. Stay within ${plainDuration(limit)}, or raise limits.maxTtlSeconds.`,
        fixes: () => [
          (needsJudgement(call, expiry) ? manualFix : unsafeFix)(
            `Lower the TTL to ${plainDuration(limit)}`,
            isFixable ? lower(expiry, limit * perSecond) : undefined,
          ),
        ],
      };
    }
  },
};

/** A shorter claim, token or window changes what the application does, and a comment beside the TTL would turn false. */
function needsJudgement({ keys, options }: RedisCall, { argument: { node } }: Expiry): boolean {
  const hasComment = /^[^\n'"`]*\/[/*]/.test(node.getSourceFile().text.slice(node.end, node.end + 200));
  return options.has('NX') || hasComment || keys.some((key) => namesTimedEntry(labelOf(key)));
}

/** The fixed part of `86400 + Math.floor(Math.random() * 600)`. */
function amountBeforeJitter({ usage: { evaluator } }: SourceContext, node: ts.Expression): number | undefined {
  const sum = evaluator.definition(node);
  if (!ts.isBinaryExpression(sum) || sum.operatorToken.kind !== ts.SyntaxKind.PlusToken) return undefined;
  const jitter = evaluator.definition(sum.right).getText();
  const onlyAdds = /random/i.test(jitter) && !jitter.includes('-');
  return onlyAdds ? numberOf(evaluator.evaluate(sum.left)) : undefined;
}

function lower({ argument: { node, value } }: Expiry, amount: number): TextEdit[] | undefined {
  // A named constant may have other uses, so it is capped here and left as it is.
  const isNamed = findAll(node, ts.isIdentifier).length > 0 || commentsIn(node).length > 0;
  if (value.kind === 'number')
    return isNamed ? wrapValue(node, 'Math.min(', `, ${amount})`) : replaceValue(node, `${amount}`);
  return isNamed
    ? wrapValue(node, 'String(Math.min(Number(', `), ${amount}))`)
    : replaceValue(node, styleOf(node.getSourceFile()).quote(`${amount}`));
}
