import { ts } from 'ts-morph';
import { isRepeatable } from '../../flow/certainty';
import type { Operation } from '../../model/operation';
import { contains, isAccess } from '../../syntax/nodes';
import type { Span } from '../../syntax/span';
import { commentsIn } from './comments';
import { insertAt, replace, type TextEdit } from './edit';
import { indentOf, startsLine, styleOf } from './style';

/** Makes a call send another command, by its method's name. */
export function renameMethod(call: Operation, command: string): TextEdit {
  const method = call.client.dialect.method(command);
  const isQuoted = ts.isStringLiteralLike(call.name);
  return replace(call.name, isQuoted ? styleOf(call.node.getSourceFile()).quote(method) : method);
}

/** Turns `client.method(args)` into `helper(client, args)`. */
export function callThroughHelper(call: Operation, helper: string): TextEdit[] | undefined {
  const { node, receiver } = call;
  const between: Span = { start: receiver.end, end: node.arguments.pos };
  const separator = node.arguments.length === 0 ? '' : argumentBreak(node) ? ',' : ', ';
  return withClientFirst(call, helper, [{ ...between, text: separator + carriedComments(node, between) }]);
}

/** Turns a call into `helper(client, ...kept)`. The rest of its arguments go, with any brackets and dots round `kept`. */
export function passToHelper(call: Operation, helper: string, kept: ts.Expression[]): TextEdit[] | undefined {
  const { node, receiver } = call;
  if (!kept.every((argument) => contains(node, argument))) return undefined;
  const gaps = [receiver, ...kept].map((before, index) => {
    const next = kept[index];
    const gap = { start: before.end, end: next?.getStart() ?? node.end };
    const comments = carriedComments(node, gap);
    if (next) return { ...gap, text: `,${argumentBreak(node) || ' '}${comments}` };
    const closing = argumentBreak(node) ? /,?\s*\)$/.exec(node.getText())?.[0] : undefined;
    return { ...gap, text: `${comments && ` ${comments}`}${closing ?? ')'}` };
  });
  return withClientFirst(call, helper, gaps);
}

/** A call's type arguments as written, for a helper that takes the same ones. */
export function typeArgumentsOf({ node }: Operation): string {
  return node.typeArguments ? `<${node.typeArguments.map((type) => type.getText()).join(', ')}>` : '';
}

/** The line break and indentation before each argument, in a call that has them on lines of their own. */
function argumentBreak(call: ts.CallExpression): string {
  const [first] = call.arguments;
  return first && startsLine(first) ? styleOf(call.getSourceFile()).newline + indentOf(first) : '';
}

function withClientFirst(call: Operation, helper: string, argumentEdits: TextEdit[]): TextEdit[] | undefined {
  const { node, receiver } = call;
  if (!isAccess(node.expression)) return undefined;
  const edits = [
    receiver.kind === ts.SyntaxKind.SuperKeyword
      ? replace(receiver, `${helper}(${argumentBreak(node)}this`)
      : insertAt(receiver.getStart(), `${helper}(${argumentBreak(node)}`),
    ...argumentEdits,
  ];
  if (!ts.isOptionalChain(node)) return edits;

  // `client?.keys(p)` skips the call, and the rest of its chain, when there is no client.
  const continuesChain = ts.isOptionalChain(node.parent) && node.parent.expression === node;
  if (!isRepeatable(receiver) || continuesChain) return undefined;
  const needsParentheses =
    ts.isExpression(node.parent) && !ts.isParenthesizedExpression(node.parent) && !ts.isArrowFunction(node.parent);
  const [open, close] = needsParentheses ? ['(', ')'] : ['', ''];
  return [
    insertAt(node.getStart(), `${open}${receiver.getText()} ? `),
    ...edits,
    insertAt(node.end, ` : undefined${close}`),
  ];
}

/** The comments of a span that is being replaced, as code to put among the arguments of a call. */
export function carriedComments(within: ts.Node, span: Span, kept = ''): string {
  const file = within.getSourceFile();
  const { newline, indent } = styleOf(file);
  return commentsIn(within, span)
    .map(({ start, end }) => file.text.slice(start, end))
    .filter((text) => !kept.includes(text))
    .map((text) => text + (text.startsWith('//') ? newline + indentOf(within) + indent : ' '))
    .join('');
}

/** An edit with the comments that it would drop put in front of its text. */
export function withComments(within: ts.Node, edit: TextEdit): TextEdit {
  return { ...edit, text: carriedComments(within, edit, edit.text) + edit.text };
}
