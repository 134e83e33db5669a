import { quoted } from '../wording';
import { counted } from './counted';

/** Keys in different slots: two of them, those that a loop makes of one shape, or those that match a pattern. */
export type ScatteredKeys = { pair: [string, string] } | { shape: string } | { pattern: string };

function named(keys: ScatteredKeys): string {
  if ('pair' in keys) return keys.pair.map(quoted).join(' and ');
  return 'shape' in keys ? `The keys ${quoted(keys.shape)}` : `The keys that match ${quoted(keys.pattern)}`;
}

const CHARACTERS = { quote: 'a quote', lineBreak: 'a line break', control: 'a control character', space: 'a space' };

export const keys = {
  // key-format
  fewSegments: ({ key, wanted }: { key: string; wanted: number }): string =>
    `The key ${quoted(key)} has fewer than ${wanted} segments, so it can collide with another feature's keys. Name it app:business:id.`,
  renameWithBuilder: ({ key }: { key: string }): string =>
    `Insert key builder and rename to ${quoted(key)} (stored keys change; other files and patterns are not updated)`,

  // max-key-length
  longKey: ({ bytes, limit }: { bytes: number; limit: number }): string =>
    `This key is at least ${bytes} bytes long, over the limit of ${limit}, and costs that in memory and in every request. Shorten its segments.`,
  serialisedKey:
    'A serialised object makes a key of any length, which changes with the order of the properties. Use the fields that identify it, or a hash of them.',

  // no-cross-slot
  crossSlotCommand: ({ keys, command }: { keys: ScatteredKeys; command: string }): string =>
    `${named(keys)} are in different slots, so the cluster refuses this ${command}. Give them one {hash tag}, or send a command for each key.`,
  crossSlotTransaction: ({ keys }: { keys: ScatteredKeys }): string =>
    `${named(keys)} are in different slots, so the cluster refuses this transaction. Give them one {hash tag}, or send a command for each key.`,
  crossSlotPipeline: ({ keys }: { keys: ScatteredKeys }): string =>
    `${named(keys)} are in different slots, so this pipeline fails unless one node holds them all. Give them one {hash tag}, or send the commands with Promise.all.`,

  // no-multi-key-transaction
  multiKeyTransaction: ({ keys }: { keys: ScatteredKeys }): string =>
    `${named(keys)} share no hash tag, so this transaction would fail on a cluster. Give them one {tag}, or send the commands separately.`,

  // no-special-key-chars
  specialCharacter: ({ key, character }: { key: string; character: keyof typeof CHARACTERS }): string =>
    `The key ${quoted(key)} contains ${CHARACTERS[character]}, which breaks redis-cli, scripts and logs that handle it. Use letters, digits, colons and dashes.`,
  replaceSpecialCharacters:
    'Replace the special characters (stored keys change; other files and patterns are not updated)',

  // no-undefined-in-key
  undefinedPart: ({ code, isArgument }: { code: string; isArgument: boolean }): string =>
    `${isArgument ? 'An argument of ' : ''}${quoted(code)} can be undefined, and then all such calls share one key and see each other's data. Check it first, or give it a default.`,

  // no-wildcard-key
  wildcardKey: ({ command, key, deletes }: { command: string; key: string; deletes: boolean }): string =>
    `${command} takes ${quoted(key)} as one exact name, not as a pattern, so it ${deletes ? 'deletes' : 'finds'} nothing. Find the keys with SCAN first.`,
  scanAndUnlink: 'Scan and unlink every key that matches',

  // prefer-key-builder
  inlineKey:
    'A key that is built inline drifts from its other copies, and reads then miss. Build it in one named function.',
  useKeyModule: ({ name, module, files }: { name: string; module: string; files: number }): string =>
    `Insert key builder ${name} in ${quoted(module)}, and use it in ${counted(files, 'file')}`,
  insertBuilder: ({ name, isNew }: { name: string; isNew: boolean }): string =>
    `Insert key builder ${name}${isNew ? '' : ' (already in scope)'}`,
};
