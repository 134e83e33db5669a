export const SEVERITIES = ['off', 'hint', 'info', 'warning', 'error'] as const;
export const PRESETS = ['recommended', 'strict'] as const;

export type RuleLevel = (typeof SEVERITIES)[number];
export type Severity = Exclude<RuleLevel, 'off'>;
export type Preset = (typeof PRESETS)[number];

export const DEFAULT_LIMITS = {
  maxTtlSeconds: 10_800,
  minKeySegments: 2,
  maxKeyBytes: 128,
  maxValueBytes: 10_240,
  maxElements: 2000,
  maxBatchSize: 100,
  maxRetries: 3,
  maxMemoryGb: 6,
};
export const STRICT_LIMITS = { ...DEFAULT_LIMITS, minKeySegments: 3 };
export const DEFAULT_TTL_SECONDS = 3600;
export const DEFAULT_REDIS = { version: '7.0', cluster: false, role: 'cache' as 'cache' | 'store' };

/** An entry of the configuration's `clients`: an export that is a client, or a function or a type that gives one. */
export interface ConfiguredClient {
  module: string;
  export: string;
  package: string;
}

/** The configuration as it applies to one file, with every default filled in. */
export interface Settings {
  /** The configuration file that it came from. */
  file: string | undefined;
  preset: Preset;
  /** Only the levels that the user set. */
  rules: Record<string, RuleLevel>;
  /** The rules that an entry of `overrides` names for this file. They apply even in a test file. */
  overriddenRules: Set<string>;
  limits: typeof DEFAULT_LIMITS;
  app: string;
  /** False when `app` is only the package's name. */
  isAppChosen: boolean;
  defaultTtlSeconds: number;
  persistentKeys: string[];
  externalKeys: string[];
  redis: typeof DEFAULT_REDIS;
  clients: ConfiguredClient[];
  isIgnored: boolean;
  isTestFile: boolean;
  /** True when only an inner folder called `test` or `tests` makes it one, as a route's folder may be called. */
  mayBeServed?: boolean;
  /** Whether its folder is one for scripts, migrations or seeds. */
  scriptFolder: 'certain' | 'possible' | undefined;
}

export function isAtLeastLevel(level: RuleLevel, floor: RuleLevel): boolean {
  return SEVERITIES.indexOf(level) >= SEVERITIES.indexOf(floor);
}

/** Whether the configured server has what came with a version such as `6.2`. */
export function serverHas(settings: Settings, version = '1.0'): boolean {
  return `${settings.redis.version}.0`.localeCompare(version, 'en', { numeric: true }) >= 0;
}
