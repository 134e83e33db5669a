import type { ts } from 'ts-morph';
import { harmToComments } from '../fixes/edits/comments';
import { usesShadowedGlobal } from '../fixes/edits/globals';
import { importFrom } from '../fixes/edits/imports';
import type { Fix } from '../fixes/fix';
import { mayTouch } from '../fixes/safety';
import type { Operation } from '../model/operation';
import { isSoundPlace } from '../syntax/half-typed';
import type { Finding } from './finding';

/** The conditions that hold for every fix. Gives the fix as it may be offered: unchanged, less trusted, or not at all. */
export function vetFix(file: ts.SourceFile, written: Fix, { calls }: Finding): Fix | undefined {
  const fix = withImport(written, calls[0]);
  if (!fix) return undefined;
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

/** Adds the import of the enum in which a client spells its options. */
function withImport(fix: Fix, call: Operation | undefined): Fix | undefined {
  const name = call?.client.dialect.ownOptions?.enumName;
  if (!call || !name || !fix.edits.some(({ text }) => text.includes(`: ${name}.`))) return fix;
  const edits = importFrom(call.client, name, call.node);
  // The file's own package may not depend on the client's.
  const isInReach = call.node.getSourceFile().text.includes(call.client.package);
  return edits && { ...fix, safe: fix.safe && isInReach, edits: [...fix.edits, ...edits] };
}
