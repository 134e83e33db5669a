import { ts } from 'ts-morph';
import { messages } from '../messages';
import type { Creation } from '../model/clients';
import type { ClientUses } from '../patterns/connections/client-uses';
import { variableOf } from '../syntax/variables';
import { commentsIn } from './edits/comments';
import { insertAt, type TextEdit } from './edits/edit';
import { insertStatementAfter } from './edits/statements';
import { styleOf } from './edits/style';
import { failureOf } from './failures';
import { type Fix, manualFix, unsafeFix } from './fix';
import { mayTouchCreation } from './safety';

export function listenerFix(creation: Creation, uses: ClientUses): Fix | undefined {
  const { node, connection } = creation;
  const title = messages().connections.addErrorListener;
  if (!mayTouchCreation(creation)) return undefined;
  const listener = `.on(${styleOf(node.getSourceFile()).quote('error')}, ${errorLogger(node, 'Redis connection error:')})`;
  const edits = listenAfter(node, listener) ?? [insertAt(node.end, (node.arguments ? '' : '()') + listener)];
  // With a listener in place, a `connect()` that fails does not reject, but tries again for ever.
  const keepsResults =
    connection.unheardError !== 'crashes' ||
    uses.methods.every((method) => method.name !== 'connect' || failureOf(method.node) === 'uncaught');
  return (keepsResults ? unsafeFix : manualFix)(title, edits);
}

/** A handler that logs the message alone: the error itself can hold a command's arguments, the password among them. */
export function errorLogger(place: ts.Node, label: string): string {
  const { quote, hasTypes } = styleOf(place.getSourceFile());
  return `(error${hasTypes ? ': Error' : ''}) => console.error(${quote(label)}, error.message)`;
}

/** Listens from the statement after the one that gives a client its variable. A declared type may have no `on`. */
function listenAfter({ parent }: ts.Expression, listener: string): TextEdit[] | undefined {
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name) || parent.type) return undefined;
  const statement = parent.parent.parent;
  return ts.isVariableStatement(statement) ? insertStatementAfter(statement, parent.name.text + listener) : undefined;
}

/** A supervisor may be counted on to start the process again. */
export function logInstead(thrown: ts.ThrowStatement): Fix | undefined {
  const { expression } = thrown;
  const parameter = variableOf(expression, ts.isParameter);
  const isError = parameter !== undefined && /^(?:Error|any)$/.test(parameter.type?.getText() ?? 'any');
  const [open, close] = isError ? ['', '.message'] : ts.isStringLiteralLike(expression) ? ['', ''] : ['String(', ')'];
  const edits = [
    { start: thrown.getStart(), end: expression.getStart(), text: `console.error(${open}` },
    insertAt(expression.end, `${close})`),
  ];
  return manualFix(messages().connections.logInstead, commentsIn(thrown).length === 0 ? edits : undefined);
}
