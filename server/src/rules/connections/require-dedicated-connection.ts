import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { functionName, isPrivateFunction, mentionsOf } from '../../flow/functions';
import { areExclusive } from '../../flow/guards';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { clientOption } from '../../model/clients';
import { activityOf, isHandler } from '../../patterns/activities';
import { type Caused, onePerCause } from '../../patterns/causes';
import { blocks, speaksHttp } from '../../patterns/connections/creations';
import { type SharedConnection, sharedConnections } from '../../patterns/connections/shared-connections';
import { runsInTurn, sequencesOf } from '../../patterns/sequences';
import { START_UP_NAME } from '../../patterns/vocabulary/work-names';
import { numberOf } from '../../resolve/value';
import { contains, enclosingScope, type FunctionNode, isFunction, perNode } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

type Hold = 'subscribes' | 'blocks' | 'watches';

export const requireDedicatedConnection: Rule = {
  id: 'require-dedicated-connection',
  summary: 'SUBSCRIBE, a blocking command or WATCH on a connection that other commands share.',
  severity: 'warning',
  isAboutServing: true,
  seesThrough: 'pass-throughs',
  *check({ operations, usage }) {
    if (!operations.some(holdOf)) return;
    for (const connection of sharedConnections(usage, operations)) yield* onePerCause([...checkConnection(connection)]);
  },
};

function* checkConnection({ calls, isModuleLevel }: SharedConnection): Iterable<Caused<Report>> {
  const isHousekeeping = (command: string): boolean =>
    does(command, 'subscribe', 'unsubscribe', 'connect') || command === 'XGROUP';
  const ordinary = calls.filter((call) => !isHousekeeping(call.command) && !blocks(call));
  const outside = perNode((sequence: ts.Node) => ordinary.find((other) => !isInSequence(other, sequence)));
  const unsubscribe = calls.findLast(({ command }) => does(command, 'unsubscribe'));
  for (const call of calls) {
    const hold = holdOf(call);
    if (!hold) continue;
    const sequence = activityOf(call.node);
    const other =
      hold === 'subscribes'
        ? ordinary.findLast((each) => mayRunSubscribed(each, call, unsubscribe))
        : outside(sequence);
    const isConcurrent = hold === 'watches' && isModuleLevel && !ts.isSourceFile(sequence);
    if (!other && (!isConcurrent || runsInTurn(call.node))) continue;
    yield { report: { calls: [call], message: message(call, hold, other) }, place: call.name, cause: hold };
  }
}

/** How a command takes its connection for itself. Nothing where the client finds it another one. */
function holdOf(call: Operation): Hold | undefined {
  const { client } = call;
  // A wrapper's hold is judged once, where it is written.
  const hold = call.origin === 'wrapper' ? undefined : holdByCommand(call);
  if (!hold || client.isBorrowed || client.topology === 'pool' || client.topology === 'sentinel') return undefined;
  if (speaksHttp(client)) return undefined;
  // node-redis 4 runs a command with `commandOptions({ isolated: true })` on a connection from its pool.
  const hasCommandOptions = call.hasExtraArguments && call.node.arguments[0] !== call.args[0]?.node;
  if (hasCommandOptions && call.form !== 'raw') return undefined;
  if (call.form === 'raw' && call.node.getText().includes('isolated')) return undefined;
  return hold !== 'subscribes' || refusesCommandsWhileSubscribed(call) ? hold : undefined;
}

function holdByCommand(call: Operation): Hold | undefined {
  if (does(call.command, 'subscribe')) return 'subscribes';
  if (call.command === 'WATCH') return 'watches';
  return blocks(call) ? 'blocks' : undefined;
}

/** A cluster subscribes on a connection of its own, and RESP3 lifts the limit. */
function refusesCommandsWhileSubscribed({ client: { dialect, topology, creation } }: Operation): boolean {
  if (topology !== 'single') return false;
  const option = dialect.connection(topology).protocolOption;
  const protocol = option === undefined ? undefined : clientOption(creation, option);
  return protocol ? numberOf(protocol) === 2 : dialect.commandsWhileSubscribed === false;
}

function mayRunSubscribed(other: Operation, subscribe: Operation, unsubscribe: Operation | undefined): boolean {
  const scope = enclosingScope(other.node);
  const isEarlier = other.name.pos < subscribe.name.pos;
  if (scope !== enclosingScope(subscribe.node)) return !isEarlier || !contains(scope, subscribe.node);
  const hasEnded =
    unsubscribe &&
    unsubscribe.name.pos > subscribe.name.pos &&
    unsubscribe.name.pos < other.name.pos &&
    enclosingScope(unsubscribe.node) === scope;
  return !isEarlier && !hasEnded && !areExclusive(subscribe.node, other.node);
}

/** Whether a command waits its turn anyway: it is in the sequence, or both are steps of a longer one. */
function isInSequence(other: Operation, sequence: ts.Node): boolean {
  const own = activityOf(other.node);
  if (own === sequence || (isFunction(sequence) && contains(sequence, own) && !(isFunction(own) && isHandler(own))))
    return true;
  return areNeverTogether(own, sequence) || areStepsOfOne(own, sequence);
}

/** The subcommands of one program, or the methods of an adapter, whose user decides when each runs. */
function areNeverTogether(one: ts.Node, other: ts.Node): boolean {
  if (!isFunction(one) || !isFunction(other)) return false;
  const ownerOf = (fn: FunctionNode): ts.Node => (ts.isPropertyAssignment(fn.parent) ? fn.parent.parent : fn.parent);
  const owner = ownerOf(one);
  if (ts.isObjectLiteralExpression(owner) && owner === ownerOf(other) && ts.isNewExpression(owner.parent)) return true;
  const [ours = [], theirs = []] = [one, other].map((fn) => (isPrivateFunction(fn) ? mentionsOf(fn) : []));
  const areAtStart = [...ours, ...theirs].every((mention) => {
    const caller = activityOf(mention);
    return ts.isSourceFile(caller) || START_UP_NAME.test(functionName(caller) ?? '');
  });
  return ours.length * theirs.length > 0 && areAtStart && ours.every((a) => theirs.every((b) => areExclusive(a, b)));
}

/** Two requests may be at different steps of one handler, so that does not count as their shared caller. */
function areStepsOfOne(one: ts.Node, other: ts.Node): boolean {
  const theirs = sequencesOf(other, activityOf);
  return sequencesOf(one, activityOf).some(
    (shared) =>
      theirs.includes(shared) && (shared === one || shared === other || !isFunction(shared) || !isHandler(shared)),
  );
}

function message({ command }: Operation, hold: Hold, other: Operation | undefined): string {
  const data = { command, other: other?.command ?? '' };
  if (hold === 'subscribes') return messages().connections.sharedSubscriber(data);
  if (hold === 'blocks') return messages().connections.sharedBlocker(data);
  return messages().connections.sharedWatch;
}
