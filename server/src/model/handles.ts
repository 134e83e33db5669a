import { ts } from 'ts-morph';
import type { BatchKind, ClientLibrary, Dialect, Topology, Transition } from '../clients/dialect';
import { libraryOf, type Provider, PROVIDERS, RAW_METHODS } from '../clients/libraries';
import { callbackDialect } from '../clients/node-redis';
import { commandOfMethod, MODULE_NAMESPACES } from '../commands/methods';
import type { ConfiguredClient } from '../settings/settings';
import type { External, Step } from '../resolve/resolved';
import type { Invocation } from '../syntax/nodes';
import { declaredDependency, splitSpecifier } from '../workspace/manifest';
import { isRelative } from '../workspace/modules';
import type { Project } from '../workspace/project';
import { isAtLeast, mayBeLaterMinor, packageName, packageVersion, type Version } from '../workspace/versions';
import { configuresCluster, hasSetting } from './framework-settings';

const MAX_PATH_LENGTH = 200;
const RETURNS_ITSELF = /^\.(?:on|once|off|addListener|removeListener|removeAllListeners|setMaxListeners)\(\)$/;

/** Something that takes commands: a client, or a batch that was opened on one. */
export interface Handle {
  library: ClientLibrary;
  package: string;
  version: Version | undefined;
  dialect: Dialect;
  topology: Topology;
  /** The `new`, the factory call or the `duplicate()` that made the client. */
  made?: { node: ts.NewExpression | ts.CallExpression; copyOf?: Handle };
  /** True for a cluster's node, or a connection on loan from a pool. */
  isBorrowed?: boolean;
  /** True when its type may lack other commands, or give other replies, than the client's own. */
  isRestricted?: boolean;
  hasNamespaces?: boolean;
  /** Those of the package that handed it out. */
  transitions?: Record<string, Transition>;
  /** With no `start`, the batch came from elsewhere, as a parameter does. */
  batch?: { kind: BatchKind; start?: Invocation };
}

/** How far a chain of steps has come: the last handle on it, and the path walked since. */
export interface Position {
  handle?: Handle;
  path: string;
}

/** Reads the steps that the resolver recorded from a package's import. */
export class Handles {
  private readonly positions = new WeakMap<External, Position>();

  constructor(
    private readonly project: Project,
    private readonly configured: ConfiguredClient[],
  ) {}

  /** The client or batch that `external` is, if it is one. */
  of(external: External): Handle | undefined {
    const { handle, path } = this.positionOf(external);
    return path === '' || (handle?.hasNamespaces && /^\.(?!options$)\w+$/.test(path)) ? handle : undefined;
  }

  positionOf(external: External): Position {
    let position = this.positions.get(external);
    if (!position) {
      const { step } = external;
      position = step ? this.advance(external, this.positionOf(step.from), step) : { path: '' };
      this.positions.set(external, position);
    }
    return position;
  }

  private advance(external: External, from: Position, step: Step): Position {
    if (step.kind === 'subset') return { ...from, handle: from.handle && { ...from.handle, isRestricted: true } };
    if (from.path.length > MAX_PATH_LENGTH) return from;
    const path = from.path + spell(step);
    const node = 'node' in step ? step.node : undefined;
    const handle = from.handle && follow(from.handle, path, node as ts.CallExpression | undefined);
    if (handle) return { handle, path: '' };
    if (from.handle) return { handle: from.handle, path };
    const entered = this.enter(external, path, node);
    return entered ? { handle: entered, path: '' } : { path };
  }

  private enter(
    { specifier, importer }: External,
    fullPath: string,
    node?: ts.NewExpression | ts.CallExpression,
  ): Handle | undefined {
    const configured = this.configured.find(
      (client) => client.module === specifier && fullPath === `.${client.export}`,
    );
    if (configured) return this.open(configured.package, configured.package, importer, 'single');
    if (isRelative(specifier)) return undefined;

    const name = packageName(this.project, importer, specifier);
    const path = splitSpecifier(specifier).subpath ? fullPath : fullPath.replace(/^\.default(?!\w)/, '');
    const entries = libraryOf(name)?.entries;
    const entry = entries && Object.hasOwn(entries, path) ? entries[path] : undefined;
    if (entry === 'batch') {
      const made = libraryOf(name)?.batchMadeBy?.(path, node?.arguments ?? []);
      const handle = this.open(name, specifier, importer, made?.topology ?? 'single');
      return handle && { ...handle, batch: { kind: made?.kind ?? 'pipeline', start: made && node } };
    }
    if (entry) {
      const handle = this.open(name, specifier, importer, entry);
      return handle && { ...handle, made: node && { node } };
    }
    const isDeclared = (plugin: string): boolean => declaredDependency(this.project, importer, plugin) !== undefined;
    const provider = PROVIDERS.find(
      ({ modules, path: pattern, requires, when }) =>
        (modules.includes(name) || modules.includes(specifier)) &&
        pattern.test(path) &&
        (requires?.some(isDeclared) ?? true) &&
        (!when || hasSetting(this.project, importer, when.setting) === when.isSet),
    );
    const handle =
      provider && this.open(provider.package, provider.package, importer, this.topologyOf(provider, importer, node));
    if (!handle) return undefined;
    const { adapter, hasNamespaces, transitions, differences } = provider;
    if (!adapter) return { ...handle, hasNamespaces, transitions, dialect: { ...handle.dialect, ...differences } };
    const version = packageVersion(this.project, importer, specifier);
    const hasAdapter = isAtLeast(version, adapter.since.major, adapter.since.minor);
    const mayHaveAdapter = !version || (version.major === adapter.since.major && mayBeLaterMinor(version));
    if (!hasAdapter && !mayHaveAdapter) return handle;
    const dialect = { ...adapter.dialect(handle.dialect), isSpellingOpen: !hasAdapter };
    return { ...handle, dialect, isRestricted: true };
  }

  private topologyOf({ topology = 'single', clusterIn }: Provider, importer: string, call?: Invocation): Topology {
    const [name] = call?.arguments ?? [];
    const client = name && ts.isStringLiteralLike(name) ? name.text : undefined;
    return clusterIn && configuresCluster(this.project, importer, clusterIn, client) ? 'cluster' : topology;
  }

  private open(name: string, specifier: string, importer: string, topology: Topology): Handle | undefined {
    const library = libraryOf(name);
    if (!library) return undefined;
    return this.project.layoutFactOf(`client ${name} ${specifier} ${topology}`, importer, () => {
      const version = packageVersion(this.project, importer, specifier);
      return { library, package: name, version, dialect: library.dialect(name, version), topology };
    });
  }
}

function spell(step: Step): string {
  if (step.kind === 'member') return `.${step.name}`;
  if (step.kind === 'parameter') return `<${step.index}>`;
  return { instance: '#', call: '()', element: '[]', subset: '' }[step.kind];
}

function follow(handle: Handle, path: string, node: ts.CallExpression | undefined): Handle | undefined {
  // A configured export may be a function or a type that gives the client, rather than the client itself.
  if (path === '()' || path === '#') return handle;
  if (handle.batch) return queuesCommand(path) || path === '.multi()' ? handle : undefined;
  if (RETURNS_ITSELF.test(path)) return handle;
  const transition: Transition | undefined = handle.transitions?.[path] ?? handle.library.transitions[path];
  switch (transition) {
    case undefined:
      return undefined;
    case 'same':
      return handle;
    case 'view':
      return { ...handle, isRestricted: true };
    case 'legacy':
      return { ...handle, dialect: callbackDialect };
    case 'duplicate':
      return { ...handle, made: node && { node, copyOf: handle } };
    case 'connection':
      return { ...handle, topology: 'single', isBorrowed: true };
    case 'pool':
      return { ...handle, topology: 'pool' };
    default:
      return { ...handle, dialect: handle.dialect.inBatch ?? handle.dialect, batch: { kind: transition, start: node } };
  }
}

function queuesCommand(path: string): boolean {
  const [, namespace, method] = /^(?:\.(\w+))?\.(\w+)\(\)$/.exec(path) ?? [];
  if (namespace !== undefined) return MODULE_NAMESPACES.has(namespace);
  return (
    method !== undefined && method !== 'exec' && (RAW_METHODS.has(method) || commandOfMethod(method) !== undefined)
  );
}
