import { applyEdits } from '../../server/src/fixes/edits/edit';
import { lintText } from '../support/lint';

/** The text with each recognised call's name between « and ». */
export function markCalls(marked: string, setting = {}) {
  const text = marked.replace(/[«»]/g, '');
  const marks = lintText(text, setting).calls.flatMap(({ name }) => [
    { start: name.getStart(), end: name.getStart(), text: '«' },
    { start: name.end, end: name.end, text: '»' },
  ]);
  return applyEdits(text, marks);
}
