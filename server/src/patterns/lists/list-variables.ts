import { ts } from 'ts-morph';
import { mentionsOf } from '../../flow/functions';
import { certainTurns, countedList, type Loop, loopsAround } from '../../flow/loops';
import { variablesIn } from '../../flow/sources';
import { callOf, chained } from '../../flow/step-forward';
import { boundName } from '../../resolve/declarations';
import { annotationOf } from '../../resolve/types';
import { LIST_METHODS } from '../../syntax/list-methods';
import {
  contains,
  declaredName,
  enclosingScope,
  type FunctionNode,
  isAccess,
  isInvocation,
  isOwnField,
  methodCall,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { assignmentTo, isWrite, referencesTo } from '../../syntax/references';
import { rootOf, type Variable } from '../../syntax/variables';
import { namesChunk } from '../vocabulary/data-names';
import { cutsPiece, keepsShort } from './chunks';
import { either, EMPTY, formOfType, joined, LIMITED, type List, partOf, replyList, type Tracer, UNKNOWN } from './list';
import { elementsOf } from './list-operations';
import { iteratedPage, pageOf, scanBehind } from './list-pages';

/** All that a variable is given: at its declaration, by assignment, and element by element. */
export function heldList(tracer: Tracer, declaration: Variable): List {
  const uses = referencesTo(declaration);
  const initial = initialList(tracer, declaration);
  const given = either([
    ...(initial ? [initial] : []),
    ...uses.flatMap((use) => assignedList(tracer, use, declaration) ?? []),
  ]);
  const added = uses.flatMap((use) => addedList(tracer, use, declaration) ?? []);
  const list = added.length > 0 ? joined([given, ...added]) : given;
  const form = formOfType(tracer.usage, annotationOf(declaration)) ?? initial?.form ?? given.form;
  const scope = enclosingScope(declaration);
  const isShort =
    (list.size === 'unlimited' || added.length > 0) &&
    (namesChunk(declaredName(declaration) ?? '') || uses.some((use) => keepsShort(use, scope)));
  // An empty list that nothing here fills is filled by other code.
  return { form, size: isShort ? 'limited' : list.size === 0 ? 'unlimited' : list.size, reply: list.reply };
}

function initialList(tracer: Tracer, declaration: Variable): List | undefined {
  if (ts.isParameter(declaration)) return passedList(tracer, declaration);
  const root = rootOf(declaration);
  const loop = root.parent.parent;
  if (ts.isForOfStatement(loop)) return (root === declaration && iteratedPage(tracer, loop.expression)) || LIMITED;
  if (!ts.isBindingElement(declaration)) return declaration.initializer && tracer.listOf(declaration.initializer);

  const { parent: pattern } = declaration;
  const isList = ts.isArrayBindingPattern(pattern);
  const member = isList ? String(pattern.elements.indexOf(declaration)) : boundName(declaration);
  const whole = ts.isVariableDeclaration(pattern.parent) ? pattern.parent.initializer : undefined;
  const page = whole && pageOf(tracer, whole, member);
  return page ?? (isList ? LIMITED : UNKNOWN);
}

function passedList(tracer: Tracer, parameter: ts.ParameterDeclaration): List {
  const fn = parameter.parent as FunctionNode;
  const position = fn.parameters.indexOf(parameter);
  const user = ts.isExpression(fn) ? wrapped(fn).parent : undefined;
  if (user && isInvocation(user)) {
    const call = tracer.index.at(user);
    if (call) return position === 1 ? replyList(call) : LIMITED;
    const method = methodCall(user);
    if (method?.name === 'then') return tracer.listOf(method.receiver);
    // Any other callback is handed its list by a helper, which may well have cut it.
    return (method?.name === 'on' && iteratedPage(tracer, method.receiver)) || LIMITED;
  }
  const given = callsOf(fn).map((call) => call.arguments[position]);
  const isChunked =
    given.length > 0 &&
    !parameter.dotDotDotToken &&
    given.every((argument) => argument && tracer.listOf(argument).size !== 'unlimited');
  return isChunked ? LIMITED : UNKNOWN;
}

function assignedList(tracer: Tracer, use: ts.Identifier, declaration: ts.Node): List | undefined {
  const value = assignmentTo(use)?.right;
  if (!value) {
    const whole = ts.isArrayLiteralExpression(use.parent) ? assignmentTo(use.parent)?.right : undefined;
    return isWrite(use) ? ((whole && pageOf(tracer, whole, '1')) ?? LIMITED) : undefined;
  }
  const list = tracer.listOf(value);
  const grows = loopsSince(declaration, use).length > 0 && variablesIn(value).includes(declaration);
  return grows && !cutsPiece(unwrap(value)) ? { ...list, size: 'unlimited' } : list;
}

/** What `list.push(...)` or `record[key] = value` adds, over all the turns of the loops round it. */
function addedList(tracer: Tracer, use: ts.Identifier, declaration: ts.Node): List | undefined {
  const { parent } = use;
  const isStore = ts.isElementAccessExpression(parent) && parent.expression === use && isWrite(parent);
  const adder = chained(wrapped(use), ...LIST_METHODS.add, 'set');
  if (!adder && !isStore) return undefined;
  const each = adder ? elementsOf(tracer, adder.arguments) : { size: 1 };
  const loops = loopsSince(declaration, use);
  const count = loops[0] && loops.length === 1 && certainTurns(tracer.usage, loops[0].node, use);
  if (count && chained(wrapped(use), 'push') && typeof each.size === 'number') return { size: count * each.size };
  const turns = loops.map((loop) => turnsOf(tracer, loop));
  // Outside any loop, another function may still add to it any number of times.
  const isElsewhere = enclosingScope(loops.at(-1)?.node ?? use) !== enclosingScope(declaration);
  const { size } = partOf(joined([each, ...turns, isElsewhere ? UNKNOWN : EMPTY]));
  return { size, reply: each.reply ?? turns.find(({ reply }) => reply)?.reply };
}

function turnsOf(tracer: Tracer, { node, items = countedList(node) }: Loop): List {
  if (items)
    return ts.isForOfStatement(node) && node.awaitModifier
      ? { ...UNKNOWN, reply: scanBehind(tracer, items) }
      : tracer.listOf(items);
  return ts.isForStatement(node) && node.incrementor ? LIMITED : UNKNOWN;
}

function loopsSince(declaration: ts.Node, use: ts.Node): Loop[] {
  return loopsAround(use).filter(({ node }) => !contains(node, declaration));
}

function callsOf(fn: FunctionNode): ts.CallExpression[] {
  // A wrapper's method often has the name of the client's method that it calls.
  const isOwn = (use: ts.Expression): boolean => !isAccess(use) || isOwnField(use);
  return mentionsOf(fn).flatMap((use) => (isOwn(use) && callOf(use)) || []);
}
