import type { ts } from 'ts-morph';
import { type CommentHarm, harmToComments } from '../fixes/edits/comments';
import type { TextEdit } from '../fixes/edits/edit';
import { usesShadowedGlobal } from '../fixes/edits/globals';
import { importFrom } from '../fixes/edits/imports';
import type { Fix } from '../fixes/fix';
import { mayTouch } from '../fixes/safety';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { mayBeStandIn } from '../patterns/connections/stand-ins';
import { isReplacedMethod } from '../patterns/connections/stock-clients';
import { isSoundPlace } from '../syntax/half-typed';
import { isJavaScript } from '../syntax/nodes';
import { compilerOptionsFor } from '../workspace/tsconfig';
import type { Finding } from './finding';

/** Every copy of a key has the same fix, which edits them all. */
const harms = new WeakMap<TextEdit[], ReturnType<typeof harmOf>>();

/** The conditions that hold for every fix. Gives the fix as it may be offered: unchanged, less trusted, or not at all. */
export function vetFix(context: SourceContext, written: Fix, { calls }: Finding): Fix | undefined {
  const { file, usage } = context;
  // What the replacement makes of other arguments is not known.
  if (calls.some((call) => call.origin === 'direct' && isReplacedMethod(usage, call))) return undefined;
  const isClient = (call: Operation): boolean =>
    !!call.isCertain && (call.origin !== 'direct' || !mayBeStandIn(context, call));
  const isCertain = written.isManual || (calls.every(isClient) && !addsUntypedFunction(context, written));
  const fix = withImport(isCertain ? written : { ...written, safe: false, isManual: true }, calls[0]);
  if (!fix) return undefined;
  const addsTtl = fix.expiringKeys !== undefined;
  if (!addsTtl && !calls.every((call) => mayTouch(call, 'text'))) return undefined;
  if (!harms.has(fix.edits)) harms.set(fix.edits, harmOf(file, fix.edits));
  switch (harms.get(fix.edits)) {
    case 'breaks code':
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

/** JavaScript that the compiler checks needs types in comments, which no helper has. */
function addsUntypedFunction({ file, usage }: SourceContext, { edits }: Fix): boolean {
  if (!isJavaScript(file) || !edits.some(({ text }) => /\bfunction \w+\(\w/.test(text))) return false;
  const options = compilerOptionsFor(usage.resolver.project, file.fileName);
  return /^\s*\/\/\s*@ts-check\b/m.test(file.text) || options.some(({ checkJs }) => checkJs);
}

function harmOf(file: ts.SourceFile, edits: TextEdit[]): CommentHarm | 'breaks code' | undefined {
  const isSound = edits.every((edit) => isSoundPlace(file, edit)) && !usesShadowedGlobal(file, edits);
  return isSound && !dropsHandler(file, edits) ? harmToComments(file, edits) : 'breaks code';
}

/** Without its `.catch`, a failure that the code put up with would be thrown. */
function dropsHandler({ text: before }: ts.SourceFile, edits: TextEdit[]): boolean {
  const count = (texts: string[]): number => texts.join().match(/\.\s*(?:catch|finally)\s*\(/g)?.length ?? 0;
  return count(edits.map(({ text }) => text)) < count(edits.map(({ start, end }) => before.slice(start, end)));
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
