import type { KeyUse } from '../../keyspace/key-use';
import { countUses, type KeyEntry } from '../../keyspace/keyspace';
import { byPrefix, type PrefixNode } from '../../keyspace/prefix-tree';
import { messages } from '../../messages';
import { codeSpan, printable } from '../../messages/wording';
import { displayPath, linkTo } from '../run';

export interface KeyReport {
  keys: (KeyEntry & { isRead(): boolean })[];
  /** The uses whose key has no fixed text. */
  unknown: KeyUse[];
}

export function keyJson({ keys, unknown }: KeyReport): string {
  const listed = (use: KeyUse): object => {
    const { line, column, command, access, via } = use;
    return { file: displayPath(use.file), line, column, command, access, via: via.map(linkTo) };
  };
  const entries = keys.map(({ shape, type, expiry, ttlSeconds, uses }) => ({
    shape,
    type,
    expiry,
    ttlSeconds,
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
        ];
        return `${indent}${printable(label)}  ${facts.filter(Boolean).join(', ')}`;
      }),
      ...(children.length > 0 ? [`${indent}${printable(label)}`, ...lines(children, `${indent}  `)] : []),
    ]);
  return [...lines(byPrefix(keys), ''), words.summary({ keys: keys.length, unknown: unknown.length })].join('\n');
}

/** It has no line numbers and no counts, so that only a change to the keys, or to who uses them, changes it. */
export function keyRegistry({ keys }: KeyReport): string {
  const words = messages().keyspace;
  const cell = (text: string): string => codeSpan(printable(text)).replaceAll('|', '\\|');
  const files = (uses: KeyUse[]): string =>
    [...new Set(uses.map(({ file }) => displayPath(file)))].map(cell).join(', ');
  const rows = keys.map((entry) => {
    const users = (['write', 'read', 'delete'] as const).map((access) =>
      files(entry.uses.filter((use) => use.access === access)),
    );
    return [cell(entry.shape), entry.type ?? '', words.lifetime(entry), ...users];
  });
  const table = [words.registryColumns, words.registryColumns.map(() => '---'), ...rows];
  return [
    `# ${words.registryTitle}`,
    '',
    words.registryNote,
    '',
    ...table.map((cells) => `| ${cells.join(' | ')} |`),
  ].join('\n');
}
