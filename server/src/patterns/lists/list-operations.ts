import { ts } from 'ts-morph';
import { loopsAround } from '../../flow/loops';
import { numberOf, propertyOf } from '../../resolve/value';
import { LIST_METHODS } from '../../syntax/list-methods';
import { calleeName, type Invocation, isFunction, methodCall } from '../../syntax/nodes';
import { cutsPiece, movesAlongList } from './chunks';
import { EMPTY, joined, LIMITED, type List, partOf, type Tracer, UNKNOWN } from './list';

const CHANGES_COUNT = /^(?:filter|flat|flatMap|splice)$/;

/** The elements of an array literal, or the arguments of `push`. */
export function elementsOf(tracer: Tracer, elements: readonly ts.Expression[]): List {
  return joined(elements.map((item) => (ts.isSpreadElement(item) ? tracer.listOf(item.expression) : { size: 1 })));
}

/** What the language's own functions make of a list. */
export function builtList(tracer: Tracer, node: Invocation): List | undefined {
  const name = ts.isNewExpression(node) ? node.expression.getText() : calleeName(node);
  const [first] = node.arguments ?? [];
  if (name === 'Array' || name === 'Array.from') {
    const value = first && tracer.usage.evaluator.evaluate(first);
    const length = name === 'Array' ? value : propertyOf(value, 'length');
    if (length || !first) return { form: 'array', size: first ? (numberOf(length) ?? 'limited') : 0 };
  }
  const source = (): List => (first ? tracer.listOf(first) : EMPTY);
  if (name === 'Set' || name === 'Map') return { ...partOf(source()), ...(first ? {} : EMPTY), form: 'set' };
  if (name === 'Object.fromEntries') return { ...source(), form: 'object' };
  if (/^(?:Array\.from(?:Async)?|Object\.(?:keys|values|entries)|Promise\.all)$/.test(name))
    return { ...source(), form: 'array' };

  const method = tracer.index.at(node) ? undefined : methodCall(node);
  if (!method) return undefined;
  const receiver = (): List => tracer.listOf(method.receiver);
  if (cutsPiece(node)) {
    const { form, reply } = receiver();
    return { form, size: 'limited', reply: movesAlongList(node) || loopsAround(node).length > 0 ? undefined : reply };
  }
  if (method.name === 'split') return { ...UNKNOWN, form: 'array' };
  if (method.name === 'catch') return receiver();
  if (method.name === 'concat') {
    const parts = [method.receiver, ...(node.arguments ?? [])].map((part) => tracer.listOf(part));
    return { ...joined(parts), form: parts[0]?.form };
  }
  if (method.name === 'slice') return partOf(receiver());
  const picksByIndex = method.name === 'filter' && first && isFunction(first) && first.parameters.length === 2;
  if (picksByIndex) return { ...LIMITED, form: 'array' };
  if (CHANGES_COUNT.test(method.name)) return { ...partOf(receiver()), form: 'array' };
  const isOwnMethod = /^(?:keys|values|entries)$/.test(method.name) && first;
  return LIST_METHODS.keepCount.includes(method.name) && !isOwnMethod ? { ...receiver(), form: 'array' } : undefined;
}
