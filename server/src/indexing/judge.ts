import { ts } from 'ts-morph';
import { anyMemberOf } from '../resolve/expressions';
import { implementationsOf } from '../resolve/implementations';
import { type External, type Resolved, memberOf, type Resolver } from '../resolve/resolved';
import { hasBody } from '../resolve/callees';
import { isFunction } from '../syntax/nodes';
import { fileOfSlot, slotOf } from '../syntax/slots';
import { CLIENT, type Sought } from './link';

/** Tells whether a piece of code has to do with what is sought. */
export class Judge {
  constructor(
    /** The first gives the answer. For a function, the others may see the class behind an interface. */
    readonly resolvers: [Resolver, ...Resolver[]],
    private readonly isClient: (external: External) => boolean = () => false,
  ) {}

  /** One that follows no parameter to its callers. */
  get near(): Judge {
    return new Judge([this.resolvers[0].near], this.isClient);
  }

  /** Whether a value, a type or a variable is what is sought, or gives it: as a function, a promise or a list does. */
  carries(node: ts.Node, sought: Sought): boolean {
    return this.some(node, sought, (resolver, resolved) => this.gives(resolver, resolved, sought, new Set()));
  }

  /** Whether a callee is the very function that is sought. */
  isOrigin(callee: ts.Expression, sought: Sought): boolean {
    return this.some(callee, sought, (resolver, resolved) => resolved.some((each) => this.is(resolver, each, sought)));
  }

  private some(
    node: ts.Node,
    { origin }: Sought,
    test: (resolver: Resolver, resolved: Resolved[]) => boolean,
  ): boolean {
    for (const resolver of this.resolvers) {
      const resolved = resolve(resolver, node);
      if (test(resolver, resolved)) return true;
      if (origin === CLIENT || !resolved.some(isContract)) return false;
    }
    return false;
  }

  private gives(resolver: Resolver, resolved: Resolved[], sought: Sought, seen: Set<unknown>): boolean {
    const { origin, member } = sought;
    const through = (inner: Resolved[]): boolean => this.gives(resolver, inner, sought, seen);
    return resolved.some((item) => {
      if (member === undefined && this.is(resolver, item, sought)) return true;
      const identity = 'node' in item ? item.node : item.kind === 'module' ? item.file : item;
      // A type that holds a list of itself gives a new list at every turn.
      if (seen.has(identity) || seen.size > 64) return false;
      seen.add(identity);
      if (member !== undefined) {
        const has = (owner: Resolved): boolean =>
          this.gives(resolver, memberOf(resolver, [owner], member), { origin }, new Set());
        if (has(item) || (item.kind === 'static' && has({ ...item, kind: 'instance' }))) return true;
        if (item.kind === 'function' && memberOf(resolver, [item], 'prototype').some(has)) return true;
      }
      switch (item.kind) {
        case 'function':
          return through(resolver.resultOf(item));
        case 'module':
          return through(memberOf(resolver, [item], 'default'));
        case 'instance':
          return through(anyMemberOf(resolver, item));
        case 'passed':
          return through(item.objects);
        default:
          return 'content' in item && through(item.content());
      }
    });
  }

  private is(resolver: Resolver, item: Resolved, { origin }: Sought): boolean {
    if (origin === CLIENT) return item.kind === 'external' && this.isClient(item);
    if (item.kind !== 'function' && item.kind !== 'static') return false;
    const home = fileOfSlot(origin);
    const nodes =
      item.kind === 'function' && !hasBody(item.node) ? implementationsOf(resolver, item.node, [home]) : [item.node];
    return nodes.some((node) => node.getSourceFile().fileName === home && slotOf(node) === origin);
  }
}

function resolve(resolver: Resolver, node: ts.Node): Resolved[] {
  if (ts.isExpressionWithTypeArguments(node)) return [...resolver.valueOf(node.expression), ...resolver.typeOf(node)];
  if (ts.isTypeNode(node) && !ts.isExpression(node)) return resolver.typeOf(node);
  return ts.isExpression(node) ? resolver.valueOf(node) : resolver.valueOfTargets([{ kind: 'declaration', node }]);
}

function isContract(item: Resolved): boolean {
  if (item.kind === 'function') return !isFunction(item.node) || !item.node.body;
  return item.kind === 'instance' && (ts.isInterfaceDeclaration(item.node) || ts.isTypeNode(item.node));
}
