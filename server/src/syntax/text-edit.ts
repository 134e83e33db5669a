import { ts } from 'ts-morph';
import { Lines } from './lines';
import { LIST_METHODS } from './list-methods';
import { calleeName, contains, enclosingFunction, findAll, isAccess, methodCall, tokenAt, unwrap } from './nodes';
import { parseSource } from './parse';
import { isWrite } from './references';
import { sharedEnds } from './shared-ends';
import type { Span } from './span';
import { variableOf } from './variables';

/** How one text became another, by a change to one stretch of it. */
export interface Shift {
  /** In the old text. */
  changed: Span;
  /** Where an offset of the old text, outside the change, is now. */
  moved(offset: number): number;
  before: Lines;
  after: Lines;
}

/** An edit that most readers of a file need not know of. */
export interface LocalEdit extends Shift {
  /** The function whose inside changed, with no effect on the code round it. None when only comments and spaces did. */
  inside?: Span;
}

const ONLY_TRIVIA = /^(?:\s|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;
const JSDOC_TAG = /@\w+\s*(?:{[^\n]*})?\s*[[\w.$]*/g;

export function shiftBetween(before: string, after: string): Shift {
  const { head, tail } = sharedEnds(before, after);
  const changed = { start: head, end: before.length - tail };
  const moved = (offset: number): number => (offset >= changed.end ? offset + after.length - before.length : offset);
  return { changed, moved, before: new Lines(before), after: new Lines(after) };
}

/** Nothing when the edit may matter to any reader. */
export function localEdit(before: string, after: ts.SourceFile): LocalEdit | undefined {
  const edit = shiftBetween(before, after.text);
  const growth = after.text.length - before.length;
  const [head, end] = [edit.changed.start, edit.changed.end + growth];
  const old = ({ start, end: stop }: Span): string => before.slice(start, stop - growth);

  const node = tokenAt(after, head);
  const gap = { start: node.pos, end: node.getStart() };
  if (end <= gap.end && areAlikeGaps(before, gap.start, old(gap), after.text.slice(gap.start, gap.end))) return edit;

  for (let fn = enclosingFunction(node); fn; fn = enclosingFunction(fn)) {
    const body = fn.body && ts.isBlock(fn.body) ? { start: fn.body.getStart(), end: fn.body.end } : undefined;
    if (!body || head <= body.start || end >= body.end) continue;
    const effects = effectsOf(after.fileName, old(body));
    const isLocal = effects !== undefined && effects === effectsOf(after.fileName, fn.body?.getText() ?? '');
    return isLocal ? { ...edit, inside: { start: fn.pos, end: fn.end - growth } } : undefined;
  }
  return undefined;
}

/** A line break may end a statement, no space at all may join two tokens, and JSDoc may hold types. */
function areAlikeGaps(text: string, start: number, old: string, now: string): boolean {
  const isBetweenStatements = start === 0 || ';{}'.includes(text.charAt(start - 1));
  const form = (gap: string): string => (isBetweenStatements ? '' : `${gap === ''} ${/[\r\n]/.test(gap)}`);
  const meaning = (gap: string): string => `${form(gap)} ${gap.includes('/**') ? gap.match(JSDOC_TAG) : null}`;
  const isLast = start + old.length === text.length;
  return ONLY_TRIVIA.test(isLast ? `${old}\n` : old) && meaning(old) === meaning(now);
}

/** What a function's body writes or fills outside its own variables. Nothing when the text is not one whole body. */
function effectsOf(file: string, body: string): string | undefined {
  const [fn, ...others] = parseSource(file, `async function* body() ${body}`)?.statements ?? [];
  if (!fn || others.length > 0) return undefined;
  const isOuter = (node: ts.Expression): boolean => {
    const variable = variableOf(unwrap(node));
    return !variable || !contains(fn, variable);
  };
  const hasEffect = (node: ts.Node): node is ts.Node => {
    if (isAccess(node) || ts.isIdentifier(node)) return isWrite(node) && isOuter(node);
    const call = methodCall(node);
    return (
      calleeName(node) === 'Object.assign' ||
      (call !== undefined && LIST_METHODS.change.includes(call.name) && isOuter(call.receiver))
    );
  };
  return findAll(fn, hasEffect)
    .map((node) => node.getText())
    .join('\n');
}
