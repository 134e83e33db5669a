import { ts } from 'ts-morph';
import {
  accessedName,
  calleeName,
  declaredName,
  hasModifier,
  isAccess,
  isFunction,
  methodCall,
  returnedExpressions,
  unwrap,
} from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { applyNumericFunction, applyOperator } from './arithmetic';
import { boundName } from './declarations';
import { fixedValue, mutatedProperties, soleDeclaration } from './definitions';
import type { Resolver } from './meaning';
import { joinParts, partsOf, type Property, propertyOf, textOf, unknown, type Value } from './value';

const MAX_DEPTH = 120;
const MAX_STEPS_PER_QUESTION = 20_000;
const MAX_STRING_PARTS = 200;
const MAX_STRING_LENGTH = 4_000_000;

/** The arguments of the helper call that is being evaluated, and what has been worked out under them. */
interface Frame {
  passed: Map<ts.Node, () => Value>;
  known: Map<ts.Node, Value>;
  outer?: Frame;
}

/** Works out constants through names, members, arithmetic and small helper functions, without running anything. */
export class Evaluator {
  private readonly topFrame: Frame = { passed: new Map(), known: new Map() };
  private readonly declarations = new Map<ts.Node, ts.Node | undefined>();
  private depth = 0;
  private steps = 0;

  constructor(private readonly resolver: Resolver) {}

  evaluate(node: ts.Expression, frame = this.topFrame): Value {
    const known = frame.known.get(node);
    if (known) return known;
    if (this.depth === 0) this.steps = 0;
    if (this.depth >= MAX_DEPTH || ++this.steps > MAX_STEPS_PER_QUESTION) return unknown(node);
    // Stands as the answer to a cycle.
    frame.known.set(node, unknown(node));
    this.depth++;
    try {
      const value = this.compute(unwrap(node), frame);
      const result = isOversized(value) ? unknown(node) : value;
      frame.known.set(node, result);
      return result;
    } finally {
      this.depth--;
    }
  }

  /** Follows names to the expression that they hold for good: from `ttl` to `ms / 1000`, perhaps in another file. */
  definition(node: ts.Expression): ts.Expression {
    const seen = new Set([unwrap(node)]);
    let current = unwrap(node);
    for (;;) {
      const declaration = this.declarationOf(current);
      const next = declaration && fixedValue(declaration);
      if (!next || seen.has(unwrap(next))) return current;
      seen.add((current = unwrap(next)));
    }
  }

  /** A helper's body is evaluated again for each call, and its names need resolving only once. */
  declarationOf(node: ts.Expression): ts.Node | undefined {
    if (!this.declarations.has(node)) this.declarations.set(node, soleDeclaration(this.resolver, node));
    return this.declarations.get(node);
  }

  private compute(node: ts.Expression, frame: Frame): Value {
    const of = (inner: ts.Expression): Value => this.evaluate(inner, frame);
    if (ts.isStringLiteralLike(node)) return joinParts(node, [node.text]);
    if (ts.isNumericLiteral(node)) return { kind: 'number', node, number: Number(node.text) };
    if (ts.isIdentifier(node) || isAccess(node)) return this.named(node, frame);
    if (ts.isTemplateExpression(node)) {
      const spans = node.templateSpans.flatMap((span) => [...partsOf(of(span.expression)), span.literal.text]);
      return joinParts(node, [node.head.text, ...spans]);
    }
    if (ts.isBinaryExpression(node)) return applyOperator(node, of(node.left), of(node.right));
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
      const operand = of(node.operand);
      return operand.kind === 'number' ? { kind: 'number', node, number: -operand.number } : unknown(node);
    }
    if (ts.isCallExpression(node)) return this.called(node, frame);
    if (ts.isObjectLiteralExpression(node)) return this.object(node, frame);
    if (ts.isArrayLiteralExpression(node)) return this.array(node, frame);
    if (isFunction(node)) return { kind: 'function', node };
    if (node.kind === ts.SyntaxKind.NullKeyword) return { kind: 'null', node };
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) {
      return { kind: 'boolean', node, boolean: node.kind === ts.SyntaxKind.TrueKeyword };
    }
    return unknown(node);
  }

  private named(node: ts.Identifier | ts.PropertyAccessExpression | ts.ElementAccessExpression, frame: Frame): Value {
    if (isAccess(node)) {
      const owner = this.evaluate(node.expression, frame);
      const name =
        accessedName(node) ?? textOf(this.evaluate((node as ts.ElementAccessExpression).argumentExpression, frame));
      if (owner.kind === 'object') return propertyOf(owner, name ?? '') ?? unknown(node);
      if (owner.kind === 'array') return (owner.open ? undefined : owner.elements[Number(name)]) ?? unknown(node);
    } else if (node.text === 'undefined') return { kind: 'undefined', node };
    else if (node.text === 'Infinity' || node.text === 'NaN')
      return { kind: 'number', node, number: Number(node.text) };

    const declaration = this.declarationOf(node);
    // A literal's property that was not reached through the literal may be one of several, or changed since.
    const isLoose = declaration && ts.isObjectLiteralElement(declaration) && !isModuleExport(declaration);
    return (declaration && !isLoose ? this.declared(declaration, node, frame) : undefined) ?? unknown(node);
  }

  private declared(declaration: ts.Node, use: ts.Expression, frame: Frame): Value | undefined {
    if (ts.isFunctionDeclaration(declaration)) return { kind: 'function', node: use };
    if (ts.isParameter(declaration)) return isReassigned(declaration) ? undefined : passedValue(declaration, frame);
    if (ts.isBindingElement(declaration)) {
      if (isReassigned(declaration) || declaration.dotDotDotToken || !ts.isObjectBindingPattern(declaration.parent))
        return undefined;
      const whole = this.declared(declaration.parent.parent, use, frame);
      return propertyOf(whole, boundName(declaration) ?? '') ?? this.requiredValue(declaration, use, frame);
    }
    const initializer = fixedValue(declaration);
    if (!initializer) return undefined;
    const isLocal = ts.isVariableDeclaration(declaration) && ts.findAncestor(declaration, isFunction) !== undefined;
    const value = this.evaluate(initializer, isLocal ? frame : this.topFrame);
    if (value.kind === 'object' || value.kind === 'array')
      return afterMutation(value, mutatedProperties(declaration), use);
    // The name says more about an unknown value than the expression behind it, unless that is only another name.
    const isRenaming = ts.isIdentifier(unwrap(initializer)) && frame !== this.topFrame;
    return value.kind === 'unknown' && !isRenaming ? undefined : value;
  }

  /** `const { TTL } = require('./constants')`, or the same from a class's statics or an enum. */
  private requiredValue(element: ts.BindingElement, use: ts.Expression, frame: Frame): Value | undefined {
    const source = fixedValue(element.parent.parent);
    const owners = source
      ? this.resolver.valueOf(source).filter(({ kind }) => kind === 'module' || kind === 'static')
      : [];
    const [target, ...others] = owners.flatMap((owner) => this.resolver.memberTargets(owner, boundName(element) ?? ''));
    return target?.kind === 'declaration' && others.length === 0 ? this.declared(target.node, use, frame) : undefined;
  }

  private called(node: ts.CallExpression, frame: Frame): Value {
    const args = (): Value[] => node.arguments.map((argument) => this.evaluate(argument, frame));
    const name = calleeName(node);
    if (name === 'Object.freeze') return args()[0] ?? unknown(node);
    if (name === 'String') return joinParts(node, args().slice(0, 1).flatMap(partsOf));
    return (
      applyNumericFunction(node, name, args) ??
      this.stringMethod(node, frame) ??
      this.helperResult(node, frame) ??
      unknown(node)
    );
  }

  private stringMethod(node: ts.CallExpression, frame: Frame): Value | undefined {
    const method = methodCall(node);
    if (method?.name !== 'join' && method?.name !== 'toString') return undefined;
    const receiver = this.evaluate(method.receiver, frame);
    const [argument] = node.arguments;
    if (method.name === 'toString')
      return receiver.kind === 'number' && !argument ? joinParts(node, partsOf(receiver)) : undefined;
    const separator = argument ? textOf(this.evaluate(argument, frame)) : ',';
    if (receiver.kind !== 'array' || receiver.open || separator === undefined) return undefined;
    return joinParts(
      node,
      receiver.elements.flatMap((element, index) => [index > 0 ? separator : '', ...partsOf(element)]),
    );
  }

  /** The result of a function with a single `return`, when that shows anything. */
  private helperResult(call: ts.CallExpression, frame: Frame): Value | undefined {
    const callees = this.resolver
      .valueOf(call.expression)
      .filter((callee) => callee.kind !== 'function' || 'body' in callee.node);
    const [callee, ...others] = callees;
    if (callee?.kind !== 'function' || others.length > 0 || !isFunction(callee.node)) return undefined;
    const helper = callee.node;
    const [result, ...otherResults] = returnedExpressions(helper);
    const isDeferred = helper.asteriskToken || hasModifier(helper, ts.SyntaxKind.AsyncKeyword);
    if (!result || otherResults.length > 0 || isDeferred || call.arguments.some(ts.isSpreadElement)) return undefined;

    const inner: Frame = { passed: new Map(), known: new Map(), outer: frame };
    for (const [index, parameter] of helper.parameters.entries()) {
      inner.passed.set(parameter, () => {
        const rest = call.arguments.slice(index).map((argument) => this.evaluate(argument, frame));
        if (parameter.dotDotDotToken) return { kind: 'array', node: call, elements: rest, open: false };
        return (
          rest[0] ??
          (parameter.initializer ? this.evaluate(parameter.initializer, inner) : { kind: 'undefined', node: call })
        );
      });
    }
    const value = this.evaluate(result, inner);
    return value.kind === 'unknown' ? undefined : value;
  }

  private object(node: ts.ObjectLiteralExpression, frame: Frame): Value {
    const properties = new Map<string, Property>();
    let open = false;
    for (const declaration of node.properties) {
      if (ts.isSpreadAssignment(declaration)) {
        const spread = this.evaluate(declaration.expression, frame);
        const mayOverride = spread.kind === 'unknown' || (spread.kind === 'object' && spread.open);
        for (const [name, earlier] of mayOverride ? properties : []) {
          properties.set(name, { ...earlier, value: () => unknown(declaration.expression) });
        }
        if (spread.kind === 'object') for (const [name, property] of spread.properties) properties.set(name, property);
        open ||= mayOverride;
        continue;
      }
      const computed = ts.isComputedPropertyName(declaration.name)
        ? this.evaluate(declaration.name.expression, frame)
        : undefined;
      const name = declaredName(declaration) ?? textOf(computed);
      const initializer = fixedValue(declaration);
      const value = (): Value =>
        initializer
          ? this.evaluate(initializer, frame)
          : { kind: ts.isMethodDeclaration(declaration) ? 'function' : 'unknown', node };
      if (name === undefined) open = true;
      else properties.set(name, { declaration, value });
    }
    return { kind: 'object', node, properties, open };
  }

  private array(node: ts.ArrayLiteralExpression, frame: Frame): Value {
    let open = false;
    const elements = node.elements.flatMap((element) => {
      if (!ts.isSpreadElement(element)) return [this.evaluate(element, frame)];
      const spread = this.evaluate(element.expression, frame);
      open ||= spread.kind !== 'array' || spread.open;
      return spread.kind === 'array' ? spread.elements : [];
    });
    return { kind: 'array', node, elements, open };
  }
}

function passedValue(parameter: ts.Node, frame: Frame | undefined): Value | undefined {
  return frame && (frame.passed.get(parameter)?.() ?? passedValue(parameter, frame.outer));
}

function isModuleExport(property: ts.ObjectLiteralElement): boolean {
  const { parent } = property.parent;
  return ts.isBinaryExpression(parent) && parent.left.getText() === 'module.exports';
}

function afterMutation(value: Value & { kind: 'object' | 'array' }, mutated: Set<string>, use: ts.Expression): Value {
  // An empty literal that is given a name is there to be filled, perhaps by another function.
  const isEmpty = (value.kind === 'array' ? value.elements.length : value.properties.size) === 0;
  if (isEmpty || mutated.has('*') || (value.kind === 'array' && mutated.size > 0)) return unknown(use);
  if (value.kind === 'array' || mutated.size === 0) return value;
  return { ...value, open: true, properties: new Map([...value.properties].filter(([name]) => !mutated.has(name))) };
}

/** Doubling a constant a few dozen times would otherwise exhaust the memory. */
function isOversized(value: Value): boolean {
  if (value.kind === 'array') return value.elements.length > MAX_STRING_LENGTH;
  if (value.kind !== 'string') return false;
  return (
    value.parts.length > MAX_STRING_PARTS ||
    value.parts.some((part) => typeof part === 'string' && part.length > MAX_STRING_LENGTH)
  );
}
