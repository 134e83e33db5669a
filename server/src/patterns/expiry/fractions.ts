import { ts } from 'ts-morph';
import { factorsOf, isBinary, operatorOf } from '../../flow/arithmetic';
import { lastChangeBefore } from '../../flow/changes';
import { CHOICES, foldBack, THROUGH } from '../../flow/origins';
import { perAnalysis, type SourceContext } from '../../model/context';
import { numberOf } from '../../resolve/value';
import { calleeName, isAssignment } from '../../syntax/nodes';

/** Whether the arithmetic that can be seen in an expression may leave a fraction. */
export const fractionReader = perAnalysis((context: SourceContext) => {
  const amountOf = (node: ts.Expression): number | undefined => numberOf(context.usage.evaluator.evaluate(node));

  const mayBeFraction: (node: ts.Expression) => boolean = foldBack(context.usage, false, (node, behind) => {
    const amount = amountOf(node);
    if (amount !== undefined) return Number.isFinite(amount) && !Number.isInteger(amount);
    const callee = calleeName(node);
    if (callee === 'Math.random') return true;
    if (ts.isCallExpression(node) && /^Math\.(?:min|max|abs)$/.test(callee)) return node.arguments.some(mayBeFraction);
    const change = ts.isIdentifier(node) ? lastChangeBefore(node) : undefined;
    if (change) return isAssignment(change) && (operatorOf(change) === '/=' || mayBeFraction(change.right));
    if (isBinary(node, '*', '/')) return leavesFraction(node);
    const sources = behind(THROUGH.conversions, ...CHOICES, THROUGH.names, THROUGH.calls);
    if (sources.length > 0) return sources.includes(true);
    return isBinary(node, '+', '-') && (mayBeFraction(node.left) || mayBeFraction(node.right));
  });

  function leavesFraction(product: ts.BinaryExpression): boolean {
    const { above, below } = factorsOf(product);
    // A BigInt divides without a remainder.
    if ([...above, ...below].some((each) => isBigInt(context.usage.evaluator.definition(each)))) return false;
    const unknowns = above.filter((each) => amountOf(each) === undefined);
    if (unknowns.some(mayBeFraction)) return true;
    const divisor = below.reduce((result, each) => result * (amountOf(each) ?? NaN), 1);
    // `(time - (time % 60)) / 60` divides evenly.
    if (below.length > 0 && unknowns.some((each) => each.getText().includes('%'))) return false;
    return !Number.isInteger(above.reduce((result, each) => result * knownFactorOf(each), 1) / divisor);
  }

  /** What a factor is certainly a multiple of: 1000 for a name that holds `seconds * 1000`. */
  function knownFactorOf(node: ts.Expression): number {
    const { above, below } = factorsOf(context.usage.evaluator.definition(node));
    return amountOf(node) ?? (below.length > 0 ? 1 : above.reduce((result, each) => result * (amountOf(each) ?? 1), 1));
  }

  return mayBeFraction;
});

function isBigInt(node: ts.Expression): boolean {
  return ts.isBigIntLiteral(node) || calleeName(node) === 'BigInt';
}
