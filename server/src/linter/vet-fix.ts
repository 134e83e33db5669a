import type { ts } from 'ts-morph';
import { harmToComments } from '../fixes/edits/comments';
import { usesShadowedGlobal } from '../fixes/edits/globals';
import type { Fix } from '../fixes/fix';
import { mayTouch } from '../fixes/safety';
import type { Finding } from './finding';
import { isSoundPlace } from './half-typed';

/** The conditions that hold for every fix. Gives the fix as it may be offered: unchanged, less trusted, or not at all. */
export function vetFix(file: ts.SourceFile, fix: Fix, { calls }: Finding): Fix | undefined {
  const addsTtl = fix.expiringKeys !== undefined;
  if (!addsTtl && !calls.every((call) => mayTouch(call, 'text'))) return undefined;
  if (!fix.edits.every((edit) => isSoundPlace(file, edit))) return undefined;
  if (usesShadowedGlobal(file, fix.edits)) return undefined;
  switch (harmToComments(file, fix.edits)) {
    case 'drops':
      return undefined;
    case 'breaks directive':
    case 'orphans':
      return { ...fix, safe: false, isManual: true };
    case 'detaches':
      return { ...fix, safe: false };
    default:
      return fix;
  }
}
