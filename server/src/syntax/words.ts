/** How a text may use a word. `member` says yes wherever the code reads one of that name, and sometimes where it does not. */
export const USE = { any: 0, member: 1 } as const;
export type WordUse = (typeof USE)[keyof typeof USE];

const IS_IN_WORD = tableOf(/[\w$]/);
const WIDE_SPACE = /\s/;
/** What stands round a name in `{ name }`, `{ name: other }` and `{ name = 1 }`, with comments too. */
const MAY_START_PICK = tableOf(/[{,/\n\r]/);
const MAY_END_PICK = tableOf(/[,}:=/]/);

/** The words of one text, as a table of hashes: a workspace's texts are too large to keep, or to search for each name. */
export class Words {
  private hashes = new Int32Array(64);
  private count = 0;

  constructor(text: string) {
    forEachWord(text, (hash, start, end) => {
      this.add(hash);
      if (isMember(text, start, end)) this.add(hash + USE.member);
    });
  }

  /** `hash` is from `hashOf`. */
  has(hash: number): boolean {
    return this.hashes[this.placeOf(hash)] === hash;
  }

  private add(hash: number): void {
    const place = this.placeOf(hash);
    if (this.hashes[place] === hash) return;
    this.hashes[place] = hash;
    if (++this.count * 3 < this.hashes.length * 2) return;
    const full = this.hashes;
    this.hashes = new Int32Array(4 * full.length);
    for (const each of full) if (each !== 0) this.hashes[this.placeOf(each)] = each;
  }

  private placeOf(hash: number): number {
    const { hashes } = this;
    let place = (hash >> 8) & (hashes.length - 1);
    while (hashes[place] !== 0 && hashes[place] !== hash) place = (place + 1) & (hashes.length - 1);
    return place;
  }
}

/** A quoted name of several words is sought by its last. */
export function hashOf(name: string, use: WordUse): number {
  let last = 2;
  forEachWord(name, (hash, start, end) => (last = hash + (end - start === name.length ? use : USE.any)));
  return last;
}

/** Each hash leaves its lowest bit for a use, is never 0, and is small enough for V8 to keep unboxed. */
function forEachWord(text: string, visit: (hash: number, start: number, end: number) => void): void {
  let hash = 0;
  let start = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code < 128 ? IS_IN_WORD[code] : !WIDE_SPACE.test(text.charAt(at))) {
      hash = Math.imul(hash ^ code, 0x5bd1e995) ^ (hash >>> 15);
      continue;
    }
    if (at > start) visit(((hash >> 3) << 2) | 2, start, at);
    hash = 0;
    start = at + 1;
  }
}

function isMember(text: string, start: number, end: number): boolean {
  let from = start - 1;
  while (text[from] === ' ' || text[from] === '\t') from--;
  const before = text[from];
  if (before === '.' || (before === '\n' && /\.\r?$/.test(text.slice(from - 2, from)))) return true;
  if (before === "'" || before === '"') return text[from - 1] === '[';
  if (!MAY_START_PICK[text.charCodeAt(from)]) return false;
  let to = end;
  while (text.charCodeAt(to) <= 32) to++;
  return MAY_END_PICK[text.charCodeAt(to)] === 1;
}

function tableOf(characters: RegExp): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => Number(characters.test(String.fromCharCode(code))));
}
