import type { Span } from '../syntax/span';

/** One word of a line. Its span includes any quotes, and its text does not. */
export interface Word extends Span {
  text: string;
}

export interface Directive {
  /** In lower case, and in today's spelling: `replicaof` for `slaveof`. */
  name: string;
  nameWord: Word;
  /** Empty when Redis could not split the line either. */
  args: Word[];
  /** Where its line ends, before the line break. */
  lineEnd: number;
}

const BLANKS = ' \t\r\v\f';
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', a: '\x07' };
const UNITS: Record<string, number> = { b: 1, k: 1e3, kb: 2 ** 10, m: 1e6, mb: 2 ** 20, g: 1e9, gb: 2 ** 30 };

/** Whether bare carriage returns are all that parts a file's lines. Among line feeds, Redis takes one for a space. */
export function hasBareReturns(text: string): boolean {
  const body = text.trimEnd();
  return body.includes('\r') && !body.includes('\n');
}

/** Splits a file's lines as Redis does: only a whole line can be a comment. */
export function readDirectives(text: string): Directive[] {
  const directives: Directive[] = [];
  for (const { 0: line, index } of text.matchAll(hasBareReturns(text) ? /[^\r\n]+/g : /[^\n]+/g)) {
    if (line.trimStart().startsWith('#')) continue;
    const { words, isWhole } = splitLine(line, index);
    const [nameWord, ...args] = words;
    if (!nameWord) continue;
    const lineEnd = index + line.length - Number(line.endsWith('\r'));
    directives.push({ name: modernName(nameWord.text), nameWord, args: isWhole ? args : [], lineEnd });
  }
  return directives;
}

export function modernName(name: string): string {
  return name.toLowerCase().replace('slave', 'replica');
}

/** A size such as `2gb`, in bytes. `gb` counts in powers of 1024 and `g` in powers of 1000. */
export function bytesOf(word: Word | undefined): number | undefined {
  const [, digits, unit = 'b'] = /^(\d+)([kmg]b?|b)?$/.exec(word?.text.toLowerCase() ?? '') ?? [];
  return digits === undefined ? undefined : Number(digits) * (UNITS[unit] ?? 1);
}

function splitLine(line: string, offset: number): { words: Word[]; isWhole: boolean } {
  const words: Word[] = [];
  for (let start = 0; start < line.length; start++) {
    if (endsWord(line, start)) continue;
    const word = readWord(line, start);
    if (!word) return { words, isWhole: false };
    words.push({ text: word.text, start: offset + start, end: offset + word.end });
    start = word.end;
  }
  return { words, isWhole: true };
}

/** A quote may open inside a word, but must close at its end. */
function readWord(line: string, start: number): { text: string; end: number } | undefined {
  let text = '';
  let quote: string | undefined;
  for (let at = start; at <= line.length; at++) {
    const character = line.charAt(at);
    if (!quote && endsWord(line, at)) return { text, end: at };
    if (character === quote) return endsWord(line, at + 1) ? { text, end: at + 1 } : undefined;
    if (!quote && (character === '"' || character === "'")) {
      quote = character;
      continue;
    }
    const escape = quote && character === '\\' ? readEscape(line.slice(at + 1, at + 4), quote) : undefined;
    text += escape?.text ?? character;
    at += escape?.length ?? 0;
  }
  return undefined;
}

function readEscape(following: string, quote: string): { text: string; length: number } | undefined {
  const next = following.charAt(0);
  if (quote === "'") return next === quote ? { text: next, length: 1 } : undefined;
  if (/^x[\da-fA-F]{2}$/.test(following)) {
    return { text: String.fromCharCode(parseInt(following.slice(1), 16)), length: 3 };
  }
  return { text: ESCAPES[next] ?? next, length: 1 };
}

function endsWord(line: string, at: number): boolean {
  return at >= line.length || BLANKS.includes(line.charAt(at));
}
