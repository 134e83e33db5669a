import { ts } from 'ts-morph';
import { isRepeatable } from '../flow/certainty';
import { loopsAround } from '../flow/loops';
import { messages } from '../messages';
import type { Creation } from '../model/clients';
import type { ClientUses } from '../patterns/connections/client-uses';
import { contains, enclosingScope, methodCall } from '../syntax/nodes';
import { commentsIn } from './edits/comments';
import { insertAt, type TextEdit } from './edits/edit';
import { insertStatementAfter } from './edits/statements';
import { styleOf } from './edits/style';
import { type Fix, safeFix, unsafeFix } from './fix';
import { mayTouchCreation } from './safety';

export function listenerFix(creation: Creation, uses: ClientUses): Fix | undefined {
  const { node, connection } = creation;
  const title = messages().connections.addErrorListener;
  if (!mayTouchCreation(creation)) return undefined;
  const { quote } = styleOf(node.getSourceFile());
  const listener = `.on(${quote('error')}, (error) => console.error(${quote('Redis connection error')}, error))`;
  const atOnce = listenAfter(node, listener) ?? [insertAt(node.end, (node.arguments ? '' : '()') + listener)];
  if (connection.unheardError !== 'crashes') return safeFix(title, atOnce);
  // With a listener in place, a `connect()` that fails does not reject, but tries again for ever.
  return safeFix(title, listenOnceConnected(creation, uses, listener)) ?? unsafeFix(title, atOnce);
}

/** Listens from the statement after the client's one `await connect()`, when that runs once for each client. */
function listenOnceConnected({ node }: Creation, { methods }: ClientUses, listener: string): TextEdit[] | undefined {
  const [connect, ...others] = methods.filter(({ name }) => name === 'connect').map((method) => method.node);
  if (!connect || others.length > 0 || ts.isOptionalChain(connect)) return undefined;
  const runsOnce =
    enclosingScope(connect) === enclosingScope(node) && loopsAround(connect).every((loop) => contains(loop.node, node));
  const { parent: awaited } = connect;
  if (!runsOnce || !ts.isAwaitExpression(awaited)) return undefined;
  const client = methodCall(connect)?.receiver;
  return client && isRepeatable(client) && ts.isExpressionStatement(awaited.parent)
    ? insertStatementAfter(awaited.parent, client.getText() + listener)
    : listenAfter(awaited, listener);
}

/** Listens from the statement after the one that gives a client its variable. A declared type may have no `on`. */
function listenAfter({ parent }: ts.Expression, listener: string): TextEdit[] | undefined {
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name) || parent.type) return undefined;
  const statement = parent.parent.parent;
  return ts.isVariableStatement(statement) ? insertStatementAfter(statement, parent.name.text + listener) : undefined;
}

/** Not safe: a supervisor may be counted on to start the process again. */
export function logInstead(thrown: ts.ThrowStatement): Fix | undefined {
  const { expression } = thrown;
  const edits = [
    { start: thrown.getStart(), end: expression.getStart(), text: 'console.error(' },
    insertAt(expression.end, ')'),
  ];
  return unsafeFix(messages().connections.logInstead, commentsIn(thrown).length === 0 ? edits : undefined);
}
