import { ts } from 'ts-morph';
import { type Mention, mentionsIn } from '../../keyspace/mentions';
import { placeOf } from '../../keyspace/rename';
import { Lines } from '../../syntax/lines';
import { calledName, findAll, isInvocation } from '../../syntax/nodes';
import { type FilePlace, textSpanOf } from '../../syntax/span';
import { isSourcePath } from '../../workspace/paths';
import type { Renaming } from './renaming';

const RUNS_CLI = /(?:redis|valkey)-cli/;
const DATA_FILE = /\.(?:jsonc?|ya?ml|toml|lock|html|s?css|svg)$/;
const JOINS_WITH_COLON = /['"]:['"]|\}:[{$]|%[sv]:%|\$\w+:[$*]/;
const IMAGE_NAME = /^\s*(?:(?:- )?image:|FROM) +['"]?[\w./:-]*$/;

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
      (each) => !each.isBare || !isSourcePath(file) || isWholeKey(entry.id, each) || isQuoted(text, each),
    );
    if (mentions.length === 0) continue;
    const tree = isSourcePath(file) ? project.tree(file) : undefined;
    const tokens = textsIn(tree);
    const stray = mentions.find((mention) => {
      if (!tree) return mayBeKeyText(file, text, mention);
      // Outside a literal it is a name or a comment.
      const token = tokens.find((each) => mention.end <= each.end && each.getStart() <= mention.start);
      if (!token || known.has(placeOf({ file, start: textSpanOf(token).start })) || isModuleName(token)) return false;
      return !mention.isBare || mayBeKeyWord(renaming, token, mention);
    });
    if (stray) return { file, ...new Lines(text).placeOf(stray.start) };
  }
  return undefined;
}

/** In a file that is not parsed, the word alone counts when the file talks to Redis, or adds a colon itself. */
function mayBeKeyText(file: string, text: string, mention: Mention): boolean {
  const before = text.slice(text.lastIndexOf('\n', mention.start) + 1, mention.start);
  if (IMAGE_NAME.test(before)) return false;
  if (file.endsWith('/package.json')) {
    const isName = /^[^"\n]*"\s*:/.test(text.slice(mention.end));
    return !isName && (!mention.isBare || RUNS_CLI.test(text));
  }
  if (!mention.isBare || RUNS_CLI.test(text)) return true;
  if (!DATA_FILE.test(file) && isQuoted(text, mention) && JOINS_WITH_COLON.test(text)) return true;
  // Data sends no command, so there only a whole value counts.
  const isValue = isQuoted(text, mention) || /[:=] *$/.test(before);
  return /redis|valkey/i.test(file + text) && (isValue || !DATA_FILE.test(file));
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
