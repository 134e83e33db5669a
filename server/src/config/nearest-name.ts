import { closest } from 'fastest-levenshtein';

/** A sentence that points from a wrong name to the nearest valid one. */
export function didYouMean(wrong: string, valid: readonly string[]): string {
  return `Did you mean "${closest(wrong.toLowerCase(), valid)}"?`;
}
