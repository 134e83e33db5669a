import { ts } from 'ts-morph';
import { CACHE_TYPES, type CacheLibrary, type CacheStore, NAMES_CACHE_LIBRARY } from '../../clients/cache-libraries';
import { may } from '../../resolve/resolved';
import { describeParts } from '../../resolve/value';
import {
  accessedName,
  calledName,
  callsInOrder,
  declaredName,
  type Invocation,
  isAccess,
  isOwnField,
  perNode,
  unwrap,
} from '../../syntax/nodes';
import { nearestManifest } from '../../workspace/manifest';
import { type Lookups, moduleOf } from '../package-calls';
import { type CacheSetup, readSetup } from './setups';

/** A cache that is known to be in Redis. */
export type Cache = CacheSetup & { store: CacheStore };

/** Finds where caches are set up, and which of them a receiver is. */
export class Caches {
  private isInReach?: boolean;
  private readonly setupAt = perNode((node: Invocation) => readSetup(this.usage, node));

  readonly in = perNode((file: ts.SourceFile): CacheSetup[] =>
    NAMES_CACHE_LIBRARY.test(file.text)
      ? callsInOrder(file)
          .filter((node) => /cach|keyv|register|createStorage/i.test(calledName(node)))
          .flatMap((node) => this.setupAt(node) ?? [])
      : [],
  );

  constructor(private readonly usage: Lookups) {}

  /** Methods such as `get` are everywhere, so they are looked at only where the workspace has a cache. */
  get areInReach(): boolean {
    const { file, links } = this.usage;
    return (this.isInReach ??= this.in(file).length + links.filesWithCache().length > 0);
  }

  /** The cache that an expression is. */
  behind(receiver: ts.Expression): Cache | undefined {
    const { resolver, evaluator, handles } = this.usage;
    const declared = resolver.valueOf(receiver);
    if (may(declared, ({ kind }) => kind !== 'external')) return undefined;
    const externals = [...evaluator.resolver.valueOf(receiver), ...declared].filter((each) => each.kind === 'external');
    const made = externals.flatMap(
      ({ step }) => (step && 'node' in step && step.node && this.setupAt(step.node)) || [],
    );
    if (made.length > 0) return agreedCache(made);
    const type = CACHE_TYPES.find(({ modules, path }) =>
      externals.some((each) => modules.includes(moduleOf(resolver, each)) && path.test(handles.positionOf(each).path)),
    );
    const library = type?.library.name ?? (isInjectedCache(receiver) ? 'cache-manager' : undefined);
    return library && this.near(receiver.getSourceFile(), library);
  }

  /** The cache that a file is handed: that of its own package, or else of the workspace. */
  near(file: ts.SourceFile, library: CacheLibrary['name']): Cache | undefined {
    const { project } = this.usage.resolver;
    const others = this.usage.links.filesWithCache().flatMap((name) => project.tree(name) ?? []);
    const setups = [...new Set([file, ...others])]
      .flatMap(this.in)
      .filter(({ maker }) => maker.library.name === library);
    const home = nearestManifest(project, file.fileName);
    const own = setups.filter(({ node }) => nearestManifest(project, node.getSourceFile().fileName) === home);
    return agreedCache(own.length > 0 ? own : setups);
  }
}

/** What holds whichever of some caches it is. */
function agreedCache(setups: CacheSetup[]): Cache | undefined {
  const [first] = setups;
  const store = first?.store;
  if (!first || !store || setups.some((each) => each.store !== store)) return undefined;
  return {
    ...first,
    store,
    defaultTtl: setups.every(({ defaultTtl }) => defaultTtl === first.defaultTtl) ? first.defaultTtl : 'unknown',
    namespace: new Set(setups.map(spellingOfNamespace)).size === 1 ? first.namespace : undefined,
    swallowsFailures: setups.every(({ swallowsFailures }) => swallowsFailures),
    mayHaveNamespace: setups.some(({ mayHaveNamespace }) => mayHaveNamespace),
  };
}

function spellingOfNamespace({ namespace }: CacheSetup): string | undefined {
  return namespace && describeParts([...namespace.parts, ...(namespace.unlessPresent ?? [])]);
}

/** `this.cache`, where the field or the constructor's parameter has `@Inject(CACHE_MANAGER)`. */
function isInjectedCache(written: ts.Expression): boolean {
  const node = unwrap(written);
  if (!isAccess(node) || !isOwnField(node) || !node.getSourceFile().text.includes('CACHE_MANAGER')) return false;
  const members = ts.findAncestor(node, ts.isClassLike)?.members ?? [];
  const fields = members.flatMap((each): ts.Node[] =>
    ts.isConstructorDeclaration(each) ? [...each.parameters] : [each],
  );
  const field = fields.find((each) => declaredName(each) === accessedName(node));
  return field !== undefined && /^@Inject\(\s*['"]?CACHE_MANAGER\b/.test(field.getText());
}
