import { ts } from 'ts-morph';
import type { KeyLiteral } from '../../keyspace/key-use';
import type { Key } from '../../model/operation';
import { partsOf, textOf, type Value } from '../../resolve/value';
import { wrapped } from '../../syntax/nodes';
import { textSpanOf } from '../../syntax/span';

const MAX_STEPS = 400;

/** Where the fixed text of a key is written. Text with escapes in it, and text that is worked out, is left out. */
export function literalsOf(key: Key): KeyLiteral[] {
  const literals: KeyLiteral[] = [];
  let [id, steps] = ['', 0];
  const visit = (value: Value): void => {
    if (value.kind === 'string' && value.operands && ++steps < MAX_STEPS) return value.operands.forEach(visit);
    const { node } = value;
    const text = textOf(value);
    const file = node.getSourceFile();
    const span = ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node) ? textSpanOf(node) : undefined;
    if (span && file.text.slice(span.start, span.end) === text) {
      const isBareWord = value !== key.value && /^[\p{L}\p{N}]+$/u.test(text) && isNamed(node);
      literals.push({ ...span, file: file.fileName, at: id.length, isBareWord });
    }
    for (const part of partsOf(value)) id += typeof part === 'string' ? part : id.endsWith('\0') ? '' : '\0';
  };
  visit(key.value);
  return literals;
}

function isNamed(node: ts.Expression): boolean {
  return (wrapped(node).parent as ts.VariableDeclaration).initializer === wrapped(node);
}
