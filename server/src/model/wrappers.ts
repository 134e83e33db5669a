import { ts } from 'ts-morph';
import { callableAround } from '../flow/functions';
import { isRuledOut } from '../flow/ruled-out';
import { calleesOf, hasBody } from '../resolve/callees';
import { enterCall, enterSuper } from '../resolve/enter-call';
import type { Evaluator } from '../resolve/evaluator';
import { type Frame, TOP } from '../resolve/frames';
import { implementationsOf } from '../resolve/implementations';
import { must } from '../resolve/resolved';
import { partsOf } from '../resolve/value';
import { decoratorMadeBy, decoratorOf } from '../syntax/decorators';
import {
  calledName,
  callsInOrder,
  findAll,
  type FunctionNode,
  isFunction,
  isInvocation,
  nameOfCall,
  perNode,
} from '../syntax/nodes';
import { nodeAt, slotOf } from '../syntax/slots';
import { spanOf } from '../syntax/span';
import type { Operation, TtlSlot } from './operation';
import { slotAmong, withPassedTtl } from './passed-ttl';
import { receiverOf } from './read-call';
import type { Recogniser } from './recogniser';
import { shapeId } from './sameness';
import { senderAt } from './senders';
import { takesNumber } from './slot-types';

/**
 * Wrappers that each call the next twice, with another key, double the commands at every level. Past so many ways to
 * one inner call, its arguments are no longer put in. Every command is still listed, with a key that cannot be read.
 */
const MAX_WAYS = 200;

/** A command, and the calls that lead from a function's body to the one that sends it. */
interface Sent {
  operation: Operation;
  through: ts.CallExpression[];
  evaluator?: Evaluator;
}

/** Turns a call of the application's own function into the commands that it sends, with its arguments put in. */
export class Wrappers {
  constructor(private readonly usage: Recogniser) {}

  /** Nothing when the call is not of a function whose commands depend on it. */
  operationsAt(node: ts.CallExpression): Operation[] | undefined {
    const { usage } = this;
    const decorator = ts.isDecorator(node.parent) ? this.bodiesBehind(node).map(decoratorMadeBy)[0] : undefined;
    const fn = decorator?.replacement ?? this.calleeOf(node);
    if (!fn) return undefined;
    const frame = enterCall(usage.evaluator, decorator?.factory ?? fn, node, TOP);
    const seenFromHere = (all: Sent[]): Operation[] => all.map((sent) => movedOut(sent, node));
    let unbound: Operation[] | undefined;
    const whateverIsPassed = (): Operation[] => (unbound ??= seenFromHere(this.unbound(fn)));
    const ttlSlot = (): TtlSlot | undefined => {
      const slot = slotAmong(seenFromHere(this.sentBy(fn, frame, false)));
      return slot && takesNumber(usage.resolver, node, slot) ? slot : undefined;
    };
    const mustCall = must(usage.resolver.valueOf(node.expression), (each) => 'node' in each && each.node === fn);
    return withPassedTtl(seenFromHere(this.sentBy(fn, frame, true))).map((each) =>
      Object.assign(each, { whateverIsPassed, ttlSlot, isCertain: mustCall && each.isCertain }),
    );
  }

  /** What the closures of a factory, or the methods of a base class, will send with the keys that this call settles. */
  operationsSentLater(node: ts.CallExpression): Operation[] {
    const { evaluator } = this.usage;
    const [fn, ...others] = node.arguments.length > 0 ? this.bodiesBehind(node) : [];
    if (!fn || others.length > 0) return [];
    const isBase = ts.isConstructorDeclaration(fn);
    const later = functionsIn(isBase ? fn.parent : fn).filter((each) => each !== fn);
    const senders = later.flatMap(this.callsIn).flatMap((call) => senderAt(this.usage, call) ?? []);
    if (senders.length === 0) return [];
    const view = evaluator.within(isBase ? enterSuper(evaluator, node) : enterCall(evaluator, fn, node, TOP));
    const shapesOf = (operations: Operation[]): string =>
      operations.flatMap(({ keys }) => keys.map((key) => shapeId(key.parts))).join();
    return senders.flatMap((sender) => {
      const [made = [], unbound = []] = [view, evaluator].map((each) =>
        sender(each).map((operation) => movedOut({ operation, through: [] }, node)),
      );
      return shapesOf(made) === shapesOf(unbound)
        ? []
        : made.map((each) => ({ ...each, whateverIsPassed: () => unbound }));
    });
  }

  private readonly unbound = perNode((fn: FunctionNode) => this.sentBy(fn, TOP, true));

  private sentBy(outermost: FunctionNode, start: Frame, skipsRuledOut: boolean, fillsIn = true): Sent[] {
    const sent: Sent[] = [];
    const entered = new Set<string>();
    const ways = new Map<ts.Node, number>();
    let hasTooManyWays = false;
    const visit = (fn: FunctionNode, frame: Frame, through: ts.CallExpression[], above: FunctionNode[]): void => {
      const evaluator = this.usage.evaluator.within(frame);
      for (const call of this.callsIn(fn)) {
        if (skipsRuledOut && isRuledOut(evaluator, call, fn)) continue;
        const sender = senderAt(this.usage, call);
        for (const operation of sender?.(evaluator) ?? []) sent.push({ operation, through, evaluator });
        const callee = sender ? undefined : this.calleeOf(call);
        if (!callee || callee === fn || above.includes(callee)) continue;
        // A second way to the same work adds no command. Without this, layers of wrappers would multiply.
        const work = fillsIn ? this.workOf(callee, call, frame) : slotOf(callee);
        if (entered.has(work)) continue;
        const count = (ways.get(call) ?? 0) + 1;
        ways.set(call, count);
        if ((hasTooManyWays ||= fillsIn && count > MAX_WAYS)) return;
        if (this.callsIn(callee).some((inner) => !senderAt(this.usage, inner))) entered.add(work);
        visit(callee, fillsIn ? enterCall(evaluator, callee, call, frame) : TOP, [...through, call], [...above, fn]);
      }
    };
    visit(outermost, start, [], []);
    return hasTooManyWays ? this.sentBy(outermost, start, skipsRuledOut, false) : sent;
  }

  /** Equal for two calls of one function with the same values. */
  private workOf(callee: FunctionNode, call: ts.CallExpression, frame: Frame): string {
    const values = call.arguments.map((argument) => partsOf(this.usage.evaluator.evaluate(argument, frame)));
    const placeOf = (node: ts.Node): unknown => [node.getSourceFile().fileName, node.pos, node.end];
    const texts = values.map((parts) => parts.map((part) => (typeof part === 'string' ? part : placeOf(part))));
    return JSON.stringify([placeOf(callee), call.expression.getText(), texts]);
  }

  /** The calls of a function's summary, in source order. */
  readonly callsIn = perNode((fn: FunctionNode): ts.CallExpression[] => {
    const { usage } = this;
    // No call leads to a decorator's replacement, so it has no summary to tell which of its calls matter.
    if (decoratorOf(fn)?.factory)
      return callsInOrder(fn)
        .filter(ts.isCallExpression)
        .filter((call) => callableAround(call) === fn && this.mayRun(call));
    const calls = usage.links.summaryOf(slotOf(fn)).flatMap((slot) => {
      const call = nodeAt(fn.getSourceFile(), slot);
      return call && ts.isCallExpression(call) && callableAround(call) === fn ? [call] : [];
    });
    for (const call of calls) usage.link(call);
    return calls.sort((a, b) => a.expression.end - b.expression.end);
  });

  private mayRun(call: ts.CallExpression): boolean {
    this.usage.link(call);
    return (
      senderAt(this.usage, call) !== undefined ||
      this.bodiesBehind(call).some((fn) => this.usage.links.summaryOf(slotOf(fn)).length > 0)
    );
  }

  /** Of several functions that a call may reach, such as a cache in memory and one in Redis, the only one that sends. */
  private readonly calleeOf = perNode((node: ts.CallExpression): FunctionNode | undefined => {
    const [only, ...others] = this.bodiesBehind(node).filter((fn) => this.callsIn(fn).length > 0);
    return others.length === 0 ? only : undefined;
  });

  private bodiesBehind(node: ts.CallExpression): FunctionNode[] {
    const { resolver, tracer, links } = this.usage;
    const declared = calleesOf(resolver, node);
    const bodies = declared.some(hasBody) ? declared : calleesOf(tracer, node);
    if (bodies.some(hasBody) || declared.length === 0) return [...new Set(bodies.filter(hasBody))];
    const files = links.filesWithWrapper(calledName(node));
    return [...new Set(declared.flatMap((signature) => implementationsOf(resolver, signature, files)))];
  }
}

const functionsIn = perNode((root: ts.Node) => findAll(root, isFunction).filter((fn) => !isInvocation(fn.parent)));

/** An operation as it is seen from a call of the function that sends it. */
function movedOut({ operation: inner, through, evaluator }: Sent, node: ts.CallExpression): Operation {
  const hops = through.map((call) => ({ node: call, name: spanOf(nameOfCall(call)) }));
  const keys = inner.keys.map((key) => ({ ...key, site: node }));
  return {
    ...inner,
    origin: 'wrapper',
    sentAs: inner.origin,
    inWrapper: evaluator,
    via: [...hops, { node: inner.node, name: spanOf(inner.name) }, ...inner.via],
    keys,
    key: keys[0],
    node,
    name: nameOfCall(node),
    receiver: receiverOf(node),
  };
}
