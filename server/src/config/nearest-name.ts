import { closest } from 'fastest-levenshtein';
import { messages } from '../messages';

/** The sentence `mistake`, and then one that points from the wrong name to the nearest valid one. */
export function didYouMean(mistake: string, wrong: string, valid: readonly string[]): string {
  return messages().configuration.didYouMean(mistake, closest(wrong.toLowerCase(), valid));
}
