import { type KeyEntry, Keyspace } from '../../keyspace/keyspace';
import type { Span } from '../../syntax/span';
import type { Analysis, Session } from '../session';

/** The key that a place in a file is part of. */
export interface KeyAt {
  keyspace: Keyspace;
  entry: KeyEntry;
  span: Span;
  /** True in the key's fixed text, and false in the code that gives it. */
  isInText: boolean;
}

export function keyspaceOf(session: Session, file: string): Keyspace | undefined {
  return session.surveyor.surveys.of(file).workspace?.keyspace;
}

/** A literal that several keys are made from, such as a prefix, is none of them. */
export function keyAt(session: Session, file: string, offset: number): KeyAt | undefined {
  const keyspace = keyspaceOf(session, file);
  if (!keyspace) return undefined;
  const holds = ({ start, end }: Span, margin = 0): boolean => start - margin <= offset && offset <= end + margin;
  const written = keyspace.literalsIn(file).filter(({ literal }) => holds(literal, 1));
  const [first] = written;
  if (first && written.every(({ entry }) => entry === first.entry))
    return { keyspace, entry: first.entry, span: first.literal, isInText: true };
  const [use] = keyspace
    .everyUseIn(file)
    .filter(({ span, id }) => holds(span) && keyspace.entry(id))
    .sort((a, b) => a.span.end - a.span.start - (b.span.end - b.span.start));
  const entry = keyspace.entry(use?.id);
  return use && entry && { keyspace, entry, span: use.span, isInText: false };
}

/** Whether a place is worth waiting for the survey: in a text, or in a call that sends a command. */
export function mayBeOnKey({ result }: Analysis, offset: number, line: string): boolean {
  if (result.status !== 'checked') return false;
  return /['"`]/.test(line) || result.operations.some(({ node }) => node.pos <= offset && offset <= node.end);
}
