export const scripts = {
  // no-invalid-script
  syntaxError: ({ problem }: { problem: string }): string =>
    `Redis cannot compile this script, so every call fails. Lua 5.1 says: ${problem}.`,
  unknownGlobal: ({ name }: { name: string }): string =>
    `Redis gives scripts no "${name}", so the script fails here. Correct the name, or declare it with local.`,
  createdGlobal: ({ name }: { name: string }): string =>
    `Redis lets no script set a global, so the script fails at "${name}". Declare it with local.`,
  tableUnpack: 'Lua 5.1 has no table.unpack, so the script fails here. Use unpack.',
  unknownCommand: ({ command }: { command: string }): string =>
    `Redis has no command "${command}", so the script fails here and keeps what it has written. Correct the name.`,
  refusedCommand: ({ command }: { command: string }): string =>
    `Redis refuses ${command} inside a script, so the script fails here. Drop it, since a script is atomic already, or send it from the client.`,
  noOs: ({ name }: { name: string }): string =>
    `Redis gives scripts no ${name}, so the script fails here. Pass the value in ARGV, or use the TIME command for the time.`,
  lateShebang:
    'Redis reads "#!" only at the very start of a script, so every call fails. Remove the space before it, or trim the text.',
  keyNotPassed: ({ index, count }: { index: number; count: number }): string =>
    `KEYS[${index}] is nil, since the script gets ${count === 1 ? '1 key' : `${count} keys`}, so its command fails. Pass the key, and count it among the keys.`,
  keysStartAtOne: 'KEYS[0] is nil, since Lua counts from 1, so its command fails. The first key is KEYS[1].',
  inScript: 'The place in the script',

  // no-script-interpolation
  interpolated:
    'Each value here makes a new script for Redis to compile and keep, and the value can run as Lua. Pass it in ARGV, or in KEYS if it is a key.',
};
