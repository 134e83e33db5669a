import { ts } from 'ts-morph';
import { commandHasFlag } from '../../commands/table';
import { isRepeatable } from '../../flow/certainty';
import { destinationOf, usesOf } from '../../flow/destinations';
import { guardsOf, statementOf } from '../../flow/guards';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { mayBeBinary } from '../../patterns/values/binary';
import { contains, findAll, unwrap } from '../../syntax/nodes';
import { isConstant } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import { narrowBinding } from '../edits/bindings';
import { commentsIn } from '../edits/comments';
import { freeName, useHelper } from '../edits/declarations';
import { replace } from '../edits/edit';
import { removeStatement, soleVariableOf } from '../edits/statements';
import { styleOf } from '../edits/style';
import { type Fix, manualFix } from '../fix';
import { getEachHelper, sendEachHelper } from './loop-helpers';
import { dependsOnTurn, type ItemLoop, replaceHeader } from './rewritable-loop';

/** For a loop that starts with its only command, perhaps after naming the key. */
export function sendAhead(
  context: SourceContext,
  call: Operation,
  loop: ItemLoop,
  isCluster: boolean,
): Fix | undefined {
  const { node, statements, isStream } = loop;
  if (isStream) return undefined;
  const awaited = call.node.parent;
  const statement = statementOf(call.node);
  const key = keyConstant(call, loop);
  const isOnlyStatement =
    statements.length === (key ? 2 : 1) && awaited.parent === statement && ts.isExpressionStatement(statement);
  if (!ts.isAwaitExpression(awaited) || statement !== statements[key ? 1 : 0] || !statement || loop.calls.length > 1)
    return undefined;
  // A write cannot run ahead of the rest of its turn.
  if (!isOnlyStatement && (!commandHasFlag(call.command, 'readonly') || destinationOf(call.node).isDiscarded))
    return undefined;
  const isConditional = guardsOf(call.node).some(({ condition }) => contains(node.statement, condition));
  if (
    isConditional ||
    !(ts.isVariableStatement(statement) || ts.isExpressionStatement(statement) || ts.isIfStatement(statement))
  )
    return undefined;
  const args = call.node.arguments.map((argument, position) => (key && position === 0 ? key.initializer : argument));
  if (args.some((argument) => dependsOnTurn(argument, loop, loop.item) || isNarrowed(argument, node))) return undefined;

  const declaration = liftableDeclaration(awaited, loop);
  const { dialect } = call.client;
  // Upstash infers a reply's type from where it goes.
  if (
    dialect.serializesValues &&
    styleOf(context.file).hasTypes &&
    !call.node.typeArguments &&
    !declaration &&
    !isOnlyStatement
  )
    return undefined;

  const size = context.settings.limits.maxBatchSize;
  const usesMget =
    call.command === 'GET' &&
    args.length === 1 &&
    !isCluster &&
    !call.node.typeArguments &&
    !args.some((argument) => mayBeBinary(context, argument));
  const helper = usesMget
    ? useHelper(node, 'getEach', (name) => getEachHelper(name, dialect, size))
    : useHelper(node, 'sendEach', (name) => sendEachHelper(name, size));
  const item = narrowBinding(loop.item, (use) => args.some((argument) => contains(argument, use)));
  const argumentCode = args.map((argument) => argument.getText()).join(', ');
  const client = freeName(context.file, 'connection');
  const method = context.file.text.slice(call.receiver.end, call.node.arguments.pos).trim();
  const callback = usesMget
    ? `(${item}) => ${argumentCode}`
    : `(${client}${item && `, ${item}`}) => ${client}${method}${argumentCode})`;
  const sent = `await ${helper.name}(${call.receiver.getText()}, ${loop.items}, ${callback})`;
  const title = usesMget ? messages().commands.readWithMget({ size }) : messages().commands.sendTogether({ size });
  if (isOnlyStatement)
    return manualFix(title, [replace(node, sent + styleOf(context.file).semicolon), ...helper.edits]);

  const isKeyStillUsed = key && usesOf(key.name).length > 1;
  if (commentsIn(call.node).length > 0 || (isKeyStillUsed && !isRepeatable(key.initializer))) return undefined;
  const moved = [call.node, ...(key && !isKeyStillUsed ? [key.statement] : [])];
  const itemLeft = narrowBinding(loop.item, (use) => !moved.some((part) => contains(part, use)));
  const reply = declaration?.name.getText() ?? freeName(context.file, 'reply');
  return manualFix(title, [
    replaceHeader(loop, `for (const [${itemLeft}, ${reply}] of ${sent})`),
    ...(key && !isKeyStillUsed ? [removeStatement(key.statement)] : []),
    declaration ? removeStatement(statement) : replace(awaited, reply),
    ...helper.edits,
  ]);
}

/** The `const value = await ...` whose name can move into the loop's header without hiding anything there. */
function liftableDeclaration({ parent }: ts.AwaitExpression, { node }: ItemLoop): ts.VariableDeclaration | undefined {
  if (!ts.isVariableDeclaration(parent) || parent.type || !isConstant(parent)) return undefined;
  const isAlone = soleVariableOf(parent.parent.parent) === parent;
  const names = findAll(parent.name, ts.isIdentifier).map(({ text }) => text);
  const isHiding = findAll(node, ts.isIdentifier).some(
    (name) => name.end <= node.statement.pos && names.includes(name.text),
  );
  return isAlone && !isHiding ? parent : undefined;
}

/** TypeScript forgets inside a callback what a test has shown of a property. */
function isNarrowed(argument: ts.Expression, loop: ts.Node): boolean {
  if (!styleOf(loop.getSourceFile()).hasTypes) return false;
  const tests = guardsOf(loop).map(({ condition }) => condition.getText());
  return findAll(argument, ts.isPropertyAccessExpression).some((member) =>
    tests.some((test) => test.includes(member.getText())),
  );
}

/** The `const key = ...` that opens the loop's body, when it is the call's first argument. */
function keyConstant(
  call: Operation,
  { statements: [statement] }: ItemLoop,
): { statement: ts.Statement; name: ts.Identifier; initializer: ts.Expression } | undefined {
  const variable = soleVariableOf(statement);
  if (!statement || !variable?.initializer || !isConstant(variable) || !ts.isIdentifier(variable.name))
    return undefined;
  const [key] = call.node.arguments.map(unwrap);
  const isKey = key && ts.isIdentifier(key) && declarationOf(key) === variable;
  return isKey ? { statement, name: variable.name, initializer: variable.initializer } : undefined;
}
