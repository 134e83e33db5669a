import { ts } from 'ts-morph';
import { destinationOf } from '../flow/destinations';
import { isPrivateFunction, mentionsOf } from '../flow/functions';
import { callOf } from '../flow/step-forward';
import { enclosingScope, isFunction } from '../syntax/nodes';

/** A piece of work, with those that every run of it is a step of: they call it, through any helpers, and wait for it. */
export function sequencesOf(work: ts.Node, workOf: (node: ts.Node) => ts.Node): ts.Node[] {
  const known = new Map<ts.Node, ts.Node[]>();
  const above = (step: ts.Node): ts.Node[] => {
    const found = known.get(step);
    if (found) return found;
    // A cycle of calls ends here.
    known.set(step, [step]);
    const mentions = isFunction(step) && isPrivateFunction(step) ? mentionsOf(step) : [];
    const callers = mentions.every(isWaitedFor) ? mentions.map(workOf).filter((caller) => caller !== step) : [];
    const [first = [], ...others] = callers.map(above);
    const all = [step, ...first.filter((each) => others.every((other) => other.includes(each)))];
    known.set(step, all);
    return all;
  };
  return above(work);
}

/** Whether only a module's top level reaches a place, one step at a time. Two runs then need two processes. */
export function runsInTurn(place: ts.Node): boolean {
  return sequencesOf(enclosingScope(place), enclosingScope).some(ts.isSourceFile);
}

function isWaitedFor(callee: ts.Expression): boolean {
  const call = callOf(callee);
  if (!call) return false;
  const { isAwaited, isReturned } = destinationOf(call);
  return isAwaited || isReturned;
}
