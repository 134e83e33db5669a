import { ts } from 'ts-morph';
import { freeName } from '../../edits/declarations';
import { unwrap } from '../../project/syntax';
import { nameOfPart } from '../../resolve/value';
import type { Piece } from './inline-keys';

const MAX_NAME_WORDS = 4;

/** `lockKey`, or `buildLockKey` where a variable has that name already. */
export function builderName(file: ts.SourceFile, pieces: Piece[]): string {
  const wanted = wantedName(pieces);
  return freeName(file, wanted) === wanted ? wanted : freeName(file, `build${capitalised(wanted)}`);
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** `userOrdersKey` for `shop:user:<id>:orders`: the owner's segment is left out when there are others. */
function wantedName(pieces: Piece[]): string {
  const segments = pieces
    .map((piece) => ('hole' in piece ? ' ' : piece.text))
    .join('')
    .split(':');
  const words = segments
    .map((segment) => segment.match(/\p{L}[\p{L}\p{Nd}]*/gu) ?? [])
    .filter((list) => list.length > 0);
  const [first = 'redis', ...rest] = (words.length > 1 ? words.slice(1) : words)
    .flat()
    .slice(0, MAX_NAME_WORDS)
    .map(asWord);
  return [first, ...[...rest, 'key'].map(capitalised)].join('').replace(/KeyKey$/, 'Key');
}

function asWord(word: string): string {
  return word === word.toUpperCase() ? word.toLowerCase() : word.charAt(0).toLowerCase() + word.slice(1);
}

export function parameterNames(pieces: Piece[]): string[] {
  const constants = pieces.flatMap((piece) => ('hole' in piece ? [] : (piece.constant?.getText().split('.')[0] ?? [])));
  const taken = new Set(constants);
  const holes = pieces.flatMap((piece) => ('hole' in piece ? [piece.hole] : []));
  return holes.map(parameterName).map((wanted) => {
    let name = wanted;
    for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}${suffix}`;
    taken.add(name);
    return name;
  });
}

/** `user.id` gives `userId`, which tells it from the `order.id` beside it. */
function parameterName(hole: ts.Expression): string {
  const node = unwrap(hole);
  const isId = ts.isPropertyAccessExpression(node) && /^_?id$/.test(node.name.text);
  const owner = isId && node.expression.kind !== ts.SyntaxKind.ThisKeyword ? nameOfPart(node.expression) : undefined;
  const name = owner && !/^(?:params|query|body|value)$/.test(owner) ? `${owner}Id` : nameOfPart(hole);
  return isPlainIdentifier(name) ? name : 'value';
}

/** A property may be called `class` or `0`, and a parameter may not. */
function isPlainIdentifier(name: string): boolean {
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, false, ts.LanguageVariant.Standard, name);
  const token = scanner.scan();
  const isReserved = token >= ts.SyntaxKind.FirstFutureReservedWord && token <= ts.SyntaxKind.LastFutureReservedWord;
  return (
    scanner.isIdentifier() &&
    scanner.getTokenEnd() === name.length &&
    !isReserved &&
    !/^(?:await|eval|arguments)$/.test(name)
  );
}
