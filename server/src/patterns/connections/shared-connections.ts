import { ts } from 'ts-morph';
import { createFold } from '../../flow/fold';
import { originOf } from '../../flow/origins';
import type { Operation } from '../../model/operation';
import { clientExpression } from '../../model/sameness';
import { senderAt } from '../../model/senders';
import type { RedisUsage } from '../../model/usage';
import {
  accessedName,
  contains,
  isAccess,
  isAssignment,
  isFunction,
  methodCall,
  returnedExpressions,
} from '../../syntax/nodes';
import { declarationOf } from '../../syntax/scopes';
import { calledFunction } from './factories';

/** The calls that go through one connection. */
export interface SharedConnection {
  calls: Operation[];
  /** Whether it is held at the top level of a module, so that every request uses it. */
  isModuleLevel: boolean;
}

/** A declaration or the expression that makes a client, and the members that lead from there to it. */
type Holder = [root: ts.Node, path: string];

/** Groups calls by the client itself. Its creation will not do: one factory makes many clients. */
export function sharedConnections(usage: RedisUsage, calls: Operation[]): SharedConnection[] {
  const byRoot = new Map<ts.Node, Map<string, SharedConnection>>();
  const once = createFold<Holder | undefined>(undefined);
  const behind = (client: ts.Expression): Holder => {
    const node = originOf(usage, client);
    return once(node, () => holderOf(usage, node, behind)) ?? [node, ''];
  };
  const holderFor = (call: Operation): Holder => {
    const [hop, ...deeper] = call.via.map(({ node }) => node).filter(ts.isCallExpression);
    const inner = hop && senderAt(usage, deeper.at(-1) ?? hop)?.(usage.evaluator)[0];
    if (!inner) return behind(clientExpression(call));
    const [root, path] = behind(inner.receiver);
    if (isAtTopLevel(root)) return [root, path];
    // A wrapper's field is another client in each of its objects.
    const [owner, way] = behind(call.receiver);
    return ts.isClassLike(root) && deeper.length === 0 ? [owner, way + path] : [call.node, ''];
  };
  for (const call of calls) {
    const [root, path] = holderFor(call);
    const byPath = byRoot.get(root) ?? new Map<string, SharedConnection>();
    const connection = byPath.get(path) ?? { calls: [], isModuleLevel: isAtTopLevel(root) };
    connection.calls.push(call);
    byRoot.set(root, byPath.set(path, connection));
  }
  return [...byRoot.values()].flatMap((byPath) => [...byPath.values()]);
}

function isAtTopLevel(root: ts.Node): boolean {
  return !ts.findAncestor(root, (node) => isFunction(node) || ts.isClassLike(node));
}

function holderOf(usage: RedisUsage, node: ts.Expression, behind: (client: ts.Expression) => Holder): Holder {
  const member = (owner: ts.Expression, name: string): Holder => {
    const [root, path] = behind(owner);
    return [root, `${path}.${name}`];
  };
  if (ts.isIdentifier(node)) return [declarationOf(node) ?? node, ''];
  if (node.kind === ts.SyntaxKind.ThisKeyword) return [ts.findAncestor(node, ts.isClassLike) ?? node, ''];
  if (isAssignment(node)) return behind(node.left);
  const name = isAccess(node) ? accessedName(node) : undefined;
  if (isAccess(node) && name !== undefined) return member(node.expression, name);
  if (!ts.isCallExpression(node) || node.arguments.length > 0) return [node, ''];

  const getter = calledFunction(usage, node);
  const method = methodCall(node);
  // The Nest modules give the same client every time.
  if (!getter)
    return method && /^get(?:Client|OrThrow)$/.test(method.name) ? member(method.receiver, 'client()') : [node, ''];
  const result = returnedExpressions(getter).at(-1);
  const holder = result && behind(result);
  // What the function makes itself is another client at each call, and what a member holds depends on its owner.
  if (!holder || contains(getter, holder[0])) return [node, ''];
  const isOthersMember = method && ts.isClassLike(holder[0]) && method.receiver.kind !== ts.SyntaxKind.ThisKeyword;
  return isOthersMember ? member(method.receiver, holder[1]) : holder;
}
