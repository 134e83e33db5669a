import { ts } from 'ts-morph';
import { callableAround } from '../flow/functions';
import { isRuledOut } from '../flow/ruled-out';
import { calleesOf, hasBody } from '../resolve/callees';
import { enterCall, enterSuper } from '../resolve/enter-call';
import type { Evaluator } from '../resolve/evaluator';
import { type Frame, TOP } from '../resolve/frames';
import { implementationsOf } from '../resolve/implementations';
import {
  calledName,
  callsInOrder,
  contains,
  findAll,
  type FunctionNode,
  isAccess,
  isFunction,
  isInvocation,
  isOwnField,
  nameOfCall,
  perNode,
  unwrap,
} from '../syntax/nodes';
import { spanOf } from '../syntax/span';
import { variableOf } from '../syntax/variables';
import type { Leads } from './leads';
import { dependsOnCaller } from './open-inputs';
import type { Operation, Slot } from './operation';
import { slotAmong, withPassedTtl } from './passed-ttl';
import { receiverOf } from './read-call';
import { Recogniser } from './recogniser';
import { shapeId } from './sameness';
import { senderAt } from './senders';
import { takesNumber } from './slot-types';

const MAX_LEVELS = 4;
/** A function that sends more than this is a job, not a wrapper. */
const MAX_OPERATIONS = 32;

/** A call in a function's body that sends commands, itself or through another function. */
interface Site {
  node: ts.CallExpression;
  callee?: FunctionNode;
}

/** Turns a call of the application's own function into the commands that it sends, with its arguments put in. */
export class Wrappers {
  private readonly sites = new Map<FunctionNode, Site[]>();
  private readonly unbound = perNode((fn: FunctionNode) => this.sentBy(fn, TOP, MAX_LEVELS, true));
  private readonly openSites = Array.from({ length: MAX_LEVELS + 1 }, () => new Map<FunctionNode, Site[]>());

  constructor(
    private readonly usage: Recogniser,
    private readonly leads: Leads,
    /** What is known of a function outside this node is shared between analyses. */
    private readonly own: ts.Node = usage.file,
  ) {}

  /** Nothing when the call is not of a function that sends commands. */
  readonly operationsAt = perNode((node: ts.CallExpression): Operation[] | undefined => {
    const fn = this.calleeOf(node, MAX_LEVELS);
    if (!fn) return undefined;
    const frame = enterCall(this.usage.evaluator, fn, node, TOP);
    let unbound: Operation[] | undefined;
    const whateverIsPassed = (): Operation[] => (unbound ??= this.unbound(fn).map((inner) => movedOut(inner, node)));
    const ttlSlot = (): Slot | undefined => {
      const slot = slotAmong(this.sentBy(fn, frame, MAX_LEVELS, false).map((inner) => movedOut(inner, node)));
      return slot && takesNumber(this.usage.resolver, node, slot) ? slot : undefined;
    };
    const mustCall = this.usage.resolver.valueOf(node.expression).every((each) => 'node' in each && each.node === fn);
    return this.sentAt(node, fn, MAX_LEVELS, frame).map((each) =>
      Object.assign(each, { whateverIsPassed, ttlSlot, isCertain: mustCall && each.isCertain }),
    );
  });

  /** What the closures of a factory, or the methods of a base class, will send with the keys that this call settles. */
  operationsMadeAt(node: ts.CallExpression): Operation[] {
    const { evaluator } = this.usage;
    const [fn, ...others] = this.bodiesBehind(node);
    if (!fn || others.length > 0 || node.arguments.length === 0) return [];
    const isBase = ts.isConstructorDeclaration(fn);
    const later = callablesIn(isBase ? fn.parent : fn).filter((each) => each !== fn);
    const sites = later.flatMap((each) => this.sitesIn(each)).filter(({ callee }) => !callee);
    if (sites.length === 0) return [];
    const view = evaluator.within(isBase ? enterSuper(evaluator, node) : enterCall(evaluator, fn, node, TOP));
    const shapesOf = (operations: Operation[]): string =>
      operations.flatMap(({ keys }) => keys.map((key) => shapeId(key.parts))).join();
    return sites.slice(0, MAX_OPERATIONS).flatMap((site) => {
      const [made = [], unbound = []] = [view, evaluator].map((each) =>
        this.sentDirectly(site, each).map((inner) => movedOut(inner, node)),
      );
      return shapesOf(made) === shapesOf(unbound)
        ? []
        : made.map((each) => ({ ...each, whateverIsPassed: () => unbound }));
    });
  }

  private sentAt(
    node: ts.CallExpression,
    fn: FunctionNode,
    levels: number,
    frame = enterCall(this.usage.evaluator, fn, node, TOP),
  ): Operation[] {
    return withPassedTtl(this.sentBy(fn, frame, levels, true).map((inner) => movedOut(inner, node)));
  }

  private sentBy(fn: FunctionNode, frame: Frame, levels: number, skipsRuledOut: boolean): Operation[] {
    const evaluator = this.usage.evaluator.within(frame);
    const sent: Operation[] = [];
    for (const site of this.openSitesIn(fn, levels)) {
      if (sent.length >= MAX_OPERATIONS) break;
      if (skipsRuledOut && isRuledOut(evaluator, site.node, fn)) continue;
      if (!site.callee) sent.push(...this.sentDirectly(site, evaluator));
      else {
        const inner = enterCall(evaluator, site.callee, site.node, frame);
        sent.push(
          ...this.sentBy(site.callee, inner, levels - 1, skipsRuledOut).map((each) => movedOut(each, site.node)),
        );
      }
    }
    return sent.slice(0, MAX_OPERATIONS);
  }

  private sentDirectly({ node }: Site, evaluator: Evaluator): Operation[] {
    const { usage } = this;
    // An alias is met only where a call is looked at as a possible wrapper's, which another analysis may have done.
    const sender = senderAt(usage, node) ?? (usage.aliasAt(node) && senderAt(usage, node));
    return sender?.(evaluator) ?? [];
  }

  /** The sites that a caller is told of. None when it has no say in any, and never the calls that settle their own keys. */
  private openSitesIn(fn: FunctionNode, levels: number): Site[] {
    const known = this.openSites[levels];
    if (levels === 0 || !known) return [];
    if (!known.has(fn))
      known.set(fn, contains(this.own, fn) ? this.findOpenSites(fn, levels) : this.sharedOpenSites(fn, levels));
    return known.get(fn) ?? [];
  }

  /** Every caller of a function would find the same, so it is found once, as seen from the function's own file. */
  private sharedOpenSites(fn: FunctionNode, levels: number): Site[] {
    const { resolver, settings } = this.usage;
    const home = fn.getSourceFile();
    const recogniserOf = (outside: Leads): Recogniser => {
      resolver.project.noteReads([home.fileName]);
      return new Recogniser(resolver.project, home, settings, outside);
    };
    return this.leads.share(fn, `sites ${levels}`, (leads) =>
      leads.shareWorker(home, recogniserOf, (recogniser) =>
        new Wrappers(recogniser, leads, fn).openSitesIn(fn, levels),
      ),
    );
  }

  private findOpenSites(fn: FunctionNode, levels: number): Site[] {
    const isOpen = ({ node, callee }: Site): boolean =>
      callee
        ? this.sends(callee, levels - 1) && this.sentAt(node, callee, levels - 1).some(dependsOnCaller)
        : this.sentDirectly({ node }, this.usage.evaluator).some(dependsOnCaller);
    const kept = this.sitesIn(fn).filter((site) => !site.callee || isOpen(site));
    return kept.some(({ callee }) => callee) || kept.some(isOpen) ? kept : [];
  }

  private sends(fn: FunctionNode, levels: number): boolean {
    return this.openSitesIn(fn, levels).length > 0;
  }

  /** Of several functions that a call may reach, such as a cache in memory and one in Redis, the only one that sends. */
  private calleeOf(node: ts.CallExpression, levels: number): FunctionNode | undefined {
    const [only, ...others] = this.bodiesBehind(node).filter((fn) => this.sends(fn, levels));
    return others.length === 0 ? only : undefined;
  }

  private bodiesBehind(node: ts.CallExpression): FunctionNode[] {
    const { resolver, evaluator } = this.usage;
    const declared = calleesOf(resolver, node);
    const bodies = declared.some(hasBody) ? declared : calleesOf(evaluator.resolver, node);
    if (bodies.some(hasBody) || declared.length === 0) return [...new Set(bodies.filter(hasBody))];
    const files = [node.getSourceFile().fileName, ...(this.leads.member(calledName(node))?.keys() ?? [])];
    return [...new Set(declared.flatMap((signature) => implementationsOf(resolver, signature, files)))];
  }

  private sitesIn(fn: FunctionNode): Site[] {
    let sites = this.sites.get(fn);
    if (!sites) {
      sites = callsInOrder(fn).flatMap((node): Site[] => {
        if (!ts.isCallExpression(node) || callableAround(node) !== fn) return [];
        const mayBeOwn = !this.usage.commandAt(node) && (isLocalCall(node) || this.leads.isMember(calledName(node)));
        if (mayBeOwn || mayBeAlias(node)) this.usage.aliasAt(node);
        if (senderAt(this.usage, node)) return [{ node }];
        const [callee, ...others] = mayBeOwn ? this.bodiesBehind(node) : [];
        return callee && others.length === 0 && callee !== fn ? [{ node, callee }] : [];
      });
      this.sites.set(fn, sites);
    }
    return sites;
  }
}

const callablesIn = perNode((root: ts.Node) => findAll(root, isFunction).filter((fn) => !isInvocation(fn.parent)));

/** Whether a call goes to something in its own file, which costs little to look at. */
function isLocalCall(node: ts.CallExpression): boolean {
  const callee = unwrap(node.expression);
  if (isAccess(callee)) return isOwnField(callee) || callee.expression.kind === ts.SyntaxKind.SuperKeyword;
  const declaration = variableOf(callee);
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return value !== undefined && isFunction(value);
}

/** Bluebird's `getAsync`, or a variable that holds what `promisify` or `bind` gave. */
function mayBeAlias(node: ts.CallExpression): boolean {
  const value = variableOf(unwrap(node.expression), ts.isVariableDeclaration)?.initializer;
  const maker = value && ts.isCallExpression(value) ? calledName(value) : '';
  return calledName(node).endsWith('Async') || maker === 'promisify' || maker === 'bind';
}

/** An operation as it is seen from one call further out. */
function movedOut(inner: Operation, node: ts.CallExpression): Operation {
  const via = [{ node: inner.node, name: spanOf(inner.name) }, ...inner.via];
  const keys = inner.keys.map((key) => ({ ...key, site: node }));
  return {
    ...inner,
    origin: 'wrapper',
    sentAs: inner.sentAs ?? inner.origin,
    via,
    keys,
    key: keys[0],
    node,
    name: nameOfCall(node),
    receiver: receiverOf(node),
  };
}
