import { ts } from 'ts-morph';
import type { InlayHint } from 'vscode-languageserver';
import type { Checked } from '../linter/finding';
import { messages } from '../messages';
import type { Expiry } from '../model/operation';
import { Lines } from '../syntax/lines';
import { contains } from '../syntax/nodes';
import { type Span, spanOf } from '../syntax/span';
import { toRange } from './convert';

/** Each known TTL in plain units, after the expression that gives it. */
export function inlayHintsIn({ text, operations }: Checked, visible: Span): InlayHint[] {
  const lines = new Lines(text);
  const hints = new Map<ts.Node, InlayHint>();
  for (const call of operations) {
    const { expiry } = call;
    if (expiry?.seconds === undefined || !Number.isFinite(expiry.seconds)) continue;
    const given = expiry.passed?.node ?? expiry.argument.node;
    // A TTL that a wrapper chooses is shown after its call.
    const node = contains(call.node, given) ? given : call.via.length > 0 ? call.node : call.node.arguments.at(-1);
    if (!node || node.end < visible.start || node.end > visible.end || isObvious(expiry, node)) continue;
    if (node === call.node && !call.keys.some((key) => contains(node, key.node))) continue;
    const label = messages().editor.ttlHint({ seconds: expiry.seconds });
    hints.set(node, { position: toRange(lines, spanOf(node)).end, label, paddingLeft: true });
  }
  return [...hints.values()];
}

/** A plain number needs no hint until a larger unit would fit it. */
function isObvious({ kind, passed }: Expiry, node: ts.Node): boolean {
  const unit = passed?.secondsPerUnit ?? (kind === 'PX' ? 0.001 : 1);
  return ts.isNumericLiteral(node) && unit <= 1 && Number(node.text) <= (unit < 1 ? 1000 : 60);
}
