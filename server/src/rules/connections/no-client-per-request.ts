import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { operatorOf } from '../../flow/arithmetic';
import { functionName } from '../../flow/functions';
import { guardsOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { originOf } from '../../flow/origins';
import { hasSource } from '../../flow/sources';
import { messages } from '../../messages';
import type { Creation } from '../../model/clients';
import type { SourceContext } from '../../model/context';
import { clientExpression } from '../../model/sameness';
import { activityOf, isHandler } from '../../patterns/activities';
import { callersOf } from '../../patterns/callers';
import { onePerCause } from '../../patterns/causes';
import { type ClientUses, usesOfClient } from '../../patterns/connections/client-uses';
import { blocks, CLOSES, headOf } from '../../patterns/connections/creations';
import { makesAnew } from '../../patterns/connections/factories';
import { leakedStores, leakedSubscribers } from '../../patterns/connections/leaks';
import { runsOnce } from '../../patterns/connections/lifetimes';
import { DEDICATES, OPENS } from '../../patterns/vocabulary/work-names';
import { contains, enclosingFunction, type FunctionNode, type Invocation, isAssignment } from '../../syntax/nodes';
import { rootOf, variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

type Occasion = 'request' | 'iteration' | 'call';

const NEEDS_OWN_CONNECTION = /SUBSCRIBE$|^(?:WATCH|MONITOR|SELECT)$/i;

export const noClientPerRequest: Rule = {
  id: 'no-client-per-request',
  summary: 'A client that is made anew for each call, request or iteration.',
  severity: 'warning',
  needsNoOperation: true,
  isAboutServing: true,
  *check(context) {
    for (const site of leakedSubscribers(context))
      yield { at: headOf(site), message: messages().connections.leakedConnection({ kind: 'subscriber' }) };
    for (const site of leakedStores(context))
      yield { at: headOf(site), message: messages().connections.leakedConnection({ kind: 'store' }) };
    const faults = [...sitesOf(context)].flatMap(([site, creation]) => {
      const occasion = creation.connection.opens === 'never' ? undefined : occasionOf(context, site);
      if (!occasion) return [];
      const evidence = occasion === 'call' && isOccasional(context, site) ? messages().evidence.closedAgain : undefined;
      const report = { at: headOf(site), message: messages().connections.clientPerUse({ occasion }), evidence };
      // Each call of a factory has the same cause.
      return [{ report, place: site, cause: creation }];
    });
    // A milder fault must not stand for a graver one.
    yield* onePerCause(faults.sort((a, b) => Number(!!a.report.evidence) - Number(!!b.report.evidence)));
  },
};

/** Where the file makes a client: itself, or by calling a factory. */
function sitesOf({ usage, operations, file }: SourceContext): Map<Invocation, Creation> {
  const sites = new Map(usage.creations.map((creation) => [creation.node, creation]));
  for (const call of operations) {
    const { creation } = call.client;
    if (!creation || !enclosingFunction(creation.node)) continue;
    const origin = originOf(usage, clientExpression(call));
    if (ts.isCallExpression(origin) && contains(file, origin) && makesAnew(usage, origin, creation))
      sites.set(origin, creation);
  }
  return sites;
}

function occasionOf({ index, settings }: SourceContext, site: Invocation): Occasion | undefined {
  const activity = activityOf(site);
  const runner = ts.isSourceFile(activity) ? undefined : activity;
  const [loop] = loopsAround(site);
  if (!runner && !loop) return undefined;
  const uses = usesOfClient(site);
  const commands = uses.methods.flatMap(({ node }) => index.at(node) ?? []);
  const isStored = uses.isExported || uses.stores.length > 0;
  if (runner && ts.isGetAccessor(runner) && uses.isReturned && !isStored && uses.passes.length === 0) return 'call';
  if (uses.isReturned || commands.some(blocks) || uses.methods.some(({ name }) => NEEDS_OWN_CONNECTION.test(name)))
    return undefined;

  const isKept = isStored || uses.passes.length > 0;
  const works =
    uses.methods.some(({ name }) => /^(?:multi|pipeline)$/.test(name)) ||
    commands.some(({ command }) => !does(command, 'connect') && command !== 'INFO');
  if (loop && works && !isKept && !variesWith(site, loop.node)) return 'iteration';
  if (!runner || variesWith(site, runner)) return undefined;
  // A duplicate that is handed on is usually a subscriber or a worker's connection.
  if (uses.passes.length > 0 && site.expression.getText().endsWith('duplicate')) return undefined;
  if (isHandler(runner)) return isMemoised(site, uses) ? undefined : 'request';
  const servesLater = uses.methods.some(({ node }) => contains(runner, node) && activityOf(node) !== runner);
  if (servesLater || runsOnce(settings, runner)) return undefined;
  if (!isStored) return (isKept ? isLent(runner, uses) : works) ? 'call' : undefined;
  // A field that is overwritten before each command keeps nothing.
  const worksOnlyHere = works && commands.every((call) => contains(runner, call.node));
  const isOverwritten =
    runner.parameters.length > 0 && !OPENS.test(functionName(runner) ?? '') && !isMemoised(site, uses);
  return worksOnlyHere && isOverwritten ? 'call' : undefined;
}

/** A client that is closed again does harm only under load, which one call outside any loop does not show. */
function isOccasional(context: SourceContext, site: Invocation): boolean {
  const runner = activityOf(site);
  if (ts.isSourceFile(runner) || !usesOfClient(site).methods.some(({ name }) => CLOSES.test(name))) return false;
  const [only, ...others] = callersOf(context, runner);
  return only !== undefined && others.length === 0 && loopsAround(only).length === 0;
}

/** `withRedis(work)`: the function hands its client to a callback of the caller's, and then closes it. */
function isLent(runner: FunctionNode, { passes, methods }: ClientUses): boolean {
  const isCallback = ({ parent }: ts.Node): boolean =>
    ts.isCallExpression(parent) && variableOf(parent.expression)?.parent === runner;
  const isDedicated = DEDICATES.test(functionName(runner) ?? '');
  return !isDedicated && passes.every(isCallback) && methods.some(({ name }) => CLOSES.test(name));
}

/** Whether the address comes from a parameter or a loop's item, so that each client may be for another server. */
function variesWith(site: Invocation, owner: ts.Node): boolean {
  return hasSource(site.arguments ?? [], (source) => {
    const root = rootOf(source);
    if (ts.isParameter(root)) return root.parent === owner;
    return ts.isVariableDeclaration(root) && root.parent.parent === owner;
  });
}

function isMemoised(site: Invocation, { stores, passes }: ClientUses): boolean {
  if (stores.length === 0 && passes.length === 0) return false;
  // `limiter ??= new Limiter(new Redis())` keeps the client as well.
  const around = ts.findAncestor(site, isAssignment);
  const isOnce = (node: ts.Node | undefined): boolean =>
    node !== undefined && isAssignment(node) && operatorOf(node) !== '=';
  const isFallback = ts.findAncestor(site, (node) => ts.isBinaryExpression(node) && !isAssignment(node)) !== undefined;
  return [around, ...stores].some(isOnce) || isFallback || guardsOf(site).length > 0;
}
