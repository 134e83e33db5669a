import { LRUCache } from 'lru-cache';
import luaparse, {
  type CallExpression,
  type Expression,
  type ForGenericStatement,
  type ForNumericStatement,
  type Identifier,
  type Node,
  type Statement,
} from 'luaparse';
import type { Span } from './span';

/** A Lua 5.1 text, with its names resolved. */
export interface Lua {
  error?: { message: string; span: Span };
  /** In the order in which they run. */
  calls: { node: CallExpression; conditions: LuaCondition[] }[];
  globals: { node: Identifier; isAssigned: boolean }[];
  locals: Map<Identifier, LuaLocal>;
}

export interface LuaLocal {
  initial?: Expression;
  isReassigned?: boolean;
  /** The loop whose counter or item it is. */
  loop?: ForNumericStatement | ForGenericStatement;
}

/** What it takes for a place to run. A loop or a function has no `test`. */
export interface LuaCondition {
  test: Expression | undefined;
  holds: boolean;
}

interface Surroundings {
  scope: Map<string, LuaLocal>;
  conditions: LuaCondition[];
}

const parsed = new LRUCache<string, Lua>({ maxSize: 500_000, sizeCalculation: (_lua, text) => text.length + 1 });

export function parseLua(text: string): Lua {
  const known = parsed.get(text);
  if (known) return known;
  const lua: Lua = { calls: [], globals: [], locals: new Map() };
  try {
    readBlock(lua, statementsOf(text), { scope: new Map(), conditions: [] });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const index = Math.min((error as SyntaxError & { index: number }).index, text.trimEnd().length - 1);
    const length = /^\w*/.exec(text.slice(index))?.[0].length || 1;
    lua.error = { message: error.message.replace(/^\[.*?\] /, ''), span: { start: index, end: index + length } };
  }
  parsed.set(text, lua);
  return lua;
}

/** Lua 5.1 allows a `;` after `break`, and luaparse does not, so each that it stops at is blanked. */
function statementsOf(text: string): Statement[] {
  for (let readable = text; ;) {
    try {
      return luaparse.parse(readable, { luaVersion: '5.1', ranges: true, comments: false }).body;
    } catch (error) {
      const { index = 0 } = error as { index?: number };
      if (readable[index] !== ';' || !text.slice(0, index).trimEnd().endsWith('break')) throw error;
      readable = `${readable.slice(0, index)} ${readable.slice(index + 1)}`;
    }
  }
}

export function luaSpan(node: Node): Span {
  const [start, end] = (node as Node & { range: [number, number] }).range;
  return { start, end };
}

export function luaChildren(node: Node): Node[] {
  return (Object.values(node) as unknown[])
    .flat()
    .filter((each): each is Node => typeof each === 'object' && each !== null && 'type' in each);
}

/** The expression that a local holds for good, or else the expression itself. */
export function luaDefinition(lua: Lua, node: Expression): Expression {
  const local = node.type === 'Identifier' ? lua.locals.get(node) : undefined;
  return local?.initial && !local.isReassigned ? luaDefinition(lua, local.initial) : node;
}

/** `tonumber` or `redis.call` for a global or its member, through any local that stands for it. Otherwise ''. */
export function luaGlobalName(lua: Lua, written: Expression): string {
  const node = luaDefinition(lua, written);
  if (node.type === 'Identifier') return lua.locals.has(node) ? '' : node.name;
  const owner = node.type === 'MemberExpression' && luaGlobalName(lua, node.base);
  return owner ? `${owner}.${node.identifier.name}` : '';
}

/** Gives the surroundings at the block's end, which the test of `repeat` sees. */
function readBlock(
  lua: Lua,
  body: Statement[],
  outer: Surroundings,
  names: string[] = [],
  loop?: LuaLocal['loop'],
): Surroundings {
  const here = { ...outer, scope: new Map(outer.scope) };
  for (const name of names) here.scope.set(name, { loop });
  for (const statement of body) read(lua, statement, here);
  return here;
}

function read(lua: Lua, node: Node, here: Surroundings): void {
  const readAll = (nodes: Node[]): void => nodes.forEach((each) => read(lua, each, here));
  const given = (test?: Expression, holds = true, from = here): Surroundings => ({
    ...from,
    conditions: [...from.conditions, { test, holds }],
  });
  switch (node.type) {
    case 'Identifier':
      return readName(lua, node, here, false);
    case 'MemberExpression':
      return readAll([node.base]);
    case 'TableKeyString':
      return readAll([node.value]);
    case 'LocalStatement':
      readAll(node.init);
      return node.variables.forEach(({ name }, index) => here.scope.set(name, { initial: node.init[index] }));
    case 'AssignmentStatement':
      readAll(node.init);
      return node.variables.forEach((each) => readTarget(lua, each, here));
    case 'FunctionDeclaration': {
      const { identifier, parameters, isLocal, body } = node;
      if (isLocal && identifier?.type === 'Identifier') here.scope.set(identifier.name, {});
      else if (identifier) readTarget(lua, identifier, here);
      const names = parameters.map((each) => (each.type === 'Identifier' ? each.name : 'arg'));
      const isMethod = identifier?.type === 'MemberExpression' && identifier.indexer === ':';
      return void readBlock(lua, body, given(), isMethod ? [...names, 'self'] : names);
    }
    case 'IfStatement': {
      let rest = here;
      for (const clause of node.clauses) {
        const test = clause.type === 'ElseClause' ? undefined : clause.condition;
        if (test) read(lua, test, rest);
        readBlock(lua, clause.body, test ? given(test, true, rest) : rest);
        rest = given(test, false, rest);
        if (test && leaves(clause.body)) here.conditions = given(test, false).conditions;
      }
      return;
    }
    case 'LogicalExpression':
      readAll([node.left]);
      return read(lua, node.right, given(node.left, node.operator === 'and'));
    case 'WhileStatement':
      readAll([node.condition]);
      return void readBlock(lua, node.body, given(node.condition));
    case 'RepeatStatement':
      return read(lua, node.condition, readBlock(lua, node.body, here));
    case 'DoStatement':
      return void readBlock(lua, node.body, here);
    case 'ForNumericStatement':
      readAll([node.start, node.end, ...(node.step ? [node.step] : [])]);
      return void readBlock(lua, node.body, given(), [node.variable.name], node);
    case 'ForGenericStatement':
      readAll(node.iterators);
      return void readBlock(
        lua,
        node.body,
        given(),
        node.variables.map(({ name }) => name),
        node,
      );
    default:
      readAll(luaChildren(node));
      if (node.type === 'CallExpression') lua.calls.push({ node, conditions: here.conditions });
  }
}

function readTarget(lua: Lua, node: Node, here: Surroundings): void {
  if (node.type === 'Identifier') readName(lua, node, here, true);
  else read(lua, node, here);
}

function readName(lua: Lua, node: Identifier, { scope }: Surroundings, isAssigned: boolean): void {
  const local = scope.get(node.name);
  if (!local) return void lua.globals.push({ node, isAssigned });
  local.isReassigned ||= isAssigned;
  lua.locals.set(node, local);
}

function leaves(body: Statement[]): boolean {
  const last = body.at(-1)?.type;
  return last === 'ReturnStatement' || last === 'BreakStatement';
}
