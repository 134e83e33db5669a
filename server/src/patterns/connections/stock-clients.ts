import { ts } from 'ts-morph';
import type { ClientApi } from '../../clients/dialect';
import { type Client, type Creation, mayHaveClientOption } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import type { RedisUsage } from '../../model/usage';
import { may, must, type Resolved } from '../../resolve/resolved';
import {
  accessedName,
  calledName,
  calleeName,
  callsInOrder,
  findAll,
  isAccess,
  isAssignment,
  isInvocation,
  perNode,
} from '../../syntax/nodes';
import { assignedAccesses, identifiersNamed, isWrite } from '../../syntax/references';
import { useOf } from '../../syntax/variables';
import { usesOfClient } from './client-uses';
import { suppliersOf } from './injections';

const EXTENDS = /^(?:Object|Reflect)\.(?:assign|set|define)/;

interface Stock {
  client: Client;
  api: ClientApi;
  creations: Creation[];
}

/**
 * The client that a receiver must be, when its method is as the package ships it: every place that makes the client is seen,
 * it is in no legacy mode, and nothing may have added or replaced the method.
 */
export function stockClient(context: SourceContext, receiver: ts.Expression, method: string): Stock | undefined {
  const stock = unalteredClient(context, receiver);
  return stock && !mayBeDefined(context, stock.creations, method) ? stock : undefined;
}

/** The same, but for what the application may have added to it. */
export function unalteredClient({ usage }: SourceContext, receiver: ts.Expression): Stock | undefined {
  const client = usage.clientOf(receiver);
  const api = client?.dialect.api;
  if (!client || !api || client.isRestricted) return undefined;
  const creations = allCreations(usage, receiver, api, new Set());
  const isStock = creations?.length && creations.every((each) => each.dialect.api === api && !mayBeAltered(each));
  return isStock ? { client, api, creations } : undefined;
}

export function isHandle({ handles }: RedisUsage, value: Resolved): boolean {
  return value.kind === 'external' && handles.of(value) !== undefined;
}

/** Nothing when the value may be anything else. An injected client is what all of the workspace's callers pass. */
function allCreations(
  usage: RedisUsage,
  value: ts.Expression,
  api: ClientApi,
  seen: Set<ts.Node>,
): Creation[] | undefined {
  if (seen.has(value)) return [];
  seen.add(value);
  const isAlike = must(usage.tracer.valueOf(value), (each) => {
    const handle = each.kind === 'external' ? usage.handles.of(each) : undefined;
    return handle?.made !== undefined && handle.dialect.api === api;
  });
  if (isAlike) return usage.clientOf(value)?.creations;
  const supplied = suppliersOf(usage, value)?.map((each) => allCreations(usage, each, api, seen));
  return supplied?.every((each) => each !== undefined) ? supplied.flat() : undefined;
}

/**
 * Whether the application may give an object a member whose name many other things have too, such as `status` or `delete`.
 * `homes` are the files that make and use the object.
 */
export function mayBeGiven(
  usage: RedisUsage,
  homes: ts.SourceFile[],
  name: string,
  isObject: (value: Resolved) => boolean,
): boolean {
  const mayBeIt = (owner: ts.Expression): boolean =>
    /\bprototype$/.test(owner.getText()) || may(usage.far.resolver.valueOf(owner), isObject);
  const extended = homes
    .flatMap(callsInOrder)
    .flatMap((call) => (EXTENDS.test(calleeName(call)) && call.arguments?.[0]) || []);
  return [...ownersGiven(usage, homes, name), ...homes.flatMap(computedWrites), ...extended].some(mayBeIt);
}

/** Whether some code is seen to put a function of its own in the place of a call's method, on a client or on its class. */
export function isReplacedMethod(usage: RedisUsage, { node, client }: Operation): boolean {
  const homes = [node, ...client.creations.map((creation) => creation.node)].map((each) => each.getSourceFile());
  const isClient = (owner: ts.Expression): boolean => {
    const isPrototype = isAccess(owner) && accessedName(owner) === 'prototype';
    const found = usage.far.resolver.valueOf(isPrototype ? owner.expression : owner);
    return may(found, (each) => (isPrototype ? each.kind === 'external' : isHandle(usage, each)));
  };
  return ownersGiven(usage, homes, calledName(node)).some(isClient);
}

/** The `a` of each `a.name = ...` in the workspace. */
function ownersGiven({ resolver, links }: RedisUsage, homes: ts.SourceFile[], name: string): ts.Expression[] {
  const others = (links.outside?.filesAssigning(name) ?? []).flatMap((file) => resolver.project.tree(file) ?? []);
  return [...new Set([...homes, ...others])].flatMap((file) =>
    assignedAccesses(file, name).map(({ expression }) => expression),
  );
}

function mayBeAltered(creation: Creation): boolean {
  const { dialect, original, node } = creation;
  if (dialect.returnsPromises && dialect.legacy && mayHaveClientOption(creation, dialect.legacy.option)) return true;
  return usesOfClient(node).passes.some(mayAlter) || (original !== undefined && mayBeAltered(original));
}

/** A call that is given the client first, and is there for its effect or is one of the language's own means. */
function mayAlter(pass: ts.Node): boolean {
  const { parent: call } = pass;
  if (!isInvocation(call) || call.arguments?.[0] !== pass) return false;
  return ts.isExpressionStatement(call.parent) || /^(?:Object|Reflect)\./.test(call.expression.getText());
}

function mayBeDefined({ usage, file }: SourceContext, creations: Creation[], method: string): boolean {
  if (usage.links.outside?.filesAssigning(method).length) return true;
  const files = new Set([file, ...creations.map(({ node }) => node.getSourceFile())]);
  const isDefinition = (name: ts.MemberName): boolean => isWrite(useOf(name)) || ts.isPropertyAssignment(name.parent);
  const definesScript = new RegExp(String.raw`defineCommand\(\s*['"\`]${method}['"\`]`);
  const mayBeSame = (owner: ts.Expression): boolean => {
    const others = usage.clientOf(owner)?.creations;
    return !!others && (others.length === 0 || others.some(({ node }) => creations.some((own) => own.node === node)));
  };
  return [...files].some(
    (each) =>
      identifiersNamed(each, method).some(isDefinition) ||
      definesScript.test(each.text) ||
      computedWrites(each).some((owner) => /\bprototype$/.test(owner.getText()) || mayBeSame(owner)),
  );
}

/** The `a` of each `a[name] = ...`. */
const computedWrites = perNode((file: ts.SourceFile): ts.Expression[] =>
  findAll(file, isAssignment).flatMap(({ left }) =>
    isAccess(left) && accessedName(left) === undefined ? [left.expression] : [],
  ),
);
