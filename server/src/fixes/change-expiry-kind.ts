import { ts } from 'ts-morph';
import type { Option } from '../commands/options';
import { EXPIRES } from '../commands/table';
import type { Expiry, Operation } from '../model/operation';
import { declaredName, unwrap } from '../syntax/nodes';
import { renameMethod } from './edits/calls';
import { insertAt, replace, type TextEdit } from './edits/edit';
import { isWrittenIn } from './edits/options';
import { styleOf } from './edits/style';
import { mayTouch } from './safety';

const EXPIRE_COMMANDS = { EX: 'EXPIRE', PX: 'PEXPIRE', EXAT: 'EXPIREAT', PXAT: 'PEXPIREAT' };
const SET_COMMANDS = { EX: 'SETEX', PX: 'PSETEX', EXAT: undefined, PXAT: undefined };

/** The option or the command by which this call would take another kind of expiry. SETEX has no twin for timestamps. */
export function wordFor(call: Operation, kind: Expiry['kind']): string | undefined {
  if (EXPIRES.has(call.command)) return EXPIRE_COMMANDS[kind];
  return call.command.endsWith('SETEX') ? SET_COMMANDS[kind] : kind;
}

export function changeExpiryKind(call: Operation, from: Expiry['kind'], to: Expiry['kind']): TextEdit[] | undefined {
  const word = wordFor(call, to);
  if (word === undefined) return undefined;
  const option = call.options.get(from);
  if (option) return isWrittenIn(call, option.node) ? respell(option, word) : undefined;
  if (call.form === 'method') return mayTouch(call, 'method') ? [renameMethod(call, word)] : undefined;
  const name = call.node.arguments
    .map(unwrap)
    .flatMap((argument) => (ts.isArrayLiteralExpression(argument) ? argument.elements.slice(0, 1) : [argument]))
    .find((each) => ts.isStringLiteralLike(each) && each.text.toUpperCase() === call.command);
  return name && [replaceWord(name, word)];
}

function respell({ node, spelling }: Option, word: string): TextEdit[] | undefined {
  if (spelling === 'own') return undefined;
  if (spelling === 'words') return [replaceWord(node, word)];
  const name = spelling === 'lower' ? word.toLowerCase() : word;
  if (spelling !== 'nested' && ts.isShorthandPropertyAssignment(node)) return [insertAt(node.getStart(), `${name}: `)];
  if (!ts.isPropertyAssignment(node)) return undefined;
  if (spelling !== 'nested') return [replace(node.name, name)];
  const object = unwrap(node.initializer);
  const type = ts.isObjectLiteralExpression(object) && object.properties.find((each) => declaredName(each) === 'type');
  return type && ts.isPropertyAssignment(type) ? [replaceWord(type.initializer, word)] : undefined;
}

function replaceWord(node: ts.Node, word: string): TextEdit {
  return replace(node, styleOf(node.getSourceFile()).quote(word));
}
