import { ts } from 'ts-morph';
import {
  type Access,
  addTo,
  declaredName,
  hasModifier,
  isAssignment,
  isFunction,
  isOwnField,
  perName,
  perNode,
  unwrap,
} from '../syntax/nodes';
import { assignedAccesses, type Assignment, assignmentTo } from '../syntax/references';
import { localsOf } from '../syntax/scopes';
import { variableOf } from '../syntax/variables';
import { DEPTH } from '../workspace/memo';
import { injectedMember } from './decorated';
import { exportedTargets } from './exports';
import {
  agreed,
  bindTypeArguments,
  type Declared,
  type GlobalObject,
  known,
  type Resolved,
  memberOf,
  type Module,
  type Resolver,
  takeStep,
  type Target,
} from './resolved';
import { isConstructorFunction, memberAround } from './this-owners';

export function memberTargets(resolver: Resolver, owner: Resolved, name: string): Target[] {
  switch (owner.kind) {
    case 'external':
      return [takeStep(owner, { kind: 'member', name })];
    case 'module':
      return moduleMember(resolver, owner, name);
    case 'passed':
      return agreed(resolver, memberOf(resolver, owner.objects, name));
    case 'static':
    case 'instance':
      return [...declaredMember(resolver, owner, name), ...injectedMember(resolver, owner.node, name)];
    case 'function':
      return name === 'prototype' && isConstructorFunction(owner.node) ? [{ kind: 'instance', node: owner.node }] : [];
    case 'global':
      return globalMember(resolver, owner, name);
    case 'gap':
      return [owner];
    case 'record':
      return owner.content();
    case 'list':
      return /^\d+$/.test(name) ? owner.content(Number(name)) : [];
    default:
      return [];
  }
}

/** What a class or an interface extends. */
export function basesOf(resolver: Resolver, { kind, node, bindings }: Declared): Resolved[] {
  if (!ts.isClassLike(node) && !ts.isInterfaceDeclaration(node)) return [];
  const bases = node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types ?? [];
  return bases.flatMap((base): Resolved[] => {
    if (ts.isInterfaceDeclaration(node)) return resolver.typeOf(base, bindings);
    return resolver.valueOf(base.expression, bindings).flatMap((parent): Resolved[] => {
      if (kind === 'static') return [parent];
      if (parent.kind === 'external') return [takeStep(parent, { kind: 'instance', isBase: true })];
      if (parent.kind !== 'static') return [];
      const inherited = bindTypeArguments(resolver, parent.node, base.typeArguments, bindings);
      return [{ kind: 'instance', node: parent.node, bindings: inherited }];
    });
  });
}

function declaredMember(resolver: Resolver, owner: Declared, name: string): Target[] {
  const { node, bindings } = owner;
  const own = [...ownMember(resolver, owner, name), ...laterSpreads(resolver, owner, name)];
  if (declarationsOf(owner, name).length > 0) return own;

  const inherited = resolver.guard(node, bindings, () =>
    known(basesOf(resolver, owner)).flatMap((base) => memberTargets(resolver, base, name)),
  );
  const indexed = (membersOf(node).get(ANY_NAME) ?? []).map((member): Target => ({
    kind: 'declaration',
    node: member,
    bindings,
  }));
  return [...own, ...(inherited.length > 0 ? inherited : indexed)];
}

function declarationsOf({ kind, node }: Declared, name: string): ts.Node[] {
  const isStatic = (member: ts.Node): boolean => hasModifier(member, ts.SyntaxKind.StaticKeyword);
  const named = membersOf(node).get(name) ?? [];
  return ts.isClassLike(node) ? named.filter((member) => isStatic(member) === (kind === 'static')) : named;
}

/** What the owner itself declares under a name, and what is assigned to it. */
function ownMember(resolver: Resolver, owner: Declared, name: string): Target[] {
  const declared = declarationsOf(owner, name);
  const assigned = assignmentsToMember(resolver, owner, name, declared.some(isFunction));
  // An interface that extends a package's type only announces the functions that the code then adds.
  const isAdded =
    assigned.length > 0 && assigned.every(({ right }) => isFunction(unwrap(right))) && extendsPackage(resolver, owner);
  return [...(isAdded ? [] : declared), ...assigned].map((node) => ({
    kind: 'declaration',
    node,
    bindings: owner.bindings,
  }));
}

function extendsPackage(resolver: Resolver, owner: Declared): boolean {
  return ts.isInterfaceDeclaration(owner.node) && basesOf(resolver, owner).some(({ kind }) => kind === 'external');
}

/** What an object literal's spreads bring. Each is read once, since callers may spread one another's objects in a ring. */
function laterSpreads(resolver: Resolver, owner: Declared, name: string): Target[] {
  const [first] = spreadsAfter(owner, name);
  if (!first) return [];
  return resolver.guard(first, owner.bindings, () => {
    const literals = new Map([[owner.node, owner]]);
    const read = (source: Resolved): Target[] => {
      // A spread copies own properties only, so a package's instance loses its commands.
      if (source.kind === 'external') return [];
      if (source.kind === 'passed') return agreed(resolver, resolver.valueOfTargets(source.objects.flatMap(read)));
      if (source.kind !== 'instance' || spreadsAfter(source, name).length === 0)
        return memberTargets(resolver, source, name);
      if (literals.has(source.node)) return [];
      literals.set(source.node, source);
      return ownMember(resolver, source, name);
    };
    const found: Target[] = [];
    for (const literal of literals.values())
      for (const { expression } of spreadsAfter(literal, name))
        found.push(...resolver.valueOf(expression, literal.bindings).flatMap(read));
    return found;
  });
}

/** Those that may replace a property. */
function spreadsAfter({ node }: Declared, name: string): ts.SpreadAssignment[] {
  if (!ts.isObjectLiteralExpression(node)) return [];
  const declaredAt = membersOf(node).get(name)?.at(-1)?.pos ?? -1;
  return node.properties.filter(ts.isSpreadAssignment).filter(({ pos }) => pos > declaredAt);
}

/** CommonJS may assign an export at any time, and so may a file that is handed the module. */
function moduleMember(resolver: Resolver, owner: Module, name: string): Target[] {
  const exported = exportedTargets(resolver, owner, name);
  const later = assignmentsToMember(resolver, owner, name, exported.length > 0).filter(
    (node) => !exported.some((target) => target.kind === 'declaration' && target.node === node),
  );
  return [...exported, ...later.map((node): Target => ({ kind: 'declaration', node }))];
}

function globalMember(resolver: Resolver, owner: GlobalObject, name: string): Target[] {
  const assigned = assignmentsToMember(resolver, owner, name);
  const declared = owner.name === 'globalThis' ? globalDeclarations(owner.file, name) : [];
  return [...declared, ...assigned].map((node) => ({ kind: 'declaration', node }));
}

/** What the file's `declare global` blocks say of a name. */
export function globalDeclarations(file: ts.SourceFile, name: string): ts.Node[] {
  return globalBlocks(file).flatMap((block) => membersOf(block).get(name) ?? []);
}

const globalBlocks = perNode((file: ts.SourceFile) =>
  file.statements.filter((node) => ts.isModuleDeclaration(node) && node.flags & ts.NodeFlags.GlobalAugmentation),
);

/**
 * The assignments to `something.name` where that something is the owner: in its own file, and in the others that are in
 * reach. What is already defined, as a method or an export is, is not sought behind every parameter.
 */
function assignmentsToMember(
  resolver: Resolver,
  owner: Declared | GlobalObject | Module,
  name: string,
  isDefined = false,
): Assignment[] {
  const node = 'node' in owner ? owner.node : owner.file;
  const home = node.getSourceFile();
  const assigners = resolver.outside?.filesAssigning(name) ?? [];
  const others = assigners.flatMap((file) => resolver.project.tree(file, DEPTH.entered) ?? []);
  const isOwner = (item: Resolved): boolean => {
    if (item.kind === 'passed') return item.objects.some(isOwner);
    if (item.kind !== owner.kind) return false;
    if (item.kind === 'global') return owner.kind === 'global' && item.name === owner.name;
    return ('node' in item ? item.node : item.file) === node;
  };
  const ownersOf = ({ expression }: Access, file: ts.SourceFile): Resolved[] => {
    const isFar = !isDefined && variableOf(unwrap(expression), ts.isParameter) !== undefined;
    if (file === home && !isFar) return resolver.valueOf(expression);
    return resolver.shared((each) => (isFar ? each : each.near).valueOf(expression));
  };
  return [...new Set([home, ...others])].flatMap((file) => {
    // Most members are never assigned, and the text shows that without a walk over the tree.
    if (!assignedNames(file).has(name)) return [];
    const byClass = assignmentsByClass(file, name);
    return [...(byClass.get(node) ?? []), ...(byClass.get(undefined) ?? [])].flatMap((access) =>
      ownersOf(access, file).some(isOwner) ? (assignmentTo(access) ?? []) : [],
    );
  });
}

/** `this.name = ...` is filed under its class or object literal, so that no other has to resolve it. */
const assignmentsByClass = perName((file, name) => {
  const byClass = new Map<ts.Node | undefined, Access[]>();
  for (const access of assignedAccesses(file, name)) {
    const owner = isOwnField(access) ? memberAround(access)?.owner : undefined;
    addTo(byClass, owner && !isAssignment(owner) ? owner : undefined, access);
  }
  return byClass;
});

const assignedNames = perNode(
  (file: ts.SourceFile) =>
    new Set(
      Array.from(file.text.matchAll(/\.\s*(#?[\p{ID_Continue}$]+)[!\s]*[-+*/?|&]*=(?![=>])/gu), (match) => match[1]),
    ),
);

/** Stands for an index signature, which answers to every name. */
export const ANY_NAME = '[name]';

const membersOf = perNode((owner: ts.Node): Map<string, ts.Node[]> => {
  if (ts.isModuleDeclaration(owner)) return owner.body ? localsOf(owner.body) : new Map();
  const byName = new Map<string, ts.Node[]>();
  for (const member of memberNodes(owner)) {
    const name = ts.isIndexSignatureDeclaration(member) ? ANY_NAME : memberName(member);
    if (name !== undefined) addTo(byName, name, member);
  }
  return byName;
});

function memberNodes(owner: ts.Node): readonly ts.Node[] {
  if (ts.isObjectLiteralExpression(owner)) return owner.properties;
  if (ts.isJSDocTypeLiteral(owner)) return owner.jsDocPropertyTags ?? [];
  const members: readonly ts.Node[] = (owner as ts.ClassDeclaration).members ?? [];
  const parameters = members.filter(ts.isConstructorDeclaration).flatMap((constructor) => [...constructor.parameters]);
  return [
    ...members,
    ...parameters.filter((parameter) => ts.isParameterPropertyDeclaration(parameter, parameter.parent)),
  ];
}

/** JSDoc spells a parameter's member as `@param {Redis} options.redis`. */
function memberName(member: ts.Node): string | undefined {
  const isQualified = ts.isJSDocPropertyLikeTag(member) && ts.isQualifiedName(member.name);
  return isQualified ? member.name.getText().split('.').at(-1) : declaredName(member);
}
