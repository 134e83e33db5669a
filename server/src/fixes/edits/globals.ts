import type { ts } from 'ts-morph';
import { perNode } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { lookUp } from '../../syntax/scopes';
import type { TextEdit } from './edit';

/** The built-in values and types that inserted code uses. */
const GLOBALS =
  `Array AsyncGenerator AsyncIterable Boolean Buffer Date Error Infinity Iterable JSON Map Math Number Object
  Promise Record Set String TypeError console undefined`.split(/\s+/);

/** Whether a name needs no declaration. `const` is that of `as const`. */
export function isBuiltIn(name: string): boolean {
  return (
    GLOBALS.includes(name) ||
    Object.hasOwn(globalThis, name) ||
    ['const', 'exports', 'module', 'require'].includes(name)
  );
}

/** Whether edits use a built-in name to which the file, anywhere, gives a meaning of its own. */
export function usesShadowedGlobal(file: ts.SourceFile, edits: TextEdit[]): boolean {
  return shadowedIn(file).some((use) => edits.some(({ text }) => use.test(text)));
}

const shadowedIn = perNode((file: ts.SourceFile): RegExp[] =>
  GLOBALS.filter((name) =>
    identifiersNamed(file, name).some((use) => lookUp(name, use).length + lookUp(name, use, 'type').length > 0),
  ).map((name) => new RegExp(`(?<![\\w$]|[^.]\\.)${name}(?![\\w$])`)),
);
