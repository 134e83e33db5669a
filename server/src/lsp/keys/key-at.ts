import { ts } from 'ts-morph';
import { settingsFor } from '../../config/discover';
import { type KeyEntry, Keyspace } from '../../keyspace/keyspace';
import { Recogniser } from '../../model/recogniser';
import { keyspaceId } from '../../model/sameness';
import { partsOf } from '../../resolve/value';
import { findAll } from '../../syntax/nodes';
import { type Span, spanOf } from '../../syntax/span';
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
  return session.indexer.indexes.of(file).workspace?.keyspace;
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
    .filter((each) => holds(each.span) && keyspace.entryOf(each))
    .sort((a, b) => a.span.end - a.span.start - (b.span.end - b.span.start));
  const entry = use && keyspace.entryOf(use);
  return use && entry && { keyspace, entry, span: use.span, isInText: false };
}

/** The key that the call or the name at a place gives, wherever that is then used. */
export function keyBuiltAt(session: Session, { file, sources }: Analysis, offset: number): KeyAt | undefined {
  const { project } = session;
  const [keyspace, tree, found] = [keyspaceOf(session, file), project.tree(file), settingsFor(project, file, sources)];
  if (!keyspace || !tree || 'broken' in found) return undefined;
  const { evaluator } = new Recogniser(project, tree, found.settings);
  const isThere = (node: ts.Node): node is ts.Expression =>
    (ts.isCallExpression(node) || ts.isIdentifier(node)) && node.getStart() <= offset && offset <= node.end;
  for (const node of findAll(tree, isThere).reverse()) {
    const entries = keyspace.entriesWith(keyspaceId(partsOf(evaluator.evaluate(node))));
    const entry = entries.find(({ uses }) => uses.some((use) => use.file === file)) ?? entries[0];
    if (entry) return { keyspace, entry, span: spanOf(node), isInText: false };
  }
  return undefined;
}

/** Whether a place is worth waiting for the index: in a text, or in a call that sends a command. */
export function mayBeOnKey({ result }: Analysis, offset: number, line: string): boolean {
  if (result.status !== 'checked') return false;
  return /['"`]/.test(line) || result.operations.some(({ node }) => node.pos <= offset && offset <= node.end);
}
