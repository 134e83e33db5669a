import type { Span } from '../syntax/span';

const WORD = /[\p{L}\p{N}]+/gu;
const IN_WORD = /[\p{L}\p{N}]/u;
/** What a key is usually spelt with. Anything else, such as a quote, `*` or `$`, ends the text that can be compared. */
const SPELT = /[\p{L}\p{N}_:./|#@-]/u;
const MAX_CONTEXT = 200;

/** The words of a key's `id` that a change touches. New text counts for the word after it, or else the last. */
export function changedWords(id: string, changes: Span[]): Span[] {
  const words = Array.from(id.matchAll(WORD), ({ index, 0: word }) => ({ start: index, end: index + word.length }));
  const touched = changes.flatMap(({ start, end }) => {
    const inside = words.filter((word) => word.start < end && start < word.end);
    return inside.length > 0 ? inside : (words.find((word) => word.end > start) ?? words.at(-1) ?? []);
  });
  return [...new Set(touched)];
}

export interface Mention extends Span {
  /** True for the word alone, with none of the key's text on either side. */
  isBare: boolean;
}

/**
 * Where a text has one of some words of a key, and what stands round it does not show it to be something else.
 * For `shop:user:<id>`, `^shop:user:` and `:user:*` are mentions, and `admin:user:1` and `/user/1` are not.
 */
export function mentionsIn(text: string, id: string, words: Span[]): Mention[] {
  const backwards = (part: string): string => [...part].reverse().join('');
  return words.flatMap((span) => {
    const word = id.slice(span.start, span.end);
    const found: Mention[] = [];
    for (let start = text.indexOf(word); start !== -1; start = text.indexOf(word, start + 1)) {
      const end = start + word.length;
      const [before, after] = contextOf(text, start, end);
      const left = agreement(backwards(id.slice(0, span.start)), backwards(before), /[\p{L}\p{N}_-]/u);
      const right = agreement(id.slice(span.end), after, /[\p{L}\p{N}_:-]/u);
      if (left === undefined || right === undefined) continue;
      if ((left === 0 && right === 1 && isLabel(before, after)) || isInCredentials(before, after)) continue;
      found.push({ start, end, isBare: left + right === 0 && !before.endsWith('*') && !after.startsWith('*') });
    }
    return found;
  });
}

/** What stands on each side of a word, without a pattern's escapes and the alternatives that the word is one of. */
function contextOf(text: string, start: number, end: number): [string, string] {
  const plain = (side: string): string => side.replace(/\\[a-z]|%[sd]/gi, '*').replaceAll('\\', '');
  const before = plain(text.slice(Math.max(0, start - MAX_CONTEXT), start));
  const after = plain(text.slice(end, end + MAX_CONTEXT));
  const [opening, closing] = [/\((?:\?:)?(?:[\w-]+\|)*$/.exec(before), /^(?:\|[\w-]+)*\)/.exec(after)];
  const isChoice = opening && closing && (opening[0] + closing[0]).includes('|');
  return isChoice ? [before.slice(0, opening.index), after.slice(closing[0].length)] : [before, after];
}

/** `user: ann`, in prose or YAML, but neither a setting's value nor a word of a Redis command line. */
function isLabel(before: string, after: string): boolean {
  const isValue = /=$/.test(before) || (/[:=] *$/.test(before) && /^. *(?:[\r\n]|$)/.test(after));
  return /^.(?:\s|$)/.test(after) && !isValue && !/(?:redis|valkey)-cli.*$/.test(before);
}

function isInCredentials(before: string, after: string): boolean {
  return before.endsWith('://') && /^:[^\s/]*@/.test(after);
}

/** How many characters of a key a text goes on with, or nothing when it goes on differently. */
function agreement(key: string, text: string, longer: RegExp): number | undefined {
  let [at, count] = [0, 0];
  for (let index = 0; index < key.length; index++) {
    if (key[index] === '\0') {
      const next = key[index + 1];
      const length = next === undefined || IN_WORD.test(next) ? -1 : text.indexOf(next, at) - at;
      if (length < 0 || /[\s'"`(]/.test(text.slice(at, at + length))) return count;
      at += length;
    } else if (text[at] === key[index]) [at, count] = [at + 1, count + 1];
    else return SPELT.test(text[at] ?? '') && !isInPattern(text, at) ? undefined : count;
  }
  return longer.test(text[at] ?? '') ? undefined : count;
}

/** Whether a character is a regular expression's own: its `.*`, its `|` or its closing slash. */
function isInPattern(text: string, at: number): boolean {
  return /^(?:\.[*+]|[*+]\.|\||\/[a-z]?(?:[\s.,;)(]|$))/.test(text.slice(at));
}
