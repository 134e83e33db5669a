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

/** The bodies of a client's snippets, by pattern, such as `cache-aside`. */
export function snippetsFor(name: string, version: Version | undefined, isJavaScript: boolean): Map<string, string> {
  const family = FAMILIES[name];
  const isBefore = (major: number): boolean => name === 'redis' && version !== undefined && !isAtLeast(version, major);
  if (!family || isBefore(4)) return new Map();
  // They lie in the package, beside the folder of the bundle.
  const file = path.join(__dirname, '..', 'snippets', `${family.file}${isJavaScript ? '-javascript' : ''}.json`);
  const entries = JSON.parse(readFileSync(file, 'utf8')) as Record<string, { prefix: string; body: string[] }>;
  const bodies = new Map<string, string>();
  const imported = new RegExp(`(?<=from '|import\\(')${family.imports}(?=')`, 'g');
  for (const { prefix, body } of Object.values(entries))
    bodies.set(prefix.slice('redis-'.length, -`-${family.file}`.length), body.join('\n').replace(imported, name));
  if (isBefore(5)) bodies.delete('client-sentinel');
  return bodies;
}
