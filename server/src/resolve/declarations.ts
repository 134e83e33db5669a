import { ts } from 'ts-morph';
import { declaredName, isAssignment, perNode, returnedExpressions } from '../syntax/nodes';
import { assignmentTo, isConstant, referencesTo } from '../syntax/references';
import { isIn } from '../syntax/scopes';
import { contextualParameter } from './callbacks';
import { narrowedOption, passedByCallers } from './callers';
import {
  awaited,
  type Bindings,
  boundValue,
  elementOf,
  entriesOf,
  GAP,
  isKnown,
  type Resolved,
  memberOf,
  type Resolver,
  type Target,
} from './resolved';
import { byTrust } from './stand-ins';
import { annotationOf } from './types';

/** What a name holds, given all its declarations and assignments. */
export function valueOfTargets(resolver: Resolver, targets: Target[]): Resolved[] {
  const resolved = targets.filter((target) => target.kind !== 'declaration');
  const declarations = targets
    .filter((target) => target.kind === 'declaration')
    .filter(({ node }) => isIn('value', node));
  if (declarations.length === 0) return resolved;
  const annotated = (): Resolved[] =>
    declarations.flatMap(({ node, bindings }) => {
      const type = ts.isFunctionLike(node) && !isAccessorLike(node) ? undefined : annotationOf(node);
      return type ? resolver.typeOf(type, bindings) : [];
    });
  const assigned = (): Resolved[] =>
    declarations.flatMap(({ node, bindings }) =>
      // An expression that acts as a declaration has an answer of its own under its node.
      (ts.isExpression(node) ? resolver.guard : resolver.remembered)(node, bindings, () =>
        assignedValue(resolver, node, bindings),
      ),
    );
  return [...byTrust(resolver, annotated, assigned), ...resolved];
}

function isAccessorLike(node: ts.Node): boolean {
  return ts.isGetAccessor(node) || ts.isIndexSignatureDeclaration(node);
}

const laterValues = perNode((variable: ts.Node) =>
  isConstant(variable) ? [] : referencesTo(variable).flatMap((use) => assignmentTo(use)?.right ?? []),
);

function assignedValue(resolver: Resolver, node: ts.Node, bindings?: Bindings): Resolved[] {
  const of = (value: ts.Expression | undefined): Resolved[] => (value ? resolver.valueOf(value, bindings) : []);
  if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) {
    return [...suppliedValue(resolver, node, bindings), ...of(node.initializer), ...laterValues(node).flatMap(of)];
  }
  if (ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) return of(node.initializer);
  if (ts.isShorthandPropertyAssignment(node)) return of(node.name);
  if (ts.isExportAssignment(node)) return of(node.expression);
  if (isAssignment(node)) return of(node.right);
  if (ts.isGetAccessor(node)) return returnedExpressions(node).flatMap(of);
  if (ts.isClassLike(node) || ts.isEnumDeclaration(node) || ts.isModuleDeclaration(node)) {
    return [{ kind: 'static', node, bindings }];
  }
  return ts.isFunctionLike(node) && !ts.isSetAccessor(node) ? [{ kind: 'function', node, bindings }] : [];
}

/** The value that reaches a variable from outside it: from a call, a loop or the pattern that it is part of. */
function suppliedValue(
  resolver: Resolver,
  node: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
  bindings?: Bindings,
): Resolved[] {
  if (ts.isParameter(node)) {
    const passed = boundValue(node, bindings);
    const expected = passed && isKnown(passed) ? passed : contextualParameter(resolver, node, bindings);
    return isKnown(expected) ? expected : passed ? [...GAP, ...passed] : passedByCallers(resolver, node);
  }
  if (ts.isVariableDeclaration(node)) {
    const loop = node.parent.parent;
    if (!ts.isForOfStatement(loop)) return ts.isCatchClause(node.parent) ? GAP : [];
    const items = resolver
      .valueOf(loop.expression, bindings)
      .flatMap((whole) => (whole.kind === 'map' ? entriesOf(whole.content) : elementOf([whole])));
    return loop.awaitModifier ? awaited(items) : items;
  }
  const pattern = node.parent;
  const whole = resolver.valueOfTargets([{ kind: 'declaration', node: pattern.parent, bindings }]);
  if (node.dotDotDotToken) return whole.filter(({ kind }) => kind !== 'external');
  if (ts.isArrayBindingPattern(pattern)) return elementOf(whole, pattern.elements.indexOf(node));
  const name = boundName(node);
  return name === undefined
    ? GAP
    : narrowedOption(resolver, memberOf(resolver, whole, name), name, () => pattern.parent);
}

/** The property that an element of an object pattern takes. */
export function boundName(element: ts.BindingElement): string | undefined {
  if (!element.propertyName) return declaredName(element);
  return ts.isComputedPropertyName(element.propertyName) ? undefined : element.propertyName.text;
}
