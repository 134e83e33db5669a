import type { KeyUse } from '../../keyspace/key-use';
import { compareText, countUses, type KeyEntry, storedShape } from '../../keyspace/keyspace';
import { type Measurement, readablePrefix } from '../../keyspace/measured';
import { byPrefix, type PrefixNode } from '../../keyspace/prefix-tree';
import { messages } from '../../messages';
import { codeSpan, printable } from '../../messages/wording';
import { addTo } from '../../syntax/nodes';
import { displayPath, linkTo } from '../run';

export interface KeyReport {
  keys: (KeyEntry & { isRead(): boolean; lookAlikes: KeyEntry[]; measured?: Measurement })[];
  /** The uses whose key has no fixed text. */
  unknown: KeyUse[];
}

export function keyJson({ keys, unknown }: KeyReport): string {
  const listed = (use: KeyUse): object => {
    const { line, column, command, access, via } = use;
    return { file: displayPath(use.file), line, column, command, access, via: via.map(linkTo) };
  };
  const entries = keys.map(({ shape, service, prefix, library, type, expiry, ttlSeconds, measured, uses }) => ({
    shape,
    service: serviceName(service),
    prefix: readablePrefix({ prefix }),
    parts: uses.find((use) => use.shape === shape)?.parts,
    library: library ?? null,
    type,
    expiry,
    ttlSeconds,
    measured: measured && { ...measured, shape: undefined, prefix: undefined },
    uses: uses.map(listed),
  }));
  return JSON.stringify({ version: 1, keys: entries, unknown: unknown.map(listed) }, null, 2);
}

export function keyTree({ keys, unknown }: KeyReport): string {
  const words = messages().keyspace;
  const lines = (nodes: PrefixNode<KeyReport['keys'][number]>[], indent: string): string[] =>
    nodes.flatMap(({ label, entries, children }) => [
      ...entries.map((entry) => {
        const facts = [
          entry.type,
          words.lifetime(entry),
          words.useCounts(countUses(entry)),
          !entry.isRead() && words.neverRead,
          entry.library && words.writtenBy({ library: entry.library }),
          entry.lookAlikes.length > 0 &&
            words.mayBeShared({
              services: [...new Set(entry.lookAlikes.map(({ service }) => printable(serviceName(service))))],
            }),
          entry.measured && messages().measured.asOf(entry.measured),
        ];
        return `${indent}${printable(label)}  ${facts.filter(Boolean).join(', ')}`;
      }),
      ...(children.length > 0 ? [`${indent}${printable(label)}`, ...lines(children, `${indent}  `)] : []),
    ]);
  const services = byService(keys);
  const listed = services.flatMap(([service, own]) =>
    services.length > 1
      ? [printable(`${serviceName(service)}/`), ...lines(byPrefix(own), '  ')]
      : lines(byPrefix(own), ''),
  );
  return [...listed, words.summary({ keys: keys.length, unknown: unknown.length })].join('\n');
}

/** It has no line numbers and no counts, so that only a change to the keys, or to who uses them, changes it. */
export function keyRegistry({ keys }: KeyReport): string {
  const words = messages().keyspace;
  const cell = (text: string): string => codeSpan(printable(text)).replaceAll('|', '\\|');
  const files = (uses: KeyUse[]): string =>
    [...new Set(uses.map(({ file }) => displayPath(file)))].map(cell).join(', ');
  const rowOf = (entry: KeyEntry): string[] => {
    const users = (['write', 'read', 'delete'] as const).map((access) =>
      files(entry.uses.filter((use) => use.access === access)),
    );
    return [cell(entry.shape), entry.type ?? '', words.lifetime(entry), ...users];
  };
  const tableOf = (own: KeyEntry[]): string =>
    [words.registryColumns, words.registryColumns.map(() => '---'), ...own.map(rowOf)]
      .map((cells) => `| ${cells.join(' | ')} |`)
      .join('\n');
  const services = byService(keys);
  const tables =
    services.length > 1
      ? services.flatMap(([service, own]) => [`## ${cell(serviceName(service))}`, tableOf(own)])
      : [tableOf(services[0]?.[1] ?? [])];
  return [`# ${words.registryTitle}`, words.registryNote, ...tables].join('\n\n');
}

/** Each service's keys, as Redis stores them. */
function byService<T extends KeyEntry>(keys: T[]): [string, T[]][] {
  const groups = new Map<string, T[]>();
  const stored = keys.map((key) => ({ ...key, shape: storedShape(key) })).sort((a, b) => compareText(a.shape, b.shape));
  for (const key of stored) addTo(groups, key.service, key);
  return [...groups].sort(([a], [b]) => compareText(a, b));
}

function serviceName(folder: string): string {
  return (folder && displayPath(folder)) || '.';
}
