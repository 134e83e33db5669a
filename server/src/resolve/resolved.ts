import type { ts } from 'ts-morph';
import type { Project } from '../workspace/project';

/** What an expression may be. An expression has a list of these, which is all of them unless it ends in a gap. */
export type Resolved =
  External | Module | Declared | ResolvedFunction | Container | GlobalObject | Passed | Gap | { kind: 'other' };

/** Stands for the alternatives that could not be followed. */
export interface Gap {
  kind: 'gap';
}

/**
 * Something from a package, recorded as the steps taken from its import. Packages are never read:
 * the `redis` layer decides what the steps lead to.
 */
export interface External {
  kind: 'external';
  specifier: string;
  importer: string;
  step?: Step & { from: External };
}

export type Step =
  | { kind: 'member'; name: string }
  /** `new X()`, or with no node, a value annotated with the type X, or the base of a class that extends X. */
  | { kind: 'instance'; node?: ts.NewExpression; isBase?: boolean }
  | { kind: 'call'; node?: ts.CallExpression | ts.NewExpression }
  | { kind: 'element' }
  /** `Pick` or `Omit` of it: the same thing, with some members hidden from the compiler. */
  | { kind: 'subset' }
  /** A parameter of a function that is passed to it, or that has it as its type. */
  | { kind: 'parameter'; index: number };

export interface Module {
  kind: 'module';
  file: ts.SourceFile;
  specifier: string;
  importer: string;
}

/** The user's own class, namespace or enum (`static`), or a value of their class, interface or object literal. */
export interface Declared {
  kind: 'static' | 'instance';
  node: ts.Node;
  bindings?: Bindings;
}

export interface ResolvedFunction {
  kind: 'function';
  node: ts.SignatureDeclaration;
  bindings?: Bindings;
}

export interface Container {
  kind: 'promise' | 'list' | 'map' | 'record';
  /** Lazy, so that recognising a Map costs no look at what it holds. A tuple takes an index. */
  content: (index?: number) => Resolved[];
}

/** An object that all files share: `globalThis`, or the `locals` of an Express application. */
export interface GlobalObject {
  kind: 'global';
  name: 'globalThis' | 'locals';
  file: ts.SourceFile;
}

/** An object that several callers pass. Each of its members is known only where they agree. */
export interface Passed {
  kind: 'passed';
  objects: Resolved[];
}

/** Where to look in the rest of the workspace. It only points the way: what is found there is still proved. */
export interface Outside {
  /** The calls of a function that can be told without asking who calls another. */
  callsOf(fn: ts.SignatureDeclaration): (ts.CallExpression | ts.NewExpression)[];
  /** The files that may assign to a member of this name, on another object than `this`. */
  filesAssigning(name: string): string[];
  /** The files with a class that may implement or extend a type of this name. */
  filesImplementing(name: string): string[];
  /** Whether some served file loads this one, or one that imports it, with `import()`. */
  isLoadedOnDemand(file: string): boolean;
  /** Lets the analyses of many files share one resolver, until the next edit. */
  share<T>(key: string, make: () => Resolver, use: (resolver: Resolver) => T): T;
}

/** What the parameters and type parameters of `owner` stand for in one use of it. */
export interface Bindings {
  owner: ts.Node;
  bound: Map<ts.Node, () => Resolved[]>;
  outer?: Bindings;
}

/** Where a name leads: to a declaration (or an assignment that acts as one), or straight to what it is. */
export type Target = Resolved | { kind: 'declaration'; node: ts.Node; bindings?: Bindings };

/** The questions that the resolver's files ask of one another. Each is remembered and guarded against cycles. */
export interface Resolver {
  readonly project: Project;
  /** Without it, what callers pass and what other files assign is unknown. */
  readonly outside: Outside | undefined;
  /** The same resolver without `outside`. */
  readonly near: Resolver;
  /** The one with `outside`, when this one goes there only for some expressions. */
  readonly far?: Resolver;
  /** True for the one that `shared` asks. */
  readonly isShared: boolean;
  /** Annotations prove what a value is. Assignments lead to the place where it was made. */
  readonly trusts: 'annotations' | 'assignments';
  /** Whether an export is to be taken as a package's even though its source is in the repository. */
  isOpaque(specifier: string, name: string): boolean;
  /** Equal for resolvers whose `isOpaque` and `isAlike` agree. */
  readonly variant: string;
  /** Whether a package's value is of the kind that is sought. Two such are no rivals, whatever their packages. */
  readonly isAlike: (external: External) => boolean;
  /** Whether what is sought has a member of this name. */
  readonly isSoughtMember?: (name: string) => boolean;
  valueOf(node: ts.Expression, bindings?: Bindings): Resolved[];
  typeOf(node: ts.TypeNode, bindings?: Bindings): Resolved[];
  valueOfTargets(targets: Target[]): Resolved[];
  memberTargets(owner: Resolved, name: string): Target[];
  resultOf(callee: Resolved, call?: ts.CallExpression, bindings?: Bindings): Resolved[];
  /** Puts a costly question to the resolver that all files share, so that it is answered once. */
  shared<T>(ask: (resolver: Resolver) => T): T;
  remembered(node: ts.Node, bindings: Bindings | undefined, work: () => Resolved[]): Resolved[];
  guard<T>(node: ts.Node, bindings: Bindings | undefined, work: () => T[]): T[];
}

export const OTHER: Resolved[] = [{ kind: 'other' }];
export const GAP: Resolved[] = [{ kind: 'gap' }];

type Test = (alternative: Resolved) => boolean;

/** Whether some known alternative passes the test. */
export function may(resolved: Resolved[], test: Test): boolean {
  return resolved.some((each) => each.kind !== 'gap' && test(each));
}

/** Whether there is an alternative, all of them pass the test, and there is no gap. */
export function must(resolved: Resolved[], test: Test): boolean {
  return resolved.length > 0 && none(resolved, (each) => !test(each));
}

/** Whether no alternative passes the test, and there is no gap behind which one might. */
export function none(resolved: Resolved[], test: Test): boolean {
  return resolved.every((each) => each.kind !== 'gap' && !test(each));
}

/** The one thing that an expression must be. */
export function only(resolved: Resolved[]): Resolved | undefined {
  const [first] = resolved;
  return must(resolved, (each) => each === first) ? first : undefined;
}

export function known(resolved: Resolved[]): Resolved[] {
  return resolved.filter(({ kind }) => kind !== 'gap');
}

export function isKnown(resolved: Resolved[]): boolean {
  return resolved.some(({ kind }) => kind !== 'gap');
}

export function takeStep(from: External, step: Step): External {
  return { kind: 'external', specifier: from.specifier, importer: from.importer, step: { from, ...step } };
}

export function memberOf(resolver: Resolver, owners: Resolved[], name: string): Resolved[] {
  return owners.flatMap((owner) => {
    const targets = resolver.memberTargets(owner, name);
    return targets.length > 0 ? resolver.valueOfTargets(targets) : GAP;
  });
}

/** A package's promise is taken for its value, since no command can be called on a promise. */
export function awaited(resolved: Resolved[]): Resolved[] {
  return resolved.flatMap((item) => (item.kind === 'promise' ? item.content() : [item]));
}

/** Its content is worked out late, so it needs its own guard: a function may return a promise of its own call. */
export function promiseOf(
  resolver: Resolver,
  node: ts.Node,
  bindings: Bindings | undefined,
  content: () => Resolved[],
): Resolved[] {
  return [{ kind: 'promise', content: () => resolver.guard(node, bindings, () => awaited(content())) }];
}

export function elementOf(resolved: Resolved[], index?: number): Resolved[] {
  return resolved.flatMap((item) => {
    if (item.kind === 'external') return [takeStep(item, { kind: 'element' })];
    return item.kind === 'list' || item.kind === 'record' ? item.content(index) : GAP;
  });
}

/** The `[key, value]` pairs of a Map or an object. */
export function entriesOf(values: () => Resolved[]): Resolved[] {
  return [{ kind: 'list', content: (index) => (index === 1 ? values() : []) }];
}

/** Whether each of these alternatives is known, and all of them come from the same package. */
export function areFromOnePackage(alternatives: Resolved[][]): boolean {
  const packages = new Set(known(alternatives.flat()).map((each) => each.kind === 'external' && each.specifier));
  return alternatives.every(isKnown) && packages.size === 1 && !packages.has(false);
}

/** Nothing when no call or use in hand gives the declaration a value. */
export function boundValue(declaration: ts.Node, bindings: Bindings | undefined): Resolved[] | undefined {
  for (let level = bindings; level; level = level.outer) {
    const lookUp = level.bound.get(declaration);
    if (lookUp) return lookUp();
  }
  return undefined;
}

/** Binds the type parameters of `owner` to the type arguments of one use of it. */
export function bindTypeArguments(
  resolver: Resolver,
  owner: ts.Node,
  typeArguments: readonly ts.TypeNode[] | undefined,
  atUse: Bindings | undefined,
): Bindings | undefined {
  const { typeParameters } = owner as ts.InterfaceDeclaration;
  if (!typeParameters || !typeArguments) return undefined;
  const bound: Bindings['bound'] = new Map();
  for (const [index, argument] of typeArguments.entries()) {
    const parameter = typeParameters[index];
    if (parameter) bound.set(parameter, () => resolver.typeOf(argument, atUse));
  }
  return { owner, bound };
}

/** Alternatives that are all of one kind. When a package's value has a rival, nothing is known but that it may be a Map. */
export function agreed(resolver: Resolver, alternatives: Resolved[]): Resolved[] {
  const isSought = (each: Resolved): boolean => each.kind === 'external' && resolver.isAlike(each);
  // A field that a package's base class holds may be anything, so it is no rival.
  const isOpen = (each: Resolved): boolean => isInheritedField(each) && !isSought(each) && alternatives.some(isSought);
  const seen = alternatives.flatMap((each) => (isOpen(each) ? GAP : each));
  return [...ofOneKind(resolver, known(seen)), ...seen.filter(({ kind }) => kind === 'gap')];
}

function isInheritedField(item: Resolved): boolean {
  if (item.kind !== 'external' || item.step?.kind !== 'member') return false;
  const { from } = item.step;
  return (from.step?.kind === 'instance' && from.step.isBase === true) || isInheritedField(from);
}

function ofOneKind({ isAlike }: Resolver, alternatives: Resolved[]): Resolved[] {
  const distinct = [...new Set(alternatives.flatMap((each) => (each.kind === 'passed' ? each.objects : [each])))];
  if (distinct.some(({ kind }) => kind === 'external')) {
    if (areFromOnePackage([distinct]) || distinct.every((each) => each.kind === 'external' && isAlike(each)))
      return distinct;
    return distinct.some(({ kind }) => kind === 'map') ? OTHER : GAP;
  }
  const areObjects = distinct.length > 1 && distinct.every(({ kind }) => kind === 'instance' || kind === 'module');
  return areObjects ? [{ kind: 'passed', objects: distinct }] : distinct;
}
