import type { TextEdit } from './edits/edit';

/**
 * Every safe fix. Each rewrites one statement, or two that touch, with the commands and methods that they already use.
 * It adds no declaration or import, changes no branch taken and no stored byte, and makes nothing run that did not.
 */
export const SAFE_FIXES = ['set-with-expire', 'flush-async'] as const;

export type SafeFixName = (typeof SAFE_FIXES)[number];

export interface Fix {
  title: string;
  /** Applied on save and by `--fix`. Only `safeFix` makes one. */
  safe: boolean;
  /** Offered only one at a time, in the editor, because it needs the author's intent. */
  isManual?: boolean;
  /** Moves the command into a helper, where no rule sees its keys or its reply. */
  hidesCommand?: boolean;
  /** The shapes of the keys that it gives a TTL, for the summary of a bulk fix. */
  expiringKeys?: string[];
  edits: TextEdit[];
}

export function safeFix(name: SafeFixName, title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: SAFE_FIXES.includes(name), edits };
}

/** May use another command, add a helper or change stored bytes, but keeps the program's results and its data. */
export function unsafeFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, edits };
}

export function hidingFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, hidesCommand: true, edits };
}

export function manualFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, isManual: true, edits };
}
