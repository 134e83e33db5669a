import { readFileSync } from 'node:fs';
import { CLIENTS, type ClientName } from '../support/clients';

/** Each shipped file, with the clients that it is offered for. */
export const FAMILIES: Record<string, ClientName[]> = {
  ioredis: ['ioredis5', 'ioredis6', 'iovalkey'],
  'node-redis': ['redis4', 'redis5', 'redis6'],
  upstash: ['upstash'],
};

export const SNIPPET_CLIENTS = Object.values(FAMILIES).flat();

export const familyOf = (client: ClientName) => Object.keys(FAMILIES).find((name) => FAMILIES[name].includes(client))!;

export const shippedText = (file: string) => readFileSync(new URL(`../../snippets/${file}`, import.meta.url), 'utf8');

export function shippedSnippets(family: string): { prefix: string; description: string; body: string[] }[] {
  return Object.values(JSON.parse(shippedText(`${family}.json`)));
}

/** The patterns that a client can use, such as `cache-aside`. */
export function patternsFor(client: ClientName): string[] {
  const family = familyOf(client);
  return shippedSnippets(family)
    .map(({ prefix }) => prefix.slice('redis-'.length, -`-${family}`.length))
    .filter((pattern) => client !== 'redis4' || pattern !== 'client-sentinel');
}

const MARKER = /\\([$\\}])|\$\{(\d+)(?::([^}]*)|\/\(\.\*\)\/\$\{1:\/(pascalcase|camelcase)\}\/)?\}|\$0|(\$)/g;

/** What the editor leaves after typing `typed` into the first tab stops and tabbing through the rest. */
export function expand(client: ClientName, pattern: string, typed: string[] = [], suffix = ''): string {
  const family = familyOf(client);
  const { body } = shippedSnippets(family + suffix).find(({ prefix }) => prefix === `redis-${pattern}-${family}`)!;
  const values = [...typed];
  const text = body.join('\n').replace(MARKER, (_, escaped, stop, fallback, spelling, stray) => {
    if (stray) throw new Error(`${pattern} has a $ that is neither escaped nor a known kind of tab stop.`);
    if (!stop) return escaped ?? '';
    const value = (values[stop - 1] ??= fallback);
    const joined = spelling ? value.replace(/[-_ ](.)/g, (_, letter) => letter.toUpperCase()) : value;
    return spelling === 'pascalcase' ? joined[0].toUpperCase() + joined.slice(1) : joined;
  });
  const { package: name, installedAs } = CLIENTS[client];
  return text.replaceAll('\t', '  ').replace(new RegExp(`(?<=from '|import\\(')${name}(?=')`, 'g'), installedAs);
}
