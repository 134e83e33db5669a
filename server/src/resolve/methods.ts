import type { ts } from 'ts-morph';
import { methodCall } from '../syntax/nodes';
import { isTruthy } from './conditions';
import { joinParts, joinValues, partsOf, type StringPart, textOf, type Value } from './value';

type ValueOf = (node: ts.Expression) => Value;

/** The result of a string's or an array's own method. `mayGuess` lets filtering and cleaning leave unknown parts as they are. */
export function applyMethod(node: ts.CallExpression, valueOf: ValueOf, mayGuess: boolean): Value | undefined {
  const method = methodCall(node);
  if (!method || !/^(?:join|toString|filter|concat|trim|replace(?:All)?|to(?:Lower|Upper)Case)$/.test(method.name))
    return undefined;
  const receiver = valueOf(method.receiver);
  const [argument] = node.arguments;
  switch (method.name) {
    case 'toString':
      return receiver.kind === 'number' && !argument ? joinParts(node, partsOf(receiver)) : undefined;
    case 'join':
      return joined(node, receiver, argument ? textOf(valueOf(argument)) : ',');
    case 'concat':
      if (receiver.kind === 'array') return extended(node, receiver, node.arguments.map(valueOf));
      if (receiver.kind !== 'string') return undefined;
      return joinValues(node, [receiver, ...node.arguments.map(valueOf)]);
    case 'trim':
    case 'replace':
    case 'replaceAll': {
      // Cleaning a key's variable parts leaves its fixed text alone.
      const dirt =
        method.name === 'trim' ? '\\s' : /^\/(\\s|\[[^\]]{1,40}\])\+?\/g?$/.exec(argument?.getText() ?? '')?.[1];
      const isClean = (part: StringPart): boolean => typeof part !== 'string' || !new RegExp(dirt ?? '').test(part);
      return mayGuess &&
        receiver.kind === 'string' &&
        dirt &&
        /^(?:\\s|\[\^?(?:\\.|a-z|A-Z|0-9|[^-\\])*-?\])$/.test(dirt) &&
        receiver.parts.every(isClean)
        ? { ...receiver, node }
        : undefined;
    }
    case 'filter':
      if (receiver.kind !== 'array' || argument?.getText() !== 'Boolean' || !mayGuess) return undefined;
      return { ...receiver, node, elements: receiver.elements.filter((element) => isTruthy(element) ?? true) };
    default: {
      if (receiver.kind !== 'string') return undefined;
      const recase = (text: string): string =>
        method.name === 'toLowerCase' ? text.toLowerCase() : text.toUpperCase();
      return joinParts(
        node,
        receiver.parts.map((part) => (typeof part === 'string' ? recase(part) : part)),
      );
    }
  }
}

/** An unknown value may be a list of any length. */
function extended(node: ts.Expression, list: Value & { kind: 'array' }, added: Value[]): Value {
  const elements = [list, ...added].flatMap((each) => (each.kind === 'array' ? each.elements : [each]));
  const open = [list, ...added].some((each) => each.kind === 'unknown' || (each.kind === 'array' && each.open));
  return { kind: 'array', node, elements, open };
}

function joined(node: ts.Expression, list: Value, separator: string | undefined): Value | undefined {
  if (list.kind !== 'array' || list.open || separator === undefined) return undefined;
  const between = joinParts(node, [separator]);
  return joinValues(
    node,
    list.elements.flatMap((element, index) => (index > 0 ? [between, element] : [element])),
  );
}
