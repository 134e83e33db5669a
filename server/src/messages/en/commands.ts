const FLUSHED = { FLUSHALL: 'every database', FLUSHDB: 'the database' };
const READ_REMEDIES = {
  hash: 'Use HSCAN, or HMGET for the fields that you need.',
  set: 'Use SSCAN, or SISMEMBER to test one member.',
  sets: 'Keep the sets small, or walk one with SSCAN.',
  sortedSet: 'Read it a page at a time, or use ZSCAN.',
  stream: 'Give it a COUNT.',
  list: 'Read it a page at a time.',
};

export const commands = {
  // max-batch-size
  unlimitedBatch: ({ command, limit }: { command: string; limit: number }): string =>
    `${command} gets a list of any length at once, and other clients wait until it ends. Send at most ${limit} at a time.`,
  largeBatch: ({ command, size, limit }: { command: string; size: number; limit: number }): string =>
    `${command} gets ${size} elements at once, and other clients wait until it ends. Send at most ${limit} at a time.`,
  sendInChunks: ({ command, size }: { command: string; size: number }): string =>
    `Send ${command} in chunks of ${size}`,

  // no-command-in-loop
  roundTripPerItem: ({ command, remedy }: { command: string; remedy: 'concurrent' | 'mget' | 'pipeline' }): string =>
    `${command} waits for one round trip per item, so the time grows with the list. ` +
    {
      concurrent: `Send a chunk at a time with Promise.all.`,
      mget: `Use MGET, in chunks.`,
      pipeline: `Use a pipeline, in chunks.`,
    }[remedy],
  readWithMget: ({ size }: { size: number }): string => `Read with MGET in chunks of ${size}`,
  sendTogether: ({ size }: { size: number }): string => `Send the commands together in chunks of ${size}`,
  sendInPipelines: ({ size }: { size: number }): string => `Send the commands in pipelines of ${size} items`,

  // no-empty-key-list
  emptyKeyList: ({ source, command }: { source: string; command: string }): string =>
    `${source} can give an empty list, and ${command} with no keys is an error. Test the length first.`,
  skipWhenEmpty: ({ command }: { command: string }): string => `Skip ${command} when the list is empty`,

  // no-flush
  flush: ({ command }: { command: 'FLUSHALL' | 'FLUSHDB' }): string =>
    `${command} deletes every key in ${FLUSHED[command]}, whoever owns it. Delete only your own keys, with SCAN and UNLINK.`,
  blockingFlush: ({ command }: { command: 'FLUSHALL' | 'FLUSHDB' }): string =>
    `${command} deletes every key in ${FLUSHED[command]}, whoever owns it, and before Redis 8 blocks the server meanwhile. Delete only your own keys, or at least add ASYNC.`,
  cacheFlush:
    'This empties the whole Redis database, not only the cache, whoever owns the keys. Delete your own keys, or give the cache a namespace.',
  addAsync: 'Add ASYNC',

  // no-keys
  keys: 'KEYS walks the whole keyspace and blocks every other client meanwhile. Use SCAN.',
  countWithDbsize: 'Count the keys with DBSIZE',

  // no-monitor
  monitor:
    'MONITOR copies every command to this client, which slows the server and can fill its memory. Use SLOWLOG, or monitor briefly by hand.',

  // no-select
  select:
    'SELECT switches the database for everyone who shares this connection. Use a key prefix, or a client of its own.',
  numberedDatabase:
    'Numbered databases share one thread and one memory limit, and a cluster has only database 0. Use a key prefix, or a separate instance.',

  // no-unbounded-read
  wholeRead: ({ command, remedy }: { command: string; remedy: keyof typeof READ_REMEDIES }): string =>
    `${command} reads the whole collection, and a large one blocks every other client. ${READ_REMEDIES[remedy]}`,
  readInPages: ({ command }: { command: string }): string => `Read ${command} in pages`,
  replaceWithScan: ({ command, scan }: { command: string; scan: string }): string => `Replace ${command} with ${scan}`,

  // no-read-to-count
  readToCount: ({ command, counter }: { command: string; counter: string }): string =>
    `${command} sends every element over the network, and only their number is used. Ask for it with ${counter}.`,
  useCounter: ({ counter }: { counter: string }): string => `Count with ${counter}`,

  // no-uncalled-command
  uncalledCommand: ({ command, isTested }: { command: string; isTested: boolean }): string =>
    `This method is not called, so ${command} is never sent${isTested ? ' and the test always goes the same way' : ''}. Call it, and await the reply.`,
  callCommand: 'Call it',

  // require-exec
  unsentBatch: 'This batch is never run, so none of its commands reaches Redis. Run it with exec.',
  runBatch: 'Run the batch',

  // require-noscript-fallback
  noScriptFallback:
    'Redis forgets its scripts at a restart or a failover, and from then on this EVALSHA fails every time. On a NOSCRIPT error, send the script with EVAL.',
};
