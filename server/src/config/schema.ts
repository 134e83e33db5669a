import * as z from 'zod/mini';
import { CLIENT_PACKAGES } from '../clients/libraries';
import { ALL_RULES } from '../rules';
import { DEFAULT_LIMITS, DEFAULT_REDIS, DEFAULT_TTL_SECONDS, PRESETS, SEVERITIES } from '../settings/settings';

function setting<T extends z.ZodMiniType>(type: T, description: string, defaultValue?: unknown): z.ZodMiniOptional<T> {
  return z.optional(type).check(z.meta({ description, default: defaultValue }));
}

const count = z.int().check(z.minimum(1));
const texts = z.array(z.string().check(z.minLength(1)));

const rulesSchema = z.strictObject(
  Object.fromEntries(ALL_RULES.map((rule) => [rule.id, setting(z.enum(SEVERITIES), rule.summary, rule.severity)])),
);

const limits = z.strictObject({
  maxTtlSeconds: setting(count, 'The longest TTL that max-ttl accepts.', DEFAULT_LIMITS.maxTtlSeconds),
  minKeySegments: setting(
    count,
    'The fewest segments that key-format accepts; 3 under strict.',
    DEFAULT_LIMITS.minKeySegments,
  ),
  maxKeyBytes: setting(count, 'The most fixed text that a key may have.', DEFAULT_LIMITS.maxKeyBytes),
  maxValueBytes: setting(count, 'The largest string value.', DEFAULT_LIMITS.maxValueBytes),
  maxElements: setting(count, 'The most elements that a collection may have.', DEFAULT_LIMITS.maxElements),
  maxBatchSize: setting(count, 'The most elements that one command may take.', DEFAULT_LIMITS.maxBatchSize),
  maxRetries: setting(z.int().check(z.minimum(0)), 'The most retries of a command.', DEFAULT_LIMITS.maxRetries),
  maxMemoryGb: setting(
    z.number().check(z.positive()),
    'The largest maxmemory in redis.conf.',
    DEFAULT_LIMITS.maxMemoryGb,
  ),
});

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  preset: setting(z.enum(PRESETS), 'strict makes every rule at least a warning, and tightens some.', 'recommended'),
  rules: setting(rulesSchema, 'The severity of each rule.'),
  limits: setting(limits, 'The figures that rules compare with.'),
  app: setting(z.string().check(z.minLength(1)), "The first segment of a renamed key. By default the package's name."),
  defaultTtlSeconds: setting(count, 'What "Add TTL" inserts.', DEFAULT_TTL_SECONDS),
  persistentKeys: setting(texts, 'Keys that are permanent on purpose. * stands for any text.'),
  externalKeys: setting(texts, 'Keys that another service writes. * stands for any text.'),
  redis: setting(
    z.strictObject({
      version: setting(
        z.string().check(z.regex(/^\d+(?:\.\d+){0,2}$/)),
        'No fix uses a command that is newer than this.',
        DEFAULT_REDIS.version,
      ),
      role: setting(
        z.enum(['cache', 'store']),
        'With "store", keys are permanent unless the code gives them a TTL.',
        DEFAULT_REDIS.role,
      ),
      cluster: setting(z.boolean(), 'Whether the server is a cluster.', DEFAULT_REDIS.cluster),
    }),
    'The server that the code runs against.',
  ),
  clients: setting(
    z.array(z.strictObject({ module: z.string(), export: z.string(), package: z.enum(CLIENT_PACKAGES) })),
    'Exports of other packages that are a client, or a function or a type that gives one.',
  ),
  ignore: setting(texts, 'Globs of files that are not checked, relative to this file.'),
  overrides: setting(z.array(z.strictObject({ files: texts, rules: rulesSchema })), 'Other severities for some files.'),
});

export type Config = z.infer<typeof configSchema>;

/** The schema that editors use for completion in redis-lint.json. */
export function jsonSchema(): object {
  return { ...z.toJSONSchema(configSchema, { target: 'draft-7' }), allowComments: true, allowTrailingCommas: true };
}
