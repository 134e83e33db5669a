import { ts } from 'ts-morph';
import type { Dialect } from '../../clients/dialect';
import { functionName, mentionsOf } from '../../flow/functions';
import { callOf, callTaking } from '../../flow/step-forward';
import { calledName, contains, findAll, isFunction } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/references';
import { callbacksAround, type LocalClient } from './local-clients';

const LISTENS = /^(?:on|once|addEventListener)$/;

/**
 * Where a timer or another's event settles the promise of a subscriber that only a message closes.
 * That message may never come.
 */
export function abandonedWait(client: LocalClient, dialect: Dialect): ts.Node | undefined {
  const outcomes = client.closes
    .flatMap((close) => placesRunning(client, close))
    .map((at) => outcomeAt(client, dialect, at));
  if (!outcomes.includes('message') || outcomes.includes(undefined)) return undefined;
  const executors = [client.block.parent, ...findAll(client.block, isFunction)].filter(isExecutor);
  return executors.flatMap(({ parameters: [resolve, reject] }) => {
    const givesUp = (use: ts.Node): boolean => {
      const [fn] = callbacksAround(client, use);
      const taker = callOf(use) ? fn && callTaking(fn) : use.parent;
      if (!taker || !ts.isCallExpression(taker) || outcomeAt(client, dialect, use)) return false;
      if (calledName(taker) === 'setTimeout') return true;
      const isOthers = !client.methods.some(({ node }) => node === taker);
      return (
        isOthers && LISTENS.test(calledName(taker)) && !!reject && referencesTo(reject).some((each) => each === use)
      );
    };
    const uses = [resolve, reject].flatMap((each) => (each ? referencesTo(each) : []));
    return uses.filter(givesUp).map((use) => callOf(use) ?? use);
  })[0];
}

function isExecutor(node: ts.Node): node is ts.FunctionLikeDeclaration {
  return isFunction(node) && ts.isNewExpression(node.parent) && node.parent.expression.getText() === 'Promise';
}

/** The close itself, or else the mentions of the helper that it is in. */
function placesRunning(client: LocalClient, close: ts.Node): ts.Node[] {
  const helper = callbacksAround(client, close).find((fn) => functionName(fn) !== undefined);
  return helper ? mentionsOf(helper) : [close];
}

/** What a listener or a `catch` round a place waits for. */
function outcomeAt(
  { methods, block }: LocalClient,
  dialect: Dialect,
  place: ts.Node,
): 'message' | 'failure' | undefined {
  const taker = ts.findAncestor(place, (node) => {
    if (node === block) return 'quit';
    return ts.isCallExpression(node) && node.arguments.some((argument) => contains(argument, place));
  }) as ts.CallExpression | undefined;
  if (!taker) return undefined;
  const name = calledName(taker);
  if (name === 'catch') return 'failure';
  if (!methods.some(({ node }) => node === taker)) return undefined;
  if (/^[ps]?subscribe$/i.test(name)) return dialect.takesCallbacks ? 'failure' : 'message';
  const [first] = taker.arguments;
  const event = LISTENS.test(name) && first && ts.isStringLiteralLike(first) ? first.text : '';
  return /^[ps]?message/.test(event) ? 'message' : event === 'error' ? 'failure' : undefined;
}
