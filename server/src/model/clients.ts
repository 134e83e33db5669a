import type { ts } from 'ts-morph';
import type { Connection } from '../clients/connection';
import type { Dialect, Topology } from '../clients/dialect';
import type { Evaluator } from '../resolve/evaluator';
import { mayHaveProperty, partsOf, propertyOf, type StringPart, type Value } from '../resolve/value';
import type { Version } from '../workspace/versions';
import { isAddress } from './addresses';
import type { Handle } from './handles';

export interface Client {
  package: string;
  version: Version | undefined;
  dialect: Dialect;
  topology: Topology;
  /** Where it was made, perhaps in another file. Unknown for an injected client, and when there are several places. */
  creation: Creation | undefined;
  /** Every place where it may have been made. None unless all are known. */
  creations: Creation[];
  /** The client's own prefix for every key: empty when it has none, or when its options cannot be seen. */
  keyPrefix: StringPart[];
  /** True when the options are not all visible, so that there may be a prefix after all. */
  mayHaveUnseenPrefix: boolean;
  /** What a cache library puts before the key, when that can be read. It is not the application's to spell. */
  namespace?: StringPart[];
  /** Its address, database and prefix as the source spells them. Unknown when they cannot all be seen. */
  space: string | undefined;
  /** True for a cluster's node, or a connection on loan from a pool. */
  isBorrowed: boolean;
  /** True when a cluster is among the things that its type, or its making, says it may be. */
  mayBeCluster: boolean;
  /** True when its type may lack other commands (`Pick<Redis, 'get'>`) or give other replies. Swap no command on it. */
  isRestricted: boolean;
}

/** One `new Redis(...)`, `createClient(...)` or `duplicate()`. There is one object for each, so they compare with `===`. */
export interface Creation {
  node: ts.NewExpression | ts.CallExpression;
  package: string;
  version: Version | undefined;
  dialect: Dialect;
  topology: Topology;
  connection: Connection;
  /** True for `duplicate()`, whose options only override those of `original`. */
  isDuplicate: boolean;
  original: Creation | undefined;
  /** The argument that holds, or may hold, the options. */
  optionsArgument: ts.Expression | undefined;
  options: Value | undefined;
  /** The URL, host or port that comes before the options. */
  address: Value | undefined;
  url: Value | undefined;
}

/** Builds clients and creations from handles, for one analysis. */
export class Clients {
  private readonly creations = new Map<ts.Node, Creation>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly isAlwaysCluster: boolean,
  ) {}

  /** `proven` comes from annotations, and `traced` from assignments, which show where the client was made. */
  clientOf(proven: [Handle, ...Handle[]], traced: Handle[]): Client {
    const [first] = proven;
    const origins = traced.filter((handle) => handle.library === first.library);
    const creations = [...new Set(origins.map((handle) => this.creationOf(handle)))];
    const creation = creations.length === 1 ? creations[0] : undefined;
    const prefixes = creations.map((each) => prefixOf(each));
    const [prefix] = prefixes;
    const isOnePrefix = prefix !== undefined && prefixes.every((other) => other?.join() === prefix.join());
    const isLegacy = creation !== undefined && !creation.dialect.returnsPromises && !first.isRestricted;
    return {
      package: first.package,
      version: first.version,
      dialect: isLegacy ? creation.dialect : first.dialect,
      topology: this.topologyOf([...proven, ...origins]),
      creation,
      creations: creations.every((each) => each !== undefined) ? creations : [],
      keyPrefix: isOnePrefix ? prefix : [],
      mayHaveUnseenPrefix: !isOnePrefix && first.dialect.keyPrefixOption !== undefined,
      space: isOnePrefix ? spaceOf(creation, prefix) : undefined,
      mayBeCluster: [...proven, ...origins].some(({ topology }) => topology === 'cluster'),
      isBorrowed: first.isBorrowed ?? false,
      isRestricted: proven.some((handle) => handle.isRestricted),
    };
  }

  creationOf(handle: Handle): Creation | undefined {
    if (!handle.made) return undefined;
    const { node, copyOf } = handle.made;
    let creation = this.creations.get(node);
    if (!creation) {
      const args = handle.dialect.creationArguments(node.arguments ?? [], handle.topology);
      const values = args.map((argument) => this.evaluator.evaluate(argument));
      const last = values.at(-1);
      // An unknown value's node is where it was lost, which may say less than the argument.
      const isAnAddress = (lost: Value): boolean =>
        [lost.node, ...args.slice(-1)].some((each) => isAddress(this.evaluator, each));
      const hasOptions = last?.kind === 'object' || (last?.kind === 'unknown' && !isAnAddress(last));
      const options = hasOptions ? last : undefined;
      const original = copyOf && this.creationOf(copyOf);
      const { legacy } = handle.dialect;
      const mode = legacy && (propertyOf(options, legacy.option) ?? clientOption(original, legacy.option));
      const isLegacy = mode?.kind === 'boolean' && mode.boolean;
      creation = {
        node,
        package: handle.package,
        version: handle.version,
        dialect: (isLegacy ? legacy?.dialect() : undefined) ?? handle.dialect,
        topology: handle.topology,
        connection: handle.dialect.connection(handle.topology),
        isDuplicate: copyOf !== undefined,
        original,
        optionsArgument: hasOptions ? args.at(-1) : undefined,
        options,
        address: values[0] === options ? undefined : values[0],
        url: values[0]?.kind === 'string' ? values[0] : propertyOf(options, 'url'),
      };
      this.creations.set(node, creation);
    }
    return creation;
  }

  private topologyOf(handles: Handle[]): Topology {
    const [only = 'single', ...others] = new Set(handles.map((handle) => handle.topology));
    if (others.length > 0) return 'either';
    const mayBeDisguised = handles.every((handle) => !handle.isBorrowed && handle.dialect.mayHideCluster);
    return only === 'single' && this.isAlwaysCluster && mayBeDisguised ? 'either' : only;
  }
}

/** An option's value, through `duplicate()` to the client that it copies. */
export function clientOption(creation: Creation | undefined, ...path: string[]): Value | undefined {
  return creation && (propertyOf(creation.options, ...path) ?? clientOption(creation.original, ...path));
}

/** False only when the source shows that the option is not set. */
export function mayHaveClientOption(creation: Creation | undefined, ...path: string[]): boolean {
  if (!creation || mayHaveProperty(creation.options, ...path)) return true;
  return creation.isDuplicate && mayHaveClientOption(creation.original, ...path);
}

function prefixOf(creation: Creation | undefined): StringPart[] | undefined {
  const option = creation?.dialect.keyPrefixOption;
  if (!option) return creation && [];
  const paths = [[option], ['redisOptions', option]];
  const prefix = paths.map((path) => clientOption(creation, ...path)).find(Boolean);
  if (prefix) return prefix.kind === 'undefined' ? [] : partsOf(prefix);
  return paths.some((path) => mayHaveClientOption(creation, ...path)) ? undefined : [];
}

const ADDRESS_OPTIONS = [['url'], ['host'], ['port'], ['socket', 'host'], ['socket', 'port'], ['db'], ['database']];

function spaceOf(creation: Creation | undefined, prefix: StringPart[]): string | undefined {
  const address = creation?.address ?? creation?.original?.address;
  const values = [address, ...ADDRESS_OPTIONS.map((path) => clientOption(creation, ...path))].flatMap(
    (each) => each ?? [],
  );
  if (values.length === 0) return undefined;
  const parts = [...values.flatMap(partsOf), ...prefix];
  return parts.map((part) => (typeof part === 'string' ? part : part.getText())).join(' ');
}
