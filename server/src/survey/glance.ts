import { PROVIDERS } from '../clients/libraries';
import { callsRedisOnlyMethod, mayUseRedis } from '../model/command-calls';
import { mayUseCompanion } from '../model/companions';

/** A bundler's comments may stand inside the parentheses. */
const SPECIFIER =
  /\b(?:from|import|require)\s*(?:\((?:\s|\/\*[^*]{0,300}\*\/|\/\/.{0,300}\r?\n)*)?['"`]([^'"`\n]{1,300})['"`]/g;
const NAMES_REDIS = /[rR]edis|REDIS|[vV]alkey/;
/** What stands before `from` or `require` when names are picked from a module, and when a variable takes it whole. */
const PICKS_NAMES = /}\s*(?:=\s*(?:await\s+)?)?$/;
const TAKES_WHOLE =
  /(?<!export\s+|export\s*\*\s*)\b(?:const|let|var|import|type|as)\s+([\w$]+)\s*(?:=\s*(?:await\s+)?)?$/;
/** A default or a rest among the picked names may be the whole module. */
const PICKS_WHOLE = /(?:\bdefault\b|\.\.\.|,\s*{)[^{}]*}[^{}]*$/;
/** What follows a module when one export is taken from it. */
const NAMES_EXPORT = /^\.(?!(?:default|then)\b)/;

/** What a file's text shows without a parse. */
export interface Glance {
  specifiers: string[];
  /** Whether it imports a client, or looks as if it used one. */
  isStart: boolean;
}

export function glanceAt(text: string, namesClient: (specifier: string) => boolean): Glance {
  // A slice of a text would keep the whole of it in memory.
  const specifiers = [
    ...new Set(Array.from(text.matchAll(SPECIFIER), (match) => Buffer.from(match[1] ?? '').toString())),
  ];
  const handsOut = ({ modules, mention }: (typeof PROVIDERS)[number]): boolean =>
    modules.some((name) => specifiers.includes(name)) && (mention?.test(text) ?? false);
  const isStart =
    specifiers.some(namesClient) ||
    PROVIDERS.some(handsOut) ||
    (NAMES_REDIS.test(text) && mayUseRedis(text)) ||
    callsRedisOnlyMethod(text) ||
    mayUseCompanion(text, specifiers);
  return { specifiers, isStart };
}

/** Whether a text may hand on a module as a whole, and so its exports without naming them. */
export function handsOnWhole(text: string, specifier: string): boolean {
  return [...text.matchAll(SPECIFIER)].some(({ 0: clause, 1: imported, index }) => {
    if (imported !== specifier) return false;
    const before = text.slice(Math.max(0, index - 200), index);
    const namesExportAt = (end: number): boolean => NAMES_EXPORT.test(text.slice(end, end + 10));
    if (PICKS_NAMES.test(before)) return PICKS_WHOLE.test(before);
    if (text[index + clause.length] === ')' && namesExportAt(index + clause.length + 1)) return false;
    const variable = TAKES_WHOLE.exec(before)?.[1];
    const isBare = (end: number): boolean => !namesExportAt(end) && !/['"]/.test(text[end] ?? '');
    // Its declaration is one bare mention.
    return variable === undefined || wordEnds(text, variable).filter(isBare).length > 1;
  });
}

/** Where each mention of a word ends. */
export function wordEnds(text: string, word: string): number[] {
  const ends: number[] = [];
  for (let at = word ? text.indexOf(word) : -1; at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/[\w$]/.test(`${text[at - 1] ?? ''}${text[at + word.length] ?? ''}`)) ends.push(at + word.length);
  }
  return ends;
}
