import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { chainOf } from '../../flow/step-forward';
import type { Analysis } from '../../resolve/analysis';
import { hasBody } from '../../resolve/callees';
import { boundName } from '../../resolve/declarations';
import { enterCall } from '../../resolve/enter-call';
import { argumentsFrom, asWritten, type Frame, type Placed } from '../../resolve/frames';
import { must, only } from '../../resolve/resolved';
import { LIST_METHODS } from '../../syntax/list-methods';
import {
  accessedName,
  calleeName,
  declaredName,
  type FunctionNode,
  isAccess,
  isFunction,
  methodCall,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { assignmentTo, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import type { Fields } from './columns';
import { KEEPS_ROWS, type RecordCall, recordCallAt } from './record-calls';

const MAX_STEPS = 200;
/** Packages whose `stringify` or `serialize` keeps all of a value. */
const SERIALIZERS = /^(?:superjson|devalue|(?:node:)?v8)$/;
const FORMATS_FIELD = /^(?:toISOString|getTime|toString|toNumber|to(?:Lower|Upper)Case|trim)$/;

/** Some fields of what a query gives, as a part of a value. */
export interface Held {
  query: ts.CallExpression;
  read: RecordCall;
  fields: Fields;
  /** Those that are taken out of `all`. */
  without: string[];
  /** Whether the value is the record itself, so that its members are the model's fields. */
  isRecord: boolean;
  /** True when some of the query's rows may have been left out. */
  isSomeRows?: boolean;
  /** The calls that lead to the query, itself included. */
  through: ts.Expression[];
}

/** Follows values, and what loaders give, back to queries, by the few steps that are known to keep a record's data. */
export function heldIn(analysis: Analysis, values: Placed[], loaders: Placed[]): Held[] {
  let steps = 0;
  /** What `map` or `then` hands to a callback's parameter. */
  const handed = new Map<ts.Node, Held[]>();

  function held(written: ts.Expression, at: Frame): Held[] {
    if (++steps > MAX_STEPS) return [];
    const { node: passed, frame } = asWritten({ node: written, frame: at });
    const node = unwrap(passed);
    analysis.resolver.project.memo.enter(node);
    const inAny = (nodes: readonly ts.Expression[]): Held[] => nodes.flatMap((each) => held(each, frame));
    if (ts.isAwaitExpression(node) || ts.isSpreadElement(node)) return inAny([node.expression]);
    if (ts.isIdentifier(node)) return inVariable(variableOf(node), frame);
    if (ts.isConditionalExpression(node)) return inAny([node.whenTrue, node.whenFalse]);
    if (isBinary(node, '??') || isBinary(node, '||')) return inAny([node.left, node.right]);
    if (isBinary(node, '&&')) return inAny([node.right]);
    if (ts.isPrefixUnaryExpression(node)) return asPresence(inAny([node.operand]));
    if (ts.isPropertyAccessExpression(node)) return picked(inAny([node.expression]), node.name.text);
    if (ts.isElementAccessExpression(node))
      return ts.isNumericLiteral(node.argumentExpression)
        ? someRows(inAny([node.expression]).filter(({ isRecord }) => isRecord))
        : [];
    if (ts.isTemplateExpression(node)) return asPresence(inAny(node.templateSpans.map((span) => span.expression)));
    if (ts.isArrayLiteralExpression(node)) return asParts(inAny(node.elements));
    if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap((member) => inMember(member, frame));
    return ts.isCallExpression(node) ? inResult(node, frame) : [];
  }

  function inMember(member: ts.ObjectLiteralElementLike, frame: Frame): Held[] {
    if (ts.isPropertyAssignment(member)) return asParts(held(member.initializer, frame));
    if (ts.isShorthandPropertyAssignment(member)) return asParts(held(member.name, frame));
    if (!ts.isSpreadAssignment(member)) return [];
    // A later member takes the place of a field that is spread.
    const later = member.parent.properties.filter(({ pos }) => pos >= member.end);
    return lessFields(held(member.expression, frame), later.map(declaredName));
  }

  function inVariable(declaration: ts.Node | undefined, frame: Frame): Held[] {
    if (!declaration) return [];
    const whole = inDeclaration(declaration, frame);
    const uses = whole.length > 0 || ts.isVariableDeclaration(declaration) ? referencesTo(declaration) : [];
    const given = uses.flatMap((use) => assignmentTo(use)?.right ?? []);
    const changed = uses
      .map(({ parent }) => parent)
      .filter(isAccess)
      .filter((access) => ts.isDeleteExpression(access.parent) || assignmentTo(access));
    return lessFields([...whole, ...given.flatMap((value) => held(value, frame))], changed.map(accessedName));
  }

  function inDeclaration(declaration: ts.Node, frame: Frame): Held[] {
    if (ts.isVariableDeclaration(declaration))
      return declaration.initializer ? held(declaration.initializer, frame) : [];
    if (ts.isParameter(declaration)) {
      const [passed] = ts.isIdentifier(declaration.name) ? [] : (argumentsFrom(declaration, frame) ?? []);
      return handed.get(declaration) ?? (passed ? held(passed.node, passed.frame) : []);
    }
    if (!ts.isBindingElement(declaration)) return [];
    const { parent: pattern } = declaration;
    if (ts.isArrayBindingPattern(pattern)) return inListPattern(pattern, declaration, frame);
    const whole = inDeclaration(pattern.parent, frame);
    if (!declaration.dotDotDotToken) return picked(whole, boundName(declaration));
    return lessFields(whole, pattern.elements.filter((each) => each !== declaration).map(boundName));
  }

  /** One of a query's rows, or one of the results of `Promise.all`. */
  function inListPattern(pattern: ts.ArrayBindingPattern, element: ts.BindingElement, frame: Frame): Held[] {
    const { initializer } = pattern.parent;
    const call = initializer && ts.isAwaitExpression(initializer) ? initializer.expression : undefined;
    const [list] = call && ts.isCallExpression(call) && calleeName(call) === 'Promise.all' ? call.arguments : [];
    if (!list) return someRows(inDeclaration(pattern.parent, frame).filter(({ isRecord }) => isRecord));
    const results = ts.isArrayLiteralExpression(list) && !list.elements.some(ts.isSpreadElement) ? list.elements : [];
    const result = results[pattern.elements.indexOf(element)];
    return result ? held(result, frame) : [];
  }

  function inResult(call: ts.CallExpression, frame: Frame): Held[] {
    const [first, ...others] = call.arguments;
    const inOnlyArgument = (): Held[] => (first && others.length === 0 ? held(first, frame) : []);
    if (/^(?:Boolean|Number)$/.test(calleeName(call))) return asPresence(inOnlyArgument());
    if (/^(?:JSON\.stringify|String)$/.test(calleeName(call)) || isSerializer(call)) return asParts(inOnlyArgument());
    for (const { name, call: query } of chainOf(call)) {
      const read = recordCallAt(analysis, query);
      if (read?.action === 'reads')
        return [{ query, read, fields: read.fields, without: [], isRecord: true, through: [call] }];
      if (!KEEPS_ROWS.test(name)) break;
    }
    const byMethod = inMethodResult(call, frame);
    if (byMethod.length > 0) return byMethod;
    const { fn, frame: outer, isInPlace } = functionAt(call.expression, frame) ?? {};
    if (!fn || !outer) return [];
    if (isInPlace) return inResultsOf(fn, outer);
    const found = inResultsOf(fn, enterCall(analysis.evaluator, fn, call, frame));
    return found.map((each) => ({ ...each, through: [call, ...each.through] }));
  }

  function inMethodResult(call: ts.CallExpression, frame: Frame): Held[] {
    const { name = '', receiver } = methodCall(call) ?? {};
    if (!receiver) return [];
    if (/^to(?:JSON|Object)$/.test(name)) return held(receiver, frame);
    if (LIST_METHODS.copy.includes(name)) return someRows(held(receiver, frame));
    if (FORMATS_FIELD.test(name)) return asPresence(held(receiver, frame));
    const [callback] = name === 'map' || name === 'then' ? call.arguments : [];
    const taker = callback && functionAt(callback, frame);
    const [parameter] = taker?.fn.parameters ?? [];
    if (!taker || !parameter) return [];
    handed.set(parameter, held(receiver, frame));
    const found = inResultsOf(taker.fn, taker.frame);
    handed.delete(parameter);
    return found;
  }

  function inResultsOf(fn: FunctionNode, frame: Frame): Held[] {
    return returnedExpressions(fn).flatMap((result) => held(result, frame));
  }

  function functionAt(
    node: ts.Expression,
    at: Frame,
  ): { fn: FunctionNode; frame: Frame; isInPlace: boolean } | undefined {
    const { node: written, frame } = asWritten({ node, frame: at });
    const given = unwrap(written);
    if (isFunction(given)) return { fn: given, frame, isInPlace: true };
    const target = only(analysis.resolver.valueOf(given));
    if (target?.kind === 'function' && hasBody(target.node)) return { fn: target.node, frame, isInPlace: false };
    // A loader may come in an object of options.
    const value = analysis.evaluator.within(at).evaluate(node);
    return value.kind === 'function' && isFunction(value.node) ? { fn: value.node, frame, isInPlace: true } : undefined;
  }

  function isSerializer(call: ts.CallExpression): boolean {
    const callees = /\b(?:stringify|serialize)$/.test(calleeName(call))
      ? analysis.resolver.valueOf(call.expression)
      : [];
    return must(callees, (callee) => callee.kind === 'external' && SERIALIZERS.test(callee.specifier));
  }

  const loaded = loaders.flatMap(({ node, frame }) => functionAt(node, frame) ?? []);
  return [
    ...values.flatMap(({ node, frame }) => held(node, frame)),
    ...loaded.flatMap(({ fn, frame }) => inResultsOf(fn, frame)),
  ];
}

function picked(found: Held[], field: string | undefined): Held[] {
  if (field === undefined) return [];
  const has = ({ isRecord, fields, without }: Held): boolean =>
    isRecord && (fields === 'all' ? !without.includes(field) : fields.includes(field));
  return asParts(found.filter(has).map((each) => ({ ...each, fields: [field], without: [] })));
}

/** A name that cannot be read may be any field's. In what is not the record itself, any name may hide a part. */
function lessFields(found: Held[], names: (string | undefined)[]): Held[] {
  if (names.length === 0) return found;
  const lost = names.filter((name) => name !== undefined);
  return found.map((each) => {
    if (lost.length < names.length || !each.isRecord) return { ...each, fields: [] };
    if (each.fields === 'all') return { ...each, without: [...each.without, ...lost] };
    return { ...each, fields: each.fields.filter((field) => !lost.includes(field)) };
  });
}

/** A test or a conversion keeps a field. Of a whole record it keeps only that there is one. */
function asPresence(found: Held[]): Held[] {
  return asParts(found.map((each) => (each.isRecord ? { ...each, fields: [], isSomeRows: true } : each)));
}

function someRows(found: Held[]): Held[] {
  return found.map((each) => ({ ...each, isSomeRows: true }));
}

function asParts(found: Held[]): Held[] {
  return found.map((each) => ({ ...each, isRecord: false }));
}
