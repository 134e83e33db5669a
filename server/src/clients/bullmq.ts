import type { Dialect } from './dialect';

/** The options that the adapter takes in an object. It drops any other. */
const ON_CLIENT = {
  SET: ['EX', 'PX'],
  SCAN: ['MATCH', 'COUNT'],
  ZRANGE: ['WITHSCORES'],
  ZREVRANGE: ['WITHSCORES'],
  XADD: ['MAXLEN'],
};
const IN_BATCH = { HSCAN: ['COUNT'], SSCAN: ['COUNT'] };

/** BullMQ's adapter round an ioredis client. Its types have only the objects, but the words of ioredis still run. */
export function bullmqDialect(ioredis: Dialect): Dialect {
  return { ...takingObjects(ioredis, ON_CLIENT), inBatch: takingObjects(ioredis, IN_BATCH) };
}

function takingObjects(ioredis: Dialect, objectOptions: Record<string, string[]>): Dialect {
  return {
    ...ioredis,
    objectOptions,
    spellings: (command, isIterator) =>
      command in objectOptions && !isIterator ? ['upper', 'words'] : ioredis.spellings(command, isIterator),
    rejectedSpellings: [],
    dropsMissingTtlIn: ['upper'],
  };
}
