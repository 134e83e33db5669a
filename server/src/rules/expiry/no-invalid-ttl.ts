import { ts } from 'ts-morph';
import { EXPIRES } from '../../commands/table';
import { placeOfTtl, wrapValue } from '../../fixes/change-ttl';
import { isWrittenIn } from '../../fixes/edits/options';
import { failureOf } from '../../fixes/failures';
import { type Fix, manualFix, unsafeFix } from '../../fixes/fix';
import { isSurely } from '../../flow/certainty';
import { convertedValue } from '../../flow/conversions';
import { guardsOf } from '../../flow/guards';
import { THROUGH } from '../../flow/origins';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Expiry, Operation } from '../../model/operation';
import { VALUE_WRITES } from '../../patterns/caching/cache-commands';
import { callersOf } from '../../patterns/callers';
import { type Caused, onePerCause } from '../../patterns/causes';
import { testsBefore } from '../../patterns/checks';
import { fractionReader } from '../../patterns/expiry/fractions';
import { isChecked, isOptionalInput, possibleValues } from '../../patterns/expiry/possible-ttls';
import { isMissing } from '../../resolve/conditions';
import { typesOf } from '../../resolve/types-of';
import { numberOf } from '../../resolve/value';
import { isFunction, positionOf, unwrap } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import type { Report, Rule } from '../rule';

type Fault = Pick<Report, 'message' | 'atMost' | 'fixes'>;

export const noInvalidTtl: Rule = {
  id: 'no-invalid-ttl',
  summary: 'A TTL that may be a fraction, or that SET gets as zero, a negative number or undefined.',
  severity: 'warning',
  fix: 'round it',
  seesThrough: true,
  check(context) {
    const faults: Caused<Report>[] = [];
    for (const call of context.operations) {
      const { expiry } = call;
      if (!expiry || expiry.argument.isSpread) continue;
      const fault = fractionFault(context, call, expiry) ?? rangeFault(context, call, expiry);
      if (!fault) continue;
      // The uses of one wrong constant have one cause, unless each has a fix of its own.
      const { node, value } = expiry.argument;
      const isConstant = call.origin === 'direct' && !fault.fixes && value.kind === 'number';
      const cause = isConstant ? context.usage.evaluator.definition(node) : undefined;
      faults.push({ report: { at: placeOfTtl(call, expiry), calls: [call], ...fault }, place: call.name, cause });
    }
    return onePerCause(faults);
  },
};

function fractionFault(context: SourceContext, call: Operation, expiry: Expiry): Fault | undefined {
  const { node } = expiry.argument;
  if (!fractionReader(context)(node)) return undefined;
  if (testsBefore(call.node).some((test) => /\bis(?:Safe)?Integer\b/.test(test.getText()))) return undefined;
  return {
    message: messages().expiry.fractionalTtl({ command: call.command }),
    fixes: () => (isWrittenIn(call, node) ? [roundUp(context, call, node)] : []),
  };
}

/** Zero and negative amounts stay as they are, so the command still fails, or deletes, when no time is left. */
function roundUp(context: SourceContext, call: Operation, ttl: ts.Expression): Fix | undefined {
  const amounts = amountsToRound(context, ttl);
  // The command that was refused now runs: an EXPIRE would end its key, and a `catch` would be left out.
  const keepsResults =
    VALUE_WRITES.has(call.command) &&
    failureOf(call.node) === 'uncaught' &&
    amounts?.every((amount) => isSurely(context.usage, amount, 'number'));
  const edits = amounts?.flatMap((amount) => wrapValue(amount, 'Math.ceil(', ')'));
  return (keepsResults ? unsafeFix : manualFix)(messages().expiry.roundUp, edits);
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
  if (isText || mayBeMissing || isDeclaredEmpty(node) || possibleValues(context, node).some(isMissing))
    return undefined;
  return [node];
}

/** `let ttl;` stays undefined on any path that does not assign it. */
function isDeclaredEmpty(node: ts.Expression): boolean {
  const variable = variableOf(node, ts.isVariableDeclaration);
  return variable !== undefined && !variable.initializer && !variable.type;
}

function rangeFault(context: SourceContext, call: Operation, expiry: Expiry): Fault | undefined {
  // A script may test the TTL first, and a cache takes a missing one for its default.
  if (call.inScript?.conditions.length || call.cache) return undefined;
  const { node, value } = expiry.argument;
  // A wrapper's own tests have been decided for a known value, and may rule out any other.
  const isVetted = call.via.some((hop) => guardsOf(hop.node).length > 0);
  const values = [value, ...(isVetted ? [] : possibleValues(context, node))];
  const isExpire = EXPIRES.has(call.command);
  const rejected = values
    .map(numberOf)
    .find((each) => each !== undefined && (!Number.isFinite(each) || (each <= 0 && !isExpire)));
  const isAbsent = !isExpire && values.some(isMissing);
  const isOptional = !isExpire && !isVetted && isOptionalInput(context, node);
  if ((rejected === undefined && !isAbsent && !isOptional) || isChecked(call, node)) return undefined;
  if (rejected !== undefined) {
    if (value.kind === 'unknown' && isUnusedDefault(context, node)) return undefined;
    return { message: messages().expiry.rejectedTtl({ ttl: rejected, command: call.command }) };
  }
  const spelling = call.options.get(expiry.kind)?.spelling;
  // Where options are in upper case, only SET tests them, and only against undefined.
  const isSent = spelling !== 'lower' && (call.command === 'GETEX' || values.some(({ kind }) => kind === 'null'));
  if (!spelling || isSent || !call.client.dialect.dropsMissingTtlIn.includes(spelling)) {
    return { message: messages().expiry.undefinedTtlFails({ command: call.command }) };
  }
  return {
    message: messages().expiry.undefinedTtlIsDropped,
    // A branch that spells out `undefined` usually means no expiry.
    atMost: isMissing(value) || isOptional ? undefined : 'info',
  };
}

/** A parameter's default, when the function has callers and each passes a value. They are judged by what they pass. */
function isUnusedDefault(context: SourceContext, ttl: ts.Expression): boolean {
  const parameter = variableOf(unwrap(ttl), ts.isParameter);
  if (!parameter?.initializer || !isFunction(parameter.parent)) return false;
  const given = callersOf(context, parameter.parent).map((call) => call.arguments[positionOf(parameter)]);
  return given.length > 0 && given.every((each) => each && context.usage.evaluator.evaluate(each).kind !== 'undefined');
}
