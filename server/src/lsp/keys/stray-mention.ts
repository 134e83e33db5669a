import { ts } from 'ts-morph';
import { type Mention, mentionsIn } from '../../keyspace/mentions';
import { placeOf } from '../../keyspace/rename';
import { Lines } from '../../syntax/lines';
import { calledName, findAll, isInvocation } from '../../syntax/nodes';
import { type FilePlace, textSpanOf } from '../../syntax/span';
import { isSourcePath } from '../../workspace/paths';
import type { Renaming } from './renaming';

export function textsIn(tree: ts.SourceFile | undefined): ts.LiteralLikeNode[] {
  const isText = (node: ts.Node): node is ts.LiteralLikeNode =>
    ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node) || ts.isRegularExpressionLiteral(node);
  return tree ? findAll(tree, isText) : [];
}

/** A place that spells the changed text out, and is neither renamed nor shown to be something else. */
export function strayMention(renaming: Renaming): FilePlace | undefined {
  const { project, keyspace, entry, words, filesWith, textOf } = renaming;
  const uses = [...keyspace.entries.flatMap((each) => each.uses), ...keyspace.searches];
  const known = new Set(uses.flatMap(({ literals }) => literals.map(placeOf)));

  for (const file of filesWith((text) => words.some(({ start, end }) => text.includes(entry.id.slice(start, end))))) {
    const text = textOf(file);
    const mentions = mentionsIn(text, entry.id, words).filter(
      (each) => !each.isBare || isWholeKey(entry.id, each) || isQuoted(text, each),
    );
    if (mentions.length === 0) continue;
    const tree = isSourcePath(file) ? project.tree(file) : undefined;
    const tokens = textsIn(tree);
    const stray = mentions.find((mention) => {
      if (!tree) return !mention.isBare || /redis|valkey/i.test(file + text);
      // Outside a literal it is a name or a comment.
      const token = tokens.find((each) => mention.end <= each.end && each.getStart() <= mention.start);
      if (!token || known.has(placeOf({ file, start: textSpanOf(token).start })) || isModuleName(token)) return false;
      return !mention.isBare || mayBeKeyWord(renaming, token, mention);
    });
    if (stray) return { file, ...new Lines(text).placeOf(stray.start) };
  }
  return undefined;
}

function isWholeKey(id: string, { start, end }: Mention): boolean {
  return id.length === end - start;
}

function isQuoted(text: string, { start, end }: Mention): boolean {
  return /['"`]/.test(text[start - 1] ?? '') && text[start - 1] === text[end];
}

function isModuleName({ parent }: ts.Node): boolean {
  return 'moduleSpecifier' in parent || (isInvocation(parent) && calledName(parent) === 'require');
}

/** A word alone is anywhere. It counts as a whole key, where an edited word is used alike, and where keys are put together. */
function mayBeKeyWord({ entry, tokens, isTest }: Renaming, token: ts.LiteralLikeNode, mention: Mention): boolean {
  const { parent } = token;
  const file = token.getSourceFile();
  if (isWholeKey(entry.id, mention))
    return isQuoted(file.text, mention) || ts.isRegularExpressionLiteral(token) || /redis|__key/i.test(token.text);
  if (/\bredis\.p?call\b/.test(token.text)) return true;
  const isAlike = ({ text, parent: other }: ts.LiteralLikeNode): boolean =>
    text === token.text &&
    (ts.isLiteralTypeNode(parent) ||
      (isInvocation(parent) && isInvocation(other) && calledName(parent) === calledName(other)));
  const isJoined = ts.isArrayLiteralExpression(parent) && /^\s*\.join\(\s*['"`]:/.test(file.text.slice(parent.end));
  // The keys of a test are not in the keyspace.
  const isTestConstant = ts.isVariableDeclaration(parent) && isTest(file.fileName) && /redis/i.test(file.text);
  return tokens.some(isAlike) || isJoined || isTestConstant;
}
