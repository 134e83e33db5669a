import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  InsertTextFormat,
  type Position,
} from 'vscode-languageserver';
import { factsOf } from '../../commands/table';
import { escapeTemplateText, escapeText } from '../../fixes/edits/style';
import type { KeyLiteral } from '../../keyspace/key-use';
import type { KeyEntry } from '../../keyspace/keyspace';
import { compareRedis, type Redis } from '../../keyspace/redis';
import { messages } from '../../messages';
import { printable } from '../../messages/wording';
import { redisOf } from '../../model/redis-of';
import { literalsOf } from '../../patterns/keys/key-literals';
import type { Analysis, Session } from '../session';
import { keyspaceOf } from './key-at';

const MAX_ITEMS = 300;
const IN_TEXT = /(['"`])([^'"`]*)$/;
const PART = /<([^<>]*)>/g;

/** It is cheap, since every keystroke may ask. */
export function mayBeTypingKey(document: Analysis['document'], end: Position): boolean {
  return IN_TEXT.test(document.getText({ start: { line: end.line, character: 0 }, end }));
}

/** The known keys, for a cursor in a plain literal that ends a command's key. */
export function keyCompletions(
  session: Session,
  { file, document, result }: Analysis,
  position: Position,
  hasTabStops: boolean,
): CompletionList | undefined {
  if (result.status !== 'checked' || !result.context) return undefined;
  const offset = document.offsetAt(position);
  const isTyped = ({ file: home, start, end }: KeyLiteral): boolean =>
    home === file && start <= offset && offset <= end;
  const operation = result.operations.find(
    ({ node, keys }) => node.pos <= offset && offset <= node.end && keys.flatMap(literalsOf).some(isTyped),
  );
  const key = operation?.keys.find((each) => literalsOf(each).some(isTyped));
  const literal = key && literalsOf(key).find(isTyped);
  const quote = literal && result.text[literal.start - 1];
  if (!operation || !key || !literal || quote !== result.text[literal.end] || quote === '}') return undefined;

  // A wrapper may put a prefix before what is typed.
  const prefix = key.parts
    .map((part) => (typeof part === 'string' ? part : '\0'))
    .join('')
    .slice(0, literal.at);
  const typed = result.text.slice(literal.start, offset).toLowerCase();
  const fitting = (keyspaceOf(session, file)?.entries ?? []).filter(
    ({ shape, uses }) =>
      shape.startsWith(prefix) &&
      shape.toLowerCase().includes(typed) &&
      !uses.every(({ literals }) => literals.some(isTyped)),
  );
  const entries = keysOn(redisOf(result.context.usage, operation.client), fitting);
  const range = { start: document.positionAt(literal.start - 1), end: document.positionAt(literal.end + 1) };
  const items = entries.slice(0, MAX_ITEMS).map((entry): CompletionItem => {
    const rest = entry.shape.slice(prefix.length);
    return {
      label: printable(rest),
      kind: CompletionItemKind.Constant,
      detail: [entry.type, messages().keyspace.lifetime(entry)].filter(Boolean).join(', '),
      filterText: `${quote}${rest}`,
      sortText: `${Number(entry.type !== factsOf(operation.command).type)}${rest}`,
      insertTextFormat: hasTabStops ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      textEdit: { range, newText: keyCode(rest, entry.id.slice(prefix.length), quote ?? "'", hasTabStops) },
    };
  });
  return { items, isIncomplete: entries.length > MAX_ITEMS };
}

/** The keys that may be on a Redis, each once. One that is known to be there stands for its look-alikes. */
function keysOn(redis: Redis, entries: KeyEntry[]): KeyEntry[] {
  const byId = new Map<string, KeyEntry>();
  for (const entry of entries) {
    const answers = entry.uses.map((use) => compareRedis(redis, use.redis));
    if (answers.includes('same') || (answers.includes('maybe') && !byId.has(entry.id))) byId.set(entry.id, entry);
  }
  return [...byId.values()];
}

function keyCode(shape: string, id: string, quote: string, hasTabStops: boolean): string {
  const names = Array.from(shape.matchAll(PART), ([, name = '']) => (/^[\w$]+$/.test(name) ? name : 'value'));
  const runs = id.split('\0');
  const mark = runs.length > 1 ? '`' : quote;
  const plain = (code: string): string => (hasTabStops ? code.replace(/[$\\}]/g, '\\$&') : code);
  const pieces = runs.map((run, index) => {
    const text = plain(mark === '`' ? escapeTemplateText(run) : escapeText(run).replaceAll(mark, `\\${mark}`));
    if (index === 0) return text;
    const name = plain(names[index - 1] ?? 'value');
    return `${plain('${')}${hasTabStops ? `\${${index}:${name}}` : name}${plain('}')}${text}`;
  });
  return mark + pieces.join('') + mark;
}
