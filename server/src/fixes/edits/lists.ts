import { ts } from 'ts-morph';
import { insertAt, type TextEdit } from './edit';
import { indentOf, startsLine, styleOf } from './style';

/** Adds items to an argument list, an array or an object literal after `anchor`, on lines of their own if it has one. */
export function insertAfterItem(anchor: ts.Node, items: string[]): TextEdit[] {
  const file = anchor.getSourceFile();
  const { newline } = styleOf(file);
  if (!startsLine(anchor)) return [insertAt(anchor.end, items.map((item) => `, ${item}`).join(''))];

  const lines = items.map((item) => newline + indentOf(anchor) + item).join(',');
  // A comment at the end of the anchor's line stays with the anchor.
  const hasComma = file.text[anchor.end] === ',';
  const afterAnchor = anchor.end + Number(hasComma);
  const lineEnd = ts.getTrailingCommentRanges(file.text, afterAnchor)?.at(-1)?.end ?? afterAnchor;
  if (hasComma) return [insertAt(lineEnd, `${lines},`)];
  const isCommaLater = /^\s*,/.test(file.text.slice(lineEnd, lineEnd + 200));
  if (lineEnd === anchor.end || isCommaLater) return [insertAt(anchor.end, `,${lines}`)];
  return [insertAt(anchor.end, ','), insertAt(lineEnd, lines)];
}

export function appendArguments(call: ts.CallExpression | ts.NewExpression, items: string[]): TextEdit[] {
  const last = call.arguments?.at(-1);
  if (last) return insertAfterItem(last, items);
  return [
    call.arguments ? insertAt(call.arguments.pos, items.join(', ')) : insertAt(call.end, `(${items.join(', ')})`),
  ];
}

export function appendProperties(object: ts.ObjectLiteralExpression, properties: string[]): TextEdit[] {
  const last = object.properties.at(-1);
  return last ? insertAfterItem(last, properties) : [insertAt(object.properties.pos, ` ${properties.join(', ')} `)];
}

/** Removes a property that is not its object's only one, with its comma. */
export function removeProperty(property: ts.ObjectLiteralElementLike): TextEdit {
  const { properties } = property.parent as ts.ObjectLiteralExpression;
  const index = properties.indexOf(property);
  const previous = properties[index - 1];
  if (previous) return { start: previous.end, end: property.end, text: '' };
  return { start: property.getStart(), end: properties[index + 1]?.getStart() ?? property.end, text: '' };
}
