import { ts } from 'ts-morph';
import { guardsOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { type Duty, openExits } from '../../flow/open-exits';
import { neverReturns } from '../../flow/stopping-calls';
import { messages } from '../../messages';
import { type Creation, mayHaveClientOption } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { activityOf, isHandler, isInHandler } from '../../patterns/activities';
import { callersOf } from '../../patterns/callers';
import { abandonedWait } from '../../patterns/connections/abandoned-waits';
import { usesOfClient } from '../../patterns/connections/client-uses';
import { CLOSES, headOf } from '../../patterns/connections/creations';
import { runsOnce } from '../../patterns/connections/lifetimes';
import {
  callbacksAround,
  carriesOn,
  eventOf,
  type LocalClient,
  localClient,
} from '../../patterns/connections/local-clients';
import { occasionOf, sitesOf } from '../../patterns/connections/occasions';
import { catchAround, mayReject } from '../../patterns/replies/rejections';
import {
  calledName,
  callsInOrder,
  contains,
  findOwn,
  type FunctionNode,
  type Invocation,
  isFunction,
  isInCatch,
  methodCall,
  unwrap,
} from '../../syntax/nodes';
import type { Span } from '../../syntax/span';
import type { Report, Rule } from '../rule';

const LISTENS = /^[ps]?subscribe$|^monitor$/i;

export const requireClose: Rule = {
  id: 'require-close',
  summary: 'A client that is made for one piece of work, and that some path leaves open.',
  severity: 'warning',
  isAboutServing: true,
  *check(context) {
    for (const [site, creation] of sitesOf(context)) {
      const runner = activityOf(site);
      if (creation.connection.opens === 'never' || ts.isSourceFile(runner)) continue;
      const client = localClient(site);
      if (!client || runsOnce(context.settings, runner)) continue;
      // A factory may see to the closing itself.
      if (site !== creation.node && usesOfClient(creation.node).methods.some(({ name }) => CLOSES.test(name))) continue;
      const start = openingOf(context, site, creation, client);
      if (!start || outlivesWork(client) || closesInBatch(context, client)) continue;
      const words = messages().connections;
      const exits = exitsLeftOpen(creation, client, start, () => false);
      if (client.closes.length > 0) {
        const exit = exits.find((each) => !isRethrow(client, each)) ?? abandonedWait(client, creation.dialect);
        if (exit) yield { at: firstLineOf(exit), message: words.leftOpen };
        else yield* leakOnError(context, creation, client, start, exits);
      } else if (exits.length > 0 && isForOneUse(context, site, client) && !occasionOf(context, site))
        yield { at: headOf(site), message: words.neverClosed };
    }
  },
};

function isRethrow({ block }: LocalClient, exit: ts.Node): boolean {
  const clause = ts.isThrowStatement(exit) && ts.findAncestor(exit, ts.isCatchClause);
  return !!clause && contains(block, clause);
}

/** The gravest place whose failure skips the close. */
function* leakOnError(
  context: SourceContext,
  creation: Creation,
  client: LocalClient,
  start: ts.Node,
  rethrows: ts.Node[],
): Iterable<Report> {
  // A `finally` block would end what is meant to last until that event.
  const closesLater = client.closes.some((close) =>
    callbacksAround(client, close).some((fn) => !carriesOn(client, fn) && eventOf(client, fn) !== 'error'),
  );
  const isLoan = ({ expression }: ts.AwaitExpression): boolean =>
    client.loans.some((each) => each === unwrap(expression));
  const mayFail = (wait: ts.AwaitExpression): boolean => !closesLater && (isLoan(wait) || mayReject(context, wait));
  const firstWait = (test: (wait: ts.AwaitExpression) => boolean): ts.Node | undefined =>
    exitsLeftOpen(creation, client, start, (wait) => mayFail(wait) && test(wait)).find(ts.isAwaitExpression);
  const { connections, evidence } = messages();
  const runner = activityOf(start);
  if (ts.isSourceFile(runner)) return;

  const expected = firstWait((wait) => isCaught(wait) || (isLoan(wait) && hasThrowingBorrower(context, runner)));
  if (expected) return yield { at: firstLineOf(expected), message: connections.leftOpenOnError };
  const possible =
    rethrows[0] ?? firstWait((wait) => !endsProcess(wait) && (isLoan(wait) || isServed(context, runner)));
  if (possible)
    yield { at: firstLineOf(possible), message: connections.leftOpenOnError, evidence: evidence.unexpectedError };
}

/** The call that opens the connection, when it does so whatever path the block takes to it. */
function openingOf(
  { index }: SourceContext,
  site: Invocation,
  creation: Creation,
  client: LocalClient,
): ts.Node | undefined {
  const { opens, lazyOption } = creation.connection;
  const calls = client.methods.toSorted((a, b) => a.node.end - b.node.end);
  const isLazy = opens === 'on connect' || (lazyOption !== undefined && mayHaveClientOption(creation, lazyOption));
  const start = isLazy ? calls.find(({ name, node }) => name === 'connect' || index.at(node))?.node : site;
  if (!start || !contains(client.block, start) || callbacksAround(client, start).length > 0) return undefined;
  const isInBranch = ({ condition }: { condition: ts.Node }): boolean => {
    const statement = ts.findAncestor(condition, ts.isStatement);
    return !!statement && contains(client.block, statement) && contains(statement, start);
  };
  return guardsOf(start).some(isInBranch) ? undefined : start;
}

/** Whether a function that may run at any later time works with the client, and does not close it. */
function outlivesWork(client: LocalClient): boolean {
  return client.uses.some((use) =>
    callbacksAround(client, use).some(
      (fn) => !carriesOn(client, fn) && !client.closes.some((close) => contains(fn, close)),
    ),
  );
}

/** A QUIT in a batch is no call on the client, and takes effect wherever the batch is run. */
function closesInBatch({ usage }: SourceContext, { block }: LocalClient): boolean {
  return callsInOrder(block).some((call) => {
    const method = methodCall(call);
    return method !== undefined && CLOSES.test(method.name) && usage.batchAt(method.receiver) !== undefined;
  });
}

/** Whether a `catch` in the same function takes the error, and goes on. */
function isCaught(node: ts.Node): boolean {
  const caught = catchAround(node)?.block.statements;
  return !!caught && !caught.some((each) => ts.isThrowStatement(each) || neverReturns(each));
}

function endsProcess(wait: ts.Node): boolean {
  return catchAround(wait)?.block.statements.some(neverReturns) ?? false;
}

/** An error that nothing catches may end the process, and the connection with it. A server's handlers are guarded. */
function isServed(context: SourceContext, runner: FunctionNode): boolean {
  return isHandler(runner) || callersOf(context, runner).some(isInHandler);
}

/** Whether a caller that outlives an error passes work that has a `throw` of its own. */
function hasThrowingBorrower(context: SourceContext, lender: FunctionNode): boolean {
  const throws = (work: ts.Node): boolean =>
    isFunction(work) && !!work.body && findOwn(work.body, ts.isThrowStatement).some((each) => !catchAround(each));
  return callersOf(context, lender).some(
    (call) => call.arguments.some(throws) && (isInHandler(call) || isCaught(call)),
  );
}

function exitsLeftOpen(
  creation: Creation,
  client: LocalClient,
  start: ts.Node,
  leavesByError: Duty['leavesByError'],
): ts.Node[] {
  const isOnError = (close: ts.Node): boolean =>
    callbacksAround(client, close).some((fn) => eventOf(client, fn) === 'error');
  const closes = client.closes.filter((close) => !isOnError(close));
  // A helper or a declared function may be called from anywhere.
  const isOutOfOrder = (close: ts.Node): boolean =>
    !contains(client.block, close) || callbacksAround(client, close).some(ts.isFunctionDeclaration);
  if (closes.some(isOutOfOrder) || (closes.length === 0 && client.closes.length > 0)) return [];

  const [first] = closes;
  const callbacks = (first ? callbacksAround(client, first) : []).filter((fn) =>
    closes.every((close) => contains(fn, close)),
  );
  const { reconnect } = creation.connection;
  const mayGiveUp = !reconnect || mayHaveClientOption(creation, ...reconnect.path);
  const duty = {
    ends: [...closes, ...client.tests],
    leavesByError,
    // A connection that failed may be gone by itself, or by its error listener.
    mayFail({ expression }: ts.AwaitExpression): boolean {
      const awaited = unwrap(expression);
      const name = ts.isCallExpression(awaited) ? calledName(awaited) : '';
      return closes.length === client.closes.length && name !== 'connect' && !(name === 'ping' && mayGiveUp);
    },
  };
  const body = callbacks.every((fn) => carriesOn(client, fn)) ? callbacks[0]?.body : undefined;
  const exits = [
    ...openExits(client.block, { ...duty, start }),
    ...(body && ts.isBlock(body) ? openExits(body, { ...duty, start: undefined }) : []),
  ];
  // A subscriber that is still open at the end of its function is meant to stay.
  const staysOn = exits.some((exit) => closes.every((close) => close.end <= exit.pos || isInCatch(close)));
  return staysOn && client.methods.some(({ name }) => LISTENS.test(name)) ? [] : exits;
}

/** With no close to show it, the work must be seen to end: plain commands, in a function that is run for some input. */
function isForOneUse({ index }: SourceContext, site: Invocation, client: LocalClient): boolean {
  const runner = activityOf(site);
  if (ts.isSourceFile(runner) || !(isHandler(runner) || runner.parameters.length > 0)) return false;
  const isOngoing = ({ name, node }: LocalClient['methods'][number]): boolean =>
    /(?:stream|iterator)$/i.test(name) ||
    loopsAround(node).some((loop) => ts.isWhileStatement(loop.node) || ts.isDoStatement(loop.node));
  const works = client.methods.some(({ name, node }) => index.at(node) ?? /^(?:multi|pipeline)$/.test(name));
  return works && !client.methods.some(isOngoing);
}

function firstLineOf(node: ts.Node): Span {
  const start = node.getStart();
  return { start, end: start + (/^.*/.exec(node.getText())?.[0].length ?? 0) };
}
