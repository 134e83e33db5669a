import { ts } from 'ts-morph';
import type { Absence } from '../../clients/dialect';
import { clientTitle } from '../../clients/libraries';
import { commandOfMethod } from '../../commands/methods';
import { does } from '../../commands/table';
import { replace } from '../../fixes/edits/edit';
import { type Fix, manualFix } from '../../fixes/fix';
import { destinationOf } from '../../flow/destinations';
import { areExclusive, guardsOf } from '../../flow/guards';
import { callOf, chained, passedTo } from '../../flow/step-forward';
import { settledTrail } from '../../flow/trail';
import { messages } from '../../messages';
import { clientImports } from '../../model/client-imports';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { callersOf } from '../../patterns/callers';
import { absentEvents, absentOnCaches, absentProperties } from '../../patterns/connections/absent-members';
import { stockClient } from '../../patterns/connections/stock-clients';
import { supposedPair } from '../../patterns/replies/supposed-pairs';
import { must, only } from '../../resolve/resolved';
import { hasType } from '../../resolve/types-of';
import {
  type Access,
  accessedName,
  callsInOrder,
  enclosingFunction,
  enclosingScope,
  isAccess,
  isFunction,
  isInCatch,
  isInvocation,
  methodCall,
  nameOfCall,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { accessesNamed, identifiersNamed } from '../../syntax/references';
import { placeIn } from '../../syntax/span';
import { useOf } from '../../syntax/variables';
import type { Report, Rule } from '../rule';

const PROMISIFY = /(?:^|\.)promisify$/;

export const noUnknownClientApi: Rule = {
  id: 'no-unknown-client-api',
  summary:
    'A method, a property, an event, an export or a promise that the declared version of the client does not have.',
  severity: 'error',
  fix: 'respell the method',
  supersedes: ['no-ignored-argument', 'require-await', 'no-floating-command'],
  needsNoOperation: true,
  *check(context) {
    yield* absentMethods(context);
    yield* absentPromises(context);
    yield* absentCallbacks(context);
    yield* absentExports(context);
    yield* absentMessages(context);
    yield* absentPairs(context);
    const words = messages().connections;
    for (const found of absentProperties(context)) yield { at: found.node, message: words.absentProperty(found) };
    for (const found of absentOnCaches(context)) {
      const call = callOf(found.node);
      if (!call || call.questionDotToken || isProbed(call, found.name, found)) continue;
      const operation = context.index.at(call);
      yield { at: nameOfCall(call), calls: operation && [operation], message: words.absentMethod(found) };
    }
  },
};

function* absentMethods(context: SourceContext): Iterable<Report> {
  const { file, index, operations, usage } = context;
  const apis = [
    ...new Set(
      [...operations.map(({ client }) => client), ...usage.creations].flatMap(({ dialect }) => dialect.api ?? []),
    ),
  ];
  if (apis.length === 0) return;
  for (const node of callsInOrder(file).filter(ts.isCallExpression)) {
    const access = methodNeededBy(node);
    const name = access && accessedName(access);
    if (!access || !name || !apis.some((api) => api.absentMethod(name))) continue;
    const receiver = access.expression;
    const stock = stockClient(context, receiver, name);
    if (!stock || node.questionDotToken) continue;
    const [absence, client] = [stock.api.absentMethod(name), clientTitle(stock.client)];
    const at = ts.isPropertyAccessExpression(access) ? access.name : access.argumentExpression;
    if (!absence || isProbed(node, name, absence)) continue;
    if (!absence.isRespelling && (stock.client.topology !== 'single' || usage.batchAt(receiver))) continue;
    const call = index.at(node);
    yield {
      at,
      calls: call && [call],
      message: messages().connections.absentMethod({ client, name, own: absence.own }),
      fixes: () => [call && respell(call, absence)],
    };
  }
}

/** The `a.b` without which a call throws: `a.b()`, `a.b.bind(a)` or `promisify(a.b)`. */
function methodNeededBy(call: ts.CallExpression): Access | undefined {
  const [first] = call.arguments;
  const method = methodCall(call);
  const isBound = method?.name === 'bind' && !ts.isOptionalChain(call);
  const node = unwrap(first && passedTo(first, PROMISIFY) ? first : isBound ? method.receiver : call.expression);
  return isAccess(node) ? node : undefined;
}

/** Code that serves several clients asks which method is there, or has the other one on another path. */
function isProbed(call: ts.CallExpression, name: string, { own = '' }: Absence): boolean {
  const file = call.getSourceFile();
  const scope = enclosingScope(call);
  const isAlternative = (other: ts.Node): boolean =>
    enclosingScope(other) === scope && (areExclusive(call, other) || isInCatch(call) !== isInCatch(other));
  const isAsked = (each: string): boolean =>
    accessesNamed(file, each).some((access) => !isUsedAsPresent(access)) ||
    new RegExp(`['"]${each}['"] in `).test(file.text);
  return isAsked(name) || isAsked(own) || accessesNamed(file, own).some(isAlternative);
}

/** Whether it is called, constructed, promisified or read from, each of which throws on `undefined`. */
function isUsedAsPresent(use: ts.Expression): boolean {
  const outer = wrapped(use);
  const { parent } = outer;
  if (passedTo(outer, PROMISIFY)) return true;
  return (isInvocation(parent) || isAccess(parent)) && parent.expression === outer && !ts.isOptionalChain(parent);
}

/** Editor-only, since a command that threw then runs. */
function respell({ node, name, hasExtraArguments }: Operation, { own, plainArguments }: Absence): Fix | undefined {
  const isPlain = ts.isIdentifier(name) && !hasExtraArguments && !node.arguments.some(ts.isSpreadElement);
  if (!own || !isPlain || node.arguments.length !== plainArguments) return undefined;
  return manualFix(messages().connections.respellMethod({ own }), [replace(name, own)]);
}

function* absentPromises(context: SourceContext): Iterable<Report> {
  for (const call of context.operations) {
    const { client, node, origin, batch, receiver, command } = call;
    if (client.dialect.returnsPromises || origin !== 'direct' || batch) continue;
    const taker = isTakenForPromise(call)
      ? node
      : call.hasExtraArguments
        ? undefined
        : callerTakingReply(context, node);
    if (!taker) continue;
    const name = methodCall(node)?.name ?? '';
    const stock = stockClient(context, receiver, name);
    if (!stock || stock.api.absentMethod(name)) continue;
    const words = messages().connections;
    const place = { ...placeIn(taker.getSourceFile(), taker.getStart()), message: words.replyTakenHere };
    const message = words.absentPromise({ client: clientTitle(client), command });
    yield { calls: [call], message, related: taker === node ? [] : [place] };
  }
}

/** An `await` whose value nobody reads only fails to wait. */
function isTakenForPromise({ node, hasExtraArguments }: Operation): boolean {
  if (chained(wrapped(node), 'then', 'catch', 'finally')) return true;
  const { isAwaited, isDiscarded, isReturned, uses } = destinationOf(node);
  return isAwaited && !isDiscarded && !hasExtraArguments && (isReturned || uses.length > 0);
}

/** A call that reads the settled result of a function which returns this call's, through any number of such functions. */
function callerTakingReply(context: SourceContext, command: ts.CallExpression): ts.CallExpression | undefined {
  const calls = new Set([command]);
  // A set's iterator also visits what is added on the way.
  for (const call of calls) {
    const fn = enclosingFunction(call);
    if (call.arguments.some(isFunction)) continue;
    if (fn && destinationOf(call).isReturned) for (const caller of callersOf(context, fn)) calls.add(caller);
    else if (call !== command) {
      const trail = settledTrail(call);
      if (trail && trail.reads.length + trail.patterns.length > 0) return call;
    }
  }
  return undefined;
}

/** A listener in the wrong place is one fault, so a SUBSCRIBE without one is reported only in a file that has none. */
function* absentMessages(context: SourceContext): Iterable<Report> {
  const words = messages().connections;
  const listeners = [...absentEvents(context)];
  for (const found of listeners) yield { at: found.node, message: words.absentEvent(found) };
  for (const call of listeners.length === 0 ? context.operations : []) {
    const { command, origin, form, node, receiver, client } = call;
    if (!does(command, 'subscribe') || origin !== 'direct' || form !== 'method') continue;
    const [, second] = node.arguments;
    if (node.arguments.some(ts.isSpreadElement) || (second && !hasType(context.usage, second, 'string'))) continue;
    const name = methodCall(node)?.name ?? '';
    const api = stockClient(context, receiver, name)?.api;
    if (api?.absentEvents.length && !api.absentMethod(name))
      yield { calls: [call], message: words.absentListener({ client: clientTitle(client), name }) };
  }
}

function* absentPairs(context: SourceContext): Iterable<Report> {
  for (const batch of context.usage.batches) {
    const { client, start } = batch;
    const at = client.dialect.batchReplies === 'values' ? supposedPair(batch) : undefined;
    const owner = start && methodCall(start)?.receiver;
    if (at && owner && stockClient(context, owner, 'exec'))
      yield { at, message: messages().connections.absentPairs({ client: clientTitle(client) }) };
  }
}

/** `promisify(client.get)` waits for a callback, which node-redis has not called since version 4. */
function* absentCallbacks(context: SourceContext): Iterable<Report> {
  for (const promisify of identifiersNamed(context.file, 'promisify').map(useOf)) {
    const [given] = callOf(promisify)?.arguments ?? [];
    const method = given && methodCall(given);
    const access = given && unwrap(method?.name === 'bind' ? method.receiver : given);
    const name = access && isAccess(access) ? accessedName(access) : undefined;
    const command = name && commandOfMethod(name)?.command;
    // A subscriber's function is its listener.
    if (!access || !isAccess(access) || !name || !command || /SUBSCRIBE$|^MONITOR$/.test(command)) continue;
    const stock = stockClient(context, access.expression, name);
    if (!stock || stock.client.dialect.takesCallbacks || stock.api.absentMethod(name)) continue;
    if (!must(context.usage.resolver.valueOf(promisify), ({ kind }) => kind === 'external')) continue;
    // Code that serves several versions asks first.
    if (guardsOf(promisify).length > 0) continue;
    yield { at: access, message: messages().connections.absentCallback({ client: clientTitle(stock.client), name }) };
  }
}

function* absentExports({ file, usage }: SourceContext): Iterable<Report> {
  for (const { specifier, title, api } of clientImports(usage)) {
    const isExport = (use: ts.Expression, name: string): boolean => {
      const value = only(usage.tracer.valueOf(use));
      if (value?.kind !== 'external' || value.specifier !== specifier) return false;
      const { handle, path } = usage.handles.positionOf(value);
      return !handle && path.replace(/^\.default\b/, '') === `.${name}`;
    };
    for (const [name, { own }] of api.absentExports) {
      const uses = identifiersNamed(file, name)
        .map(useOf)
        .filter(isValue)
        .filter((use) => isExport(use, name));
      const [first] = uses;
      if (first && uses.every(isUsedAsPresent))
        yield { at: first, message: messages().connections.absentExport({ client: title, name, own }) };
    }
  }
}

/** Not the name in its own import or declaration, nor in a type. */
function isValue(use: ts.Expression): boolean {
  const { parent } = use;
  const isDeclared = ts.isImportSpecifier(parent) || ts.isImportClause(parent) || ts.isBindingElement(parent);
  return !isDeclared && !ts.isTypeNode(parent) && !ts.isQualifiedName(parent);
}
