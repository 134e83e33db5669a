import type { ts } from 'ts-morph';

/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}

export function spanOf(node: ts.Node): Span {
  return { start: node.getStart(), end: node.end };
}
