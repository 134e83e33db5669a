import type { ts } from 'ts-morph';
import { LIST_METHODS } from '../syntax/list-methods';
import { calleeName, isFunction, returnedExpressions } from '../syntax/nodes';
import { resolvedBy, storedIn } from './contents';
import {
  awaited,
  type Bindings,
  elementOf,
  entriesOf,
  GAP,
  isKnown,
  known,
  type Resolved,
  OTHER,
  promiseOf,
  type Resolver,
} from './resolved';

/** The language's own functions that pass a value through. Nothing for any other call. */
export function builtInCall(resolver: Resolver, call: ts.CallExpression, bindings?: Bindings): Resolved[] | undefined {
  const first = (): Resolved[] => (call.arguments[0] ? resolver.valueOf(call.arguments[0], bindings) : []);
  switch (calleeName(call)) {
    case 'Object.freeze':
    case 'Object.assign':
      return call.arguments.length === 1 || calleeName(call) === 'Object.assign' ? first() : [];
    case 'Array.from': {
      const [, make] = call.arguments;
      if (!make) return first();
      return [
        { kind: 'list', content: () => resolver.valueOf(make, bindings).flatMap((each) => resolver.resultOf(each)) },
      ];
    }
    case 'Object.values':
      return [{ kind: 'list', content: () => elementOf(first()) }];
    case 'Object.entries':
      return [{ kind: 'list', content: () => entriesOf(() => elementOf(first())) }];
    case 'Promise.resolve':
      return promiseOf(resolver, call, bindings, first);
    case 'Promise.race':
      return promiseOf(resolver, call, bindings, () => elementOf(first()));
    case 'Promise.all':
      return promiseOf(resolver, call, bindings, () => [
        { kind: 'list', content: (index) => awaited(elementOf(first(), index)) },
      ]);
    default:
      return undefined;
  }
}

/** A method of a promise, an array or a Map. Nothing when the receiver is none of these. */
export function builtInMethod(
  resolver: Resolver,
  receivers: Resolved[],
  name: string,
  call: ts.CallExpression,
  bindings?: Bindings,
): Resolved[] | undefined {
  const callbackResult = (): Resolved[] =>
    (call.arguments[0] ? resolver.valueOf(call.arguments[0], bindings) : []).flatMap((callback) =>
      callback.kind === 'function' ? resolver.resultOf(callback) : GAP,
    );
  if (name === 'then')
    return promiseOf(resolver, call, bindings, () => [
      ...callbackResult(),
      ...(mayReturn(call.arguments[1]) ? GAP : []),
    ]);
  if (name === 'reduce' && call.arguments[1]) return resolver.valueOf(call.arguments[1], bindings);
  if (name === 'finally') return receivers;
  if (name === 'catch') return mayReturn(call.arguments[0]) ? [...receivers, ...GAP] : receivers;
  if (name === 'bind' && receivers.some(({ kind }) => kind === 'function' || kind === 'external')) return receivers;

  if (receivers.some(({ kind }) => kind === 'list' || kind === 'external')) {
    if (name === 'map') return [{ kind: 'list', content: callbackResult }];
    if (LIST_METHODS.pick.includes(name) && !receivers.some(({ kind }) => kind === 'instance'))
      return elementOf(receivers);
    if (LIST_METHODS.copy.includes(name) || name === 'concat')
      return [{ kind: 'list', content: () => elementOf(receivers) }];
  }
  const content = (): Resolved[] =>
    receivers.flatMap((receiver) => (receiver.kind === 'map' ? receiver.content() : GAP));
  if (!isKnown(receivers) || !known(receivers).every(({ kind }) => kind === 'map')) return undefined;
  if (name === 'get') return content();
  if (name === 'entries') return [{ kind: 'list', content: () => entriesOf(content) }];
  return name === 'values' ? [{ kind: 'list', content }] : OTHER;
}

/** Whether a handler of a rejection may put a value of its own in the promise's place. */
function mayReturn(handler: ts.Expression | undefined): boolean {
  return handler !== undefined && (!isFunction(handler) || returnedExpressions(handler).length > 0);
}

export function builtInConstruction(
  resolver: Resolver,
  name: string,
  node: ts.NewExpression,
  bindings?: Bindings,
): Resolved[] {
  const content = (index: number) => (): Resolved[] => {
    const type = node.typeArguments?.[index];
    if (type) return resolver.typeOf(type, bindings);
    if (name === 'Promise') return resolvedBy(resolver, node, bindings);
    return node.arguments?.length ? [] : storedIn(resolver, node, bindings);
  };
  switch (name) {
    case 'Map':
    case 'WeakMap':
      return [{ kind: 'map', content: content(1) }];
    case 'Set':
    case 'Array':
      return [{ kind: 'list', content: content(0) }];
    case 'Promise':
      return promiseOf(resolver, node, bindings, content(0));
    case 'Proxy':
      return node.arguments?.[0] ? [...resolver.valueOf(node.arguments[0], bindings), ...GAP] : [];
    default:
      return OTHER;
  }
}
