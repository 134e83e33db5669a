import { PROVIDERS } from '../clients/libraries';
import { callsRedisOnlyMethod, mayUseRedis } from '../model/command-calls';
import { mayUseCompanion } from '../model/companions';
import { Words } from '../syntax/words';

/** A bundler's comments may stand inside the parentheses. */
const SPECIFIER =
  /\b(?:from|import|require)\s*(?:\((?:\s|\/\*[^*]{0,300}\*\/|\/\/.{0,300}\r?\n)*)?['"`]([^'"`\n]{1,300})['"`]/g;
const ON_DEMAND = /\bimport\s*\((?:\s|\/\*[^*]{0,300}\*\/)*['"`]([^'"`\n]{1,300})['"`]/g;
const ASSIGNED_MEMBER = /\.(?<!\bthis\.)([\w$\u0080-\uffff]+)!?\s*(?:\|\||\?\?)?=(?![=>])/g;
/** `exports.name = ...` concerns no other module, unless the file may have a variable of its own with that name. */
const OWN_EXPORT = /(?<![\w$.])(?:module\.)?exports\.(?=[\w$]+\s*=)/g;
const MAY_SHADOW_EXPORTS = /(?<![\w$.])(?:module|exports)\b(?!\s*[.[])/;
const HERITAGE = /\bclass\s[^{;]{0,200}?\b(?:implements|extends)\s([^{;]{1,300})/g;
const NAMES_REDIS = /[rR]edis|REDIS|[vV]alkey/;
/** What stands before `from` or `require` when names are picked from a module, and when a variable takes it whole. */
const PICKS_NAMES = /}\s*(?:=\s*(?:await\s+)?)?$/;
const TAKES_WHOLE =
  /(?<!export\s+|export\s*\*\s*)\b(?:const|let|var|import|type|as)\s+([\w$]+)\s*(?:=\s*(?:await\s+)?)?$/;
/** A default or a rest among the picked names may be the whole module. */
const PICKS_WHOLE = /(?:\bdefault\b|\.\.\.|,\s*{)[^{}]*}[^{}]*$/;
/** What follows a module when one export is taken from it. */
const NAMES_EXPORT = /^\.(?!(?:default|then)\b)/;

/** What a file's text shows without a parse: enough to tell which files a value may reach. */
export interface Outline {
  specifiers: string[];
  /** Those of them that `import()` loads. */
  onDemand: string[];
  words: Words;
  /** The members that it may assign, on another object than `this` or its own exports. */
  assigned: string[];
  /** The names that its classes implement or extend. */
  implemented: string[];
  /** Whether it looks as if it used a client, or a library round one, whatever it imports. */
  looksLikeRedis: boolean;
}

export function outlineOf(text: string): Outline {
  const specifiers = captured(text, SPECIFIER);
  const handsOut = ({ modules, mention }: (typeof PROVIDERS)[number]): boolean =>
    modules.some((name) => specifiers.includes(name)) && (mention?.test(text) ?? false);
  const looksLikeRedis =
    PROVIDERS.some(handsOut) ||
    (NAMES_REDIS.test(text) && mayUseRedis(text)) ||
    callsRedisOnlyMethod(text) ||
    mayUseCompanion(text, specifiers);
  const implemented = captured(text, HERITAGE).flatMap((clause) => clause.split(/[^\w$]+/));
  const assigns = text.includes('exports.') && !MAY_SHADOW_EXPORTS.test(text) ? text.replace(OWN_EXPORT, '') : text;
  const assigned = captured(assigns, ASSIGNED_MEMBER);
  return {
    specifiers,
    onDemand: captured(text, ON_DEMAND),
    implemented,
    words: new Words(text),
    assigned,
    looksLikeRedis,
  };
}

function captured(text: string, pattern: RegExp): string[] {
  // A slice of a text would keep the whole of it in memory.
  return Array.from(new Set(Array.from(text.matchAll(pattern), (match) => match[1] ?? '')), (each) =>
    Buffer.from(each).toString(),
  );
}

/** Whether a text may pass a module on as a whole, and so its exports without naming them. */
export function passesOnWhole(text: string, specifier: string): boolean {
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
function wordEnds(text: string, word: string): number[] {
  const ends: number[] = [];
  for (let at = word ? text.indexOf(word) : -1; at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/[\w$]/.test(`${text[at - 1] ?? ''}${text[at + word.length] ?? ''}`)) ends.push(at + word.length);
  }
  return ends;
}
