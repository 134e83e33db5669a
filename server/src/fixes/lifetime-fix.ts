import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { isProvedCache } from '../patterns/caching/proved-caches';
import type { TextEdit } from './edits/edit';
import { type Fix, manualFix, unsafeFix } from './fix';

/** A fix that changes how long a key lives. That is the author's choice, unless the key is a proved cache. */
export function lifetimeFix(
  context: SourceContext,
  call: Operation,
  title: string,
  edits: TextEdit[] | undefined,
): Fix | undefined {
  return edits && (isProvedCache(context, call) ? unsafeFix : manualFix)(title, edits);
}
