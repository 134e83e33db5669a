import { ts } from 'ts-morph';
import { factsOf, STRING_WRITES } from '../commands/table';
import { hasNoEffect } from '../flow/certainty';
import { wholeCondition } from '../flow/comparisons';
import { destinationOf } from '../flow/destinations';
import { type Guard, statementsOf, statementsSpanning } from '../flow/guards';
import { presenceOf } from '../flow/presence';
import { messages } from '../messages';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { shapeId } from '../model/sameness';
import { usesMeeting } from '../patterns/keys/other-uses';
import type { Gap } from '../patterns/races/race';
import { storedBy } from '../patterns/values/stored-values';
import { textOf } from '../resolve/value';
import { contains, unwrap } from '../syntax/nodes';
import { commentsIn } from './edits/comments';
import { editedCode, replace, type TextEdit } from './edits/edit';
import { addOptions, optionArguments } from './edits/options';
import { removeStatement, soleVariableOf } from './edits/statements';
import { mayBeCaught } from './failures';
import { type Fix, manualFix, unsafeFix } from './fix';
import { mayTouch } from './safety';

/** Folds a test and the SET that follows it into one SET NX. */
export function claimWithNx(context: SourceContext, { read, write }: Gap, guard: Guard): Fix | undefined {
  const test = ts.findAncestor(guard.condition, ts.isIfStatement);
  const { expression, isAwaited, isDiscarded } = destinationOf(write.node);
  const statement = expression.parent;
  if (!test || !isAwaited || !isDiscarded || !ts.isExpressionStatement(statement) || write.batch) return undefined;
  const isWholeTest = wholeCondition(guard.condition) === test.expression && !/&&|\|\|/.test(test.expression.getText());
  const isInside = statementsOf(test.thenStatement)[0] === statement;
  const isNext =
    statementsSpanning(test, statement).length === 2 && statement.parent === test.parent && !test.elseStatement;
  if (!isWholeTest || (!isInside && !isNext) || !testsReply(guard, read) || !mayTouch(write, 'each argument'))
    return undefined;

  const removal = readRemoval(read, test);
  const claim = claimCode(context, write);
  if (!removal || !claim || [test.expression, statement].some((node) => commentsIn(node).length > 0)) return undefined;
  const condition = replace(test.expression, isInside ? `await ${claim}` : `!(await ${claim})`);
  // The SET's arguments are now evaluated when the key exists too.
  const isSame =
    (read.command === 'EXISTS' || isAlwaysTruthy(context, write)) && write.node.arguments.every(hasNoEffect);
  // A server that refuses writes now fails the test too, which a `catch` could take for a free key.
  return (isSame && !mayBeCaught(context, read.node) ? unsafeFix : manualFix)(messages().caching.claimWithNx, [
    ...removal,
    condition,
    removeStatement(statement),
  ]);
}

/** A test of GET's reply takes an empty value for none, and NX does not. Any other write may store one, to let go. */
function isAlwaysTruthy(context: SourceContext, write: Operation): boolean {
  const { key, client } = write;
  if (!key || shapeId(key.parts) === undefined) return false;
  const others = [...context.index.onShape(key, STRING_WRITES), ...usesMeeting(context, write)];
  if (others.some((other) => other !== write && factsOf(other.command).access === 'write')) return false;
  return storedBy(write).every((value) => {
    const text = textOf(context.usage.evaluator.evaluate(value));
    return !!text && !(client.dialect.serializesValues && /^(?:0|false|null|"")$/.test(text));
  });
}

/** Whether a guard asks nothing but whether GET or EXISTS found the key. */
function testsReply(guard: Guard, { command, batch, node }: Operation): boolean {
  const subject = presenceOf(guard)?.subject;
  const isPlainRead = (command === 'GET' || command === 'EXISTS') && !batch;
  return isPlainRead && destinationOf(node).uses.some((use) => unwrap(use) === subject);
}

/** A read in the test goes with it. One in the statement before must have no other use. */
function readRemoval(read: Operation, test: ts.IfStatement): TextEdit[] | undefined {
  if (contains(test.expression, read.node)) return [];
  const [first, second] = statementsSpanning(read.node, test);
  const isSpare = first && soleVariableOf(first) && second === test && destinationOf(read.node).uses.length === 1;
  return isSpare && commentsIn(first).length === 0 ? [removeStatement(first)] : undefined;
}

function claimCode({ operations }: SourceContext, write: Operation): string | undefined {
  const { node, command, client, receiver, expiry } = write;
  if (command === 'SET') {
    const edits = addOptions(write, [['NX']], operations);
    return edits && editedCode(node, edits);
  }
  const [key, ttl, value] = node.arguments.map((argument) => argument.getText());
  if (!expiry || !ttl || !value) return undefined;
  const options = optionArguments({ ...write, command: 'SET' }, [[expiry.kind, ttl], ['NX']], operations);
  return `${receiver.getText()}.${client.dialect.method('SET')}(${[key, value, ...options].join(', ')})`;
}
