import { ts } from 'ts-morph';
import { CACHE_MAKERS, CACHE_STORES, type CacheMaker, type CacheStore } from '../../clients/cache-libraries';
import { type Argument, readArgument } from '../../commands/arguments';
import { sourcesOf } from '../../flow/sources';
import { fixedValue, soleDeclaration } from '../../resolve/definitions';
import { describeParts, mayHaveProperty, numberOf, type Value } from '../../resolve/value';
import { importsIn } from '../../syntax/imports';
import { calleeName, declaredName, type Invocation, isInvocation } from '../../syntax/nodes';
import { accessesNamed, isWrite } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import { isAtLeast, packageName, packageVersion, type Version } from '../../workspace/versions';
import { isAddress } from '../addresses';
import { entryFor, type Lookups, moduleOf } from '../package-calls';
import { type CacheOptions, type Namespace, namespaceOf } from './namespaces';

/** A cache as the application makes it. */
export interface CacheSetup {
  node: Invocation;
  maker: CacheMaker;
  /** None when the cache does not reach Redis. */
  store: CacheStore | undefined;
  /** The option that names Redis, where this version of the library does not read it. */
  unread?: { node: ts.Node; option: 'store' | 'uri' };
  defaultTtl: Argument | 'none' | 'unknown';
  /** Whether a route's TTL reaches the store as a plain number, as it does since cache-manager 5. */
  passesNumbers: boolean;
  /** False when the source shows that its keys have no prefix of their own. */
  mayHaveNamespace: boolean;
  /** Nothing when it cannot be read. */
  namespace: Namespace | undefined;
  /** True when Keyv resolves although a write or a GET fails, as it does from 5.4 until 6. */
  swallowsFailures: boolean;
}

/** Through this many of the application's own functions and classes, a store is still found. */
const MAX_DEPTH = 2;

export function readSetup(usage: Lookups, node: Invocation): CacheSetup | undefined {
  const maker = entryFor(usage, node, CACHE_MAKERS);
  if (!maker) return undefined;
  const reached = [...reachedFrom(usage, node, MAX_DEPTH)];
  const hasStore = (root: ts.Node): boolean => storeAmong(usage, reachedFrom(usage, root, MAX_DEPTH)) !== undefined;
  const calls = reached.filter(isInvocation).filter((call) => takesOptions(usage, call) && hasStore(call));
  const literals = reached.filter(ts.isObjectLiteralExpression).filter(hasStore);
  const makerOf = (call: Invocation): CacheMaker | undefined => entryFor(usage, call, CACHE_MAKERS);
  const optionsOf = (some: Invocation[]): Argument[] => {
    const passed = some.flatMap((call) => [...(call.arguments ?? [])]).filter((each) => !hasStore(each));
    return [...literals, ...passed].map((each) => readArgument(usage.evaluator, each));
  };
  const uri = maker.modules.includes('keyv') && literals.length === 0 ? redisUri(usage, node) : undefined;
  const takers = uri ? [node] : calls;
  const options = optionsOf(takers);
  const ttlOptions = optionsOf(takers.filter((call) => !makerOf(call)?.dropsTtl));
  const mayHave = (name: string, among = options): boolean =>
    among.some(({ value, node: written }) => mayHaveProperty(value, name) && !isAddress(usage.evaluator, written));

  const { project } = usage.resolver;
  const file = node.getSourceFile();
  const versionOf = (name: string): Version | undefined => {
    const imported = importsIn(file).find(({ specifier }) => packageName(project, file.fileName, specifier) === name);
    return packageVersion(project, file.fileName, imported?.specifier ?? name);
  };
  const majorOf = (name: string): number | undefined => versionOf(name)?.major;
  const store = storeAmong(usage, reached) ?? (uri && CACHE_STORES.find(({ module }) => module === '@keyv/redis'));
  const isModern = (majorOf('cache-manager') ?? 0) >= 6;
  // Nest's module reads the options itself, whatever cache-manager is installed.
  const readsOnlyStores = isModern || (maker.isInjected && (majorOf('@nestjs/cache-manager') ?? 0) >= 3);
  const singular =
    maker.library.name === 'cache-manager' && readsOnlyStores ? singularStore(node, literals) : undefined;
  const unread: CacheSetup['unread'] = singular
    ? { node: singular, option: 'store' }
    : uri && (majorOf('keyv') ?? 0) >= 5
      ? { node: uri, option: 'uri' }
      : undefined;

  const ttl = ttlOptions.map((each) => each.property('ttl')).find((each) => each && each.value.kind !== 'undefined');
  const isAssigned = (name: string): boolean => accessesNamed(file, name).some(isWrite);
  // Before cache-manager 6, Nest gives a default of its own.
  const isOpen = mayHave('ttl', ttlOptions) || isAssigned('ttl') || (maker.isInjected && !isModern);
  // Nest wraps a lone adapter in a Keyv whose namespace is the module's, even when that has none.
  const isLoneAdapter =
    !!maker.isInjected &&
    store?.module === '@keyv/redis' &&
    calls.every((call) => call === node) &&
    reached.filter(ts.isNewExpression).every((made) => !hasStore(made) || storeBehind(usage, made.expression));
  const isBare = isLoneAdapter || [node, ...calls].some((call) => makerOf(call)?.isBare);
  const keyv = store?.module.startsWith('@keyv') ? versionOf('keyv') : undefined;
  const mayThrow = ['throwOnErrors', 'throwOnConnectError'].some((name) => mayHave(name) || isAssigned(name));
  return {
    node,
    maker,
    store: unread ? undefined : store,
    unread,
    passesNumbers: (majorOf('cache-manager') ?? 0) >= 5,
    defaultTtl: ttl ? (numberOf(ttl.value) === 0 ? 'none' : ttl) : isOpen ? 'unknown' : 'none',
    mayHaveNamespace: !isBare || ['namespace', 'base', 'keyPrefix'].some((name) => mayHave(name)),
    swallowsFailures: keyv?.major === 5 && isAtLeast(keyv, 5, 4) && !mayThrow,
    namespace:
      store && !isAssigned('namespace')
        ? namespaceOf({ store, versionOf, ...givenTo(usage, reached, takers, options) })
        : undefined,
  };
}

/** Sorts what a cache is given by who reads it. A store that is only named takes the `options` of the cache. */
function givenTo(
  usage: Lookups,
  reached: ts.Node[],
  calls: Invocation[],
  options: Argument[],
): Pick<CacheOptions, 'ofStore' | 'keyv'> {
  const { evaluator } = usage;
  const valuesOf = (nodes: readonly ts.Expression[] = []): Value[] =>
    nodes.filter((each) => !isAddress(evaluator, each)).map((each) => evaluator.evaluate(each));
  const stores = reached.filter(isInvocation).filter((call) => storeBehind(usage, call.expression));
  const [keyv, ...others] = calls.filter((call) => entryFor(usage, call, CACHE_MAKERS)?.library.name === 'keyv');
  const isCreated = keyv !== undefined && !ts.isNewExpression(keyv);
  const own = keyv?.arguments?.slice(Number(isCreated)).filter((each) => !storeBehind(usage, each));
  return {
    ofStore: valuesOf(
      stores.length > 0 ? stores.flatMap((call) => [...(call.arguments ?? [])]) : options.map(({ node }) => node),
    ),
    keyv: keyv && others.length === 0 ? { isCreated, options: valuesOf(own) } : undefined,
  };
}

/** The nodes that an expression is made from, also in the application's functions and classes that it names. */
function reachedFrom(usage: Lookups, root: ts.Node, depth: number, reached = new Set<ts.Node>()): Set<ts.Node> {
  const fresh = [...sourcesOf(root)].filter((node) => !reached.has(node));
  for (const node of fresh) reached.add(node);
  for (const name of depth > 0 ? fresh.filter(isReference) : []) {
    const declaration = soleDeclaration(usage.resolver, name);
    if (!declaration || ts.isParameter(declaration)) continue;
    // A module's other imports are not part of the cache.
    if (!ts.isClassLike(declaration) || /Options/.test(declaration.getText()))
      reachedFrom(usage, fixedValue(declaration) ?? declaration, depth - 1, reached);
  }
  return reached;
}

function isReference(node: ts.Node): node is ts.Identifier {
  return ts.isIdentifier(node) && declarationOf(node) !== undefined && !ts.isTypeReferenceNode(node.parent);
}

function storeAmong(usage: Lookups, nodes: Iterable<ts.Node>): CacheStore | undefined {
  return [...nodes]
    .filter((node): node is ts.Expression => isReference(node) || calleeName(node) === 'require')
    .map((node) => storeBehind(usage, node))
    .find(Boolean);
}

function storeBehind({ resolver }: Lookups, node: ts.Expression): CacheStore | undefined {
  const [item] = resolver.valueOf(node);
  return item?.kind === 'external' ? CACHE_STORES.find(({ module }) => module === moduleOf(resolver, item)) : undefined;
}

function takesOptions(usage: Lookups, call: Invocation): boolean {
  return entryFor(usage, call, CACHE_MAKERS) !== undefined || !!storeBehind(usage, call.expression)?.takesDefault;
}

/** `new Keyv('redis://...')` and `new Keyv({ uri })`. */
function redisUri({ evaluator }: Lookups, { arguments: args }: Invocation): ts.Expression | undefined {
  const first = args?.[0] && readArgument(evaluator, args[0]);
  const uri = first?.property('uri') ?? first;
  if (!uri || !isAddress(evaluator, uri.node)) return undefined;
  const text = uri.value.kind === 'string' ? describeParts(uri.value.parts) : uri.node.getText();
  return /redis/i.test(text) ? uri.node : undefined;
}

/** `store`, in the options of a cache-manager that reads only `stores`. */
function singularStore(setup: Invocation, literals: ts.ObjectLiteralExpression[]): ts.Node | undefined {
  const properties = literals.flatMap((literal) => [...literal.properties]);
  if (properties.some((each) => declaredName(each) === 'stores' || ts.isSpreadAssignment(each))) return undefined;
  const name = properties.find((each) => declaredName(each) === 'store')?.name;
  return name && (name.getSourceFile() === setup.getSourceFile() ? name : setup.expression);
}
