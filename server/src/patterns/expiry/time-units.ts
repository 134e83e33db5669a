import { ts } from 'ts-morph';
import { factorsOf, isBinary, operatorOf } from '../../flow/arithmetic';
import { CHOICES, foldBack, functionBehind, THROUGH, type Way } from '../../flow/origins';
import { perAnalysis, type SourceContext } from '../../model/context';
import { numberOf } from '../../resolve/value';
import { accessedName, calleeName, isAccess, methodCall, perNode, unwrap } from '../../syntax/nodes';
import { assignmentTo, isReassigned, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { MENTIONS_RANDOM, MENTIONS_TOKEN } from '../vocabulary/data-names';
import { MILLISECOND, SECOND, type Time, timeOfName } from '../vocabulary/time-names';

const KEEPS_UNIT = /^(?:Math\.(?:floor|ceil|round|trunc|abs)|(?:Number\.)?parse(?:Int|Float))$/;
/** A second, a minute, an hour, a day and a week. */
const MILLISECOND_FACTORS = new Set([1000, 60_000, 3_600_000, 86_400_000, 604_800_000]);
/** A smaller factor scales an amount, as in `ttl * 2`. A larger one may change its unit. */
const SMALLEST_CONVERSION = 24;
/** Three years in seconds: no timestamp in use is smaller. */
const SMALLEST_TIMESTAMP = 1e8;

/** What names and arithmetic show of the time that an expression holds. */
export const timeReader = perAnalysis((context: SourceContext) => {
  const timeOf = foldBack<Time>(context.usage, {}, (node, behind) => {
    const time = read(node, behind);
    const amount = Math.abs(amountOf(node) ?? Infinity);
    return amount > 1 && amount < SMALLEST_TIMESTAMP ? { ...time, role: 'duration' } : time;
  });
  const amountOf = (node: ts.Expression): number | undefined => numberOf(context.usage.evaluator.evaluate(node));

  function read(node: ts.Expression, behind: (...ways: Way[]) => Time[]): Time {
    if (THROUGH.conversions(node).some(isNewDate)) return { unit: MILLISECOND, role: 'timestamp' };
    const parts = behind(THROUGH.await, THROUGH.conversions, ...CHOICES);
    if (parts.length > 0) return agreed(parts);
    if (isBinary(node, '+', '-')) return ofSum(node);
    if (isBinary(node, '*', '/')) return ofProduct(node);
    if (isBinary(node, '|')) return timeOf(node.left);
    if (ts.isCallExpression(node)) return ofCall(node, () => agreed(behind(THROUGH.calls)));
    const name = ts.isIdentifier(node) ? node.text : isAccess(node) ? accessedName(node) : undefined;
    return name === undefined ? {} : ofName(node, name, behind(THROUGH.names, THROUGH.defaults));
  }

  /** How a name was worked out says more than what it is called. */
  function ofName(node: ts.Expression, name: string, sources: Time[]): Time {
    const declaration = variableOf(node);
    if (declaration && isConvertedInPlace(declaration)) return {};
    const isTokenExpiry = name === 'exp' && isAccess(node) && MENTIONS_TOKEN.test(node.getText());
    const named: Time = isTokenExpiry ? { unit: SECOND, role: 'timestamp' } : timeOfName(name);
    const worked = agreed(sources);
    // `SECONDS = 1000` is the length of its unit.
    const unit = named.unit !== MILLISECOND && named.unit === amountOf(node) ? undefined : named.unit;
    // People call the result of any sum about expiry `ttl`.
    const role = named.role === 'duration' && sources.length > 0 ? undefined : named.role;
    return { unit: worked.unit ?? unit, role: worked.role ?? role };
  }

  function ofCall(node: ts.CallExpression, returned: () => Time): Time {
    const [callee, method] = [calleeName(node), methodCall(node)?.name];
    const [first] = node.arguments;
    if (KEEPS_UNIT.test(callee)) return first ? timeOf(first) : {};
    if (callee === 'Math.min' || callee === 'Math.max') return agreed(node.arguments.map(timeOf));
    if (/^Date\.(?:now|parse|UTC)$/.test(callee) || method === 'getTime')
      return { unit: MILLISECOND, role: 'timestamp' };
    if (method === 'unix' && !first) return { unit: SECOND, role: 'timestamp' };
    // The tokens of Moment and Day.js for Unix time.
    const format = method === 'format' && first && ts.isStringLiteralLike(first) ? first.text : undefined;
    if (format === 'X' || format === 'x') return { unit: format === 'X' ? SECOND : MILLISECOND, role: 'timestamp' };
    const command = context.index.at(node)?.command;
    if (command)
      return /^P?TTL$/.test(command) ? { unit: command === 'TTL' ? SECOND : MILLISECOND, role: 'duration' } : {};
    // A setting that is read by its name.
    if (/^get/.test(method ?? '') && first && ts.isStringLiteralLike(first)) return timeOfName(first.text);

    const name = method ?? callee;
    // `seconds(5)` takes seconds, and may give anything.
    const named = first && /^(?:seconds|minutes|hours|days)$/.test(name) ? {} : timeOfName(name);
    const worked = returned();
    // A helper that answers in the unit of its parameter, such as one that adds jitter, works for any unit.
    const parameter = functionBehind(context.usage, node.expression)?.parameters[0]?.name.getText() ?? '';
    if (first && worked.unit !== undefined && worked.unit === timeOfName(parameter).unit) {
      return { unit: timeOf(first).unit, role: worked.role === 'timestamp' ? worked.role : undefined };
    }
    return { unit: worked.unit ?? named.unit, role: worked.role ?? (first ? undefined : named.role) };
  }

  function ofSum(node: ts.BinaryExpression): Time {
    const [left, right] = [timeOf(node.left), timeOf(node.right)];
    const { unit } = agreed([{ unit: left.unit }, { unit: right.unit }]);
    if (operatorOf(node) === '-') {
      if (right.role === 'timestamp') return { unit, role: 'duration' };
      return { unit, role: right.role === 'duration' ? left.role : undefined };
    }
    const stamp = [left, right].find(({ role }) => role === 'timestamp');
    if (stamp) return { unit: stamp.unit ?? unit, role: 'timestamp' };
    return { unit, role: left.role === right.role ? left.role : undefined };
  }

  function ofProduct(node: ts.BinaryExpression): Time {
    const { above, below } = factorsOf(node);
    const divisor = below.reduce((product, each) => product * (amountOf(each) ?? NaN), 1);
    const numbers = above.filter((each) => timeOf(each).unit === undefined).flatMap((each) => amountOf(each) ?? []);
    const scale = numbers.reduce((product, each) => product * each, 1) / divisor;
    const unknowns = above.filter((each) => amountOf(each) === undefined);
    const units = above.flatMap((each) => timeOf(each).unit ?? []);
    const role = unknowns.length === 1 && unknowns[0] ? timeOf(unknowns[0]).role : undefined;
    if (Number.isNaN(scale)) return {};

    if (units.length > 0) {
      const unit = Math.min(...units);
      // The unknown factor of `seconds * factor` may be a thousand.
      const isOpen = unknowns.some((each) => timeOf(each).unit === undefined && !isRandom(each));
      if (isOpen && unit !== MILLISECOND) return {};
      const isScaled = scale > 1 / SMALLEST_CONVERSION && scale < SMALLEST_CONVERSION;
      if (isScaled || (unit === MILLISECOND && scale >= 1 && divisor === 1)) return { unit, role };
      const isThousandfold = unit === SECOND && divisor === 1 && numbers.includes(1000);
      return { unit: isThousandfold ? MILLISECOND : unit / scale, role };
    }
    // `Math.random() * 1000` is an amount of jitter, in any unit.
    if (above.some(isRandom)) return {};
    const hasThousand = numbers.some((each) => MILLISECOND_FACTORS.has(each));
    if (divisor === 1000)
      return { unit: numbers.length === 0 || (hasThousand && scale > 1) ? SECOND : undefined, role };
    return { unit: hasThousand && divisor < SMALLEST_CONVERSION ? MILLISECOND : undefined, role };
  }

  return timeOf;
});

/** What several amounts say, where none of them says otherwise. */
function agreed(times: Time[]): Time {
  const sole = <T>(values: (T | undefined)[]): T | undefined => {
    const [only, ...others] = new Set(values.filter((value) => value !== undefined));
    return others.length === 0 ? only : undefined;
  };
  const role = sole(times.map((time) => time.role));
  // A small number may be only the bound or the fallback of a timestamp.
  const isDoubtful = role === 'duration' && times.some((time) => time.role === undefined);
  return { unit: sole(times.map(({ unit }) => unit)), role: isDoubtful ? undefined : role };
}

function isNewDate(node: ts.Expression): boolean {
  const inner = unwrap(node);
  return ts.isNewExpression(inner) && inner.expression.getText() === 'Date';
}

function isRandom(node: ts.Expression): boolean {
  return MENTIONS_RANDOM.test(node.getText());
}

/** After `ttlMs /= 1000` the name no longer tells the unit. */
const isConvertedInPlace = perNode(
  (declaration: ts.Node): boolean =>
    isReassigned(declaration) &&
    referencesTo(declaration).some((use) => /[*/(-]/.test(assignmentTo(use)?.getText() ?? '')),
);
