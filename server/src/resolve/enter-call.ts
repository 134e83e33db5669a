import { ts } from 'ts-morph';
import {
  type Access,
  accessedName,
  findOwn,
  type FunctionNode,
  type Invocation,
  isAccess,
  isAssignment,
  isInvocation,
  isOwnField,
  perNode,
  returnedExpressions,
  unwrap,
} from '../syntax/nodes';
import { assignedAccesses, assignmentTo, referencesTo } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { calleesOf, hasBody } from './callees';
import { constructionsOf } from './constructions';
import { fixedValue } from './definitions';
import { asWritten, type Frame, type Placed, TOP } from './frames';
import type { Resolver } from './resolved';

const MAX_MAKERS = 8;

interface Definitions {
  resolver: Resolver;
  definition(node: ts.Expression): ts.Expression;
}

/** The frame in which a function's body runs for one call, with the arguments of whatever made its owner in sight. */
export function enterCall(evaluator: Definitions, fn: FunctionNode, call: ts.CallExpression, caller: Frame): Frame {
  const callee = unwrap(call.expression);
  const owner = isAccess(callee) ? unwrap(callee.expression) : undefined;
  if (owner?.kind === ts.SyntaxKind.ThisKeyword || owner?.kind === ts.SyntaxKind.SuperKeyword) {
    return { fn, call, caller, outer: caller, self: caller.self };
  }
  const self = owner && evaluator.resolver.valueOf(owner);
  const object = asWritten({ node: owner ?? callee, frame: caller });
  let found: Frame[] | undefined;
  const makers = (): Frame[] =>
    (found ??= constructionsOf(evaluator.resolver, object, (made) => makersOf(evaluator, made)));
  return { fn, call, caller, outer: makersOf(evaluator, object), self, makers: owner && makers };
}

/** The frame in which the methods of a base class run, for the objects of a subclass that calls `super(...)`. */
export function enterSuper(evaluator: Definitions, call: ts.CallExpression): Frame {
  const node = ts.findAncestor(call, ts.isClassLike);
  return { outer: makersOf(evaluator, { node: call, frame: TOP }), self: node && [{ kind: 'instance', node }] };
}

/** The frames of the `new`, with its `super` calls, or of the factory call that a value comes from. */
function makersOf(evaluator: Definitions, { node, frame }: Placed): Frame {
  let made = evaluator.definition(node);
  const element = variableOf(made, ts.isBindingElement);
  const whole = element && fixedValue(element.parent.parent);
  if (whole) made = evaluator.definition(whole);
  if (ts.isAwaitExpression(made)) made = unwrap(made.expression);
  made = soleValue(made);

  let outer = frame;
  let call = ts.isCallExpression(made) || ts.isNewExpression(made) ? made : undefined;
  for (let depth = 0; call && depth < MAX_MAKERS; depth++) {
    const [fn, ...others] = calleesOf(evaluator.resolver, call).filter(hasBody);
    if (!fn || others.length > 0) break;
    outer = { fn, call, caller: outer, outer };
    call = nextMaker(fn);
  }
  return outer;
}

/** For a variable or a field that is filled when it is first needed, what it is filled with. */
const soleValue: (written: ts.Expression) => ts.Expression = perNode((written) => {
  const node = unwrap(written);
  if (isAssignment(node)) return soleValue(node.right);
  const variable = variableOf(node, ts.isVariableDeclaration);
  const field = isAccess(node) && isOwnOrStatic(node) ? accessedName(node) : undefined;
  const uses = variable ? referencesTo(variable) : field ? assignedAccesses(node.getSourceFile(), field) : [];
  const values = [variable?.initializer, ...uses.map((use) => assignmentTo(use)?.right)].flatMap((value) =>
    value && !/^(?:null|undefined)$/.test(unwrap(value).getText()) ? unwrap(value) : [],
  );
  const [only, ...others] = values;
  return only && others.length === 0 && isInvocation(only) ? only : node;
});

function isOwnOrStatic(access: Access): boolean {
  return isOwnField(access) || variableOf(access.expression, ts.isClassDeclaration) !== undefined;
}

const nextMaker = perNode((fn: FunctionNode): Invocation | undefined => {
  if (ts.isConstructorDeclaration(fn)) {
    return findOwn(fn, ts.isCallExpression).find(({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword);
  }
  const [result, ...others] = new Set(returnedExpressions(fn).map(soleValue));
  return result && others.length === 0 && (ts.isNewExpression(result) || ts.isCallExpression(result))
    ? result
    : undefined;
});
