import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isAtLeast, type Version } from '../../workspace/versions';

/** The packages that have snippets, each with the name of its file in snippets/ and the package that those import. */
const FAMILIES: Record<string, { file: string; imports: string }> = {
  ioredis: { file: 'ioredis', imports: 'ioredis' },
  iovalkey: { file: 'ioredis', imports: 'ioredis' },
  redis: { file: 'node-redis', imports: 'redis' },
  '@upstash/redis': { file: 'upstash', imports: '@upstash/redis' },
};

export interface Snippet {
  /** Such as `cache-aside`. */
  pattern: string;
  body: string;
}

/** The shipped snippets that work on a client. They lie in the package, beside the folder of the bundle. */
export function snippetsFor(name: string, version: Version | undefined, isJavaScript: boolean): Snippet[] {
  const family = FAMILIES[name];
  const isBefore = (major: number): boolean => name === 'redis' && version !== undefined && !isAtLeast(version, major);
  if (!family || isBefore(4)) return [];
  const file = path.join(__dirname, '..', 'snippets', `${family.file}${isJavaScript ? '-javascript' : ''}.json`);
  const entries = JSON.parse(readFileSync(file, 'utf8')) as Record<string, { prefix: string; body: string[] }>;
  return Object.values(entries)
    .map(({ prefix, body }) => ({
      pattern: prefix.slice('redis-'.length, -`-${family.file}`.length),
      body: body.join('\n').replace(new RegExp(`(?<=from '|import\\(')${family.imports}(?=')`, 'g'), name),
    }))
    .filter(({ pattern }) => pattern !== 'client-sentinel' || !isBefore(5));
}
