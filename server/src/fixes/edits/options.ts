import { ts } from 'ts-morph';
import { EXPIRY_OPTIONS, type NewOption, optionsStart, type Spelling, spellOptions } from '../../commands/options';
import type { Operation } from '../../model/operation';
import { canSpell, spellingsOf } from '../../model/read-call';
import { contains, unwrap } from '../../syntax/nodes';
import { surround, type TextEdit } from './edit';
import { appendArguments, appendProperties, insertAfterItem } from './lists';
import { styleOf } from './style';

type Site = Pick<Operation, 'command' | 'form' | 'client' | 'node'>;

/** The arguments that pass options to a command, in the spelling of the call's client. */
export function optionArguments(call: Site, options: NewOption[], peers: Operation[] = []): string[] {
  const spelling = spellingAmong(call, peers) ?? 'words';
  const codes = spellFor(call, spelling, options);
  return spelling === 'words' || codes.length === 0 ? codes : [objectArgument(call, codes)];
}

/**
 * Adds options to a call and keeps those that it has. Nothing when they cannot all be seen, or some do not work.
 * `peers` are the file's calls, whose spelling it follows.
 */
export function addOptions(call: Operation, options: NewOption[], peers: Operation[] = []): TextEdit[] | undefined {
  const start = optionsStart(call.command, call.form === 'iterator');
  if (start === undefined || call.hasUnknownOptions || call.misspeltOptions.length > 0) return undefined;
  const spelling = [...call.options.values()][0]?.spelling ?? spellingAmong(call, peers);
  const names = options.map(([name]) => name);
  if (!spelling || !canSpell(call, spelling, names)) return undefined;
  const codes = spellFor(call, spelling, options, call.options.size);

  const existing = call.args[start];
  if (spelling === 'words' || !existing) {
    const items = spelling === 'words' ? codes : [objectArgument(call, codes)];
    // The typings of ioredis take the expiry first, then NX or XX, then GET.
    const isExpiry = options.some(([name]) => EXPIRY_OPTIONS.includes(name) || name === 'KEEPTTL');
    const anchor = isExpiry
      ? call.args[start - 1]
      : call.args.findLast(({ node }) => node !== call.options.get('GET')?.node);
    if (!anchor) return call.node.arguments.length === 0 ? appendArguments(call.node, items) : undefined;
    return isWrittenIn(call, anchor.node) && !anchor.isSpread ? insertAfterItem(anchor.node, items) : undefined;
  }
  const object = unwrap(existing.node);
  if (ts.isObjectLiteralExpression(object)) return appendProperties(object, codes);
  if (existing.value.kind !== 'object') return undefined;
  return surround(existing.node, '{ ...', `, ${codes.join(', ')} }`);
}

/** Whether a node stands in the call's own arguments, and not in a constant that they name. */
export function isWrittenIn(call: Operation, node: ts.Node): boolean {
  return contains(call.node, node) && node.pos >= call.node.arguments.pos;
}

function objectArgument({ client, command }: Pick<Operation, 'client' | 'command'>, properties: string[]): string {
  const object = `{ ${properties.join(', ')} }`;
  return client.dialect.optionsInArray.includes(command) ? `[${object}]` : object;
}

/** node-redis 5 has two spellings, and one file should not mix them. */
function spellingAmong(call: Pick<Operation, 'command' | 'form' | 'client'>, peers: Operation[]): Spelling | undefined {
  const known = spellingsOf(call);
  const written = known.length > 1 ? peers.filter(({ command }) => command === call.command) : [];
  const used = written.flatMap(({ options }) => [...options.values()]).find(({ spelling }) => known.includes(spelling));
  return used?.spelling ?? known[0];
}

/** The code of options, to stand beside `others` more: arguments for `words`, otherwise the properties of one object. */
export function spellFor(
  { command, form, client, node }: Site,
  spelling: Spelling,
  options: NewOption[],
  others = 0,
): string[] {
  const style = styleOf(node.getSourceFile());
  const { ownOptions, coercesArguments, serializesValues, typesOneOption } = client.dialect;
  if (spelling === 'own') return options.flatMap((option) => ownOptions?.write(command, option, style) ?? []);
  const hasSeveral = command === 'SET' && options.length + others > 1;
  const needsText = form === 'raw' ? !coercesArguments && !serializesValues : typesOneOption && hasSeveral;
  const asText = ([name, code]: NewOption): NewOption => [
    name,
    code && (/^\d+$/.test(code) ? style.quote(code) : `String(${code})`),
  ];
  return spellOptions(spelling, needsText ? options.map(asText) : options, style.quote);
}
