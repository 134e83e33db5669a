import type { Version } from '../workspace/versions';
import { bullmqDialect } from './bullmq';
import { bun } from './bun';
import type { ClientLibrary, Dialect, Topology } from './dialect';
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

export function libraryOf(packageName: string): ClientLibrary | undefined {
  return LIBRARIES.find((library) => library.packages.includes(packageName));
}

/** A package that is no client itself but hands one out. */
export interface Provider {
  modules: string[];
  /** The path from the import to the client, in the notation of `ClientLibrary`. */
  path: RegExp;
  package: string;
  topology?: Topology;
  /** The path means a client only when the project also depends on one of these. */
  requires?: string[];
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
    path: /^\.(?:Queue|Worker|QueueEvents|FlowProducer)#\.(?:client|waitUntilReady\(\))$|^\.I?RedisClient#$/,
    package: 'ioredis',
    topology: 'either',
    adapter: { since: { major: 5, minor: 77 }, dialect: bullmqDialect },
  },
  { modules: ['bull'], path: /^(?:\.Queue)?#\.client$/, package: 'ioredis' },
];
