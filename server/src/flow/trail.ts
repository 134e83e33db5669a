import { ts } from 'ts-morph';
import { accessedName, calleeName, declaredName, isAccess, isFunction, unwrap, wrapped } from '../syntax/nodes';
import { assignmentTo, isWrite, referencesTo } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';
import { countEndedBy } from './guards';
import { chained } from './destinations';

type Pattern = ts.BindingPattern | ts.ArrayLiteralExpression | ts.ObjectLiteralExpression;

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

export const ELEMENT_CALLBACKS = ['map', 'forEach', 'flatMap', 'filter', 'some', 'every', 'find', 'findIndex'];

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
  // A set, because `a = b` on many branches reaches one read by many ways.
  const places = new Set([wrapped(expression)]);
  for (const place of places) {
    const target = targetOf(place);
    if (!target) trail.reads.push(place);
    else if (!ts.isIdentifier(target)) trail.patterns.push(target);
    else {
      trail.names.push(target);
      for (const read of readsAfter(target)) places.add(wrapped(read));
    }
  }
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
  if (!ts.isBinaryExpression(parent) || parent.left !== read) return undefined;
  const { kind } = parent.operatorToken;
  return kind === ts.SyntaxKind.QuestionQuestionToken || kind === ts.SyntaxKind.BarBarToken ? parent : undefined;
}

/** Follows the members that are read by name or by index. A computed index is tested as `undefined`. */
export function memberTrail(trail: Trail, isWanted: (name: string | undefined) => boolean): Trail {
  const accesses = trail.reads.flatMap((read) => {
    const { parent } = read;
    return isAccess(parent) && parent.expression === read && isWanted(accessedName(parent)) ? [parent] : [];
  });
  const targets = trail.patterns.flatMap(partsOf).filter(({ name }) => isWanted(name));
  return joinTrails([...accesses.map(trailOf), ...targets.map(({ target }) => trailInto(target))]);
}

/** Follows the elements of a list into loops, callbacks, indexes and patterns. */
export function elementTrail(trail: Trail): Trail {
  const visited = trail.reads.flatMap((read) => {
    const { parent } = read;
    if (ts.isForOfStatement(parent)) return trailInto(loopTarget(parent));
    const callback = chained(read, ...ELEMENT_CALLBACKS)?.arguments[0];
    return parameterTrail(callback, 0) ?? parameterTrail(chained(read, 'reduce')?.arguments[0], 1) ?? [];
  });
  return joinTrails([...visited, memberTrail(trail, (name) => name === undefined || /^\d+$/.test(name))]);
}

export function loopTarget({ initializer }: ts.ForOfStatement): ts.Node | undefined {
  return ts.isVariableDeclarationList(initializer) ? initializer.declarations[0]?.name : initializer;
}

/** The call of a global such as `JSON.parse` that a read is the first argument of. */
export function passedTo(read: ts.Expression, callee: RegExp): ts.CallExpression | undefined {
  const { parent } = read;
  const isFirst = ts.isCallExpression(parent) && parent.arguments[0] === read;
  return isFirst && callee.test(calleeName(parent)) ? parent : undefined;
}

/** The reads of a variable from this mention of it up to the next assignment in the text. */
export function readsAfter(name: ts.Identifier): ts.Identifier[] {
  const declaration = declarationOf(name);
  const start = assignmentTo(name)?.end ?? name.end;
  const uses = declaration ? referencesTo(declaration) : [];
  const reads: ts.Identifier[] = [];
  let end = Infinity;
  for (let at = countEndedBy(uses, start), use = uses[at]; use && use.end <= end; use = uses[++at]) {
    if (isWrite(use)) end = Math.min(end, assignmentTo(use)?.end ?? use.end);
    else reads.push(use);
  }
  return reads;
}

function targetOf(place: ts.Expression): ts.Identifier | Pattern | undefined {
  const { parent } = place;
  if (ts.isVariableDeclaration(parent) && parent.initializer === place) return parent.name;
  if (!ts.isBinaryExpression(parent) || parent.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return undefined;
  return parent.right === place && isTarget(parent.left) ? parent.left : undefined;
}

function isTarget(node: ts.Node): node is ts.Identifier | Pattern {
  return (
    ts.isIdentifier(node) ||
    ts.isArrayBindingPattern(node) ||
    ts.isObjectBindingPattern(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isObjectLiteralExpression(node)
  );
}

/** What each member of a pattern goes to. A rest element takes no one member. */
function partsOf(pattern: Pattern): PatternPart[] {
  const parts: readonly ts.Node[] = ts.isObjectLiteralExpression(pattern) ? pattern.properties : pattern.elements;
  const isList = ts.isArrayBindingPattern(pattern) || ts.isArrayLiteralExpression(pattern);
  return parts.flatMap((part, index): PatternPart[] => {
    if (ts.isBindingElement(part)) {
      const name = isList ? String(index) : (part.propertyName ?? part.name).getText();
      return part.dotDotDotToken ? [] : [{ name, target: part.name }];
    }
    if (isList) return [{ name: String(index), target: part }];
    const target = ts.isPropertyAssignment(part) ? part.initializer : (part as ts.NamedDeclaration).name;
    return target ? [{ name: declaredName(part), target }] : [];
  });
}
