import type { TextEdit } from './edits/edit';

export interface Fix {
  title: string;
  /** A safe fix changes nothing but the fault, for every value that the code can get. See `safety.ts`. */
  safe: boolean;
  /** Offered only one at a time, in the editor, because it could lose data or repeat an effect. */
  isManual?: boolean;
  /** Moves the command into a helper, where no rule sees its keys or its reply. */
  hidesCommand?: boolean;
  /** The shapes of the keys that it gives a TTL, for the summary of a bulk fix. */
  expiringKeys?: string[];
  edits: TextEdit[];
}

export function safeFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: true, edits };
}

export function unsafeFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, edits };
}

export function hidingFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, hidesCommand: true, edits };
}

export function manualFix(title: string, edits: TextEdit[] | undefined): Fix | undefined {
  return edits && { title, safe: false, isManual: true, edits };
}
