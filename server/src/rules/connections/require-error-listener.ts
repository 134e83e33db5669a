import { ts } from 'ts-morph';
import { commandOfMethod } from '../../commands/methods';
import { listenerFix, logInstead } from '../../fixes/add-listener';
import { messages } from '../../messages';
import { clientOption, type Creation, mayHaveClientOption } from '../../model/clients';
import { perAnalysis, type SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { type ClientUses, escapes, usesOfClient } from '../../patterns/connections/client-uses';
import { CLOSES, headOf } from '../../patterns/connections/creations';
import { rethrowsIn } from '../../patterns/connections/rethrows';
import { isKnown } from '../../resolve/resolved';
import { textOf } from '../../resolve/value';
import {
  accessedName,
  callsInOrder,
  enclosingFunction,
  enclosingScope,
  isAccess,
  methodCall,
  unwrap,
} from '../../syntax/nodes';
import type { Rule } from '../rule';

const ADDS_LISTENER = /^(?:on|once|addListener|prependListener)$/;
const LISTENS_FOR_ERRORS = /\(\s*['"`]error['"`]\s*,/;

export const requireErrorListener: Rule = {
  id: 'require-error-listener',
  summary: 'A client that connects with no `error` listener, or with one that throws.',
  severity: 'warning',
  fix: 'add a listener, or log instead of throwing',
  needsNoOperation: true,
  *check(context) {
    for (const thrown of rethrowsIn(context)) {
      const at = { start: thrown.getStart(), end: thrown.getStart() + 'throw'.length };
      yield { at, message: messages().connections.listenerThrows, fixes: () => [logInstead(thrown)] };
    }
    for (const creation of context.usage.creations) {
      const { unheardError, mutingOption } = creation.connection;
      if (!unheardError || (mutingOption && mayHaveClientOption(creation, mutingOption))) continue;
      const uses = usesOfClient(creation.node);
      if (!connectsUnseenByOthers(creation, uses) || uses.methods.some(({ node }) => hearsErrors(context, node)))
        continue;
      if (heardElsewhere(context).has(creation) || isProbe(creation, uses)) continue;
      if (escapes(uses) && mayBeHeardOutside(context, creation)) continue;
      const crashes = unheardError === 'crashes';
      yield {
        at: headOf(creation.node),
        atMost: crashes ? undefined : 'hint',
        message: crashes ? messages().connections.unheardErrorCrashes : messages().connections.unheardErrorIsPrinted,
        fixes: () => [listenerFix(context, creation, uses)],
      };
    }
  },
};

/** Whether the client connects in this file, before any other code has had the chance to listen. */
function connectsUnseenByOthers(creation: Creation, uses: ClientUses): boolean {
  const { methods } = uses;
  const passes = uses.passes.filter((pass) => !isBoundToCommand(pass));
  const { opens, lazyOption } = creation.connection;
  const lazy = lazyOption === undefined ? undefined : clientOption(creation, lazyOption);
  const connect = methods.find(({ name }) => name === 'connect')?.node;
  if (opens === 'at once' && (!lazy || (lazy.kind === 'boolean' && !lazy.boolean))) return passes.length === 0;
  if (!connect) return false;
  const scope = enclosingScope(connect);
  // A function that gets the client runs later than a `connect()` at the top level.
  return passes.every((pass) => (enclosingScope(pass) === scope ? pass.end >= connect.end : ts.isSourceFile(scope)));
}

/** The last `client` of `client.get.bind(client)` or `promisify(client.get).bind(client)`, which only a command sees. */
function isBoundToCommand(pass: ts.Node): boolean {
  const bind = methodCall(pass.parent);
  if (bind?.name !== 'bind' || !ts.isExpression(pass)) return false;
  const bound = unwrap(bind.receiver);
  const method = ts.isCallExpression(bound) ? bound.arguments[0] : bound;
  if (!method || !isAccess(method) || !sameExpression(method.expression, pass)) return false;
  return commandOfMethod(accessedName(method) ?? '') !== undefined;
}

/** A client that never reconnects, and is closed by the function that made it. Its failure comes from `connect()`. */
function isProbe(creation: Creation, { methods }: ClientUses): boolean {
  const { reconnect, opens } = creation.connection;
  const strategy = reconnect && clientOption(creation, ...reconnect.path);
  const scope = enclosingFunction(creation.node);
  const isClosed = methods.some(({ name, node }) => CLOSES.test(name) && enclosingFunction(node) === scope);
  return opens === 'on connect' && strategy?.kind === 'boolean' && !strategy.boolean && scope !== undefined && isClosed;
}

function hearsErrors({ usage }: SourceContext, call: ts.CallExpression): boolean {
  const [event] = call.arguments;
  if (!event || !ADDS_LISTENER.test(methodCall(call)?.name ?? '')) return false;
  return (textOf(usage.evaluator.evaluate(event)) ?? 'error') === 'error';
}

/** The clients that get a listener by a longer way, such as from the caller of their factory. */
const heardElsewhere = perAnalysis((context): Set<Creation | undefined> => {
  const listeners = callsInOrder(context.file)
    .filter(ts.isCallExpression)
    .filter((call) => hearsErrors(context, call));
  return new Set(
    listeners
      .flatMap((call) => methodCall(call)?.receiver ?? [])
      .map((client) => context.usage.clientOf(client)?.creation),
  );
});

/** Whether another file listens to this client, or to one of its kind whose origin cannot be traced. */
function mayBeHeardOutside(context: SourceContext, creation: Creation): boolean {
  const { workspace, usage, file } = context;
  const others = (workspace?.filesMentioning('error') ?? []).filter((name) => name !== file.fileName);
  const receivers = others
    .filter((name) => LISTENS_FOR_ERRORS.test(usage.resolver.project.text(name) ?? ''))
    .flatMap((name) => usage.resolver.project.tree(name) ?? [])
    .flatMap((tree) => callsInOrder(tree).filter(ts.isCallExpression))
    .flatMap((call) => (hearsErrors(context, call) && methodCall(call)?.receiver) || []);
  return receivers.map(unwrap).some((receiver) => {
    if (usage.clientOf(receiver)?.package !== creation.package) return false;
    const origins = usage.far.tracer.valueOf(receiver);
    const made = origins.map((origin) => origin.kind === 'external' && usage.handles.of(origin)?.made?.node);
    return !isKnown(origins) || made.some((node) => !node || node === creation.node);
  });
}
