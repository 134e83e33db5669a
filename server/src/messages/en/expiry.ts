import { quoted } from '../wording';
import { duration } from './duration';

const WRONG_UNITS = {
  EX: 'takes seconds but gets milliseconds, so the key lives a thousand times too long',
  EXAT: 'takes seconds but gets milliseconds, so the key stays for thousands of years',
  PX: 'takes milliseconds but gets seconds, so the key expires a thousand times too soon',
  PXAT: 'takes milliseconds but gets seconds, so the key is deleted at once',
};

export const expiry = {
  // max-ttl
  longTtl: ({ seconds, limit }: { seconds: number; limit: number }): string =>
    `A TTL of ${duration(seconds)} keeps cold and stale entries in memory. Stay within ${duration(limit)}, or raise limits.maxTtlSeconds.`,
  lowerTtl: ({ seconds }: { seconds: number }): string => `Lower the TTL to ${duration(seconds)}`,

  // no-invalid-ttl
  fractionalTtl: ({ command }: { command: string }): string =>
    `Redis rejects a TTL that is not a whole number, so ${command} fails whenever this leaves a fraction. Round it.`,
  rejectedTtl: ({ ttl, command }: { ttl: number; command: string }): string =>
    `Redis rejects a TTL of ${ttl}, so ${command} fails. Pass a whole number of 1 or more, or leave the expiry out.`,
  undefinedTtlFails: ({ command }: { command: string }): string =>
    `${command} fails when this TTL is undefined. Give it a default, or leave the expiry out in that case.`,
  undefinedTtlIsDropped:
    'When this TTL is undefined the client drops it, and the key never expires. Give it a default.',
  roundUp: 'Round the TTL up',

  // no-ttl-overwrite
  ttlRemoved: ({ command, key }: { command: string; key: string }): string =>
    `${command} removes the TTL that ${quoted(key)} is given elsewhere, so the key never expires. Set the TTL again, or keep it with KEEPTTL.`,
  addSameTtl: ({ option, code }: { option: string; code: string }): string => `Add the same TTL (${option} ${code})`,
  keepTtl: 'Keep the TTL, and write only if the key exists',

  // no-ttl-unit-mismatch
  wrongUnit: ({
    word,
    takes,
    fault,
    instead,
  }: {
    word: string;
    takes: keyof typeof WRONG_UNITS;
    fault: 'role' | 'unit';
    instead?: string;
  }): string => {
    const remedy = instead ? `Use ${instead}, or convert the value.` : 'Convert the value.';
    if (fault === 'unit') return `${word} ${WRONG_UNITS[takes]}. ${remedy}`;
    return takes.endsWith('AT')
      ? `${word} takes a timestamp but gets a duration, which is a moment in 1970, so the key is deleted at once. ${remedy}`
      : `${word} takes a duration but gets a timestamp, so the key lives for decades or more. ${remedy}`;
  },
  useWord: ({ word, since }: { word: string; since?: string }): string =>
    `Use ${word}${since ? ` (Redis ${since}+)` : ''}`,

  // no-window-reset
  windowReset: ({ command }: { command: string }): string =>
    `${command} restarts the window on every hit, so under steady traffic the count never resets and the caller stays blocked. Set the expiry only when the key has none, with NX.`,
  expireOnFirstHit: 'Expire only on the first hit, with NX (Redis 7.0+)',

  // require-atomic-expire
  separateExpire: ({ write, expire, takesTtl }: { write: string; expire: string; takesTtl: boolean }): string =>
    `If the process or the connection fails between ${write} and ${expire}, the key is left with no expiry. ` +
    (takesTtl ? 'Pass the TTL to SET itself.' : 'Send both in one MULTI.'),
  setWithTtl: ({ since }: { since?: string }): string =>
    `Set the value and its TTL in one command${since ? ` (Redis ${since}+)` : ''}`,

  sendInMulti: 'Send both in one MULTI',
  sendInMultiWithNx: 'Send both in one MULTI, with EXPIRE NX (Redis 7.0+)',

  // require-ttl
  noTtl: ({ command }: { command: string }): string =>
    `${command} with no TTL keeps the key for ever, so memory fills and stale data stays. Give it an expiry.`,
  expiredElsewhere: ({ command }: { command: string }): string =>
    `${command} leaves the key with no TTL until an EXPIRE in another file runs, if it does. Give it its expiry here.`,
  neverExpired: ({ command }: { command: string }): string =>
    `${command} creates a key that nothing expires, so it stays for ever. Send an EXPIRE with it in one MULTI.`,
  addTtl: ({ seconds, since }: { seconds: number; since?: string }): string =>
    `Add TTL (${duration(seconds)}${since ? `, Redis ${since}+` : ''})`,
  addTtlWithJitter: ({ seconds }: { seconds: number }): string => `Add TTL with jitter (about ${duration(seconds)})`,
};
