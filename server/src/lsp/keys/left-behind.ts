import { ts } from 'ts-morph';
import type { KeyUse } from '../../keyspace/key-use';
import { type KeyEntry, Keyspace } from '../../keyspace/keyspace';
import { type KeyEdit, placeOf } from '../../keyspace/rename';
import { soleDeclaration } from '../../resolve/definitions';
import { createResolver, NOTHING_OUTSIDE } from '../../resolve/resolver';
import { calledName, contains, declaredName, findAll, isFunction, isInvocation, wrapped } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { textSpanOf } from '../../syntax/span';
import { useOf } from '../../syntax/variables';
import { Project } from '../../workspace/project';

/** What takes a key's text apart or puts it together, and so follows the key. */
const WORKS_ON_KEYS = /key|^(?:join|push|concat|replace|replaceAll|startsWith|endsWith|includes|split)$/i;

/**
 * A place outside the keyspace's sight that a rename would break: one that spells the old text out,
 * as `key.replace('shop:user:', '')` and a type do, or that hands a renamed constant to something else than Redis.
 */
export function leftBehind(
  project: Project,
  files: string[],
  keyspace: Keyspace,
  entry: KeyEntry,
  edits: KeyEdit[],
): ts.Node | undefined {
  const literals = [...entry.uses, ...keyspace.searches].flatMap((use) => use.literals);
  const changed = literals.filter(({ file, start, end }) =>
    edits.some((edit) => edit.file === file && start <= edit.start && edit.end <= end),
  );
  const tokens = changed.flatMap(({ file, start }) =>
    textsIn(project.tree(file)).filter((token) => textSpanOf(token).start === start),
  );
  const treesWith = (word: string): ts.SourceFile[] =>
    files
      .filter((file) => project.inPassing(file, () => project.text(file)?.includes(word)))
      .flatMap((file) => project.tree(file) ?? []);
  const known = new Set(
    [...keyspace.entries.flatMap(({ uses }) => uses), ...keyspace.searches].flatMap((use) => use.literals.map(placeOf)),
  );

  for (const text of new Set(tokens.map((token) => token.text))) {
    const isCopy = (token: ts.LiteralLikeNode): boolean => {
      const file = token.getSourceFile().fileName;
      if (known.has(placeOf({ file, start: textSpanOf(token).start }))) return false;
      if (ts.isRegularExpressionLiteral(token)) return text.includes(':') && token.text.includes(text);
      // A bare word is anywhere, so it counts only as a type beside the key.
      const isNear = entry.uses.some((use) => [use, ...use.via].some((place) => place.file === file));
      return token.text === text && (text.includes(':') || (isNear && ts.isLiteralTypeNode(token.parent)));
    };
    const copy = treesWith(text).flatMap(textsIn).find(isCopy);
    if (copy) return copy;
  }

  const resolver = createResolver(
    { project, outside: NOTHING_OUTSIDE, isOpaque: () => false, isAlike: () => false },
    'annotations',
  );
  const constants = new Set(tokens.map((token) => wrapped(token as ts.StringLiteral).parent));
  for (const constant of constants) {
    const name = declaredName(constant);
    const mentions = name === undefined ? [] : treesWith(name).flatMap((tree) => identifiersNamed(tree, name));
    const uses = mentions.map(useOf);
    const foreign = uses.find((use) => goesElsewhere(keyspace, use) && soleDeclaration(resolver, use) === constant);
    if (foreign) return foreign;
  }
  return undefined;
}

function textsIn(tree: ts.SourceFile | undefined): ts.LiteralLikeNode[] {
  const isText = (node: ts.Node): node is ts.LiteralLikeNode =>
    ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node) || ts.isRegularExpressionLiteral(node);
  return tree ? findAll(tree, isText) : [];
}

/** Whether a name is part of an argument that is no key. */
function goesElsewhere(keyspace: Keyspace, use: ts.Node): boolean {
  const isKey = ({ span }: KeyUse): boolean => span.start <= use.getStart() && use.end <= span.end;
  const call = ts.findAncestor(use, (node) => (isFunction(node) ? 'quit' : isInvocation(node)));
  if (!call || !isInvocation(call) || contains(call.expression, use) || WORKS_ON_KEYS.test(calledName(call)))
    return false;
  const uses = keyspace.everyUseIn(use.getSourceFile().fileName);
  // Through a wrapper, the key may be made of any argument.
  return !uses.some((each) => isKey(each) || (each.via.length > 0 && each.name.end === call.expression.end));
}
