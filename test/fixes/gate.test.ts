import { expect, it } from 'vitest';
import { passesGate } from '../../server/src/fixes/gate';

/** `«old|new»` marks what an edit changes. */
function verdict(marked: string, file = '/app/sample.ts') {
  const [before, after] = ['$1', '$2'].map((side) => marked.replace(/«([^|]*)\|([^»]*)»/g, side));
  return passesGate(file, before, after);
}

it.each([
  ['a syntax error', 'run(1«|,,»);'],
  ['a type in JavaScript', 'let a«|: string»;', '/app/sample.js'],
  ['await in a function that is not async', 'function f() { «|await »g(); }'],
  ['for await in a callback that is not async', 'async function f() { g(() => { for «|await »(const a of g()); }); }'],
  ['a constant declared twice', 'function f() { «|const keys = 1;» g(); «|const keys = 2;» }'],
  ['the same in JavaScript', 'function f() { const keys = 1; «|const keys = 2;» }', '/app/sample.cjs'],
  ['a constant named as a parameter', 'function f(keys) { «|const keys = 1;» }'],
  ['a constant named as the caught error', 'try {} catch (error) { «|const error = 1;» }'],
  ['a function declared twice', 'function scan() {} «|function scan() {}»'],
  ['an exported function declared twice', 'export function scan() {} «|export function scan() {}»'],
  ['a function named as an import', `import { scan } from 'a'; «|function scan() {}»`],
  ['an import named as a constant', `«|import { scan } from 'a';» const scan = 1;`],
  ['a declaration that hides an outer one', 'const keys = []; function f() { «|const keys = g();» g(keys); }'],
  ['a parameter that captures moved code', 'function f(key, ids) { «g(key)|ids.map((key) => g(key))»; }'],
  ['a function that hides a global', 'fetch(); «|function fetch() {}»'],
  ['a name that is never declared', '«g()|scanKeys(g)»;'],
  ['a declaration removed while it is used', 'function f() { «const a = 1;|» return { a }; }'],
  ['a name moved out of its scope', '«|g(a);» { const a = 1; «g(a);|» }'],
])('refuses %s', (_, marked, file = undefined) => expect(verdict(marked, file)).toBe(false));

it.each([
  ['an edit in a file that had faults', 'const a = 1, a = 2; missing(«1|2»); if ('],
  ['built-in names', 'let a = «1|new Set<Record<string, Buffer>>([JSON.stringify(undefined as const)])»;'],
  ['one name in two blocks', '{ «|const keys = 1; g(keys);» } { «|const keys = 2; g(keys);» } g();'],
  ['a helper whose parameter is named as a constant', 'const key = 1; «g(key, key)|h(key); function h(key) { key; }»;'],
  ['names of properties and labels', 'let a = «1|{ b: 1 }.c; d: for (const { e: f } of a) break d»;'],
  ['a require and an export', `«|const { a } = require('a'); module.exports.b = a;»`, '/app/sample.js'],
  ['a use of what is exported', 'export const a = 1; export default function b() {} «|a; b();»'],
  ['overloads that were there', 'function f(a: 1); function f(a) {} f(«1|2»);'],
  ['a redis.conf', 'appendfsync «always|everysec»', '/app/redis.conf'],
])('passes %s', (_, marked, file = undefined) => expect(verdict(marked, file)).toBe(true));
