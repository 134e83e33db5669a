const MAX_QUOTED_LENGTH = 60;

/** The user's text for a message: on one line, short, and with nothing in it that a terminal would act on. */
export function quoted(text: string): string {
  const characters = Array.from(text.slice(0, 2 * MAX_QUOTED_LENGTH + 2));
  const short =
    characters.length > MAX_QUOTED_LENGTH ? `${characters.slice(0, MAX_QUOTED_LENGTH - 1).join('')}…` : text;
  return `"${printable(JSON.stringify(short).slice(1, -1))}"`;
}

/** Writes out control characters, and the invisible ones that reorder text, as escapes. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** Nothing in a code span is markup, so long as its fence is longer than any run of backticks in it. */
export function codeSpan(text: string): string {
  const longestRun = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}
