import type { ts } from 'ts-morph';
import type { StringPart } from '../resolve/value';

/** The unknown parts of a string. */
export function holesOf(parts: StringPart[]): ts.Expression[] {
  return parts.filter((part) => typeof part !== 'string');
}

/** A string's text, with `filler` for each unknown part. */
export function filledWith(filler: string, parts: StringPart[]): string {
  return parts.map((part) => (typeof part === 'string' ? part : filler)).join('');
}
