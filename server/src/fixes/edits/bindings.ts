import { ts } from 'ts-morph';
import { usesOf } from '../../flow/destinations';
import { contains } from '../../syntax/nodes';

/** The code of a name or a pattern, with only the names that have a use that `counts`. It is empty when none has. */
export function narrowBinding(whole: ts.BindingName, counts: (use: ts.Identifier) => boolean): string {
  const narrow = (name: ts.BindingName): string => {
    // A default may use an earlier name of the pattern.
    if (ts.isIdentifier(name)) return usesOf(name).some((use) => counts(use) || contains(whole, use)) ? name.text : '';
    const elements: readonly ts.ArrayBindingElement[] = name.elements;
    const kept = elements.map((element) => (ts.isBindingElement(element) ? narrowElement(element) : ''));
    if (kept.every((code) => code === '')) return '';
    if (elements.every((element, at) => kept[at] === element.getText())) return name.getText();
    if (ts.isArrayBindingPattern(name)) return `[${kept.join(', ').replace(/[, ]+$/, '')}]`;
    // The other names decide what the rest holds.
    const keepsRest = name.elements.some((element, at) => element.dotDotDotToken && kept[at]);
    return keepsRest ? name.getText() : `{ ${kept.filter(Boolean).join(', ')} }`;
  };
  const narrowElement = (element: ts.BindingElement): string => {
    const { text } = element.getSourceFile();
    const code = narrow(element.name);
    return (
      code && text.slice(element.getStart(), element.name.getStart()) + code + text.slice(element.name.end, element.end)
    );
  };
  return narrow(whole);
}
