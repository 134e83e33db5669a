import { ts } from 'ts-morph';
import type { Analysis } from '../resolve/analysis';
import { calleesOf, hasBody } from '../resolve/callees';
import { boundName } from '../resolve/declarations';
import {
  accessedName,
  calleeName,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  positionOf,
  unwrap,
  wrapped,
} from '../syntax/nodes';
import { rootOf, variableOf } from '../syntax/variables';
import { callableAround } from './functions';
import { sourcesOf } from './sources';
import { callOf } from './step-forward';

/** A parameter's position, with `+` for a rest, and the members that are read from it: `1.user.id`. Or `OWNER`. */
export type Input = string;

/** What a function gets from the constructor of its object, or from the factory that made it. */
export const OWNER: Input = 'owner';

/** A function that calls itself with `node.next` would make ever longer ones. */
const MAX_PATH = 4;

/**
 * The inputs of a function from which a caller could work an expression out. `path` is then read from the expression.
 * What is awaited, or comes from a function out of sight, stays unknown whatever is passed.
 */
export function inputsOf(analysis: Analysis, fn: FunctionNode, node: ts.Expression, path: string[] = []): Input[] {
  const sources = sourcesOf(node, (each) => isOpaque(analysis, each, node));
  return [...sources].flatMap((source): Input[] => {
    if (source.kind === ts.SyntaxKind.ThisKeyword) return [OWNER];
    const variable = isAccess(source.parent) && source.parent.expression !== source ? undefined : variableOf(source);
    const parameter = variable && rootOf(variable);
    if (!variable || !parameter || !ts.isParameter(parameter)) return [];
    if (parameter.parent !== fn) return callableAround(parameter) === fn ? [] : [OWNER];
    const position = `${positionOf(parameter)}${parameter.dotDotDotToken ? '+' : ''}`;
    const { names, end } = membersReadFrom(source as ts.Identifier);
    const picked = ts.isVariableDeclaration(end.parent) ? end.parent.name : undefined;
    const rests =
      picked && ts.isObjectBindingPattern(picked)
        ? picked.elements.filter((element) => sources.has(element)).map((element) => patternPath(element).slice(-1))
        : [unwrap(end) === unwrap(node) ? path : []];
    return rests.map((rest) =>
      [position, ...[...patternPath(variable), ...names, ...rest].slice(0, MAX_PATH)].join('.'),
    );
  });
}

function isOpaque({ resolver }: Analysis, node: ts.Node, root: ts.Node): boolean {
  if (ts.isAwaitExpression(node) || isFunction(node) || ts.isNewExpression(node)) return true;
  const { parent: call } = node;
  if (node === root || !ts.isCallExpression(call) || call.expression === node) return false;
  const isWorkedOut = (fn: ts.Node): boolean => hasBody(fn) && !hasModifier(fn, ts.SyntaxKind.AsyncKeyword);
  return !/^(?:String|Number|Math\.\w+)$/.test(calleeName(call)) && !calleesOf(resolver, call).some(isWorkedOut);
}

function membersReadFrom(name: ts.Identifier): { names: string[]; end: ts.Expression } {
  const names: string[] = [];
  let end = wrapped(name);
  for (let { parent } = end; isAccess(parent) && parent.expression === end && !callOf(parent); { parent } = end) {
    const member = accessedName(parent);
    if (member === undefined) break;
    names.push(member);
    end = wrapped(parent);
  }
  return { names, end };
}

/** The members that lead to a part of a pattern. */
function patternPath(variable: ts.Node): string[] {
  if (!ts.isBindingElement(variable)) return [];
  const name = variable.dotDotDotToken || !ts.isObjectBindingPattern(variable.parent) ? undefined : boundName(variable);
  return [...patternPath(variable.parent.parent), ...(name === undefined ? [] : [name])];
}
