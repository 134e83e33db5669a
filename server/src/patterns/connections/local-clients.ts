import { ts } from 'ts-morph';
import { areExclusive, isTested } from '../../flow/guards';
import { callOf, callTaking, stepForward } from '../../flow/step-forward';
import { listCalledBy } from '../../syntax/list-methods';
import {
  accessedName,
  enclosingFunction,
  type FunctionNode,
  type Invocation,
  isFunction,
  methodCall,
  wrapped,
} from '../../syntax/nodes';
import { isWrite, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { usesOfClient } from './client-uses';
import { CLOSES } from './creations';

/** A client that one variable of a function holds, and that is at most lent to a callback. */
export interface LocalClient {
  /** The variable's block, past whose end nothing can close the client. */
  block: ts.Block;
  methods: { name: string; node: ts.CallExpression }[];
  closes: ts.CallExpression[];
  /** The `await work(client)` calls of a function such as `withRedis(work)`, which goes on to close it. */
  loans: ts.CallExpression[];
  /** Where it is used, also through a function that is bound to it. */
  uses: ts.Expression[];
  /** Where the code asks whether it is there, or open. */
  tests: ts.Expression[];
}

const STATE = /^(?:status|isOpen|isReady|connected|ready|closing)$/;
const SENDS_QUIT = /^\[?['"]quit['"]\]?$/i;

/** Also under the name that `promisifyAll` gives it. */
const isClose = (name: string): boolean => CLOSES.test(name.replace(/Async$/, ''));

export function localClient(site: Invocation): LocalClient | undefined {
  const variable = holderOf(site);
  const block = variable?.parent.parent.parent;
  if (!variable || !block || !ts.isBlock(block) || enclosingFunction(block) !== enclosingFunction(site))
    return undefined;
  const references = referencesTo(variable);
  const isUsing = (variable.parent.flags & ts.NodeFlags.Using) !== 0;
  if (isUsing || references.filter(isWrite).length > Number(!ts.findAncestor(site, (node) => node === variable)))
    return undefined;
  const { methods, stores, passes, isReturned, isExported } = usesOfClient(site);
  if (stores.length > 0 || isReturned || isExported) return undefined;

  const closes = methods
    .filter(({ name, node }) => isClose(name) || SENDS_QUIT.test(node.arguments[0]?.getText() ?? ''))
    .map(({ node }) => node);
  const loans = passes.flatMap((pass) => loanAt(pass, closes) ?? []);
  const usesAt = (pass: ts.Node): ts.Expression[] | undefined =>
    loans.find((loan) => loan === pass.parent) ? [pass as ts.Expression] : boundUses(pass);
  if (!passes.every((pass) => usesAt(pass))) return undefined;
  const client: LocalClient = { block, methods, closes, loans, uses: [], tests: [] };
  for (const use of references.filter((each) => !isWrite(each)).map(wrapped)) {
    const step = stepForward(use);
    const name = step.kind === 'accessed' ? accessedName(step.node) : undefined;
    const isCalled = step.kind === 'accessed' && callOf(wrapped(step.node)) !== undefined;
    const uses = name === undefined ? usesAt(use) : [use];
    if (isTested(use) || STATE.test(name ?? '')) client.tests.push(use);
    else if (uses && (isCalled || !isClose(name ?? '')) && !/^(?:unref|stream)$/.test(name ?? ''))
      client.uses.push(...uses);
    else return undefined;
  }
  return client;
}

/** The variable that is given the client, through `await` and chained calls such as `connect()`. */
function holderOf(site: Invocation): ts.VariableDeclaration | undefined {
  const chain = new Set<ts.Node>(
    usesOfClient(site).methods.flatMap(({ name, node }) => (/^(?:on|once|connect)$/.test(name) ? [node] : [])),
  );
  let place = wrapped(site);
  for (;;) {
    const step = stepForward(place);
    if (step.kind === 'awaited') place = wrapped(step.node);
    else if (step.kind === 'accessed' && chain.has(step.node.parent))
      place = wrapped(step.node.parent as ts.Expression);
    else if (step.kind !== 'assigned' || !ts.isIdentifier(step.target)) return undefined;
    else return ts.isVariableDeclaration(step.node) ? step.node : variableOf(step.target, ts.isVariableDeclaration);
  }
}

/** The awaited call of a parameter that is given the client, when a close follows it. */
function loanAt({ parent: call }: ts.Node, closes: ts.Node[]): ts.CallExpression | undefined {
  if (!ts.isCallExpression(call) || !variableOf(call.expression, ts.isParameter)) return undefined;
  const isTakenBack = closes.some((close) => close.pos >= call.end && !areExclusive(call, close));
  return isTakenBack && stepForward(wrapped(call)).kind === 'awaited' ? call : undefined;
}

/** For the last `client` of `promisify(client.get).bind(client)`, the calls of what that gives, if it is only called. */
function boundUses(pass: ts.Node): ts.Expression[] | undefined {
  const { parent: bind } = pass;
  if (!ts.isCallExpression(bind) || methodCall(bind)?.name !== 'bind') return undefined;
  const { parent } = bind;
  const bound = ts.isCallExpression(parent) && /promisify$/.test(parent.expression.getText()) ? parent : bind;
  const uses = ts.isVariableDeclaration(bound.parent) ? referencesTo(bound.parent) : [bound];
  return uses.length > 0 && uses.every((use) => callOf(use)) ? uses : undefined;
}

/** The event that a function listens for on the client. */
export function eventOf({ methods }: LocalClient, fn: FunctionNode): string | undefined {
  const call = callTaking(fn);
  const listens = methods.some(({ name, node }) => node === call && /^(?:on|once)$/.test(name));
  const [event] = listens && call ? call.arguments : [];
  return event && ts.isStringLiteralLike(event) ? event.text : undefined;
}

/** Whether a callback carries the client's work on: a promise's, a command's, or the one for when it has connected. */
export function carriesOn(client: LocalClient, fn: FunctionNode): boolean {
  if (ts.isNewExpression(fn.parent)) return fn.parent.expression.getText() === 'Promise';
  const call = callTaking(fn);
  if (!call) return false;
  if (listCalledBy(call, 'repeat') || /^(?:then|catch|finally)$/.test(methodCall(call)?.name ?? '')) return true;
  const method = client.methods.find(({ node }) => node === call);
  if (!method || /subscribe|monitor|listener/i.test(method.name)) return false;
  return !/^(?:on|once)$/.test(method.name) || /^(?:ready|connect)$/.test(eventOf(client, fn) ?? '');
}

/** The functions round a node, innermost first, that are inside the client's block. */
export function callbacksAround({ block }: LocalClient, node: ts.Node): FunctionNode[] {
  const around: FunctionNode[] = [];
  for (let outer = node.parent; outer && outer !== block; outer = outer.parent)
    if (isFunction(outer)) around.push(outer);
  return around;
}
