import { ts } from 'ts-morph';
import { constantsOf, type Piece } from '../../patterns/keys/inline-keys';
import { nameOfPart } from '../../resolve/value';
import { unwrap } from '../../syntax/nodes';

const ORDINALS = ['second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth'];
/** Objects whose name says nothing of what their `id` identifies. */
const HOLDER = /^(?:params|query|body|value|data|payload|input|args|opts|options|props|.)$/;

/** A name for each variable part, with no two alike and none that hides a constant of the key. */
export function parameterNames(pieces: Piece[]): string[] {
  const taken = new Set(constantsOf(pieces).map((constant) => constant.getText().split(/\??\./)[0]));
  const wanted = pieces.flatMap((piece, index) =>
    'hole' in piece ? [{ hole: piece.hole, name: parameterName(piece.hole, pieces[index - 1]) }] : [],
  );
  return wanted.map(({ hole, name }) => {
    const isShared = wanted.some((other) => other.name === name && other.hole.getText() !== hole.getText());
    const owned = isShared ? ownedName(hole) : undefined;
    const choices = [owned ?? name, ...ORDINALS.map((ordinal) => camelCase([ordinal, name]))];
    let free = choices.find((choice) => !taken.has(choice)) ?? name;
    while (taken.has(free)) free = camelCase(['next', free]);
    taken.add(free);
    return free;
  });
}

/** A part with no name of its own is called after the word before it: `page` in `list:page:<a + 1>`. */
function parameterName(hole: ts.Expression, before: Piece | undefined): string {
  const own = nameOfPart(hole).replace(/^get(?=[A-Z])(.)/, (_, first: string) => first.toLowerCase());
  const label = before && 'text' in before ? unbrokenRuns(before.text).at(-1) : undefined;
  const choices = [/^_?id$/.test(own) ? ownedName(hole) : undefined, own, label && camelCase([label])];
  return choices.find((name) => name !== undefined && name !== 'value' && isPlainIdentifier(name)) ?? 'value';
}

/** `user.id` gives `userId`, which tells it from the `order.id` beside it. */
function ownedName(hole: ts.Expression): string | undefined {
  const node = unwrap(hole);
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const owner = nameOfPart(node.expression);
  const name = camelCase([owner, node.name.text.replace(/^[_#]/, '')]);
  return !HOLDER.test(owner) && isPlainIdentifier(name) ? name : undefined;
}

export function unbrokenRuns(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{Nd}]+/gu) ?? [];
}

export function camelCase(words: string[]): string {
  return words
    .map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word))
    .map((word, index) => (index === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1))
    .join('');
}

/** A property may be called `class` or `0`, and a parameter may not. */
export function isPlainIdentifier(name: string): boolean {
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
