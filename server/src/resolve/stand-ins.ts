import { ts } from 'ts-morph';
import { declaredName } from '../syntax/nodes';
import { awaited, isKnown, known, type Resolved, type Resolver, takeStep } from './resolved';

/** The members of a hand-written type. Nothing for one that extends another, for a class, or for any other value. */
function contractMembers(item: Resolved): readonly ts.TypeElement[] | undefined {
  const node = item.kind === 'instance' ? item.node : undefined;
  return node && ((ts.isInterfaceDeclaration(node) && !node.heritageClauses) || ts.isTypeLiteralNode(node))
    ? node.members
    : undefined;
}

function areAll(type: Resolved[], test: (item: Resolved) => boolean): boolean {
  return isKnown(type) && known(type).every(test);
}

/** Whether a hand-written type lists mostly members of what is sought, so that the values given to it are worth a look. */
export function isStandIn({ isSoughtMember }: Resolver, type: Resolved[]): boolean {
  return areAll(type, (item) => {
    const members = contractMembers(item) ?? [];
    return (
      members.some(Boolean) &&
      2 * members.filter((each) => isSoughtMember?.(declaredName(each) ?? '')).length >= members.length
    );
  });
}

/** Whether a hand-written type has only methods, as one that declares what a package's value has gained. */
export function hasOnlyMethods(type: Resolved[]): boolean {
  const isMethod = (member: ts.TypeElement): boolean =>
    ts.isMethodSignature(member) ||
    (ts.isPropertySignature(member) && !!member.type && ts.isFunctionTypeNode(member.type));
  return areAll(type, (item) => contractMembers(item)?.every(isMethod) ?? false);
}

/** Values that are all of the kind that is sought, as a narrower type shows them. Nothing when one is something else. */
export function narrowed({ isAlike }: Resolver, values: Resolved[]): Resolved[] | undefined {
  if (!areAll(values, (item) => item.kind === 'external' && isAlike(item))) return undefined;
  return values.map((item) => (item.kind === 'external' ? takeStep(item, { kind: 'subset' }) : item));
}

/** What is sought, or a method of it, where a hand-written type hides it. Nothing when the type hides no such thing. */
function behindType(resolver: Resolver, type: Resolved[], assigned: () => Resolved[]): Resolved[] | undefined {
  if (isStandIn(resolver, type)) return narrowed(resolver, assigned());
  if (!resolver.isSoughtMember) return undefined;
  const [only, ...others] = type;
  if (only?.kind === 'promise' && others.length === 0) {
    const content = (): Resolved[] => {
      const promised = only.content();
      return (isStandIn(resolver, promised) && narrowed(resolver, awaited(assigned()))) || promised;
    };
    return [{ kind: 'promise', content }];
  }
  if (!areAll(type, (item) => item.kind === 'function' && ts.isFunctionTypeNode(item.node))) return undefined;
  const isMethod = (item: Resolved): boolean =>
    item.kind === 'external' && item.step?.kind === 'member' && resolver.isAlike(item.step.from);
  const values = assigned();
  return areAll(values, isMethod) ? values : undefined;
}

/** Takes the annotation's answer or the assigned value's, as the resolver prefers, and the other when that shows nothing. */
export function byTrust(resolver: Resolver, annotated: () => Resolved[], assigned: () => Resolved[]): Resolved[] {
  const trustsTypes = resolver.trusts === 'annotations';
  const resolved = trustsTypes ? annotated() : assigned();
  if (!isKnown(resolved)) return [...(trustsTypes ? assigned() : annotated()), ...resolved];
  return (trustsTypes && behindType(resolver, resolved, assigned)) || resolved;
}
