import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { callableAround } from '../../flow/functions';
import { callTaking, stepForward } from '../../flow/step-forward';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { calleesOf } from '../../resolve/callees';
import { may } from '../../resolve/resolved';
import {
  contains,
  declaredName,
  enclosingFunction,
  findAll,
  hasModifier,
  isAccess,
  isAssignment,
  isOwnField,
  methodCall,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { accessesNamed, assignmentTo, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { callersOf } from '../callers';
import { perSubject } from '../lookups';
import { isChained } from '../replies/promise-uses';
import { callsAround } from '../keys/key-history';
import { namesLock } from '../vocabulary/data-names';
import { holderOf, labelOf, nameOf } from '../vocabulary/words';
import { namesSharing } from '../vocabulary/work-names';
import { isClaim, VALUE_WRITES } from './cache-commands';
import { cacheFills } from './fills';
import { scopesAround } from './neighbours';

/**
 * Whether something may keep two runs of `node` from overlapping: a lock or a shared promise, in its function, in a
 * wrapper that the function is passed to, or in a caller in this file.
 */
export function mayRunAlone(context: SourceContext, node: ts.Node): boolean {
  const scopes = scopesAround(node);
  if (scopes[0] && excludesOthers(context, scopes[0])) return true;
  return scopes.some((scope) => isWrapped(context, scope) || isCalledAlone(context, scope));
}

/** Whether each call in the workspace of the function round `node` is kept from overlapping. It reads other files. */
export function areCallersAlone(context: SourceContext, node: ts.Node): boolean {
  const fn = callableAround(node);
  const callers = fn ? callersOf(context, fn) : [];
  return callers.length > 0 && callers.every(({ expression }) => isGuarded(context, expression));
}

/** Whether a call goes to a function that locks or shares a promise, by its name or its body. */
export function callsExcluder(context: SourceContext, call: ts.CallExpression): boolean {
  if (namesExclusion(call)) return true;
  const callees = context.usage.resolver.valueOf(call.expression);
  return may(callees, (callee) => callee.kind === 'function' && excludesOthers(context, callee.node));
}

/** Whether a function takes a lock or keeps a promise for other callers. */
const excludesOthers = perSubject(
  (context, scope: ts.Node) => takesLock(context, scope) || keepsPromise(context, scope),
);

function isWrapped(context: SourceContext, fn: ts.Node): boolean {
  const wrapper = callTaking(fn);
  const outer = enclosingFunction(fn);
  if (ts.canHaveDecorators(fn) && ts.getDecorators(fn)?.some(({ expression }) => namesExclusion(expression)))
    return true;
  return (wrapper !== undefined && callsExcluder(context, wrapper)) || (!!outer && excludesOthers(context, outer));
}

function isCalledAlone(context: SourceContext, fn: ts.Node): boolean {
  const holder = holderOf(fn);
  const name = declaredName(holder);
  if (name === undefined) return false;
  const isMember = ts.isClassElement(holder) || ts.isObjectLiteralElement(holder);
  return isMember ? isGuardedMember(context, name) : referencesTo(holder).some((use) => isGuarded(context, use));
}

const isGuardedMember = perSubject((context, name: string) =>
  accessesNamed(context.file, name).some((use) => isOwnField(use) && isGuarded(context, use)),
);

function isGuarded(context: SourceContext, use: ts.Expression): boolean {
  if (ts.isCallExpression(use.parent) && use.parent.expression !== use && callsExcluder(context, use.parent))
    return true;
  const caller = enclosingFunction(use);
  return caller !== undefined && (excludesOthers(context, caller) || isWrapped(context, caller));
}

function takesLock(context: SourceContext, scope: ts.Node): boolean {
  return findAll(scope, ts.isCallExpression).some((node) => {
    const call = context.index.at(node);
    return call ? isLockCommand(context, call) : namesExclusion(node);
  });
}

function isLockCommand(context: SourceContext, call: Operation): boolean {
  if (does(call.command, 'script')) return call.keys.some((key) => namesLock(labelOf(key)));
  if (!isClaim(call) || !call.key || cacheFills(context).has(call)) return false;
  // NX also gives a counter its first value.
  const isData = callsAround(context, call, call.key).some(
    (other) => VALUE_WRITES.has(other.command) && !isClaim(other),
  );
  return !isData || namesLock(labelOf(call.key));
}

function namesExclusion(node: ts.Expression): boolean {
  const callee = ts.isCallExpression(node) ? unwrap(node.expression) : node;
  const name = isAccess(callee) ? `${nameOf(callee.expression)} ${nameOf(callee)}` : nameOf(callee);
  return namesLock(name) || namesSharing(name);
}

/** `running.set(key, promise)`, `this.pending = promise` or `pending ??= promise`. */
function keepsPromise(context: SourceContext, scope: ts.Node): boolean {
  const inMaps = findAll(scope, ts.isCallExpression).flatMap((call) =>
    methodCall(call)?.name === 'set' && !context.index.at(call) ? call.arguments.slice(1, 2) : [],
  );
  const inOuterVariables = findAll(scope, isAssignment).flatMap(({ left, right }) => {
    const declaration = variableOf(left);
    return declaration && contains(scope, declaration) ? [] : right;
  });
  return [...inMaps, ...inOuterVariables].some((value) => isPromise(context, value));
}

function isPromise(context: SourceContext, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (ts.isObjectLiteralExpression(node)) return node.properties.some((each) => declaredName(each) === 'promise');
  if (!ts.isIdentifier(node)) return makesPromise(context, node);
  const declaration = variableOf(node, ts.isVariableDeclaration);
  if (!declaration) return false;
  const uses = referencesTo(declaration).map(wrapped);
  const given = [declaration.initializer, ...uses.map((use) => assignmentTo(use)?.right)];
  return (
    uses.some((use) => stepForward(use).kind === 'awaited' || isChained(use)) ||
    given.some((value) => value && makesPromise(context, unwrap(value)))
  );
}

function makesPromise({ usage }: SourceContext, node: ts.Expression): boolean {
  if (ts.isNewExpression(node)) return nameOf(node.expression) === 'Promise';
  if (!ts.isCallExpression(node)) return false;
  if (/^(?:then|catch|finally)$/.test(methodCall(node)?.name ?? '')) return true;
  return calleesOf(usage.resolver, node).some(
    (fn) => hasModifier(fn, ts.SyntaxKind.AsyncKeyword) || /^Promise\b/.test(fn.type?.getText() ?? ''),
  );
}
