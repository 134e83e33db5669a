import { asBytes } from './matcher';
import type { Shape } from './shapes';

const MAX_SEGMENTS = 4;
const INNER_SEPARATOR = /[_./|-]/;
/** The first words of the keys of widely used libraries. */
const LIBRARY_WORDS =
  'bull bq sess session cache keyv lock rl rlflx ratelimit queue celery kombu sidekiq resque rq asynq socket spring laravel';

/**
 * Gives the group of a key that no shape explains. Nothing that is judged from a name alone can tell a tenant from a
 * word, so a word stays only if the code, the list above or the user has it.
 */
export function masker(shapes: Shape[], allowed: string[]): (name: string) => string {
  const spelt = shapes
    .flatMap(({ prefix, parts }) => [prefix, ...parts].filter((part) => typeof part === 'string'))
    .flatMap((text) => text.split(':'))
    .flatMap((segment) => [segment, ...segment.split(INNER_SEPARATOR)])
    .filter((word) => /^\p{L}./u.test(word));
  const words = new Map([...LIBRARY_WORDS.split(' '), ...spelt, ...allowed].map((word) => [asBytes(word), word]));
  const maskSegment = (segment: string): string => {
    const end = segment.search(INNER_SEPARATOR);
    const head = end > 0 ? words.get(segment.slice(0, end)) : undefined;
    return words.get(segment) ?? (head ? `${head}${segment[end]}*` : '*');
  };
  return (name) =>
    name
      .split(':', MAX_SEGMENTS + 1)
      .map((segment, index) => (index < MAX_SEGMENTS ? maskSegment(segment) : '*'))
      .join(':')
      .replace(/\*(?::\*)+$/, '*');
}
