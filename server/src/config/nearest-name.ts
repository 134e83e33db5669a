import { closest } from 'fastest-levenshtein';
import { messages } from '../messages';

/** A sentence that points from a wrong name to the nearest valid one. */
export function didYouMean(wrong: string, valid: readonly string[]): string {
  return messages().configuration.didYouMean(closest(wrong.toLowerCase(), valid));
}
