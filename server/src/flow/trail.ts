import { ts } from 'ts-morph';
import { boundName } from '../resolve/declarations';
import { LIST_METHODS } from '../syntax/list-methods';
import { accessedName, declaredName, isFunction, methodCall, unwrap, wrapped } from '../syntax/nodes';
import { assignmentTo, isWrite } from '../syntax/references';
import { referencesToName } from '../syntax/variables';
import { isBinary } from './arithmetic';
import { destinationOf } from './destinations';
import { countEndedBy } from './guards';
import { chained, isTarget, passedTo, type Pattern, stepForward, targetOf } from './step-forward';
import { Walk } from './walk';

interface PatternPart {
  name: string | undefined;
  target: ts.Node;
}

/** Where one value goes, unchanged, within a file. */
export interface Trail {
  /** The expressions that do something else with it than name it, with their casts and parentheses. */
  reads: ts.Expression[];
  /** The names that are given it, where they are declared or assigned. */
  names: ts.Identifier[];
  /** The patterns that take it apart. */
  patterns: Pattern[];
}

export function joinTrails(trails: Trail[]): Trail {
  return {
    reads: trails.flatMap((trail) => trail.reads),
    names: trails.flatMap((trail) => trail.names),
    patterns: trails.flatMap((trail) => trail.patterns),
  };
}

/** Follows an expression's value through casts and variables. */
export function trailOf(expression: ts.Expression): Trail {
  const trail = joinTrails([]);
  const walk = new Walk<ts.Expression>();
  walk.reach([wrapped(expression)]);
  walk.each((place) => {
    const target = targetOf(place);
    if (!target) trail.reads.push(place);
    else if (!ts.isIdentifier(target)) trail.patterns.push(target);
    else {
      trail.names.push(target);
      walk.reach(readsAfter(target).map(wrapped));
    }
  });
  return trail;
}

/** Follows the value that a name or a pattern is given. */
export function trailInto(target: ts.Node | undefined): Trail {
  if (!target || !isTarget(target)) return joinTrails([]);
  if (!ts.isIdentifier(target)) return { reads: [], names: [], patterns: [target] };
  return joinTrails([{ reads: [], names: [target], patterns: [] }, ...readsAfter(target).map(trailOf)]);
}

/** Follows a function's parameter, when the function is written in place. */
export function parameterTrail(callback: ts.Expression | undefined, index: number): Trail | undefined {
  const fn = callback && unwrap(callback);
  if (!fn || !isFunction(fn) || fn.parameters.some((parameter) => parameter.dotDotDotToken)) return undefined;
  return trailInto(fn.parameters[index]?.name);
}

/**
 * Where the result of a call goes: through `await`, `then`, `Promise.all` or a Node-style callback.
 * Nothing when its promise is handed on.
 */
export function settledTrail(call: ts.CallExpression): Trail | undefined {
  // A last argument that takes no reply may be a loader, and the call then still gives a promise.
  const last = call.arguments.at(-1);
  const viaCallback = last && isFunction(last) && last.parameters.length < 2 ? undefined : parameterTrail(last, 1);
  if (viaCallback) return viaCallback;
  const { expression, isAwaited, isDiscarded } = destinationOf(call);
  if (isDiscarded) return joinTrails([]);
  if (isAwaited) return trailOf(expression);
  const trails = trailOf(expression).reads.map(settle);
  return trails.every((trail) => trail !== undefined) ? joinTrails(trails) : undefined;
}

function settle(promise: ts.Expression): Trail | undefined {
  const step = stepForward(promise);
  if (step.kind === 'awaited') return trailOf(step.node);
  if (step.kind === 'listed') {
    const all = step.node.elements.slice(0, step.index).some(ts.isSpreadElement)
      ? undefined
      : settledTogether(step.node);
    return all && memberTrail(all, (name) => name === String(step.index));
  }
  const map = promise.parent.parent;
  if (step.kind !== 'returned' || methodCall(map)?.name !== 'map')
    return parameterTrail(chained(promise, 'then')?.arguments[0], 0);
  const all = settledTogether(map as ts.CallExpression);
  return all && elementTrail(all);
}

/** The results of `Promise.all(promises)`, unless they are handed on whole. */
function settledTogether(promises: ts.Expression): Trail | undefined {
  const all = passedTo(promises, /^Promise\.all$/);
  const trail = all && settledTrail(all);
  const isTakenApart = ({ parent }: ts.Node): boolean =>
    ts.isElementAccessExpression(parent) || ts.isPropertyAccessExpression(parent) || ts.isForOfStatement(parent);
  return trail && (trail.reads.length === 0 || trail.reads.some(isTakenApart)) ? trail : undefined;
}

/** Goes on through `value ?? fallback` and `value || fallback`. */
export function pastFallbacks(trail: Trail): Trail {
  const onward = trail.reads.map((read) => {
    const fallback = fallbackFor(read);
    return fallback ? pastFallbacks(trailOf(fallback)) : { reads: [read], names: [], patterns: [] };
  });
  return joinTrails([{ ...trail, reads: [] }, ...onward]);
}

/** The `read ?? other` or `read || other` that a read is the left side of. */
export function fallbackFor(read: ts.Expression): ts.BinaryExpression | undefined {
  const { parent } = read;
  return isBinary(parent, '??', '||') && parent.left === read ? parent : undefined;
}

/** Follows the members that are read by name or by index. A computed index is tested as `undefined`. */
export function memberTrail(trail: Trail, isWanted: (name: string | undefined) => boolean): Trail {
  const accesses = trail.reads.flatMap((read) => {
    const step = stepForward(read);
    return step.kind === 'accessed' && isWanted(accessedName(step.node)) ? [step.node] : [];
  });
  const targets = trail.patterns.flatMap(partsOf).filter(({ name }) => isWanted(name));
  return joinTrails([...accesses.map(trailOf), ...targets.map(({ target }) => trailInto(target))]);
}

/** Follows the elements of a list into loops, callbacks, indexes and patterns. */
export function elementTrail(trail: Trail): Trail {
  const visited = trail.reads.flatMap((read) => {
    const { parent } = read;
    if (ts.isForOfStatement(parent)) return trailInto(loopTarget(parent));
    const callback = chained(read, ...LIST_METHODS.visit)?.arguments[0];
    return parameterTrail(callback, 0) ?? parameterTrail(chained(read, 'reduce')?.arguments[0], 1) ?? [];
  });
  return joinTrails([...visited, memberTrail(trail, (name) => name === undefined || /^\d+$/.test(name))]);
}

export function loopTarget({ initializer }: ts.ForOfStatement): ts.Node | undefined {
  return ts.isVariableDeclarationList(initializer) ? initializer.declarations[0]?.name : initializer;
}

/** The reads of a variable from this mention of it up to the next assignment in the text. */
export function readsAfter(name: ts.Identifier): ts.Identifier[] {
  const start = assignmentTo(name)?.end ?? name.end;
  const uses = referencesToName(name);
  const reads: ts.Identifier[] = [];
  let end = Infinity;
  for (let at = countEndedBy(uses, start), use = uses[at]; use && use.end <= end; use = uses[++at]) {
    if (isWrite(use)) end = Math.min(end, assignmentTo(use)?.end ?? use.end);
    else reads.push(use);
  }
  return reads;
}

/** What each member of a pattern goes to. A rest element takes no one member. */
function partsOf(pattern: Pattern): PatternPart[] {
  const parts: readonly ts.Node[] = ts.isObjectLiteralExpression(pattern) ? pattern.properties : pattern.elements;
  const isList = ts.isArrayBindingPattern(pattern) || ts.isArrayLiteralExpression(pattern);
  return parts.flatMap((part, index): PatternPart[] => {
    if (ts.isBindingElement(part)) {
      // A computed name need not be an index.
      const name = isList ? String(index) : (boundName(part) ?? '');
      return part.dotDotDotToken ? [] : [{ name, target: part.name }];
    }
    if (isList) return [{ name: String(index), target: part }];
    const target = ts.isPropertyAssignment(part) ? part.initializer : (part as ts.NamedDeclaration).name;
    return target ? [{ name: declaredName(part), target }] : [];
  });
}
