import type { Project } from '../project/project';
import { applyEdits, type TextEdit } from './edit';

/** A file's text with a fix's edits made. Everything that shows or writes a fix goes through here. */
export function applyFix(_project: Project, _file: string, text: string, edits: TextEdit[]): Promise<string> {
  return Promise.resolve(applyEdits(text, edits));
}
