import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyEdits, insertAt } from '../../server/src/fixes/edits/edit';
import { mergeFixes } from '../../server/src/fixes/edits/merge';
import { changesBetween } from '../../server/src/lsp/changes';

it('finds edits that give the new text, and split no character or line end', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', '😀', '😁', '🨀') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const edits = changesBetween(before, after);
      expect(applyEdits(before, edits)).toBe(after);
      for (const offset of edits.flatMap(({ start, end }) => [start, end]))
        expect(before.slice(0, offset)).not.toMatch(/[\r\uD800-\uDBFF]$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

const merged = (...edits) => applyEdits('x;', mergeFixes(edits.map((edit) => ({ edits: [edit] }))).edits);

it('inserts functions at one place in order, and a shared one once', () => {
  const [a, b] = ['\n\nfunction a() {}\n', '\n\nconst b = () => 1;\n'];
  expect(merged(insertAt(2, a), insertAt(2, b), insertAt(2, a))).toBe('x;\n\nfunction a() {}\n\nconst b = () => 1;\n');
});

it.each([
  insertAt(2, '\nfunction a(id) {}'),
  insertAt(0, 'function a() {}\n'),
  insertAt(2, '\nconst b = run(() => a());'),
  { start: 1, end: 2, text: '' },
])('leaves %j for a later pass', (edit) => {
  expect(merged(insertAt(2, '\nfunction a() {}'), edit)).toBe('x;\nfunction a() {}');
});
