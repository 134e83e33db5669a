import path from 'node:path';
import picomatch from 'picomatch';
import { messages, reasonFor } from '../messages';
import { printable } from '../messages/wording';
import { Lines } from '../syntax/lines';
import { nearestManifest, textField } from '../workspace/manifest';
import { relativePath } from '../workspace/paths';
import type { Project } from '../workspace/project';
import { type ConfigProblem, readConfig, type ReadConfig } from './read';
import type { Config } from './schema';
import {
  DEFAULT_LIMITS,
  DEFAULT_REDIS,
  DEFAULT_TTL_SECONDS,
  type Preset,
  type Settings,
  STRICT_LIMITS,
} from '../settings/settings';

export const CONFIG_FILE_NAME = 'redis-lint.json';

const TEST_FILE =
  /\.(?:(?:server|client|unit|integration|e2e|int)[.-]?)?(?:test|spec)\.[^/]+$|\.(?:e2e|cy|bench)\.[^/]+$|(?:^|\/)(?:tests?|e2e|cypress|(?:e2e|unit|integration)[-_]tests?|test[-_](?:utils|helpers)|__(?:tests?|e2e|mocks|fixtures)__)\//;

const SCRIPT_FOLDER =
  /^(?:scripts?|tools)\/|(?:^|\/)(?:migrations?|upgrades|seeds?|seeders?|codemods)\/|(?:^|\/)seed\.\w+$/;
const MAYBE_SCRIPT_FOLDER = /(?:^|\/)(?:scripts?|bin|cli)\//;

export interface ConfigSources {
  /** From the editor's settings. A configuration file wins over them. */
  defaults?: Pick<Config, 'preset' | 'rules'>;
  /** From the command line, which wins over a configuration file. */
  preset?: Preset;
  /** Used in place of the nearest configuration file. */
  configFile?: string;
}

export interface BrokenConfig {
  file: string;
  text: string;
  problems: ConfigProblem[];
}

function loadConfig(project: Project, file: string): ReadConfig {
  return project.layoutFact(`config ${file}`, () => {
    const contents = project.load(file);
    if ('text' in contents) return readConfig(contents.text);
    return { problems: [{ start: 0, end: 0, message: messages().configuration.unusable(reasonFor(contents)) }] };
  });
}

export function brokenConfig(project: Project, file: string): BrokenConfig | undefined {
  const loaded = loadConfig(project, file);
  return 'problems' in loaded ? { file, text: project.text(file) ?? '', problems: loaded.problems } : undefined;
}

/** One line for each problem, with the file called `name`. */
export function problemLines({ text, problems }: BrokenConfig, name: string): string {
  const lines = new Lines(text);
  const places = problems.map(({ start, message }) => {
    const { line, column } = lines.placeOf(start);
    return printable(`${name}:${line}:${column}: ${message}`);
  });
  return places.join('\n');
}

export function settingsFor(
  project: Project,
  file: string,
  sources: ConfigSources,
): { settings: Settings } | { broken: BrokenConfig } {
  const configFile = sources.configFile ?? project.filesAbove(file, CONFIG_FILE_NAME)[0];
  const broken = configFile && brokenConfig(project, configFile);
  if (broken) return { broken };
  const loaded = configFile ? loadConfig(project, configFile) : undefined;
  const config = loaded && 'config' in loaded ? loaded.config : {};
  const matches = (globs: string[] = []): boolean =>
    globs.length > 0 && matcher(project, globs)(relativePath(path.dirname(configFile ?? file), file));
  const overrides = (config.overrides ?? []).filter(({ files }) => matches(files)).map(({ rules }) => rules);
  const preset = sources.preset ?? config.preset ?? sources.defaults?.preset ?? 'recommended';
  const manifest = nearestManifest(project, file);
  const inPackage = relativePath(path.dirname(manifest ?? file), file);
  return {
    settings: {
      file: configFile,
      preset,
      rules: Object.assign({}, sources.defaults?.rules, config.rules, ...overrides),
      overriddenRules: new Set(overrides.flatMap(Object.keys)),
      limits: { ...(preset === 'strict' ? STRICT_LIMITS : DEFAULT_LIMITS), ...config.limits },
      app: config.app ?? (manifest && textField(project.json(manifest), 'name')?.replace(/^@.*\//, '')) ?? 'app',
      isAppChosen: config.app !== undefined,
      defaultTtlSeconds: config.defaultTtlSeconds ?? DEFAULT_TTL_SECONDS,
      persistentKeys: config.persistentKeys ?? [],
      externalKeys: config.externalKeys ?? [],
      redis: { ...DEFAULT_REDIS, ...config.redis },
      clients: config.clients ?? [],
      isIgnored: matches(config.ignore),
      isTestFile: TEST_FILE.test(inPackage),
      mayBeServed: TEST_FILE.test(inPackage) && !TEST_FILE.test(inPackage.replace(/\/tests?(?=\/)/g, '')),
      scriptFolder: SCRIPT_FOLDER.test(inPackage)
        ? 'certain'
        : MAYBE_SCRIPT_FOLDER.test(inPackage)
          ? 'possible'
          : undefined,
    },
  };
}

/**
 * A glob that names a folder covers what is in it, and one that starts with `!` takes files back out.
 * Each starts at the configuration's folder, with or without a `/` in front.
 */
function matcher(project: Project, globs: string[]): (file: string) => boolean {
  return project.layoutFact(`globs ${JSON.stringify(globs)}`, () => {
    const expand = (list: string[]): string[] =>
      list.map((glob) => glob.replace(/^\/+(?=.)/, '')).flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
    const excluded = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
    return picomatch(expand(globs.filter((glob) => !glob.startsWith('!'))), { dot: true, ignore: expand(excluded) });
  });
}
