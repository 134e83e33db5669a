import { ts } from 'ts-morph';
import { type FunctionNode, type Invocation, positionOf, unwrap } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';
import { variableOf } from '../syntax/variables';
import { variableMutations } from './definitions';
import type { Resolved } from './resolved';

/** One call of a function: what its parameters stand for while its body is evaluated. */
export interface Frame {
  fn?: FunctionNode;
  call?: Invocation;
  /** Where the call's arguments are evaluated. */
  caller?: Frame;
  /** The calls whose parameters are still in sight: the factory or the constructor that made the function's owner. */
  outer?: Frame;
  /** When `outer` has no constructor: the frames of every `new` that may have made the owner. Costly, so it is lazy. */
  makers?: () => Frame[];
  /** What `this` is. */
  self?: Resolved[];
}

/** Outside any call, where a parameter is unknown. */
export const TOP: Frame = {};

/** An expression, with the frame that gives its names their values. */
export interface Placed {
  node: ts.Expression;
  frame: Frame;
}

export function frameOf(parameter: ts.ParameterDeclaration, frame: Frame | undefined): Frame | undefined {
  return !frame || frame.fn === parameter.parent ? frame : frameOf(parameter, frame.outer);
}

/** The frames that may give a constructor's parameter its value, when none is in sight. */
export function makersFor(parameter: ts.ParameterDeclaration, frame: Frame | undefined): Frame[] {
  if (!frame || !ts.isConstructorDeclaration(parameter.parent)) return [];
  if (!frame.makers) return makersFor(parameter, frame.outer);
  return frame.fn?.parent === parameter.parent.parent ? frame.makers().filter((each) => frameOf(parameter, each)) : [];
}

/** What a call passes for a parameter, and for those after it. Nothing when that cannot be seen. */
export function argumentsFrom(parameter: ts.ParameterDeclaration, frame: Frame): Placed[] | undefined {
  const { call, caller = TOP } = frameOf(parameter, frame) ?? {};
  if (!call) return undefined;
  const all = withRestsSpread(call.arguments ?? [], caller);
  const position = positionOf(parameter);
  const certain = all.slice(0, parameter.dotDotDotToken ? position : position + 1);
  return certain.some(({ node }) => ts.isSpreadElement(node)) ? undefined : all.slice(position);
}

/** A list of arguments, with each `...rest` replaced by what the caller passed for it. */
export function withRestsSpread(written: readonly ts.Expression[], frame: Frame): Placed[] {
  return written.flatMap((node) => {
    const spread = ts.isSpreadElement(node) ? unwrap(node.expression) : undefined;
    const rest = variableOf(spread, ts.isParameter);
    const isRest = rest?.dotDotDotToken && variableMutations(rest).size === 0;
    return (isRest && !isReassigned(rest) && argumentsFrom(rest, frame)) || [{ node, frame }];
  });
}

/** The argument that an expression only passes on, as its outermost caller wrote it. */
export function asWritten({ node, frame }: Placed): Placed {
  const name = unwrap(node);
  const parameter = frame !== TOP && ts.isIdentifier(name) ? declarationOf(name) : undefined;
  const isPlain = parameter && ts.isParameter(parameter) && !parameter.dotDotDotToken && !isReassigned(parameter);
  const passed = isPlain ? argumentsFrom(parameter, frame)?.[0] : undefined;
  return passed && passed.node.getText() !== 'undefined' ? asWritten(passed) : { node, frame };
}
