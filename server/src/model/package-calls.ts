import { ts } from 'ts-morph';
import { Evaluator } from '../resolve/evaluator';
import type { External, Resolver } from '../resolve/resolved';
import type { Invocation } from '../syntax/nodes';
import { splitSpecifier } from '../workspace/manifest';
import { packageName } from '../workspace/versions';
import { Handles } from './handles';
import type { Links } from './links';

/** What an analysis of one file asks its questions with. */
export interface Lookups {
  file: ts.SourceFile;
  /** Trusts annotations. */
  resolver: Resolver;
  evaluator: Evaluator;
  handles: Handles;
  links: Links;
}

/** A call of something that a package exports. */
export interface PackageCall {
  modules: string[];
  path: RegExp;
}

export function entryFor<T extends PackageCall>(
  { resolver, handles }: Lookups,
  node: Invocation,
  entries: T[],
): T | undefined {
  const [callee] = resolver.valueOf(node.expression);
  if (callee?.kind !== 'external') return undefined;
  const path = handles.positionOf(callee).path + (ts.isNewExpression(node) ? '#' : '()');
  return entries.find((entry) => entry.modules.includes(moduleOf(resolver, callee)) && entry.path.test(path));
}

/** What was imported, by the package's own name even when it is installed under another. */
export function moduleOf({ project }: Resolver, { importer, specifier }: External): string {
  const { subpath } = splitSpecifier(specifier);
  return packageName(project, importer, specifier) + (subpath && `/${subpath}`);
}
