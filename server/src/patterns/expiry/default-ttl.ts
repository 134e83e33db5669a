import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { convertedValue } from '../../flow/conversions';
import type { Expiry } from '../../model/operation';
import type { Evaluator } from '../../resolve/evaluator';
import { asWritten, type Placed } from '../../resolve/frames';
import { numberOf } from '../../resolve/value';
import { calleeName, isAccess } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';

const MAX_DEPTH = 12;
const UNSET = 'unset';

/** The seconds of a TTL while the environment does not set it, as in `Number(process.env.TTL ?? 3600)`. */
export function secondsByDefault({ kind, argument: { node, evaluator } }: Expiry): number | undefined {
  const amount = amountOf(evaluator, { node, frame: evaluator.frame }, 0);
  if (typeof amount !== 'number' || kind.endsWith('AT')) return undefined;
  return kind === 'PX' ? amount / 1000 : amount;
}

function amountOf(evaluator: Evaluator, placed: Placed, depth: number): number | typeof UNSET | undefined {
  const { node: written, frame } = asWritten(placed);
  const value = evaluator.evaluate(written, frame);
  if (value.kind !== 'unknown' || depth > MAX_DEPTH) return numberOf(value);
  const of = (node: ts.Expression | undefined): ReturnType<typeof amountOf> =>
    node && amountOf(evaluator, { node, frame }, depth + 1);
  const node = evaluator.definition(value.node);
  if (node !== value.node) return of(node);
  if (isAccess(node) && isEnvironment(node.expression)) return UNSET;
  const element = variableOf(node, ts.isBindingElement);
  if (element && isEnvironment(element.parent.parent.initializer)) return of(element.initializer) ?? UNSET;
  if (isBinary(node, '??', '||')) return of(node.left) === UNSET ? of(node.right) : undefined;
  if (ts.isConditionalExpression(node)) return of(node.condition) === UNSET ? of(node.whenFalse) : undefined;
  if (isBinary(node, '*')) {
    const [left, right] = [of(node.left), of(node.right)];
    return typeof left === 'number' && typeof right === 'number' ? left * right : undefined;
  }
  const isParsed = ts.isCallExpression(node) && /^(?:Number\.)?parse(?:Int|Float)$/.test(calleeName(node));
  return of(isParsed ? node.arguments[0] : convertedValue(node));
}

function isEnvironment(node: ts.Expression | undefined): boolean {
  return node?.getText() === 'process.env';
}
