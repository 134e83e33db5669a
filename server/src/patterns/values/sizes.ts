import { ts } from 'ts-morph';
import type { RedisUsage } from '../../model/usage';
import { numberOf, partsOf, type StringPart, textOf, type Value } from '../../resolve/value';
import { calleeName, methodCall } from '../../syntax/nodes';

/** Each question looks at no more than this many expressions, since constants can nest and repeat without end. */
const MAX_STEPS = 20_000;

const REENCODES = /^(?:String|btoa|encodeURIComponent|Buffer\.from)$/;
const ALLOCATES = /^(?:Buffer\.alloc(?:Unsafe)?|(?:crypto\.)?randomBytes)$/;

/** What a call turns into text or bytes without making it shorter. */
export function reencoded(node: ts.Expression): ts.Expression | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  if (REENCODES.test(calleeName(node))) return node.arguments[0];
  const method = methodCall(node);
  return method?.name === 'toString' && node.arguments.length < 2 ? method.receiver : undefined;
}

/** The fewest bytes that a string can have. An unknown part counts as none. */
export function leastBytes(usage: RedisUsage, parts: StringPart[]): number {
  const { evaluator } = usage;
  let steps = 0;
  const amount = (node: ts.Expression | undefined): number => (node && numberOf(evaluator.evaluate(node))) ?? 0;
  const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size, 0);
  const open = new Set<ts.Node>();

  const ofParts = (list: StringPart[]): number =>
    sum(list.map((part) => (typeof part === 'string' ? Buffer.byteLength(part) : ofCall(evaluator.definition(part)))));
  const ofText = (node: ts.Expression): number => ofParts(partsOf(evaluator.evaluate(node)));

  function ofJson(value: Value): number {
    if (open.has(value.node) || ++steps > MAX_STEPS) return 0;
    if (value.kind !== 'array' && value.kind !== 'object') return ofParts(partsOf(value));
    open.add(value.node);
    const members =
      value.kind === 'array' ? value.elements : [...value.properties.values()].map((each) => each.value());
    const names = value.kind === 'object' ? [...value.properties.keys()] : [];
    const size = ofParts(names) + sum(members.map((member) => ofJson(member) + 1));
    open.delete(value.node);
    return size;
  }

  function ofCall(node: ts.Expression): number {
    if (!ts.isCallExpression(node) || open.has(node) || ++steps > MAX_STEPS) return 0;
    open.add(node);
    const size = measure(node);
    open.delete(node);
    return size;
  }

  function measure(call: ts.CallExpression): number {
    const [first, second] = call.arguments;
    const [name, method] = [calleeName(call), methodCall(call)];
    if (ALLOCATES.test(name)) return amount(first);
    if (method?.name === 'repeat') return ofText(method.receiver) * amount(first);
    if (method?.name === 'padEnd' || method?.name === 'padStart') return amount(first);
    if (name === 'JSON.stringify') {
      const isFiltered = second && !/^(?:null|undefined)$/.test(evaluator.evaluate(second).kind);
      return first && !isFiltered ? ofJson(evaluator.evaluate(first)) : 0;
    }
    // Decoding hex or base64 gives fewer bytes than it was given, and encoding gives more.
    if (name === 'Buffer.from' && second) return 0;
    const inner = reencoded(call);
    const isHex = method?.name === 'toString' && first && textOf(evaluator.evaluate(first)) === 'hex';
    return inner ? ofText(inner) * (isHex ? 2 : 1) : 0;
  }

  return ofParts(parts);
}
