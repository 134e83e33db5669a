import { wordsOf } from './words';

/** What the source shows of an amount of time. A part that it does not show is left out. */
export interface Time {
  /** The unit, as its length in milliseconds. */
  unit?: number;
  role?: 'duration' | 'timestamp';
}

export const MILLISECOND = 1;
export const SECOND = 1000;

const UNITS: [word: RegExp, milliseconds: number][] = [
  [/^(?:ms|msecs?|millis?|milliseconds?)$/, MILLISECOND],
  [/^(?:secs?|seconds?)$/, SECOND],
  [/^(?:mins|minutes)$/, 60_000],
  [/^(?:hrs|hours)$/, 3_600_000],
  [/^days$/, 86_400_000],
  [/^(?:us|micros?|microseconds?)$/, 0.001],
  [/^(?:ns|nanos?|nanoseconds?)$/, 0.000_001],
];
const NUMBER_WORD =
  /^(?:\d+|an?|half|few|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)$|[一二两三四五六七八九十百半每]$/;
const DURATION =
  /\b(?:p?ttl|duration|timeout|lifetime|lifespan|interval|delay|remaining|max age|expires? in|until \w+|per)\b/;
const FOLLOWS_UNIT = /^(?:per|in|until|till|to|left|remaining|before|from|ttl|timeout|duration|delay|expiry|window)$/;
const TIMESTAMP = /(?:\w at|timestamp|epoch|unix|unixtime|unix time|^now)$/;

/** The endings of Chinese names, with the English words that say the same. */
const CHINESE_ENDINGS: [ending: RegExp, word: string][] = [
  [/毫秒数?$/, 'ms'],
  [/(?<![微纳])秒数?$/, 'seconds'],
  [/分钟数?$/, 'minutes'],
  [/小时数?$/, 'hours'],
  [/天数$/, 'days'],
  [/时间戳(?= |$)/, 'timestamp'],
  [/(?:时长|间隔)(?= |$)/, 'duration'],
];

/** What a name such as `idleLimitMs`, `SECONDS_PER_DAY` or `expiresAt` says. */
export function timeOfName(name: string): Time {
  const english = CHINESE_ENDINGS.reduce((text, [ending, word]) => text.replace(ending, ` ${word}`), name);
  // An acronym or a number also ends a word, as in `cacheTTLMs`.
  const words = wordsOf(english.replace(/(?=[A-Z][a-z])|(?<=\D)(?=\d)/g, ' '))
    .join(' ')
    .replace(/\b(milli|micro|nano) sec\w*/, '$1')
    .split(' ');
  const rest = words.filter((word) => word !== 'in' && unitOfWord(word) === undefined).join(' ');
  const unit = unitOf(words);
  if (TIMESTAMP.test(rest) && !/ (?:after|since|from|until|to) /.test(rest)) return { unit, role: 'timestamp' };
  return { unit, role: DURATION.test(words.join(' ')) ? 'duration' : undefined };
}

function unitOfWord(word = ''): number | undefined {
  return UNITS.find(([pattern]) => pattern.test(word))?.[1];
}

function unitOf(words: string[]): number | undefined {
  const [first, second = ''] = words;
  const [before = '', last] = [words.at(-2), words.at(-1)];
  // In `MS_PER_SECOND` and `secondsUntilReset` the unit comes first, and in `msToSeconds` last.
  const isConversion = second === 'to' && unitOfWord(last) !== undefined;
  if (!isConversion && FOLLOWS_UNIT.test(second) && unitOfWord(first)) return unitOfWord(first);
  if (last === 's' && words.length > 1 && !NUMBER_WORD.test(before)) return SECOND;
  const unit = unitOfWord(last);
  if (unit === MILLISECOND) return unit;
  // `TEN_SECONDS` and `SECOND` name an amount, which may be held in any unit.
  const isAmount = NUMBER_WORD.test(before) || last === 'second' || /^(?:per|from|of|add|plus)$/.test(before);
  return isAmount ? undefined : unit;
}

export const NAMES_A_TTL = /(?:^|[a-z_])(?:TTL|Ttl)|^ttl|_ttl|expir|max_?age|lifetime|过期|有效期|EXPIR|Expir/;
