import type { ts } from 'ts-morph';
import { harmToComments } from '../fixes/edits/comments';
import { usesShadowedGlobal } from '../fixes/edits/globals';
import type { Fix } from '../fixes/fix';
import type { Finding } from './finding';
import { isSoundPlace } from './half-typed';

const ADD_A_TTL = new Set(['require-ttl', 'no-ttl-overwrite']);

/** The conditions that hold for every fix. Gives the fix as it may be offered: unchanged, less trusted, or not at all. */
export function vetFix(file: ts.SourceFile, fix: Fix, { rule, calls }: Finding): Fix | undefined {
  // A client with callbacks, which is node-redis 3, gets no fix but Add TTL.
  if (!ADD_A_TTL.has(rule) && calls.some(({ client }) => !client.dialect.returnsPromises)) return undefined;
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
