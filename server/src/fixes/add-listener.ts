import { ts } from 'ts-morph';
import { hasNoEffect } from '../flow/certainty';
import { callableAround, mentionsOf } from '../flow/functions';
import { messages } from '../messages';
import type { Creation } from '../model/clients';
import type { SourceContext } from '../model/context';
import type { RedisUsage } from '../model/usage';
import type { ClientUses } from '../patterns/connections/client-uses';
import { CLOSES } from '../patterns/connections/creations';
import {
  calleeName,
  callsInOrder,
  enclosingFunction,
  isAccess,
  isAssignment,
  methodCall,
  wrapped,
} from '../syntax/nodes';
import { variableOf } from '../syntax/variables';
import { commentsIn } from './edits/comments';
import { insertAt, type TextEdit } from './edits/edit';
import { insertStatementAfter } from './edits/statements';
import { styleOf } from './edits/style';
import { failureOf } from './failures';
import { type Fix, manualFix, unsafeFix } from './fix';
import { mayTouchCreation } from './safety';

/** The code round an error that gives its message up to any quote, JSON or URL, which can hold a password or a stored value. */
const PLAIN_WORDS = [String.raw`/^[\w .:-]*/.exec(`, '.message)?.[0]'];

export function listenerFix({ usage }: SourceContext, creation: Creation, uses: ClientUses): Fix | undefined {
  const { node, connection } = creation;
  const title = messages().connections.addErrorListener;
  if (!mayTouchCreation(creation)) return undefined;
  const listener = `.on(${styleOf(node.getSourceFile()).quote('error')}, ${errorLogger(node, 'Redis connection error:')})`;
  const chained = takesTypeFromPlace(node) ? undefined : [insertAt(node.end, (node.arguments ? '' : '()') + listener)];
  const edits = listenAfter(usage, node, listener) ?? chained;
  // What a module awaits at its top level fails the `import()` that loads it.
  const failsNoImport = (call: ts.Node): boolean =>
    !ts.isExternalModule(call.getSourceFile()) || !usage.links.outside?.isLoadedOnDemand(call.getSourceFile().fileName);
  // With a listener in place, a `connect()` that fails does not reject, but tries again for ever.
  const keepsResults =
    connection.unheardError !== 'crashes' ||
    uses.methods.every(
      ({ name, node: call }) =>
        name !== 'connect' || (failureOf(call) === 'uncaught' && staysOpen(call, uses) && failsNoImport(call)),
    );
  return (keepsResults ? unsafeFix : manualFix)(title, edits);
}

/** Whether the program ends only on an event. A script that closes its client, or exits, should fail at once. */
function staysOpen(connect: ts.Node, { methods }: ClientUses): boolean {
  const file = connect.getSourceFile();
  // Such a handler is a `catch` for the whole program.
  if (/['"`](?:unhandledRejection|uncaughtException)['"`]/.test(file.text)) return false;
  const exits = callsInOrder(file).filter((call) => calleeName(call) === 'process.exit');
  const ends = new Set<ts.Node>([...methods.filter(({ name }) => CLOSES.test(name)).map(({ node }) => node), ...exits]);
  const isListener = (node: ts.Node): boolean =>
    /^(?:on|once)$/.test(methodCall(node.parent)?.name ?? '') && (node.parent as ts.CallExpression).expression !== node;
  for (const end of ends) {
    if (ts.findAncestor(end, (node) => !ts.isSourceFile(node) && isListener(node))) continue;
    const closer = callableAround(end);
    // At the top level a mention may only export the function.
    const runs = closer !== undefined || ts.isCallExpression(end) || ts.isCallExpression(end.parent);
    if (!runs) continue;
    if (!closer || closer === callableAround(connect)) return false;
    for (const mention of mentionsOf(closer)) ends.add(mention);
  }
  return true;
}

export function errorLogger(place: ts.Node, label: string): string {
  const { quote, hasTypes } = styleOf(place.getSourceFile());
  return `(error${hasTypes ? ': Error' : ''}) => console.error(${quote(label)}, ${PLAIN_WORDS.join('error')})`;
}

/** Listens from the statement after the one that gives a client its name. A hand-written type may have no `on`. */
function listenAfter(usage: RedisUsage, made: ts.Expression, listener: string): TextEdit[] | undefined {
  const { parent } = wrapped(made);
  const isDeclared = ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name);
  const name = isDeclared ? (parent.name as ts.Identifier) : isAssignment(parent) ? parent.left : undefined;
  const statement = isDeclared ? parent.parent.parent : parent.parent;
  if (!name || !hasNoEffect(name) || !(ts.isVariableStatement(statement) || ts.isExpressionStatement(statement)))
    return undefined;
  const isPlain = isDeclared && !parent.type && parent.initializer === made;
  if (!isPlain && !takesTypeFromPlace(made)) return undefined;
  const client = isPlain ? undefined : usage.clientOf(name);
  return isPlain || (client && !client.isRestricted)
    ? insertStatementAfter(statement, name.getText() + listener)
    : undefined;
}

/** Whether a factory's type arguments may be inferred from where its result goes. A chained call would cut them off. */
function takesTypeFromPlace(made: ts.Expression): boolean {
  if (!ts.isCallExpression(made) || made.typeArguments || !styleOf(made.getSourceFile()).hasTypes) return false;
  const { parent } = made;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return parent.type !== undefined;
  const fn = ts.isReturnStatement(parent) ? enclosingFunction(parent) : ts.isArrowFunction(parent) ? parent : undefined;
  return fn ? fn.type !== undefined : !isAccess(parent);
}

/** A supervisor may be counted on to start the process again. */
export function logInstead(thrown: ts.ThrowStatement): Fix | undefined {
  const { expression } = thrown;
  const parameter = variableOf(expression, ts.isParameter);
  const isError = parameter !== undefined && /^(?:Error|any)$/.test(parameter.type?.getText() ?? 'any');
  const [open, close] = isError ? PLAIN_WORDS : ts.isStringLiteralLike(expression) ? ['', ''] : ['String(', ')'];
  const edits = [
    { start: thrown.getStart(), end: expression.getStart(), text: `console.error(${open}` },
    insertAt(expression.end, `${close})`),
  ];
  return manualFix(messages().connections.logInstead, commentsIn(thrown).length === 0 ? edits : undefined);
}
