import { ts } from 'ts-morph';
import { functionName } from '../../flow/functions';
import { guardsOf } from '../../flow/guards';
import type { SourceContext } from '../../model/context';
import {
  calledName,
  contains,
  enclosingFunction,
  findAll,
  type FunctionNode,
  type Invocation,
  isAccess,
  isAssignment,
  isFunction,
  isOwnField,
  returnedExpressions,
} from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { isHandler } from '../activities';
import { requestScopeOf } from './request-scopes';
import { usesOfClient } from './client-uses';
import { isMemoised, needsOwnConnection, variesWith } from './occasions';

/** How many factories may lie between a handler and the one that keeps the client. */
const MAX_DEPTH = 4;

/** For a client that an object or a closure keeps: the call or the setting by which each request makes a new one of those. */
export function requestMaking(context: SourceContext, site: Invocation): ts.Node | undefined {
  const scope = requestScopeOf(context, site);
  if (scope) return scope;
  const keeper = keeperOf(site);
  if (!keeper || variesWith(site, keeper) || needsOwnConnection(context, usesOfClient(site))) return undefined;
  let makers = [keeper];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const calls = makers.flatMap((maker) => plainCallsOf(context, maker));
    const inHandler = calls.find((call) => servesRequests(enclosingFunction(call)));
    if (inHandler) return inHandler;
    // Behind a condition, a factory may be remembering what it made.
    makers = [...new Set(calls.flatMap((call) => (guardsOf(call).length === 0 && enclosingFunction(call)) || []))];
  }
  return undefined;
}

/** A `middleware(options)` that returns a function only makes the handler. */
function servesRequests(fn: FunctionNode | undefined): boolean {
  const isMade = (result: ts.Expression): boolean =>
    isFunction(variableOf(result, ts.isVariableDeclaration)?.initializer ?? variableOf(result) ?? result);
  return fn !== undefined && isHandler(fn) && !returnedExpressions(fn).some(isMade);
}

/** The constructor or the factory, each run of which has a client of its own for later use. */
function keeperOf(site: Invocation): FunctionNode | undefined {
  const maker = enclosingFunction(site);
  if (!maker || isHandler(maker)) return undefined;
  const { parent } = site;
  const conditions = guardsOf(site).map(({ condition }) => condition);
  if (ts.isVariableDeclaration(parent)) {
    const { methods, isReturned, stores } = usesOfClient(site);
    const servesLater = methods.some(({ name, node }) => name !== 'on' && isGivenOut(enclosingFunction(node), maker));
    return servesLater && !isReturned && stores.length === 0 && conditions.length === 0 ? maker : undefined;
  }
  if (!isAssignment(parent)) return undefined;
  if (isAccess(parent.left)) {
    const isOwn = isOwnField(parent.left) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return isOwn && ts.isConstructorDeclaration(maker) && conditions.length === 0 ? maker : undefined;
  }
  const variable = variableOf(parent.left, ts.isVariableDeclaration);
  const keeper = variable && enclosingFunction(variable);
  const startsEmpty = /^(?:undefined|null)$/.test(variable?.initializer?.getText() ?? 'undefined');
  const asksOnlyForIt = conditions
    .flatMap((condition) => findAll(condition, ts.isIdentifier))
    .every((name) => [variable, undefined].includes(variableOf(name)));
  return keeper !== maker && startsEmpty && asksOnlyForIt ? keeper : undefined;
}

/** Whether a function is a method of an object that `maker` makes. */
function isGivenOut(fn: FunctionNode | undefined, maker: FunctionNode): boolean {
  if (!fn || fn === maker || !contains(maker, fn)) return false;
  return ts.isObjectLiteralExpression(fn.parent) || ts.isPropertyAssignment(fn.parent);
}

/** The calls of a function under its own name, so not through `once(fn)`, whose results are not kept for the next. */
function plainCallsOf({ usage }: SourceContext, fn: FunctionNode): Invocation[] {
  const name = ts.isConstructorDeclaration(fn) ? fn.parent.name?.text : functionName(fn);
  const isDecorated = ts.canHaveDecorators(fn) && ts.getDecorators(fn) !== undefined;
  if (name === undefined || isDecorated) return [];
  const calls = usage.links.outside?.callsOf(fn) ?? [];
  return calls.filter((call) => calledName(call) === name && !isMemoised(call, usesOfClient(call)));
}
