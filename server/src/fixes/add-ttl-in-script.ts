import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { luaGlobalName, luaSpan, parseLua } from '../syntax/lua';
import type { Span } from '../syntax/span';
import { insertAt, type TextEdit } from './edits/edit';

/** Gives an expiry to a SET or a SETNX in Lua that this file spells out. */
export function addTtlInScript(context: SourceContext, call: Operation, seconds: number): TextEdit[] | undefined {
  const { file, operations } = context;
  const hop = call.via.at(-1);
  if (!call.inScript || hop?.node.getSourceFile() !== file || !/^SET(?:NX)?$/.test(call.command)) return undefined;
  for (const { node, script } of operations) {
    const text = node === call.node ? script?.text : undefined;
    const sent = text?.lua.calls.find(
      ({
        node: {
          arguments: [name],
        },
      }) => name && text.placeOf(luaSpan(name)).name.start === hop.name.start,
    )?.node;
    if (!text || !sent || text.lua.error) continue;

    /** Where one character of the Lua is, if it stands in this file as itself. */
    const placeOf = (at: number): Span | undefined => {
      const { node: literal, name } = text.placeOf({ start: at, end: at + 1 });
      const isWritten = literal.getSourceFile() === file && file.text[name.end - 1] === text.source[at];
      return isWritten && name.end - name.start <= 2 ? name : undefined;
    };
    const whole = luaSpan(sent);
    const last = luaSpan(sent.arguments.at(-1) ?? sent);
    const [opening, closing] = [placeOf(whole.start), placeOf(whole.end - 1)];
    const end = placeOf(last.end - 1)?.end ?? closing?.start;
    const [, quote, word] = /^(\\?['"])(\w+)\1$/.exec(file.text.slice(hop.name.start, hop.name.end)) ?? [];
    if (!opening || !closing || end === undefined || !quote || !word) return undefined;
    const expiry = `, ${quote}EX${quote}, ${seconds}`;
    if (call.command === 'SET') return [insertAt(end, expiry)];

    const edits = [
      { ...hop.name, text: quote + word.slice(0, 3) + quote },
      insertAt(end, `${expiry}, ${quote}NX${quote}`),
    ];
    // Only an expression can be replaced by a number.
    const isRead = !parseLua(`${text.source.slice(0, whole.start)}0${text.source.slice(whole.end)}`).error;
    if (!isRead) return edits;
    // SET NX gives a status or false, where SETNX gives 1 or 0. An error from `pcall` would count as 1.
    const throws = luaGlobalName(text.lua, sent.base).endsWith('.call');
    return throws ? [insertAt(opening.start, '('), ...edits, insertAt(closing.end, ' and 1 or 0)')] : undefined;
  }
  return undefined;
}
