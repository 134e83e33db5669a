import { ts } from 'ts-morph';
import {
  accessedName,
  calleeName,
  declaredName,
  enclosingFunction,
  hasModifier,
  isAccess,
  isFunction,
  isInvocation,
  isOwnField,
  returnedExpressions,
  unwrap,
} from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { applyNumericFunction, applyOperator } from './arithmetic';
import { type Change, changesOf, conditionsBetween } from './assignments';
import { isMissing, truthOf, typeName } from './conditions';
import { boundName } from './declarations';
import { fieldValue, fixedValue, mutatedProperties, soleDeclaration, variableMutations } from './definitions';
import { enterCall } from './enter-call';
import { argumentsFrom, asWritten, type Frame, frameOf, makersFor, type Placed, TOP } from './frames';
import { handedTo, helperOf } from './helpers';
import type { Resolved, Resolver } from './resolved';
import { applyMethod } from './methods';
import { joinParts, joinValues, literalValue, type Property, propertyOf, textOf, unknown, type Value } from './value';

const MAX_DEPTH = 120;
const MAX_STEPS_PER_QUESTION = 20_000;
const MAX_STRING_PARTS = 200;
const MAX_STRING_LENGTH = 4_000_000;

const MAX_ALTERNATIVES = 8;

/** What the views of one evaluator have in common. */
interface Work {
  known: WeakMap<Frame, Map<ts.Node, Value>>;
  declarations: Map<ts.Node, ts.Node | undefined>;
  depth: number;
  steps: number;
  /** While alternatives are sought: the conditions that are taken as settled, and those met that are not. */
  choices?: { assumed: Map<ts.Node, boolean>; open: Set<ts.Node> };
}

/** Works out constants through names, members, arithmetic and small helper functions, without running anything. */
export class Evaluator {
  constructor(
    readonly resolver: Resolver,
    readonly frame = TOP,
    private readonly work: Work = { known: new WeakMap(), declarations: new Map(), depth: 0, steps: 0 },
  ) {}

  /** The same evaluator, seeing expressions as they are during one call. */
  within(frame: Frame): Evaluator {
    return frame === this.frame ? this : new Evaluator(this.resolver, frame, this.work);
  }

  evaluate(node: ts.Expression, frame = this.frame): Value {
    const { work } = this;
    let known = work.known.get(frame);
    if (!known) work.known.set(frame, (known = new Map<ts.Node, Value>()));
    const earlier = known.get(node);
    if (earlier) return earlier;
    if (work.depth === 0) work.steps = 0;
    if (work.depth >= MAX_DEPTH || ++work.steps > MAX_STEPS_PER_QUESTION) return unknown(node);
    this.resolver.project.memo.enter(node);
    // Stands as the answer to a cycle.
    known.set(node, unknown(node));
    work.depth++;
    try {
      const value = this.compute(unwrap(node), frame);
      const result = isOversized(value) ? unknown(node) : value;
      known.set(node, result);
      return result;
    } finally {
      work.depth--;
    }
  }

  /** Whether a condition holds. Nothing when the source does not show it. */
  holds(condition: ts.Expression, frame = this.frame): boolean | undefined {
    const { choices } = this.work;
    const truth =
      truthOf(condition, (part) => this.evaluate(part, frame)) ??
      this.heldByType(condition, frame) ??
      choices?.assumed.get(condition);
    if (truth === undefined) choices?.open.add(condition);
    return truth;
  }

  /** `typeof x === 'string'`, as an overloaded helper asks it, when a caller passes what is declared to be an object. */
  private heldByType(condition: ts.Expression, frame: Frame): boolean | undefined {
    if (frame === TOP || !ts.isBinaryExpression(condition) || !ts.isTypeOfExpression(condition.left)) return undefined;
    const operator = condition.operatorToken.getText();
    if (!/^[=!]==?$/.test(operator) || textOf(this.evaluate(condition.right, frame)) !== 'string') return undefined;
    const { node } = asWritten({ node: condition.left.expression, frame });
    const type = variableOf(node, ts.isParameter)?.type;
    const declared = type && ts.isTypeReferenceNode(type) ? this.resolver.typeOf(type) : [];
    const isObject = declared.length > 0 && declared.every(({ kind }) => kind === 'instance');
    return isObject ? operator.startsWith('!') : undefined;
  }

  /** What `read` gives for each way that the conditions in it may go. Past a few ways, the rest stay unknown. */
  alternatives<T>(read: (evaluator: Evaluator) => T, assumed = new Map<ts.Node, boolean>()): T[] {
    const choices = { assumed, open: new Set<ts.Node>() };
    const work = { ...this.work, known: new WeakMap(), depth: 0, choices };
    const result = read(new Evaluator(this.resolver, this.frame, work));
    const [condition] = choices.open;
    if (!condition || 2 ** assumed.size >= MAX_ALTERNATIVES) return [result];
    return [true, false].flatMap((truth) => this.alternatives(read, new Map(assumed).set(condition, truth)));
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
    const { declarations } = this.work;
    if (!declarations.has(node)) declarations.set(node, soleDeclaration(this.resolver, node));
    return declarations.get(node);
  }

  private compute(node: ts.Expression, frame: Frame): Value {
    const of = (inner: ts.Expression): Value => this.evaluate(inner, frame);
    if (ts.isStringLiteralLike(node)) return literalValue(node);
    if (ts.isNumericLiteral(node)) return { kind: 'number', node, number: Number(node.text) };
    if (ts.isIdentifier(node) || isAccess(node)) return this.named(node, frame);
    if (ts.isTemplateExpression(node)) {
      const spans = node.templateSpans.flatMap((span) => [of(span.expression), literalValue(span.literal)]);
      return joinValues(node, [literalValue(node.head), ...spans]);
    }
    const chosen = this.followsBranches(frame) ? this.chosen(node, frame) : undefined;
    if (chosen) return chosen;
    if (ts.isBinaryExpression(node)) return applyOperator(node, of(node.left), of(node.right));
    if (ts.isTypeOfExpression(node)) {
      const name = typeName(of(node.expression));
      return name === undefined ? unknown(node) : joinParts(node, [name]);
    }
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
      const operand = of(node.operand);
      return operand.kind === 'number' ? { kind: 'number', node, number: -operand.number } : unknown(node);
    }
    if (ts.isCallExpression(node)) return this.called(node, frame);
    if (ts.isObjectLiteralExpression(node)) return this.object(node, frame);
    if (ts.isArrayLiteralExpression(node))
      return this.array(
        node,
        node.elements.map((element) => ({ node: element, frame })),
      );
    if (isFunction(node)) return { kind: 'function', node };
    if (node.kind === ts.SyntaxKind.NullKeyword) return { kind: 'null', node };
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) {
      return { kind: 'boolean', node, boolean: node.kind === ts.SyntaxKind.TrueKeyword };
    }
    return unknown(node);
  }

  /** At the top, a branch that a constant rules out today stays in sight, since fixes must hold for it too. */
  private followsBranches(frame: Frame): boolean {
    return frame !== TOP || this.work.choices !== undefined;
  }

  /** The side of `?:` or `&&` that is taken. */
  private chosen(node: ts.Expression, frame: Frame): Value | undefined {
    const isAnd = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
    const choice = ts.isConditionalExpression(node) ? node : undefined;
    const [condition, whenTrue] = isAnd ? [node.left, node.right] : [choice?.condition, choice?.whenTrue];
    if (!condition) return undefined;
    const truth = this.holds(condition, frame);
    if (truth === undefined) return unknown(node);
    const taken = truth ? whenTrue : choice?.whenFalse;
    return taken ? this.evaluate(taken, frame) : { kind: 'undefined', node };
  }

  private named(node: ts.Identifier | ts.PropertyAccessExpression | ts.ElementAccessExpression, frame: Frame): Value {
    if (isAccess(node)) {
      const owner = this.evaluate(node.expression, frame);
      const name =
        accessedName(node) ?? textOf(this.evaluate((node as ts.ElementAccessExpression).argumentExpression, frame));
      if (owner.kind === 'object') return this.property(owner, name, frame) ?? unknown(node);
      if (owner.kind === 'function' && name === 'name') return this.nameOfFunction(owner.node) ?? unknown(node);
      if (isMissing(owner) && ts.isOptionalChain(node)) return { kind: 'undefined', node };
      if (owner.kind === 'array') return (owner.open ? undefined : owner.elements[Number(name)]) ?? unknown(node);
    } else if (node.text === 'undefined') return { kind: 'undefined', node };
    else if (node.text === 'Infinity' || node.text === 'NaN')
      return { kind: 'number', node, number: Number(node.text) };

    const field =
      frame.self && isAccess(node) && isOwnField(node) ? fieldValue(this.resolver, frame.self, node) : undefined;
    const ownValue = field && this.evaluate(field, frame);
    if (ownValue && ownValue.kind !== 'unknown') return ownValue;
    const declaration = this.declarationOf(node);
    // A literal's property that was not reached through the literal may be one of several, or changed since.
    const isLoose = declaration && ts.isObjectLiteralElement(declaration) && !isModuleExport(declaration);
    return (declaration && !isLoose ? this.declared(declaration, node, frame) : undefined) ?? unknown(node);
  }

  private nameOfFunction(node: ts.Expression): Value | undefined {
    const fn = isFunction(node) ? node : this.declarationOf(node);
    const isAnonymous = fn && isInvocation(fn.parent);
    const name = fn && (declaredName(fn) ?? (isAnonymous ? '' : declaredName(fn.parent)));
    return name === undefined ? undefined : joinParts(node, [name]);
  }

  /** During a call, what an object leaves out is undefined. Elsewhere it may be added unseen. */
  private property(owner: Value | undefined, name: string | undefined, frame: Frame): Value | undefined {
    if (owner?.kind !== 'object' || name === undefined) return undefined;
    return (
      propertyOf(owner, name) ?? (owner.open || frame === TOP ? undefined : { kind: 'undefined', node: owner.node })
    );
  }

  private declared(declaration: ts.Node, use: ts.Expression, frame: Frame): Value | undefined {
    if (ts.isFunctionDeclaration(declaration) || ts.isClassDeclaration(declaration))
      return { kind: 'function', node: use };
    const isVariable =
      ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isBindingElement(declaration);
    if (!isVariable) return this.held(declaration, fixedValue(declaration), use, frame);
    if (!isReassigned(declaration)) return this.initial(declaration, use, frame);
    const all = this.followsBranches(frame) ? changesOf(declaration) : undefined;
    // A closure sees a variable as its last change left it.
    const isSettled = enclosingFunction(declaration) && all?.every(({ assignment }) => assignment.end <= use.pos);
    const changes = isSettled || enclosingFunction(use) === enclosingFunction(declaration) ? all : undefined;
    for (const { assignment, conditions } of changes?.filter((each) => each.assignment.end <= use.pos).reverse() ??
      []) {
      const isReached = this.allHold(conditions, frame);
      if (isReached === false) continue;
      if (!isReached) return undefined;
      const right = this.evaluate(assignment.right, frame);
      const isPlain = assignment.operatorToken.kind === ts.SyntaxKind.EqualsToken;
      return isPlain ? right : applyOperator(assignment, this.evaluate(assignment.left, frame), right);
    }
    return changes && this.initial(declaration, use, frame);
  }

  private allHold(conditions: Change['conditions'], frame: Frame): boolean | undefined {
    const truths = conditions.map(({ condition, holds }) => {
      const truth = this.holds(condition, frame);
      return truth === undefined ? undefined : truth === holds;
    });
    return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
  }

  /** What a variable holds before anything is assigned to it. */
  private initial(
    variable: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
    use: ts.Expression,
    frame: Frame,
  ): Value | undefined {
    if (ts.isVariableDeclaration(variable)) return this.held(variable, variable.initializer, use, frame);
    const given = ts.isParameter(variable) ? this.passed(variable, frame) : this.destructured(variable, use, frame);
    const value =
      given?.kind === 'undefined' && variable.initializer ? this.evaluate(variable.initializer, frame) : given;
    const isChanged = (value?.kind === 'object' || value?.kind === 'array') && variableMutations(variable).size > 0;
    return isChanged ? afterMutation(value, variableMutations(variable), use) : value;
  }

  private passed(parameter: ts.ParameterDeclaration, frame: Frame): Value | undefined {
    const [passed, call] = [argumentsFrom(parameter, frame), frameOf(parameter, frame)?.call];
    if (!call) return this.handedText(parameter, frame) ?? this.constructedWith(parameter, frame);
    if (!passed) return undefined;
    const [first] = passed;
    if (!parameter.dotDotDotToken)
      return first ? this.evaluate(first.node, first.frame) : { kind: 'undefined', node: call };
    return this.array(call, passed);
  }

  /** What every `new` of the object in hand passes. A parameter that takes a service is not worth the search. */
  private constructedWith(parameter: ts.ParameterDeclaration, frame: Frame): Value | undefined {
    if (frame === TOP || !ts.isConstructorDeclaration(parameter.parent)) return undefined;
    const isData = (type: Resolved): boolean =>
      type.kind === 'other' || (type.kind === 'instance' && ts.isTypeLiteralNode(type.node));
    if (parameter.type && !this.resolver.typeOf(parameter.type).every(isData)) return undefined;
    const values = makersFor(parameter, frame).map((each) => this.passed(parameter, each));
    return values.length === 1 && values[0]?.kind !== 'unknown' ? values[0] : commonText(values);
  }

  /** The text that a callback is given: `key` in `withKey(id, (key) => ...)`. */
  private handedText(parameter: ts.ParameterDeclaration, frame: Frame): Value | undefined {
    const handed = handedTo(this.resolver, parameter);
    const value = handed && this.evaluate(handed.argument, enterCall(this, handed.taker, handed.call, frame));
    return value?.kind === 'string' ? value : undefined;
  }

  private destructured(element: ts.BindingElement, use: ts.Expression, frame: Frame): Value | undefined {
    if (element.dotDotDotToken || !ts.isObjectBindingPattern(element.parent)) return undefined;
    const whole = this.declared(element.parent.parent, use, frame);
    return this.property(whole, boundName(element), frame) ?? this.requiredValue(element, use, frame);
  }

  private held(
    declaration: ts.Node,
    initializer: ts.Expression | undefined,
    use: ts.Expression,
    frame: Frame,
  ): Value | undefined {
    if (!initializer) return undefined;
    const isLocal = enclosingFunction(declaration) !== undefined || ts.isClassElement(declaration);
    const value = this.evaluate(initializer, isLocal ? frame : TOP);
    if (value.kind === 'object' || value.kind === 'array')
      return afterMutation(value, mutatedProperties(declaration), use);
    // The name says more about an unknown value than the expression behind it, unless that is only another name.
    const isRenaming = ts.isIdentifier(unwrap(initializer)) && frame !== TOP;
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
    if (name === 'String') return joinValues(node, args().slice(0, 1));
    return (
      applyNumericFunction(node, name, args) ??
      applyMethod(node, (inner) => this.evaluate(inner, frame), this.followsBranches(frame)) ??
      this.helperResult(node, frame) ??
      unknown(node)
    );
  }

  /** What a function returns, when its conditions leave one `return` and that shows anything. */
  private helperResult(call: ts.CallExpression, frame: Frame): Value | undefined {
    const helper = helperOf(this.resolver, call);
    if (!helper || helper.asteriskToken || hasModifier(helper, ts.SyntaxKind.AsyncKeyword)) return undefined;
    const inner = enterCall(this, helper, call, frame);
    const results = returnedExpressions(helper);
    for (const result of results) {
      const conditions = results.length > 1 ? conditionsBetween(result.parent, helper) : [];
      const isReached = conditions && this.allHold(conditions, inner);
      if (isReached === false) continue;
      const value = isReached ? this.evaluate(result, inner) : undefined;
      return value?.kind === 'unknown' ? undefined : value;
    }
    return undefined;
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
      else properties.set(name, { declaration, frame, value });
    }
    return { kind: 'object', node, properties, open };
  }

  private array(node: ts.Expression, written: Placed[]): Value {
    let open = false;
    const elements = written.flatMap(({ node: element, frame }) => {
      if (!ts.isSpreadElement(element)) return [this.evaluate(element, frame)];
      const spread = this.evaluate(element.expression, frame);
      open ||= spread.kind !== 'array' || spread.open;
      return spread.kind === 'array' ? spread.elements : [];
    });
    return { kind: 'array', node, elements, open };
  }
}

/** The first of some texts that are all the same. */
function commonText(values: (Value | undefined)[]): Value | undefined {
  const [first] = values;
  return textOf(first) !== undefined && values.every((each) => textOf(each) === textOf(first)) ? first : undefined;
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
