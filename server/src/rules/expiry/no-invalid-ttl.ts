import { ts } from 'ts-morph';
import { EXPIRES } from '../../commands/table';
import { isTtlEditable, placeOfTtl, wrapValue } from '../../fixes/change-ttl';
import { type Fix, safeFix, unsafeFix } from '../../fixes/fix';
import { isSurely } from '../../flow/certainty';
import { convertedValue } from '../../flow/conversions';
import { THROUGH } from '../../flow/origins';
import { sourcesOf } from '../../flow/sources';
import { messages } from '../../messages';
import type { Expiry, RedisCall } from '../../model/call';
import type { SourceContext } from '../../model/context';
import { testsBefore } from '../../patterns/checks';
import { fractionReader, isNeverNegative } from '../../patterns/expiry/fractions';
import { typesOf } from '../../resolve/types-of';
import { numberOf, type Value } from '../../resolve/value';
import { accessedName, isAccess, unwrap } from '../../syntax/nodes';
import { isReassigned, referencesTo } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import type { Report, Rule } from '../rule';

type Fault = Pick<Report, 'message' | 'atMost' | 'fixes'>;

export const noInvalidTtl: Rule = {
  id: 'no-invalid-ttl',
  summary: 'A TTL that may be a fraction, or that SET gets as zero, a negative number or undefined.',
  severity: 'warning',
  fix: 'round it',
  *check(context) {
    for (const call of context.calls) {
      const { expiry } = call;
      if (!expiry || expiry.argument.isSpread) continue;
      const fault = fractionFault(context, call, expiry) ?? rangeFault(context, call, expiry);
      if (fault) yield { at: placeOfTtl(call, expiry), calls: [call], ...fault };
    }
  },
};

function fractionFault(context: SourceContext, call: RedisCall, expiry: Expiry): Fault | undefined {
  const { node } = expiry.argument;
  if (!fractionReader(context)(node)) return undefined;
  if (testsBefore(call.node).some((test) => /\bis(?:Safe)?Integer\b/.test(test.getText()))) return undefined;
  return {
    message: messages().expiry.fractionalTtl({ command: call.command }),
    fixes: () => (isTtlEditable(call, expiry) ? [roundUp(context, call, node)] : []),
  };
}

/** Zero and negative amounts stay as they are, so the command still fails, or deletes, when no time is left. */
function roundUp(context: SourceContext, call: RedisCall, ttl: ts.Expression): Fix | undefined {
  const amounts = amountsToRound(context, ttl);
  // EXPIRE refuses -0.5, but deletes the key once that is rounded.
  const mayDelete = (amount: ts.Expression): boolean => EXPIRES.has(call.command) && !isNeverNegative(context, amount);
  const isSafe = amounts?.every((amount) => isSurely(context.usage, amount, 'number') && !mayDelete(amount));
  const edits = amounts?.flatMap((amount) => wrapValue(amount, 'Math.ceil(', ')'));
  return (isSafe ? safeFix : unsafeFix)(messages().expiry.roundUp, edits);
}

function amountsToRound(context: SourceContext, written: ts.Expression): ts.Expression[] | undefined {
  const node = unwrap(written);
  const inner = convertedValue(node);
  if (inner) return amountsToRound(context, inner);
  // Each branch is rounded on its own, since another may be undefined.
  if (ts.isConditionalExpression(node)) {
    const amounts = THROUGH.branches(node)
      .filter(fractionReader(context))
      .map((each) => amountsToRound(context, each));
    return amounts.every((each) => each !== undefined) ? amounts.flat() : undefined;
  }
  const definition = context.usage.evaluator.definition(node);
  const isText = convertedValue(definition) !== undefined || ts.isStringLiteralLike(definition);
  const mayBeMissing = typesOf(context.usage, node)?.some((type) => type !== 'number');
  if (isText || mayBeMissing || isDeclaredEmpty(node) || possibleValues(context, node).some(isNothing))
    return undefined;
  return [node];
}

/** `let ttl;` stays undefined on any path that does not assign it. */
function isDeclaredEmpty(node: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  return (
    declaration !== undefined && ts.isVariableDeclaration(declaration) && !declaration.initializer && !declaration.type
  );
}

function rangeFault(context: SourceContext, call: RedisCall, expiry: Expiry): Fault | undefined {
  const { node, value } = expiry.argument;
  const values = [value, ...possibleValues(context, node)];
  const isExpire = EXPIRES.has(call.command);
  const rejected = values
    .map(numberOf)
    .find((each) => each !== undefined && (!Number.isFinite(each) || (each <= 0 && !isExpire)));
  const isMissing = !isExpire && values.some(isNothing);
  const isOptional = !isExpire && isOptionalInput(context, node);
  if ((rejected === undefined && !isMissing && !isOptional) || isChecked(call, node)) return undefined;
  if (rejected !== undefined) {
    return {
      message: messages().expiry.rejectedTtl({ ttl: rejected, command: call.command }),
    };
  }
  const spelling = call.options.get(expiry.kind)?.spelling;
  if (!spelling || !call.client.dialect.dropsMissingTtlIn.includes(spelling)) {
    return {
      message: messages().expiry.undefinedTtlFails({ command: call.command }),
    };
  }
  return {
    message: messages().expiry.undefinedTtlIsDropped,
    // A branch that spells out `undefined` usually means no expiry.
    atMost: isNothing(value) || isOptional ? undefined : 'info',
  };
}

/** The values that the source spells out for an expression: its branches, its fallback, or a parameter's default. */
function possibleValues({ usage: { evaluator } }: SourceContext, expression: ts.Expression): Value[] {
  const found = new Set([evaluator.definition(expression)]);
  for (const node of found) {
    const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
    if ((declaration && isReassigned(declaration)) || evaluator.evaluate(node).kind !== 'unknown') continue;
    for (const next of [...untestedChoices(node), ...THROUGH.defaults(node)]) found.add(evaluator.definition(next));
  }
  return [...found].map((node) => evaluator.evaluate(node));
}

/** The choices that their own condition does not look at: `ttl` is tested in `ttl || 60` and in `ttl > 0 ? ttl : 60`. */
function untestedChoices(node: ts.Expression): ts.Expression[] {
  if (!ts.isConditionalExpression(node)) return THROUGH.fallbacks(node).slice(1);
  const tested = sourcesOf(node.condition);
  return THROUGH.branches(node).filter((choice) => ![...sourcesOf(choice)].some((source) => tested.has(source)));
}

function isNothing({ kind }: Value): boolean {
  return kind === 'undefined' || kind === 'null';
}

/** An input such as `ttl?: number`, `{ ttl }` or `options?.ttl`, which nothing else in its function looks at. */
function isOptionalInput({ usage }: SourceContext, node: ts.Expression): boolean {
  const root = isAccess(node) ? node.expression : node;
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  if (!declaration || !(ts.isParameter(declaration) || ts.isBindingElement(declaration))) return false;
  const input = ts.isParameter(declaration) ? declaration : ts.walkUpBindingElementsAndPatterns(declaration);
  const uses = referencesTo(declaration);
  if (!ts.isParameter(input) || (root === node && declaration.initializer)) return false;
  const isOtherMember = ({ parent }: ts.Node): boolean =>
    isAccess(node) && isAccess(parent) && accessedName(parent) !== accessedName(node);
  if (!uses.every((use) => use === root || isOtherMember(use))) return false;
  return typesOf(usage, node)?.includes('undefined') ?? (ts.isOptionalChain(node) && !!input.questionToken);
}

/** Whether a condition on the way to the call looks at anything that the TTL is made from. */
function isChecked(call: RedisCall, ttl: ts.Expression): boolean {
  const tested = sourcesOf([call.node, ttl].flatMap((node) => testsBefore(node)));
  const members = new Set([...tested].filter(isAccess).map((member) => member.getText()));
  return [...sourcesOf(ttl)].some(
    (source) => tested.has(source) || (isAccess(source) && members.has(source.getText())),
  );
}
