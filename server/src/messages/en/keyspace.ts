import { quoted } from '../wording';
import { counted } from './counted';
import { duration } from './duration';

export const keyspace = {
  // The map
  lifetime: ({
    expiry,
    ttlSeconds,
  }: {
    expiry: 'always' | 'sometimes' | 'never' | 'unknown';
    ttlSeconds: number[];
  }): string => {
    const ttl = ttlSeconds.length > 0 ? `TTL ${ttlSeconds.map(duration).join(' or ')}` : undefined;
    if (expiry === 'never') return 'never expires';
    if (expiry === 'unknown') return ttl ? `${ttl} where known` : 'expiry unknown';
    return expiry === 'always' ? (ttl ?? 'TTL set at run time') : `${ttl ?? 'a TTL'} on some writes`;
  },
  useCounts: (counts: { write: number; read: number; delete: number }): string =>
    [
      counted(counts.write, 'write'),
      counted(counts.read, 'read'),
      ...(counts.delete > 0 ? [counted(counts.delete, 'delete')] : []),
    ].join(', '),
  neverRead: 'never read',
  writtenBy: ({ library }: { library: string }): string => `written by ${library}`,
  mayBeShared: ({ services }: { services: string[] }): string =>
    `maybe the same key as another client's in ${services.join(' and ')}`,
  summary: ({ keys, unknown }: { keys: number; unknown: number }): string =>
    `${counted(keys, 'key')}.${unknown > 0 ? ` ${counted(unknown, 'use')} with a key that cannot be read from the source.` : ''}`,
  registryTitle: 'Redis keys',
  registryNote: 'Made by `redis-lint keys --format markdown`.',
  registryColumns: ['Key', 'Type', 'Expiry', 'Written in', 'Read in', 'Deleted in'],

  // In the editor
  heading: ({ key }: { key: string }): string => `Redis key ${key}`,
  notMigrated: 'Stored keys are not migrated: data under the old name is no longer found.',
  noKeyHere: 'No Redis key is known here. Put the cursor on a key, or on the call that builds it.',
  cannotRename: {
    parts: (): string => 'Only the fixed text can be renamed. Keep each <part>, and at least one word.',
    characters: (): string => 'A new name cannot have spaces, quotes, $, backslashes or the characters of a pattern.',
    taken: ({ place }: { place: string }): string => `Another key has that name already, at ${place}.`,
    overlap: ({ place }: { place: string }): string =>
      `The key at ${place} cannot be read in full, and may be this one, so it would keep the old name.`,
    unwritable: ({ place }: { place: string }): string =>
      `The use at ${place} cannot be rewritten: its text is worked out, or its pattern also finds other keys.`,
    shared: ({ place }: { place: string }): string =>
      `The text comes from a constant or a prefix that is not this key's alone; see ${place}.`,
    unknown: ({ place }: { place: string }): string =>
      `${place} could not be checked, and may use this key. Mend it, or list a bundle under "ignore" in redis-lint.json.`,
    otherRedis: ({ place }: { place: string }): string =>
      `The same key is used at ${place}, through a client that may or may not be on the same Redis. Rename it by hand.`,
    mentioned: ({ place }: { place: string }): string =>
      `The key's text is also at ${place}, where the rename cannot change it. Change that first, or rename by hand.`,
    escapes: ({ place }: { place: string }): string =>
      `The key gets to ${place}, where its length or its spelling may matter, so the rename could break that code.`,
  },

  // Links to other places
  usedHere: ({ command, key }: { command: string; key: string }): string =>
    key ? `${command} of ${quoted(key)}.` : `${command}.`,

  // no-unwritten-key
  unwritten: ({ key }: { key: string }): string =>
    `Nothing in this workspace writes ${quoted(key)}, so this read finds nothing. Correct the key, or list it in externalKeys if another service writes it.`,
  misspelt: ({ key, written }: { key: string; written: string }): string =>
    `Nothing in this workspace writes ${quoted(key)}, so this read finds nothing. Did you mean ${quoted(written)}?`,
  keyIsExternal: ({ pattern }: { pattern: string }): string =>
    `Another service writes this key: add ${quoted(pattern)} to externalKeys`,

  // no-key-type-conflict
  typeConflict: ({
    key,
    command,
    type,
    other,
  }: {
    key: string;
    command: string;
    type: string;
    other: string;
  }): string =>
    `${command} takes ${quoted(key)} for a ${type}, but elsewhere it is a ${other}, so one of them fails with WRONGTYPE or destroys the other. Give each its own key.`,

  // no-json-mismatch
  notAlwaysJson:
    'This reply is always parsed, but its writer serialises only some values, so a stored string throws here or comes back as another type. Serialise every value.',
  neverJson:
    'This reply is parsed, but a writer stores plain text under the key, so JSON.parse throws. Serialise it there, or do not parse it here.',
  parsedHere: 'It is read and parsed here.',
  parsedTwice:
    'This value has been parsed already on its way here, so JSON.parse gets an object and throws. Drop this parse.',

  // no-key-collision
  collision: ({ key, field, other }: { key: string; field: string; other: string }): string =>
    `${quoted(key)} is filled from ${quoted(field)} here and from ${quoted(other)} elsewhere, so a value of one can find the entry of another. Give each field its own prefix.`,

  // no-secret-in-key
  secret: ({ name }: { name: string }): string =>
    `Key names show in SCAN, MONITOR, the slow log and backups, so this one gives ${quoted(name)} away. Put a hash of it in the key.`,
};
