import type { Settings } from '../../settings/settings';
import type { Key, Operation } from '../../model/operation';
import type { StringPart } from '../../resolve/value';
import { filledWith } from '../string-parts';

/** Whether the configuration calls a key permanent, by its name with or without the client's prefix. */
export function isPersistent(settings: Settings, call: Operation, key: Key): boolean {
  const names = [key.parts, [...call.client.keyPrefix, ...key.parts]].map(keyPattern);
  return settings.persistentKeys.some((pattern) => names.some((name) => matchesKeyPattern(pattern, name)));
}

/** The entry of `persistentKeys` that covers a key's shape. */
export function keyPattern(parts: StringPart[]): string {
  return filledWith('*', parts);
}

/** In a pattern `*` is any text, and so is a part in angle brackets, as `redis-lint calls` prints it. */
export function matchesKeyPattern(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split(/\*|<\w+>/);
  const last = rest.pop();
  if (last === undefined) return name === first;
  let position = name.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = position === -1 ? -1 : name.indexOf(piece, position);
    position = found === -1 ? -1 : found + piece.length;
  }
  return position !== -1 && name.slice(position).endsWith(last);
}
