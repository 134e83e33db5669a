import type { Version } from '../workspace/versions';
import { bullmqDialect } from './bullmq';
import { bun } from './bun';
import type { ClientLibrary, Dialect, Topology, Transition } from './dialect';
import { glide } from './glide';
import { ioredis } from './ioredis';
import { nodeRedis } from './node-redis';
import { upstash } from './upstash';

const LIBRARIES = [ioredis, nodeRedis, upstash, glide, bun];

export const CLIENT_PACKAGES = LIBRARIES.flatMap((library) => library.packages);

export const RAW_METHODS = new Set(LIBRARIES.flatMap((library) => library.rawMethods));

/** What messages call a client. */
export function clientName({ package: name, version }: { package: string; version: Version | undefined }): string {
  return libraryOf(name)?.nameOf?.(name, version) ?? name;
}

/** Such as `node-redis 5`. */
export function clientTitle(client: { package: string; version: Version | undefined }): string {
  const name = clientName(client);
  return client.version?.major && !/ \d/.test(name) ? `${name} ${client.version.major}` : name;
}

export function libraryOf(packageName: string): ClientLibrary | undefined {
  return LIBRARIES.find((library) => library.packages.includes(packageName));
}

/** `section.name` in one of a framework's configuration files, which are named from the package's folder. */
export interface FrameworkSetting {
  files: string[];
  section: string;
  name: string;
}

/** A package that is no client itself but hands one out. */
export interface Provider {
  /** Packages, or single modules of one. */
  modules: string[];
  /** The path from the import to the client, in the notation of `ClientLibrary`. */
  path: RegExp;
  /** For a package that most files import for other reasons: the text that a file needs to get at the client. */
  mention?: RegExp;
  package: string;
  topology?: Topology;
  /** The path means a client only when the project also depends on one of these. */
  requires?: string[];
  /** The path means a client only when the application has this setting, or only when it has not. */
  when?: { setting: FrameworkSetting; isSet: boolean };
  /** The files in which `redis.client.cluster`, or the same of the client that the path names, makes it a cluster. */
  clusterIn?: string[];
  /** The paths, beside the client's own, that lead on to something that takes commands. */
  transitions?: Record<string, Transition>;
  /** Where it behaves unlike the client inside it. */
  differences?: Partial<Dialect>;
  /** Whether the client's other properties are clients too, as in `fastify.redis.sessions`. */
  hasNamespaces?: boolean;
  /** From this version on, the package wraps the client in a type of its own, with fewer commands. */
  adapter?: { since: Version; dialect: (wrapped: Dialect) => Dialect };
}

const NEST_MODULES = [
  '@liaoliaots/nestjs-redis',
  '@songkeys/nestjs-redis',
  '@nestjs-labs/nestjs-ioredis',
  'nestjs-redis',
];
const FASTIFY_INSTANCE = String.raw`(?:\(\)|\.fastify\(\)|\.FastifyInstance#|\.FastifyPlugin\w*#<0>|\.Fastify(?:Request|Reply)#\.server)`;
const FASTIFY_REDIS = String.raw`(?:\.register<0>|\.\w+<[01]>\.server|\.\w+\(\))*\.redis$`;
const FASTIFY_PLUGINS = ['@fastify/redis', 'fastify-redis'];

const EGG_APPLICATION = String.raw`\.(?:(?:Egg)?Application#|Agent#|(?:Service|Controller|Subscription|BaseContextClass|Boot|(?:Egg)?Context)#(?:\.ctx)?\.app)`;
const EGG_FILES = ['default', 'prod', 'local'].flatMap((stage) => [
  `config/config.${stage}.js`,
  `config/config.${stage}.ts`,
]);
const EGG = { modules: ['egg'], package: 'ioredis', requires: ['egg-redis', '@eggjs/redis'], clusterIn: EGG_FILES };
/** With this setting `app.redis` only holds the clients, and its `get(name)` is no GET. */
const EGG_CLIENTS = { files: EGG_FILES, section: 'redis', name: 'clients' };
const ADONIS = {
  package: 'ioredis',
  transitions: { '.connection()': 'same', '.ioConnection': 'same' },
  // It subscribes on a second connection.
  differences: { commandsWhileSubscribed: true, showsKeyPrefix: false },
} satisfies Partial<Provider>;
const BULLMQ_OWNER = String.raw`\.(?:Queue|Worker|QueueEvents|FlowProducer)#`;
/** Version 6 keeps the client in a backend. */
const BULLMQ_CLIENT = String.raw`(?:(?:\.getBackend\(\)|\.backend)?\.client|\.waitUntilReady\(\))`;

export const PROVIDERS: Provider[] = [
  { modules: NEST_MODULES, path: /^\.RedisService#\.(?:getClient|getOrThrow|getOrNil)\(\)$/, package: 'ioredis' },
  {
    modules: NEST_MODULES,
    path: /^\.ClusterService#\.(?:getClient|getOrThrow|getOrNil)\(\)$/,
    package: 'ioredis',
    topology: 'cluster',
  },
  { modules: ['@nestjs-labs/nestjs-redis'], path: /^\.RedisService#\.getClient\(\)$/, package: 'redis' },
  { modules: ['@nestjs-modules/ioredis'], path: /^\.Redis#$/, package: 'ioredis' },
  { modules: FASTIFY_PLUGINS, path: /^\.FastifyRedis#$/, package: 'ioredis' },
  {
    modules: ['fastify'],
    path: new RegExp(`^${FASTIFY_INSTANCE}${FASTIFY_REDIS}`),
    package: 'ioredis',
    requires: FASTIFY_PLUGINS,
    hasNamespaces: true,
  },
  {
    modules: ['fastify-plugin'],
    path: new RegExp(String.raw`^(?:\.fastifyPlugin)?<0>${FASTIFY_REDIS}`),
    package: 'ioredis',
    requires: FASTIFY_PLUGINS,
    hasNamespaces: true,
  },
  {
    modules: ['bullmq'],
    mention: /\bclient\b|waitUntilReady|RedisClient/,
    path: new RegExp(String.raw`^(?:${BULLMQ_OWNER}${BULLMQ_CLIENT}|\.RedisQueueBackend#\.client|\.I?RedisClient#)$`),
    package: 'ioredis',
    topology: 'either',
    adapter: { since: { major: 5, minor: 77 }, dialect: bullmqDialect },
  },
  { ...EGG, path: new RegExp(String.raw`^${EGG_APPLICATION}\.redis$`), when: { setting: EGG_CLIENTS, isSet: false } },
  {
    ...EGG,
    path: new RegExp(String.raw`^${EGG_APPLICATION}\.redis\.(?:get|getSingletonInstance)\(\)$`),
    when: { setting: EGG_CLIENTS, isSet: true },
  },
  {
    modules: ['@midwayjs/redis'],
    path: /^\.(?:RedisService#|Redis#|RedisServiceFactory#\.(?:get|createInstance)\(\))$/,
    package: 'ioredis',
  },
  { ...ADONIS, modules: ['@adonisjs/redis/services/main', '@ioc:Adonis/Addons/Redis'], path: /^\.default$/ },
  {
    ...ADONIS,
    modules: ['@adonisjs/redis', '@ioc:Adonis/Addons/Redis'],
    path: /^\.(?:Redis(?:Service|Manager|Connection)|Connection)(?:Contract)?#$/,
  },
  { ...ADONIS, modules: ['@adonisjs/redis'], path: /^\.RedisClusterConnection#$/, topology: 'cluster' },
  { modules: ['koa-redis'], path: /^(?:\(\)|#|\.RedisSessionStore#)\.client$/, package: 'ioredis' },
  { modules: ['bull'], mention: /\bclient\b/, path: /^(?:\.Queue)?#\.client$/, package: 'ioredis' },
];

/** Whether a package stands in for a client, as `ioredis-mock` does. */
export function isMockOfClient(specifier: string): boolean {
  return specifier.endsWith('redis-mock');
}
