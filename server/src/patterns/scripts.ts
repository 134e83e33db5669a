import type { ts } from 'ts-morph';
import { perAnalysis } from '../model/context';
import type { Operation } from '../model/operation';
import { readScriptText, type ScriptText } from '../model/scripts/text';

/** A place that gives a script's text or its keys: a call that runs it, or its definition. */
export interface ScriptUse {
  text: ScriptText;
  /** Where a finding stands when the text is in another file. */
  node: ts.Node;
  call?: Operation;
  /** False when the text is judged at its definition. */
  givesText: boolean;
  /** The number of keys, where this place decides it. */
  keyCount: number | undefined;
}

export const scriptUses = perAnalysis(({ file, operations, usage }): ScriptUse[] => [
  ...usage.scripts.in(file).flatMap(({ node, source, keyCount }) => {
    const text = node.getSourceFile() === file ? readScriptText(source) : undefined;
    return text
      ? [{ text, node: source.node.getSourceFile() === file ? source.node : node, givesText: true, keyCount }]
      : [];
  }),
  ...operations.flatMap((call) => {
    const { text, definition, keyCount } = call.script ?? {};
    const decidesCount = definition?.keyCount === undefined;
    return text
      ? [{ text, node: call.name, call, givesText: !definition, keyCount: decidesCount ? keyCount : undefined }]
      : [];
  }),
]);
