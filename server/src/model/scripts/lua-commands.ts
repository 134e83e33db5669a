import type { Expression, Node } from 'luaparse';
import { type Lua, luaChildren, type LuaCondition, luaDefinition, luaGlobalName, luaSpan } from '../../syntax/lua';
import type { Span } from '../../syntax/span';
import { HOLE } from './text';

const SENDS = /^(?:redis|server)\.p?call$/;
const MAX_STEPS = 200;

/** A part of a command's argument. A `hole` is a value of the host's, in the script's text. */
export type LuaPart =
  | { kind: 'text'; text: string }
  | { kind: 'number'; number: number }
  | { kind: 'KEYS' | 'ARGV'; index: number; span: Span }
  | { kind: 'hole'; index: number }
  /** Each of the KEYS from an index on: one for each turn of a loop, or all at once. */
  | { kind: 'each key' | 'all keys'; index: number; span: Span }
  | { kind: 'unknown' | 'spread' };

/** One `redis.call`. Each argument is the parts that are joined to make it. */
export interface LuaCommand {
  /** In upper case. Unknown when it is worked out. */
  command: string | undefined;
  /** Of the command's name. */
  span: Span;
  args: LuaPart[][];
  conditions: LuaCondition[];
}

export function commandsOf(lua: Lua): LuaCommand[] {
  return lua.calls.flatMap(({ node, conditions }) => {
    const [first, ...others] = node.arguments;
    if (!first || !SENDS.test(luaGlobalName(lua, node.base))) return [];
    const [name, ...rest] = partsIn(lua, first);
    const command = name?.kind === 'text' && rest.length === 0 ? name.text.toUpperCase() : undefined;
    return [{ command, span: luaSpan(first), args: others.map((each) => partsIn(lua, each)), conditions }];
  });
}

function partsIn(lua: Lua, whole: Expression): LuaPart[] {
  let steps = 0;
  const read = (written: Expression): LuaPart[] => {
    const node = luaDefinition(lua, written);
    if (++steps > MAX_STEPS) return [{ kind: 'unknown' }];
    const first = firstKeyInLoop(lua, node);
    if (first !== undefined) return [{ kind: 'each key', index: first, span: luaSpan(node) }];
    if (node.type === 'NumericLiteral') return [{ kind: 'number', number: node.value }];
    if (node.type === 'VarargLiteral') return [{ kind: 'spread' }];
    if (node.type === 'StringLiteral' && !node.raw.includes('\\'))
      return withHoles(node.raw.replace(/^(?:['"]|\[=*\[)|(?:['"]|\]=*\])$/g, ''));
    if (node.type === 'Identifier' && /^__hole\d+__$/.test(node.name)) return withHoles(node.name);
    if (node.type === 'IndexExpression' && node.index.type === 'NumericLiteral') {
      const kind = luaGlobalName(lua, node.base);
      if (kind === 'KEYS' || kind === 'ARGV') return [{ kind, index: node.index.value, span: luaSpan(node) }];
    }
    if (node.type === 'BinaryExpression') {
      const sides = [...read(node.left), ...read(node.right)];
      const [left, right] = sides;
      if (node.operator === '..') return sides;
      if (node.operator === '*' && left?.kind === 'number' && right?.kind === 'number')
        return [{ kind: 'number', number: left.number * right.number }];
    }
    if (node.type === 'CallExpression' && node.arguments[0]) {
      const callee = luaGlobalName(lua, node.base);
      if (callee === 'tonumber' || callee === 'tostring') return read(node.arguments[0]);
      const areKeys = node.arguments.length === 1 && luaGlobalName(lua, node.arguments[0]) === 'KEYS';
      if (node === whole && /\bunpack$/.test(callee))
        return [areKeys ? { kind: 'all keys', index: 1, span: luaSpan(node) } : { kind: 'spread' }];
    }
    return [{ kind: 'unknown' }];
  };
  return read(whole);
}

/** For `KEYS[i]` in `for i = 2, #KEYS`, and for `key` in `for _, key in ipairs(KEYS)`, the index that it starts at. */
function firstKeyInLoop(lua: Lua, node: Expression): number | undefined {
  const isKeys = (each: Expression | undefined): boolean => each !== undefined && luaGlobalName(lua, each) === 'KEYS';
  const name = node.type === 'IndexExpression' && isKeys(node.base) ? node.index : node;
  const { loop, isReassigned } = (name.type === 'Identifier' && lua.locals.get(name)) || {};
  if (!loop || isReassigned || name.type !== 'Identifier') return undefined;
  if (loop.type === 'ForNumericStatement') {
    const { start, end, step } = loop;
    const isToLast = end.type === 'UnaryExpression' && end.operator === '#' && isKeys(end.argument);
    return name !== node && isToLast && !step && start.type === 'NumericLiteral' ? start.value : undefined;
  }
  const [pairs] = loop.iterators;
  const isOverKeys = pairs?.type === 'CallExpression' && isKeys(pairs.arguments[0]);
  return isOverKeys && loop.variables[name === node ? 1 : 0]?.name === name.name ? 1 : undefined;
}

function withHoles(text: string): LuaPart[] {
  return text.split(HOLE).flatMap((piece, position): LuaPart[] => {
    if (position % 2 === 1) return [{ kind: 'hole', index: Number(piece) }];
    return piece === '' ? [] : [{ kind: 'text', text: piece }];
  });
}

/** Whether what the caller passes may decide a condition, so that it can keep a command from running. */
export function isCallersChoice(lua: Lua, { test }: LuaCondition): boolean {
  const met = new Set<Node>(test ? [test] : []);
  let asksRedis = false;
  for (const node of met) {
    if (node.type === 'CallExpression' && SENDS.test(luaGlobalName(lua, node.base))) asksRedis = true;
    else if (node.type !== 'Identifier') for (const child of luaChildren(node)) met.add(child);
    else if (node.name === 'KEYS') return true;
    else met.add(lua.locals.get(node)?.initial ?? node);
  }
  return !asksRedis;
}
