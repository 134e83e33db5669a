import { ts } from 'ts-morph';
import { Lines, type Place } from './lines';
import { perNode } from './nodes';

/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}

export function spanOf(node: ts.Node): Span {
  return { start: node.getStart(), end: node.end };
}

export interface FilePlace extends Place {
  file: string;
}

export function placeIn(file: ts.SourceFile, offset: number): FilePlace {
  return { file: file.fileName, ...linesOf(file).placeOf(offset) };
}

const linesOf = perNode((file: ts.SourceFile) => new Lines(file.text));

/** Another place that has a part in a finding. */
export interface Related extends FilePlace {
  message: string;
}

/** What stands between a literal's quotes, or between the holes of a template. */
export function textSpanOf(literal: ts.LiteralLikeNode): Span {
  const closing = ts.isTemplateHead(literal) || ts.isTemplateMiddle(literal) ? 2 : 1;
  return { start: literal.getStart() + 1, end: literal.end - closing };
}
