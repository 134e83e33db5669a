import { ts } from 'ts-morph';
import type { Settings } from '../../settings/settings';
import { functionName, isPrivateFunction, mentionsOf } from '../../flow/functions';
import { loopsAround } from '../../flow/loops';
import { callOf } from '../../flow/step-forward';
import { type FunctionNode, methodCall, perNode } from '../../syntax/nodes';
import { activityOf, isHandler } from '../activities';
import { isScript } from '../one-off';
import { START_UP_NAME, START_UP_TASK, START_UP_VERB } from '../vocabulary/work-names';

/** Whether a function looks like start-up code or a script's body, by its name, its folder or who calls it here. */
export function runsOnce(settings: Settings, fn: FunctionNode): boolean {
  return !isHandler(fn) && (isScript(settings, fn.getSourceFile()) || runsAtStartUp(fn));
}

const runsAtStartUp = perNode((fn: FunctionNode): boolean => {
  const name = functionName(fn) ?? '';
  const isDefaultWithInput = name === 'default' && fn.parameters.length > 0;
  if (isStartUp(name) && !isDefaultWithInput) return true;
  const [only, ...others] = mentionsOf(fn).filter((mention) => !isExport(mention));
  if (!only || others.length > 0 || loopsAround(only).length > 0) return false;
  const caller = activityOf(only);
  const isCalled = callOf(only) !== undefined;
  if (ts.isSourceFile(caller))
    return isCalled || /^(?:then|action|listen|once)$/.test(methodCall(only.parent)?.name ?? '');
  return isCalled && isPrivateFunction(fn) && !isHandler(caller) && isStartUp(functionName(caller) ?? '');
});

function isStartUp(name: string): boolean {
  return [START_UP_NAME, START_UP_VERB, START_UP_TASK].some((pattern) => pattern.test(name));
}

function isExport(mention: ts.Expression): boolean {
  const { parent } = mention;
  return ts.isExportSpecifier(parent) || ts.isShorthandPropertyAssignment(parent);
}
