import { ts } from 'ts-morph';
import type { Analysis } from '../../resolve/analysis';
import type { Outside } from '../../resolve/resolved';
import { callsInOrder, enclosingFunction, type FunctionNode, type Invocation } from '../../syntax/nodes';
import type { Slot } from '../../syntax/slots';
import { activityOf } from '../activities';

/** The served code of a workspace, for a question that no one file answers. */
export interface Application extends Analysis {
  outside: Outside;
  filesNaming(word: string): string[];
  tree(file: string): ts.SourceFile | undefined;
  isScript(tree: ts.SourceFile): boolean;
  callAt(slot: Slot): Invocation | undefined;
}

export type Work = FunctionNode | ts.SourceFile;

/** A node's activity, except that each callback at the top of a file is a piece of work by itself. */
export function workOf(node: ts.Node): Work {
  let work: Work = activityOf(node);
  if (ts.isSourceFile(work)) for (let fn = enclosingFunction(node); fn; fn = enclosingFunction(fn)) work = fn;
  return work;
}

export function callersOf({ outside }: Application, work: Work): Invocation[] {
  return ts.isSourceFile(work) ? [] : outside.callsOf(work);
}

export function callsIn(work: Work): ts.CallExpression[] {
  return callsInOrder(work).filter(ts.isCallExpression);
}
