import { ts } from 'ts-morph';
import { flatten } from '../../commands/arguments';
import { does } from '../../commands/table';
import { guardsOf } from '../../flow/guards';
import { hasSource } from '../../flow/sources';
import { callOf } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { SourceContext, Workspace } from '../../model/context';
import type { Operation } from '../../model/operation';
import { sameExpression } from '../../model/sameness';
import { activityOf, isHandler } from '../../patterns/activities';
import { usesOfClient } from '../../patterns/connections/client-uses';
import { CLOSES, speaksHttp } from '../../patterns/connections/creations';
import { runsOnce } from '../../patterns/connections/lifetimes';
import { isMentioned, namesInWorkspace } from '../../patterns/mentions';
import { callsOutward } from '../../patterns/replies/handed-replies';
import { holesOf } from '../../patterns/string-parts';
import { NAMES_AN_ID, namesProcess } from '../../patterns/vocabulary/data-names';
import { MAKES_UNIQUE } from '../../patterns/vocabulary/work-names';
import { must } from '../../resolve/resolved';
import { nameOfPart, partsOf, type Value } from '../../resolve/value';
import { contains, findAll, type FunctionNode, isFunction, methodCall } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const requireUnsubscribe: Rule = {
  id: 'require-unsubscribe',
  summary: 'A subscription for each request or record, which nothing ends.',
  severity: 'warning',
  seesThrough: true,
  *check(context) {
    const { workspace } = context;
    for (const call of context.operations) {
      if (!workspace || !does(call.command, 'subscribe') || !growsWithUse(context, call) || hasOwnConnection(call))
        continue;
      const ending = call.command.replace('SUB', 'UNSUB');
      // Upstash ends a subscription through what `subscribe` gave.
      const hasEnding =
        workspace.sends(ending) ||
        callsOutward(call).some((node) =>
          UNSUBSCRIBES.test(context.usage.resolver.project.text(node.getSourceFile().fileName) ?? ''),
        );
      if (hasEnding && !endsOnlyOthers(context, workspace, call, ending)) continue;
      yield { calls: [call], message: messages().messaging.neverUnsubscribed({ command: call.command }) };
    }
  },
};

const UNSUBSCRIBES = /\.[ps]?unsubscribe(?:Lazy)?\b/i;

/** Whether every ending in the workspace is shown to name channels that start with other text. */
function endsOnlyOthers(context: SourceContext, workspace: Workspace, call: Operation, ending: string): boolean {
  const { evaluator, resolver } = context.usage;
  const raw = [ending, ending.toLowerCase()].flatMap((word) => [`'${word}'`, `"${word}"`]);
  const [channel] = flatten(call.args);
  if (!channel || isMentioned(context, workspace, ...raw)) return false;
  const own = startOf(channel.value);
  const isOther = (name: ts.Expression): boolean => {
    const start = startOf(evaluator.evaluate(name));
    return !start.startsWith(own) && !own.startsWith(start);
  };
  const spellings = [ending, ending.toLowerCase(), ending.toLowerCase().replace(/^([ps])u/, '$1U')];
  const callees = [...new Set([...spellings, ...spellings.map((name) => `${name}Lazy`)])]
    .flatMap((name) => namesInWorkspace(context, workspace, name))
    .map(({ parent }) => parent)
    .filter(ts.isPropertyAccessExpression)
    // The application's own method is judged by what is in it.
    .filter((callee) => !must(resolver.valueOf(callee), ({ kind }) => kind === 'function'));
  const endsOthers = (callee: ts.Expression): boolean => {
    const names = callOf(callee)?.arguments;
    return names !== undefined && names.length > 0 && names.every(isOther);
  };
  return callees.length > 0 && callees.every(endsOthers);
}

function startOf(channel: Value): string {
  const [first] = partsOf(channel);
  return typeof first === 'string' ? first : '';
}

function growsWithUse({ settings }: SourceContext, call: Operation): boolean {
  const runner = activityOf(call.node);
  const [channel] = flatten(call.args);
  if (ts.isSourceFile(runner) || !channel || channel.isSpread || runsOnce(settings, runner)) return false;
  const inputs = holesOf(partsOf(channel.value)).filter((part) => contains(runner, part) && isInputOf(runner, part));
  // With one channel for all, it is the listeners that pile up.
  if (isHandler(runner)) return inputs.length > 0 || addsListener(call, runner);
  return inputs.some((part) => NAMES_AN_ID.test(nameOfPart(part)) && !namesProcess(part.getText()));
}

/** Whether a part of a channel differs from run to run. */
function isInputOf(runner: FunctionNode, part: ts.Expression): boolean {
  return hasSource(part, (source) =>
    ts.isParameter(source) || ts.isBindingElement(source)
      ? contains(runner, source)
      : ts.isCallExpression(source) && contains(runner, source) && MAKES_UNIQUE.test(source.getText()),
  );
}

function addsListener(call: Operation, runner: FunctionNode): boolean {
  if (guardsOf(call.node).length > 0 || /\.(?:off|remove(?:All)?Listeners?)\(/.test(runner.getText())) return false;
  const listens = (node: ts.CallExpression): boolean => {
    const method = methodCall(node);
    return (
      method?.name === 'on' &&
      sameExpression(method.receiver, call.receiver) &&
      /message/.test(node.arguments[0]?.getText() ?? '')
    );
  };
  const isListenerNew =
    call.via.length === 0 &&
    call.hasExtraArguments &&
    !call.client.dialect.takesCallbacks &&
    call.node.arguments.some(isFunction);
  return isListenerNew || findAll(runner, ts.isCallExpression).some(listens);
}

/** Closing a connection ends its subscriptions. One that is left open is for `no-client-per-request`. */
function hasOwnConnection(call: Operation): boolean {
  if (speaksHttp(call.client)) return false;
  const made = call.client.creation?.node;
  return callsOutward(call).some((node) => {
    const runner = activityOf(node);
    const closes = findAll(runner, ts.isCallExpression).some((each) => {
      const [method, own] = [methodCall(each), methodCall(node)];
      return method && own && CLOSES.test(method.name) && sameExpression(method.receiver, own.receiver);
    });
    const isMadeHere = made !== undefined && !ts.isSourceFile(runner) && contains(runner, made);
    return closes || (isMadeHere && usesOfClient(made).stores.length === 0);
  });
}
