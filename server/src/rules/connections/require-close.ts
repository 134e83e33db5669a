import { ts } from 'ts-morph';
import { guardsOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { type Duty, openExits } from '../../flow/open-exits';
import { neverReturns } from '../../flow/stopping-calls';
import { messages } from '../../messages';
import { type Creation, mayHaveClientOption } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { activityOf, isHandler } from '../../patterns/activities';
import { callersOf } from '../../patterns/callers';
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
  type FunctionNode,
  type Invocation,
  isFunction,
  isInCatch,
  methodCall,
  unwrap,
} from '../../syntax/nodes';
import type { Span } from '../../syntax/span';
import type { Rule } from '../rule';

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
      const [exit] = exitsLeftOpen(creation, client, start, () => false);
      if (!exit) {
        const [wait] = exitsLeftOpen(
          creation,
          client,
          start,
          (each) => mayReject(context, each) && isSurvived(context, runner, each),
        );
        if (wait && client.closes.length > 0) yield { at: firstLineOf(wait), message: words.leftOpenOnError };
      } else if (client.closes.length > 0) yield { at: firstLineOf(exit), message: words.leftOpen };
      else if (isForOneUse(context, site, client) && !occasionOf(context, site))
        yield { at: headOf(site), message: words.neverClosed };
    }
  },
};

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

/** An error that nothing catches may end the process, and the connection with it. A server's handlers are guarded. */
function isSurvived(context: SourceContext, runner: FunctionNode, wait: ts.Node): boolean {
  const caught = catchAround(wait)?.block.statements;
  if (caught?.some(neverReturns)) return false;
  if (caught && !caught.some(ts.isThrowStatement)) return true;
  const callers = (): ts.Node[] => callersOf(context, runner).map(activityOf);
  return isHandler(runner) || callers().some((caller) => isFunction(caller) && isHandler(caller));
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
