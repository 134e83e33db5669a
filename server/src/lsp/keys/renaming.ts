import type { ts } from 'ts-morph';
import type { KeyUse } from '../../keyspace/key-use';
import type { KeyEntry, Keyspace } from '../../keyspace/keyspace';
import type { Recogniser } from '../../model/recogniser';
import { callsInOrder, type Invocation, nameOfCall } from '../../syntax/nodes';
import { type FilePlace, placeIn, type Span } from '../../syntax/span';
import type { Project } from '../../workspace/project';

/** A rename that has been worked out, and has yet to be shown harmless. */
export interface Renaming {
  project: Project;
  recogniser: Recogniser;
  keyspace: Keyspace;
  entry: KeyEntry;
  newId: string;
  /** The words of the key's `id` that change. */
  words: Span[];
  /** The literals that are edited. */
  tokens: ts.LiteralLikeNode[];
  /** The workspace's files, of any kind, whose text passes a test. */
  filesWith: (test: (text: string) => boolean) => string[];
  textOf: (file: string) => string;
  isTest: (file: string) => boolean;
}

export function placeOfNode(node: ts.Node): FilePlace {
  return placeIn(node.getSourceFile(), node.getStart());
}

/** The calls that a use goes through, from its own down to the one that sends the command. */
export function callsOf(project: Project, use: KeyUse): Invocation[] {
  return [use, ...use.via].flatMap(({ file, line, column }) => {
    const tree = file.endsWith('.lua') ? undefined : project.tree(file);
    const isThere = (call: Invocation): boolean => {
      const place = placeOfNode(nameOfCall(call));
      return place.line === line && place.column === column;
    };
    return (tree && callsInOrder(tree).find(isThere)) ?? [];
  });
}
