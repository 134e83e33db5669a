import type { ts } from 'ts-morph';
import { clientName } from '../../clients/libraries';
import { EXPIRY_OPTIONS, type Option } from '../../commands/options';
import { SCANS } from '../../commands/table';
import { isWrittenIn, optionArguments } from '../../fixes/edits/options';
import { manualFix } from '../../fixes/fix';
import { addressToOptions, moveClientOptions } from '../../fixes/move-client-options';
import { arrayFix, looseList } from '../../fixes/pass-as-array';
import { respellOptions } from '../../fixes/respell-options';
import { mayTouchCreation } from '../../fixes/safety';
import { messages } from '../../messages';
import { isAddress } from '../../model/addresses';
import type { Operation } from '../../model/operation';
import { isCallback } from '../../model/callbacks';
import type { Client, Creation } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { isPassedThrough } from '../../model/pass-throughs';
import type { RedisUsage } from '../../model/usage';
import { routeTtls } from '../../patterns/caching/cache-ttls';
import { callersOf } from '../../patterns/callers';
import { ignoredClientOptions } from '../../patterns/connections/ignored-client-options';
import { ignoredOptions, knownOptions, optionArgumentsOf } from '../../patterns/connections/ignored-options';
import { looseScore } from '../../patterns/connections/loose-scores';
import { stockClient } from '../../patterns/connections/stock-clients';
import { contains, enclosingFunction, isFunction, methodCall } from '../../syntax/nodes';
import { spanOf } from '../../syntax/span';
import type { Report, Rule } from '../rule';

export const noIgnoredArgument: Rule = {
  id: 'no-ignored-argument',
  summary: "An argument that the client drops or rejects, most often an option in another client's spelling.",
  severity: 'error',
  fix: 'respell it',
  supersedes: ['require-ttl'],
  seesThrough: true,
  needsNoOperation: true,
  *check(context) {
    const { operations, usage } = context;
    for (const call of operations) {
      if (call.via.length > 0 && !isPassedThrough(call)) continue;
      yield* checkOptions(context, call);
      yield* checkList(usage, call);
      yield* checkScore(context, call);
      // A subscriber's function is its listener.
      if (call.origin === 'direct' && !/SUBSCRIBE$|^MONITOR$/.test(call.command))
        yield* checkCallback(context, call.node, call.client, [call]);
    }
    for (const { runs, client } of usage.batches) for (const run of runs) yield* checkCallback(context, run, client);
    for (const creation of usage.creations) yield* checkCreation(usage, creation);
    yield* checkCaches(context);
  },
};

function* checkCaches(context: SourceContext): Iterable<Report> {
  const words = messages().connections;
  for (const call of context.operations) {
    const { cache, misspeltTtl } = call;
    if (cache && misspeltTtl)
      yield { at: misspeltTtl.node, calls: [call], message: words.misspeltCacheTtl(cache.store) };
  }
  for (const { ttl, cache, isDropped } of routeTtls(context)) {
    if (isDropped) yield { at: ttl.node, message: words.droppedRouteTtl(cache.store) };
  }
  for (const { unread } of context.usage.caches.in(context.file)) {
    if (unread) yield { at: unread.node, message: unread.option === 'uri' ? words.unreadUri : words.unreadStore };
  }
}

function* checkOptions(context: SourceContext, call: Operation): Iterable<Report> {
  const { usage } = context;
  const ignored = ignoredOptions(usage, call);
  const [first] = ignored;
  if (!first) return;
  const argument = optionArgumentsOf(call).find(({ node }) => contains(node, first.node)) ?? optionArgumentsOf(call)[0];
  const fails =
    call.form === 'raw' || (call.form !== 'iterator' && call.client.dialect.rejectedSpellings.includes(first.spelling));
  const fault = {
    client: clientName(call.client),
    option: first.name,
    isBare: first.spelling === 'bare',
    example: example(call, first),
  };
  yield {
    at: argument && isWrittenIn(call, argument.node) ? argument.node : call.name,
    calls: [call],
    message: fails
      ? messages().connections.rejectedOption({ ...fault, command: call.command })
      : messages().connections.droppedOption({ ...fault, loss: loss(call, first) }),
    fixes: () => [manualFix(messages().connections.respellOptions, respellOptions(usage, call, ignored))],
  };
}

function loss({ command }: Operation, { name }: Option): 'count' | 'filter' | 'condition' | 'effect' | 'expiry' {
  if (SCANS.has(command)) return name === 'COUNT' ? 'count' : 'filter';
  if (name === 'NX' || name === 'XX') return 'condition';
  return name === 'GET' || name === 'PERSIST' ? 'effect' : 'expiry';
}

function example(call: Operation, { name: written }: Option): string {
  const name = knownOptions(call.command).includes(written) ? written : SCANS.has(call.command) ? 'MATCH' : 'EX';
  const value = EXPIRY_OPTIONS.includes(name) ? 'ttl' : { MATCH: 'pattern', COUNT: 'size', TYPE: 'kind' }[name];
  return optionArguments(call, [[name, value]]).join(', ');
}

function* checkCallback(
  context: SourceContext,
  node: ts.CallExpression,
  client: Client,
  calls?: Operation[],
): Iterable<Report> {
  const last = node.arguments.at(-1);
  if (client.dialect.takesCallbacks || !last || !isCallback(context.usage.evaluator, last, client.dialect)) return;
  const method = methodCall(node);
  if (!method || !stockClient(context, method.receiver, method.name)) return;
  const message = messages().connections.ignoredCallback({ client: clientName(client) });
  const end = isFunction(last) && last.body ? last.body.pos : last.end;
  yield { at: { start: last.getStart(), end }, calls, message };
}

function* checkList(usage: RedisUsage, call: Operation): Iterable<Report> {
  const list = looseList(call);
  const last = list?.at(-1);
  if (!list || !last) return;
  const taken = call.command === 'HSET' ? 2 : 1;
  const kind = call.command === 'HSET' ? 'field' : list.length === call.args.length ? 'key' : 'item';
  yield {
    at: { start: spanOf((list[taken] ?? last).node).start, end: last.node.end },
    calls: [call],
    message: messages().connections.droppedItems({ client: clientName(call.client), kind, command: call.command }),
    fixes: () => [arrayFix(usage, call, list)],
  };
}

function* checkScore(context: SourceContext, call: Operation): Iterable<Report> {
  const doubt = call.client.dialect.api?.takesScoredObjects ? looseScore(call) : undefined;
  const method = doubt && methodCall(call.via.at(-1)?.node ?? call.node);
  if (!method || !stockClient(context, method.receiver, method.name)) return;
  // What a function passes on is judged at its callers, when it has any.
  const fn = enclosingFunction(call.node);
  if (doubt === 'likely' && (call.via.length > 0 || (fn && callersOf(context, fn).length > 0))) return;
  yield {
    calls: [call],
    message: messages().connections.looseScore({ client: clientName(call.client) }),
    evidence: doubt === 'likely' ? messages().evidence.mayBeMembers : undefined,
  };
}

function* checkCreation(usage: RedisUsage, creation: Creation): Iterable<Report> {
  const [words, client] = [messages().connections, clientName(creation)];
  const [address] = creation.node.arguments ?? [];
  if (creation.connection.address === 'options only' && address && isAddress(usage.evaluator, address)) {
    yield {
      at: address,
      message: words.ignoredAddress({ client }),
      fixes: () => [manualFix(words.passAddressAsOption, addressToOptions(usage, creation))],
    };
    return;
  }
  const ignored = ignoredClientOptions(creation);
  const inline = ignored.find(({ declaration }) => contains(creation.node, declaration));
  if (ignored.length === 0 || !creation.optionsArgument) return;
  const names = ignored.map(({ name }) => name);
  const losesAddress = names.some((name) => /^(?:url|host|socket)$/.test(name));
  yield {
    at: inline?.declaration.name ?? creation.optionsArgument,
    message: words.ignoredClientOptions({ client, options: ignored, losesAddress }),
    fixes: () =>
      mayTouchCreation(creation) ? [manualFix(words.respellOptions, moveClientOptions(usage, creation, ignored))] : [],
  };
}
