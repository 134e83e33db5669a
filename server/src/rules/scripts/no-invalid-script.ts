import { serverHas, type Settings } from '../../settings/settings';
import { commandHasFlag, isCommand } from '../../commands/table';
import { messages } from '../../messages';
import { commandsOf, isCallersChoice } from '../../model/scripts/lua-commands';
import { HOLE, type ScriptText } from '../../model/scripts/text';
import { scriptUses } from '../../patterns/scripts';
import { type Lua, luaGlobalName, luaSpan } from '../../syntax/lua';
import { placeIn, type Span, spanOf } from '../../syntax/span';
import type { Rule } from '../rule';

const GLOBALS = new Set(
  `redis server KEYS ARGV cjson cmsgpack struct bit math string table os coroutine _G _VERSION assert collectgarbage error
  gcinfo getmetatable ipairs load loadstring next pairs pcall rawequal rawget rawset select setmetatable tonumber tostring
  type unpack xpcall`.split(/\s+/),
);
const GLOBALS_BEFORE_7 = new Set(['print', 'getfenv', 'setfenv', 'newproxy', 'debug']);
/** Those of modules, and of Valkey, KeyDB and Dragonfly. */
const OTHER_COMMANDS = /^(?:\w+\.[\w.]+|DELIFEQ|COMMANDLOG|P?EXPIREMEMBER(?:AT)?|SADDEX|FIELD(?:TTL|EXPIRE)|STICK)$/;
/** Redis flags these as `noscript` on their subcommands. */
const REFUSED_WITH_SUBCOMMAND = new Set(['CONFIG', 'CLIENT', 'SCRIPT']);

interface Fault {
  span: Span;
  message: string;
}

export const noInvalidScript: Rule = {
  id: 'no-invalid-script',
  summary: 'A Lua script that Redis cannot compile, or that uses a global, a command or a key that it does not have.',
  severity: 'error',
  seesThrough: true,
  *check(context) {
    const reported = new Set<string>();
    for (const { text, node, call, givesText, keyCount } of scriptUses(context)) {
      const faults = [...(givesText ? faultsOfText(text, context.settings) : []), ...missingKeys(text.lua, keyCount)];
      for (const { span, message } of faults) {
        const place = text.placeOf(span);
        const home = place.node.getSourceFile();
        const at = home === context.file ? place.name : spanOf(node);
        // A name that is wrong throughout a script is one fault.
        const identity = `${home.fileName} ${place.node.pos} ${message}`;
        if (reported.has(identity)) continue;
        reported.add(identity);
        const link = { ...placeIn(home, place.name.start), message: messages().scripts.inScript };
        yield { at, calls: call && [call], message, related: home === context.file ? [] : [link] };
      }
    }
  },
};

function* faultsOfText({ lua, holes, source }: ScriptText, settings: Settings): Iterable<Fault> {
  const words = messages().scripts;
  // The unknown part may be what completes it.
  if (lua.error && holes.length === 0) {
    const { span, message: problem } = lua.error;
    const isLate = /^\s+#!/.test(source) && span.start <= source.indexOf('#!') + 1;
    yield { span, message: isLate ? words.lateShebang : words.syntaxError({ problem }) };
  }
  const created = new Set<string>();
  for (const { node, isAssigned } of lua.globals) {
    const { name } = node;
    const exists = GLOBALS.has(name) || (GLOBALS_BEFORE_7.has(name) && !serverHas(settings, '7.0'));
    if (exists || created.has(name) || HOLE.test(name)) continue;
    if (isAssigned) created.add(name);
    yield { span: luaSpan(node), message: (isAssigned ? words.createdGlobal : words.unknownGlobal)({ name }) };
  }
  for (const { node } of lua.calls) {
    const name = luaGlobalName(lua, node.base);
    if (name === 'table.unpack') yield { span: luaSpan(node.base), message: words.tableUnpack };
    if (name.startsWith('os.') && name !== 'os.clock')
      yield { span: luaSpan(node.base), message: words.noOs({ name }) };
  }
  for (const { command, span } of commandsOf(lua)) {
    if (command === undefined) continue;
    if (!isCommand(command) && !OTHER_COMMANDS.test(command))
      yield { span, message: words.unknownCommand({ command }) };
    if (commandHasFlag(command, 'noscript') || REFUSED_WITH_SUBCOMMAND.has(command))
      yield { span, message: words.refusedCommand({ command }) };
  }
}

function* missingKeys(lua: Lua, count: number | undefined): Iterable<Fault> {
  if (count === undefined) return;
  for (const { args, conditions } of commandsOf(lua)) {
    for (const part of args.flat()) {
      if (part.kind !== 'KEYS') continue;
      const { index, span } = part;
      if (index === 0) yield { span, message: messages().scripts.keysStartAtOne };
      else if (index > count && !conditions.some((each) => isCallersChoice(lua, each)))
        yield { span, message: messages().scripts.keyNotPassed({ index, count }) };
    }
  }
}
