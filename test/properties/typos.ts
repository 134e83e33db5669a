import fc from 'fast-check';

const PIECES = [..."(){}[]`'.!,;\n", '?.', '...', '/*', '//', '=>', 'await ', '${', '用😀', ' as any'];

/** A slip that fits any text. `place` is in thousandths of the text's length. */
export const typo = fc.noBias(
  fc.record({
    kind: fc.constantFrom('delete', 'add', 'copy', 'cut short'),
    place: fc.nat(999),
    length: fc.integer({ min: 1, max: 20 }),
    piece: fc.constantFrom(...PIECES),
  }),
);

type Typo = typeof typo extends fc.Arbitrary<infer T> ? T : never;

/** The text as it might be in the middle of typing: cut short, or with a piece deleted, copied or added. */
export function withTypo(text: string, { kind, place, length, piece }: Typo): string {
  // The first lines hold the client, without which nothing would be judged.
  const from = text.indexOf('\n\n') + 1;
  const at = from + Math.floor(((text.length - from) * place) / 1000);
  const rest = text.slice(at);
  const endings = {
    delete: rest.slice(length),
    add: piece + rest,
    copy: rest.slice(0, length) + rest,
    'cut short': '',
  };
  return text.slice(0, at) + endings[kind];
}
