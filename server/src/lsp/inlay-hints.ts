import { ts } from 'ts-morph';
import type { InlayHint } from 'vscode-languageserver';
import { isWrittenIn } from '../fixes/edits/options';
import type { Checked } from '../linter/finding';
import { messages } from '../messages';
import type { Expiry } from '../model/operation';
import { Lines } from '../syntax/lines';
import { type Span, spanOf } from '../syntax/span';
import { toRange } from './convert';

/** Each known TTL in plain units, after the expression that gives it. */
export function inlayHintsIn({ text, calls }: Checked, visible: Span): InlayHint[] {
  const lines = new Lines(text);
  return calls.flatMap((call) => {
    const { expiry } = call;
    if (expiry?.seconds === undefined || !Number.isFinite(expiry.seconds)) return [];
    const node = isWrittenIn(call, expiry.argument.node) ? expiry.argument.node : call.node.arguments.at(-1);
    if (!node || node.end < visible.start || node.end > visible.end || isObvious(expiry, node)) return [];
    return [
      {
        position: toRange(lines, spanOf(node)).end,
        label: messages().editor.duration({ seconds: expiry.seconds }),
        paddingLeft: true,
      },
    ];
  });
}

/** A plain number needs no hint until a larger unit would fit it. */
function isObvious({ kind }: Expiry, node: ts.Node): boolean {
  return ts.isNumericLiteral(node) && Number(node.text) <= (kind === 'PX' ? 1000 : 60);
}
