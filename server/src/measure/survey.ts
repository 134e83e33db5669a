import { isIP } from 'node:net';
import type { Address } from './address';
import { type Connect, type Connection, Failure, listOf, refusalOf, type Reply, textOf } from './connection';

const NUMBER = /^\d{1,20}$/;
/** The settings that are asked for, and the only values of each that are kept. */
const SETTINGS = {
  maxmemory: NUMBER,
  'maxmemory-policy': /^(?:noeviction|(?:volatile|allkeys)-(?:lru|lfu|lrm|random|ttl))$/,
  maxclients: NUMBER,
  'repl-backlog-size': NUMBER,
  appendonly: /^(?:yes|no)$/,
  appendfsync: /^(?:always|everysec|no)$/,
  'client-output-buffer-limit': /^(?:(?:normal|slave|replica|pubsub)(?: \d{1,20}){3} ?){1,3}$/,
};

export type LiveSettings = Partial<Record<keyof typeof SETTINGS, string>>;

export interface Shard {
  address: Address;
  keyCount: number | undefined;
  otherDatabases: number[];
  product: 'redis' | 'valkey' | null;
  version: string | null;
  settings: LiveSettings;
  isReplicated: boolean;
}

/** What is learnt before the scan. */
export interface Survey {
  shards: Shard[];
  /** False when there may be shards that could not be listed. */
  hasAllShards: boolean;
  isBilled: boolean;
}

type Info = Map<string, string>;

export async function survey(connect: Connect, address: Address): Promise<Survey> {
  const { primaries, ...found } = await using(connect, address, async (connection) => {
    const info = await infoOf(connection);
    const mode = info.get('redis_mode') ?? info.get('server_mode');
    if (mode === 'sentinel') throw new Failure('sentinel');
    const isCluster = mode === 'cluster' || info.get('cluster_enabled') === '1';
    const isSingle = !isCluster && (mode !== undefined || info.has('cluster_enabled'));
    const [slots] = isSingle ? [] : await connection.send([['CLUSTER', 'SLOTS']]);
    const primaries = primariesIn(slots, address);
    return {
      primaries,
      shards: primaries.length > 0 ? [] : [await shardOf(connection, address, info)],
      hasAllShards: primaries.length > 0 || (!isCluster && refusalOf(slots) !== 'permission'),
      isBilled: /\.upstash\.io\.?$/i.test(address.host) || info.has('upstash_version'),
    };
  });
  for (const primary of primaries)
    found.shards.push(await using(connect, primary, async (each) => shardOf(each, primary, await infoOf(each))));
  return found;
}

export async function using<T>(connect: Connect, at: Address, work: (open: Connection) => Promise<T>): Promise<T> {
  const connection = await connect(at);
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}

async function infoOf(connection: Connection): Promise<Info> {
  const [reply] = await connection.send([['INFO']]);
  return new Map(Array.from(textOf(reply).matchAll(/^(\w+):(.*)/gm), ([, name = '', value = '']) => [name, value]));
}

/** In the order of their slots. A node that does not know its own address is on the host that was given. */
function primariesIn(slots: Reply | undefined, seed: Address): Address[] {
  // A certificate names the cluster, and seldom its nodes' addresses.
  const tls = seed.tls && { ...seed.tls, servername: isIP(seed.host) ? undefined : seed.host };
  const ranges = listOf(slots).map(listOf);
  const nodes = ranges
    .sort(([a], [b]) => Number(a) - Number(b))
    .map(([, , primary]): Address => {
      const [host, port] = listOf(primary);
      return { ...seed, tls, host: textOf(host).replace(/^\?$/, '') || seed.host, port: Number(port) };
    });
  return [...new Map(nodes.map((node) => [`${node.host} ${node.port}`, node])).values()];
}

async function shardOf(connection: Connection, address: Address, info: Info): Promise<Shard> {
  const databases = [...info.keys()].flatMap((name) => /^db(\d+)$/.exec(name)?.[1] ?? []).map(Number);
  const keyCount = /keys=(\d+)/.exec(info.get(`db${address.database}`) ?? '')?.[1];
  const version = /^\d+(?:\.\d+){1,3}$/.exec(info.get('valkey_version') ?? info.get('redis_version') ?? '')?.[0];
  return {
    address,
    keyCount: keyCount ? Number(keyCount) : databases.length > 0 ? 0 : undefined,
    otherDatabases: databases.filter((database) => database !== address.database),
    product: info.has('valkey_version') ? 'valkey' : info.has('redis_version') ? 'redis' : null,
    version: version ?? null,
    settings: await settingsOf(connection, info),
    isReplicated: info.get('role') === 'slave' || Number(info.get('connected_slaves')) > 0,
  };
}

/** CONFIG GET is asked only for what INFO lacks, by name, and not again once it is refused. */
async function settingsOf(connection: Connection, info: Info): Promise<LiveSettings> {
  const settings: LiveSettings = {};
  const appendonly = info.has('aof_enabled') ? (info.get('aof_enabled') === '1' ? 'yes' : 'no') : undefined;
  let mayAsk = true;
  for (const name of Object.keys(SETTINGS) as (keyof LiveSettings)[]) {
    let value = name === 'appendonly' ? appendonly : info.get(name.replaceAll('-', '_'));
    if (value === undefined && mayAsk) {
      const [reply] = await connection.send([['CONFIG', 'GET', name]]);
      mayAsk = refusalOf(reply) === undefined;
      value = textOf(listOf(reply)[1]);
    }
    if (value && SETTINGS[name].test(value)) settings[name] = value;
  }
  return settings;
}
