import { ts } from 'ts-morph';
import { callTaking } from '../../flow/step-forward';
import { argumentsFrom, type Frame, type Placed } from '../../resolve/frames';
import { boundName } from '../../resolve/declarations';
import { LIST_METHODS, listCalledBy } from '../../syntax/list-methods';
import {
  calledName,
  calleeName,
  enclosingFunction,
  type Invocation,
  isAccess,
  isFunction,
  isInvocation,
  methodCall,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { assignmentTo, isReassigned, referencesTo } from '../../syntax/references';
import { isVariable, type Variable, variableOf } from '../../syntax/variables';
import { namesReading } from '../vocabulary/work-names';

const MAX_STEPS = 2000;

export type Call = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

/** What may differ from one run to the next: a parameter, a variable that others change, or the clock. */
export interface Input {
  root: ts.Node | 'clock';
  /** The fields that are taken from it, each with a dot after it. */
  path: string;
}

/** All that a value is made from. */
export interface Ingredients {
  inputs: Input[];
  /** The inputs that only say where to read, as `db` does in `db.find(id)`. */
  sources: Input[];
  calls: { node: Call; frame: Frame; isSource: boolean }[];
}

export function isCall(node: ts.Node): node is Call {
  return isInvocation(node) || ts.isTaggedTemplateExpression(node);
}

/** Whether an input is another one, or a field of it. */
export function isPartOf(input: Input, whole: Input): boolean {
  return input.root === whole.root && input.path.startsWith(whole.path);
}

/** Follows expressions back through local variables and the arguments of frames. Nothing when there is too much. */
export function ingredientsOf(values: Placed[], without?: ts.Node): Ingredients | undefined {
  const found: Ingredients = { inputs: [], sources: [], calls: [] };
  const open = new Set<ts.Node>();
  let steps = 0;

  function visit(node: ts.Node, frame: Frame, isSource: boolean, path = ''): void {
    if (++steps > MAX_STEPS || node === without) return;
    const inner = ts.isExpression(node) ? unwrap(node) : node;
    if (inner !== node) return visit(inner, frame, isSource, path);
    if (ts.isTypeNode(node)) return;
    if (ts.isIdentifier(node)) return visitName(node, frame, isSource, path);
    if (ts.isPropertyAccessExpression(node))
      return visit(node.expression, frame, isSource, `${node.name.text}.${path}`);
    if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name)) return visit(node.initializer, frame, isSource);
    if (isCall(node)) found.calls.push({ node, frame, isSource });
    if (!isInvocation(node)) return void ts.forEachChild(node, (child) => visit(child, frame, isSource));
    const isClock = calleeName(node) === 'Date.now' || (calledName(node) === 'Date' && !node.arguments?.length);
    if (isClock) found.inputs.push({ root: 'clock', path: '' });
    const callee = unwrap(node.expression);
    visit(
      isAccess(callee) ? callee.expression : callee,
      frame,
      isSource || (namesReading(calledName(node)) && !goesThroughList(node)),
    );
    for (const argument of node.arguments ?? []) visit(argument, frame, isSource);
  }

  function visitName(name: ts.Identifier, frame: Frame, isSource: boolean, path: string): void {
    const variable = variableOf(name, isVariable);
    if (!variable || variable.name === name || open.has(variable)) return;
    const [home, here] = [enclosingFunction(variable), enclosingFunction(name)];
    if (home !== here && isReassigned(variable)) return note(variable, isSource, path);
    // A module's constant is the same for every run.
    if (!home && (here || isSource)) return;
    open.add(variable);
    visitOrigin(variable, frame, isSource, path);
    for (const value of isSource ? [] : laterValuesOf(variable)) visit(value, frame, isSource);
    open.delete(variable);
  }

  function visitOrigin(variable: Variable, frame: Frame, isSource: boolean, path: string): void {
    if (variable.initializer) visit(variable.initializer, frame, isSource, path);
    if (ts.isBindingElement(variable)) {
      const field = variable.dotDotDotToken ? '' : `${boundName(variable) ?? ''}.`;
      visitOrigin(variable.parent.parent, frame, isSource, field + path);
    } else if (ts.isParameter(variable)) visitPassed(variable, frame, isSource, path);
    else if (!ts.isVariableStatement(variable.parent.parent)) note(variable, isSource, path);
  }

  function visitPassed(parameter: ts.ParameterDeclaration, frame: Frame, isSource: boolean, path: string): void {
    const passed = argumentsFrom(parameter, frame)?.slice(0, parameter.dotDotDotToken ? undefined : 1);
    if (passed) return passed.forEach((each) => visit(each.node, each.frame, isSource, path));
    const taker = callTaking(parameter.parent);
    const method = taker && methodCall(taker);
    if (method && (method.name === 'then' || goesThroughList(taker))) visit(method.receiver, frame, isSource);
    else if (!taker || !isNodeCallback(parameter.parent)) note(parameter, isSource, path);
    else if (taker !== without) {
      found.calls.push({ node: taker, frame, isSource });
      for (const argument of taker.arguments.slice(0, -1)) visit(argument, frame, isSource);
    }
  }

  function note(root: ts.Node, isSource: boolean, path: string): void {
    found[isSource ? 'sources' : 'inputs'].push({ root, path });
  }

  for (const { node, frame } of values) visit(node, frame, false);
  return steps > MAX_STEPS ? undefined : found;
}

/** `rows.find((row) => ...)`, and not `db.find(id)`. */
export function goesThroughList(call: Invocation): boolean {
  const [first] = call.arguments ?? [];
  const isPlainName = calledName(call) !== 'find';
  return (
    listCalledBy(call, 'repeat') !== undefined &&
    (isPlainName || (!!first && isFunction(first) && !isNodeCallback(first)))
  );
}

/** As `(error, rows) => ...` is. */
export function isNodeCallback({ parameters: [first] }: ts.SignatureDeclaration): boolean {
  return /^_?e(?:rr(?:or)?\d?)?$/.test(first?.name.getText() ?? '');
}

/** What is assigned to a variable or to its fields, and what is added to it. */
function laterValuesOf(variable: Variable): readonly ts.Expression[] {
  return referencesTo(variable).flatMap((use) => {
    let target = wrapped(use);
    while (isAccess(target.parent) && target.parent.expression === target) target = wrapped(target.parent);
    const { parent } = target;
    if (!ts.isCallExpression(parent)) return assignmentTo(target)?.right ?? [];
    const isChanged =
      parent.expression === target
        ? LIST_METHODS.change.includes(calledName(parent))
        : calleeName(parent) === 'Object.assign' && parent.arguments[0] === target;
    return isChanged ? [...parent.arguments] : [];
  });
}
