import { ts } from 'ts-morph';
import { LIST_METHODS } from '../syntax/list-methods';
import {
  accessedName,
  declaredName,
  isAccess,
  isAssignment,
  isOwnField,
  methodCall,
  perNode,
  wrapped,
} from '../syntax/nodes';
import { accessesNamed, assignmentTo, referencesTo } from '../syntax/references';
import { variableOf } from '../syntax/variables';
import { areFromOnePackage, awaited, type Bindings, type Resolved, type Resolver } from './resolved';
import { memberAround } from './this-owners';

/**
 * What an empty Map, Set, array or object with no type is filled with, in its own file.
 * Nothing unless it all comes from one package: a registry of mixed services says nothing of any one entry.
 */
export function storedIn(resolver: Resolver, collection: ts.Expression, bindings?: Bindings): Resolved[] {
  const stored = resolver.guard(collection, bindings, () =>
    storedValues(collection).map((value) => resolver.valueOf(value, bindings)),
  );
  return areFromOnePackage(stored.map((resolved) => awaited(resolved))) ? stored.flat() : [];
}

/** What `new Promise((resolve) => ...)` passes to its `resolve`. */
export function resolvedBy(resolver: Resolver, promise: ts.NewExpression, bindings?: Bindings): Resolved[] {
  const executor = promise.arguments?.[0];
  const resolve = executor && ts.isFunctionLike(executor) ? executor.parameters[0] : undefined;
  return (resolve ? referencesTo(resolve) : []).flatMap((use) => {
    const { parent: call } = use;
    const value = ts.isCallExpression(call) && call.expression === use ? call.arguments[0] : undefined;
    return value ? resolver.valueOf(value, bindings) : [];
  });
}

const storedValues = perNode((collection: ts.Expression): ts.Expression[] => {
  const stores = usesOfHolder(collection).flatMap(storeThrough);
  // Entries with names of their own are different things.
  return stores.some(({ key }) => key && ts.isStringLiteralLike(key)) ? [] : stores.map(({ value }) => value);
});

function storeThrough(use: ts.Expression): { key?: ts.Expression; value: ts.Expression }[] {
  const { parent: access } = wrapped(use);
  if (!isAccess(access) || access.expression !== wrapped(use)) return [];
  const assigned = assignmentTo(access)?.right;
  if (assigned)
    return [{ key: ts.isElementAccessExpression(access) ? access.argumentExpression : undefined, value: assigned }];
  const { parent: call } = access;
  if (!ts.isCallExpression(call) || call.expression !== access) return [];
  const [key, value] = call.arguments;
  const method = methodCall(call)?.name ?? '';
  if (method === 'set' && value) return [{ key, value }];
  return LIST_METHODS.add.includes(method) ? call.arguments.map((each) => ({ value: each })) : [];
}

/** The uses of the variable, or of the field of `this`, that a new collection is put in. */
function usesOfHolder(collection: ts.Expression): ts.Expression[] {
  const { parent } = wrapped(collection);
  if (ts.isVariableDeclaration(parent)) return referencesTo(parent);
  if (ts.isPropertyDeclaration(parent)) return usesOfField(collection, declaredName(parent));
  if (!isAssignment(parent)) return [];
  if (isAccess(parent.left)) return isOwnField(parent.left) ? usesOfField(collection, accessedName(parent.left)) : [];
  const variable = variableOf(parent.left);
  return variable ? referencesTo(variable) : [];
}

function usesOfField(place: ts.Node, name: string | undefined): ts.Expression[] {
  const owner = memberAround(place)?.owner;
  const accesses = name === undefined ? [] : accessesNamed(place.getSourceFile(), name);
  return accesses.filter((access) => isOwnField(access) && memberAround(access)?.owner === owner);
}
