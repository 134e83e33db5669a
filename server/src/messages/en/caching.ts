import { duration } from './duration';

export const caching = {
  // no-racy-update
  lostUpdate:
    'Two requests can read the same number and both write back their own result, so one update is lost. Let Redis do the arithmetic, with INCRBY or a script.',
  lostField:
    'Two requests can read the same number and both write back their own result, so one update is lost. Let Redis do the arithmetic, with HINCRBY or a script.',
  lostElement:
    'Two requests can read the same list and each write it back with its own element, so one element is lost. Keep it in a Redis list or set, and add to that.',
  lostInDrain: ({ read, command }: { read: string; command: string }): string =>
    `Whatever is added between ${read} and this ${command} is deleted unread. Send both in one MULTI, or remove only what was read.`,
  usedTwice: ({ command }: { command: string }): string =>
    `Two requests can both read this value before either deletes it, so it is used twice. Take it with GETDEL, or go on only if ${command} answers 1.`,

  countWith: ({ command }: { command: string }): string => `Count with ${command}`,
  takeWithGetdel: 'Take the value with GETDEL (Redis 6.2+)',

  // no-unowned-unlock
  unlockAfterCheck: ({ command }: { command: string }): string =>
    `The lock can expire and be taken between the owner check and ${command}, which then frees the next holder's lock. Compare and delete in one script.`,
  unlockWithoutToken:
    'This call passes no token, so the script that checks the owner deletes nothing, and the lock stays until it expires. Pass the token that took it.',
  unownedUnlock: ({ command }: { command: string }): string =>
    `If the work outlasts the lock's TTL, ${command} frees the next holder's lock and lets a third in. Store a unique token, and delete only while it is still there.`,
  releaseOwnLock: 'Release the lock only if it is still ours',

  // prefer-delete-on-write
  setAfterUpdate:
    'Two concurrent updates can reach the database in one order and Redis in the other, which leaves the older value cached. Delete the entry, and let the next read fill it.',
  deleteEntry: 'Delete the entry instead',

  // require-invalidation
  othersEvict: ({ keys, model }: { keys: string[]; model: string }): string =>
    `After this write, readers go on getting the old ${model} record from "${keys.join('" and "')}". Delete the cached copy, as other writers do.`,
  nothingEvicts: ({ keys, model }: { keys: string[]; model: string }): string =>
    `After this write, readers go on getting the old ${model} record from "${keys.join('" and "')}". Delete the cached copy after each such write, or keep its TTL short.`,
  evictsFirst: ({ keys, model }: { keys: string[]; model: string }): string =>
    `The cached copy is deleted before this write, so a read between the two puts the old ${model} record back in "${keys.join('" and "')}". Delete it after the write.`,
  evictsUncommitted: ({ keys, model }: { keys: string[]; model: string }): string =>
    `The cached copy is deleted before this write is committed, so a read between the two puts the old ${model} record back in "${keys.join('" and "')}". Delete it after the transaction.`,
  returnsFirst: ({ keys, model }: { keys: string[]; model: string }): string =>
    `A return after this write skips the delete, so readers go on getting the old ${model} record from "${keys.join('" and "')}". Delete the cached copy before that return.`,
  mayBeStale: ({ keys, model }: { keys: string[]; model: string }): string =>
    `After this write, readers may go on getting the old ${model} record from "${keys.join('" and "')}". If that copy can hold what is changed here, delete it.`,
  missesNewRecord: ({ keys, model }: { keys: string[]; model: string }): string =>
    `After this write, readers go on getting a list without the new ${model} record from "${keys.join('" and "')}". Delete the cached list, as other writers do.`,
  filledHere: ({ key }: { key: string }): string => `"${key}" is filled here`,

  // require-null-caching
  missNotCached:
    '"Not found" is never cached, so every request for a missing record reaches the source. Cache it too, with a short TTL.',

  // require-stampede-guard
  stampede:
    'When this entry expires, every concurrent request misses and loads it from the source at once. Share one promise per key, or rebuild under a lock.',

  // require-ttl-jitter
  expireTogether: ({ seconds }: { seconds: number }): string =>
    `Entries that are written together all expire ${duration(seconds)} later, and their reloads hit the source at once. Add random jitter to the TTL.`,
  addJitter: 'Add jitter to the TTL',

  // no-check-then-set
  checkThenSet: ({ command }: { command: string }): string =>
    `Two callers can both find nothing before either sends this ${command}, and then both go on. ${
      command === 'SADD' ? 'Add first' : command === 'HSET' ? 'Write with HSETNX' : 'Write with SET NX'
    }, and test that reply instead.`,
  checkThenCount: ({ command }: { command: string }): string =>
    `Callers that arrive together all pass the check before any sends this ${command}, so the limit is overrun. Send it first, and test its reply.`,
  countThenAdd: ({ command }: { command: string }): string =>
    `Callers that arrive together all pass the check before any sends this ${command}, so the limit is overrun. Add and count in one MULTI or script, and test that count.`,
  claimWithNx: 'Test and write in one SET NX',

  // no-timestamp-member
  timestampMember:
    'Entries made at the same instant are one member of this sorted set, so a burst is undercounted. Add a unique part to the member.',
  addRandomPart: 'Add a random part to the member',
};
