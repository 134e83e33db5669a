import { type ClientLibrary, USUAL } from './dialect';
import { scanKeysInWords } from './ioredis';

/** The client that is built into Bun. It pipelines by itself, and has no batches, no events and no cluster. */
export const bun: ClientLibrary = {
  packages: ['bun'],
  entries: { '.redis': 'single', '.RedisClient#': 'single' },
  transitions: { '.duplicate()': 'duplicate' },
  rawMethods: ['send'],
  nameOf: () => 'Bun',
  dialect: () => ({
    ...USUAL,
    takesOnlyText: true,
    typesOneOption: true,
    hasNumericScores: true,
    // Its EXPIRE takes no options.
    spellings: (command) => (/^P?EXPIRE/.test(command) ? [] : ['words']),
    rejectedSpellings: ['upper', 'lower', 'nested', 'bare'],
    rawArguments(method, [name, list]) {
      if (method !== 'send' || !name || !list) return undefined;
      return [name, ...(list.items() ?? [list.with({ isSpread: true })])];
    },
    scanKeysHelper: scanKeysInWords,
    commandsWhileSubscribed: false,
    connection: () => ({ opens: 'at once', foreignOptions: {} }),
  }),
};
