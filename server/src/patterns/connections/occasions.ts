import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { operatorOf } from '../../flow/arithmetic';
import { functionName } from '../../flow/functions';
import { guardsOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { originOf } from '../../flow/origins';
import { hasSource } from '../../flow/sources';
import type { Creation } from '../../model/clients';
import { perAnalysis, type SourceContext } from '../../model/context';
import { clientExpression } from '../../model/sameness';
import { contains, enclosingFunction, type FunctionNode, type Invocation, isAssignment } from '../../syntax/nodes';
import { rootOf, variableOf } from '../../syntax/variables';
import { activityOf, isHandler } from '../activities';
import { DEDICATES, OPENS } from '../vocabulary/work-names';
import { type ClientUses, usesOfClient } from './client-uses';
import { blocks, CLOSES } from './creations';
import { makesAnew } from './factories';
import { runsOnce } from './lifetimes';

type Occasion = 'request' | 'iteration' | 'call';

const NEEDS_OWN_CONNECTION = /SUBSCRIBE$|^(?:WATCH|MONITOR|SELECT)$/i;

/** Where the file makes a client: itself, or by calling a factory. */
export const sitesOf = perAnalysis(({ usage, operations, file }): Map<Invocation, Creation> => {
  const sites = new Map(usage.creations.map((creation) => [creation.node, creation]));
  for (const call of operations) {
    const { creation } = call.client;
    if (!creation || !enclosingFunction(creation.node)) continue;
    const origin = originOf(usage, clientExpression(call));
    if (ts.isCallExpression(origin) && contains(file, origin) && makesAnew(usage, origin, creation))
      sites.set(origin, creation);
  }
  return sites;
});

/** For what a client is made anew, where one could be shared. */
export function occasionOf(context: SourceContext, site: Invocation): Occasion | undefined {
  const { index, settings } = context;
  const activity = activityOf(site);
  const runner = ts.isSourceFile(activity) ? undefined : activity;
  const loops = loopsAround(site);
  const [loop] = loops;
  if ((!runner && !loop) || loops.some(({ node }) => variesWith(site, node))) return undefined;
  const uses = usesOfClient(site);
  const commands = uses.methods.flatMap(({ node }) => index.at(node) ?? []);
  const isStored = uses.isExported || uses.stores.length > 0;
  if (runner && ts.isGetAccessor(runner) && uses.isReturned && !isStored && uses.passes.length === 0) return 'call';
  if (uses.isReturned || needsOwnConnection(context, uses)) return undefined;

  const isKept = isStored || uses.passes.length > 0;
  const works =
    uses.methods.some(({ name }) => /^(?:multi|pipeline)$/.test(name)) ||
    commands.some(({ command }) => !does(command, 'connect') && command !== 'INFO');
  if (loop && works && !isKept) return 'iteration';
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

/** `withRedis(work)`: the function hands its client to a callback of the caller's, and then closes it. */
function isLent(runner: FunctionNode, { passes, methods }: ClientUses): boolean {
  const isCallback = ({ parent }: ts.Node): boolean =>
    ts.isCallExpression(parent) && variableOf(parent.expression)?.parent === runner;
  const isDedicated = DEDICATES.test(functionName(runner) ?? '');
  return !isDedicated && passes.every(isCallback) && methods.some(({ name }) => CLOSES.test(name));
}

/** Whether the address comes from a parameter or a loop's item, so that each client may be for another server. */
export function variesWith(site: Invocation, owner: ts.Node): boolean {
  return hasSource(site.arguments ?? [], (source) => {
    const root = rootOf(source);
    if (ts.isParameter(root)) return root.parent === owner;
    return ts.isVariableDeclaration(root) && root.parent.parent === owner;
  });
}

export function isMemoised(site: Invocation, { stores, passes }: ClientUses): boolean {
  if (stores.length === 0 && passes.length === 0) return false;
  // `limiter ??= new Limiter(new Redis())` keeps the client as well.
  const around = ts.findAncestor(site, isAssignment);
  const isOnce = (node: ts.Node | undefined): boolean =>
    node !== undefined && isAssignment(node) && operatorOf(node) !== '=';
  const isFallback = ts.findAncestor(site, (node) => ts.isBinaryExpression(node) && !isAssignment(node)) !== undefined;
  return [around, ...stores].some(isOnce) || isFallback || guardsOf(site).length > 0;
}

export function needsOwnConnection({ index }: SourceContext, { methods }: ClientUses): boolean {
  const commands = methods.flatMap(({ node }) => index.at(node) ?? []);
  return commands.some(blocks) || methods.some(({ name }) => NEEDS_OWN_CONNECTION.test(name));
}
