import { ts } from 'ts-morph';
import { factsOf } from '../commands/table';
import { serverHas } from '../settings/settings';
import { destinationOf } from '../flow/destinations';
import { guardsBetween, statementOf, statementsSpanning } from '../flow/guards';
import { chained } from '../flow/step-forward';
import { messages } from '../messages';
import type { Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { sameClient } from '../model/sameness';
import { followsAtOnce } from '../patterns/races/single-use';
import { contains, findAll, isAccess, wrapped } from '../syntax/nodes';
import { renameMethod } from './edits/calls';
import { removeStatement } from './edits/statements';
import { mayBeCaught } from './failures';
import { type Fix, manualFix, unsafeFix } from './fix';
import { mayTouch } from './safety';

/** Not where the value is checked first: GETDEL would let a wrong guess destroy it. */
export function getDelInstead(context: SourceContext, read: Operation, removal: Operation): Fix | undefined {
  const statement = statementOf(removal.node);
  if (
    !statement ||
    !serverHas(context.settings, factsOf('GETDEL').since) ||
    read.command !== 'GET' ||
    !followsAtOnce(read, removal)
  )
    return undefined;
  if (!mayTouch(read, 'each argument') || !sameClient(read, removal) || removal.batch || removal.keys.length > 1)
    return undefined;
  if (!destinationOf(removal.node).isDiscarded || !ts.isExpressionStatement(statement)) return undefined;
  // One command has one way to fail, so the two must be handled alike.
  const [first, second] = [read, removal].map(({ node }) => ts.findAncestor(node, ts.isTryStatement));
  if (chained(wrapped(read.node), 'catch', 'finally') || first !== second) return undefined;
  const branch = branchOf(statement);
  if (branch && (branch.elseStatement || contains(branch, read.node))) return undefined;
  const edit = removeStatement(branch ?? statement);
  // Where replies are parsed, a test of one also keeps a stored 0 or `false` from being deleted.
  const sparesFalsy = read.client.dialect.serializesValues && guardsBetween(read.node, removal.node).length > 0;
  // A server that refuses writes now fails a miss too.
  const fix = sparesFalsy || mayStopBetween(read, removal) || mayBeCaught(context, read.node) ? manualFix : unsafeFix;
  return fix(messages().caching.takeWithGetdel, [renameMethod(read, 'GETDEL'), edit]);
}

/** Whether code that may throw or leave handles a found value before the delete. Today the value then survives. */
function mayStopBetween(read: Operation, removal: Operation): boolean {
  const mayStop = (node: ts.Node): node is ts.Node =>
    ts.isCallOrNewExpression(node) ||
    isAccess(node) ||
    ts.isObjectBindingPattern(node) ||
    ts.isReturnStatement(node) ||
    ts.isThrowStatement(node);
  // Any other `if` between them only deals with a miss.
  const isOnMiss = (node: ts.Node): boolean => {
    const branch = ts.findAncestor(node, ts.isIfStatement);
    return branch !== undefined && !contains(branch, removal.node);
  };
  return statementsSpanning(read.node, removal.node)
    .flatMap((statement) => findAll(statement, mayStop))
    .some((node) => node.end > read.node.end && node.end <= removal.node.pos && !isOnMiss(node));
}

/** The `if` that would have nothing left in it. */
function branchOf(statement: ts.Statement): ts.IfStatement | undefined {
  const body = ts.isBlock(statement.parent) && statement.parent.statements.length === 1 ? statement.parent : statement;
  const { parent } = body;
  return ts.isIfStatement(parent) ? parent : undefined;
}
