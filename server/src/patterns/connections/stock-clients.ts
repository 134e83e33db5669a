import { ts } from 'ts-morph';
import type { ClientApi } from '../../clients/dialect';
import { type Client, type Creation, mayHaveClientOption } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { must } from '../../resolve/resolved';
import { accessedName, findAll, isAccess, isAssignment, isInvocation, perNode } from '../../syntax/nodes';
import { identifiersNamed, isWrite } from '../../syntax/references';
import { useOf } from '../../syntax/variables';
import { usesOfClient } from './client-uses';

/**
 * The client that a receiver must be, when its method is as the package ships it: every place that makes the client is seen,
 * it is in no legacy mode, and nothing may have added or replaced the method.
 */
export function stockClient(
  context: SourceContext,
  receiver: ts.Expression,
  method: string,
): { client: Client; api: ClientApi } | undefined {
  const { usage } = context;
  const client = usage.clientOf(receiver);
  const api = client?.dialect.api;
  if (!client || !api || client.isRestricted) return undefined;
  const isAlike = must(usage.tracer.valueOf(receiver), (each) => {
    const handle = each.kind === 'external' ? usage.handles.of(each) : undefined;
    return handle?.made !== undefined && handle.dialect.api === api;
  });
  if (!isAlike || client.creations.length === 0 || client.creations.some(mayBeAltered)) return undefined;
  return mayBeDefined(context, client.creations, method) ? undefined : { client, api };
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
