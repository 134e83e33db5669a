import { ts } from 'ts-morph';
import { appendProperties } from '../../fixes/edits/lists';
import { type Fix, manualFix } from '../../fixes/fix';
import { callOf } from '../../flow/step-forward';
import { messages } from '../../messages';
import { type JobQueue, jobQueuesIn } from '../../model/companions';
import type { SourceContext, Workspace } from '../../model/context';
import { callersOf } from '../../patterns/callers';
import { isExportedBy, usesOfClient } from '../../patterns/connections/client-uses';
import { headOf } from '../../patterns/connections/creations';
import { isMentioned, namesInWorkspace } from '../../patterns/mentions';
import { isForOtherQueue } from '../../patterns/queues';
import { enterCall } from '../../resolve/enter-call';
import { type Frame, TOP } from '../../resolve/frames';
import { mayHaveProperty } from '../../resolve/value';
import { contains, declaredName, enclosingFunction, isAccess, unwrap } from '../../syntax/nodes';
import type { Rule } from '../rule';

const OPTION = 'removeOnComplete';
const ADDS_JOB = /^(?:add|addBulk|upsertJobScheduler)$/;
const CLEANS = ['clean', 'obliterate'];
const KEPT = { completed: 1000, failed: 5000 };

export const requireJobRemoval: Rule = {
  id: 'require-job-removal',
  summary: 'A BullMQ or Bull queue that keeps its finished jobs for ever.',
  severity: 'warning',
  fix: 'keep only the latest jobs',
  needsNoOperation: true,
  *check(context) {
    const { workspace, usage } = context;
    for (const queue of workspace ? jobQueuesIn(usage) : []) {
      if (mayRemoveByDefault(context, queue) || !getsPlainJobs(context, queue)) continue;
      if (!workspace || mayRemoveElsewhere(context, workspace, queue)) continue;
      yield { at: headOf(queue.node), message: messages().messaging.jobsKept, fixes: () => [removeOldJobs(queue)] };
    }
  },
};

/** What a factory's parameters add to the options is what its callers pass. */
function mayRemoveByDefault(context: SourceContext, { node, options }: JobQueue): boolean {
  const { evaluator } = context.usage;
  const mayRemove = (frame: Frame): boolean =>
    mayHaveProperty(options && evaluator.within(frame).evaluate(options), 'defaultJobOptions', OPTION);
  if (!mayRemove(TOP)) return false;
  const factory = enclosingFunction(node);
  return !factory || factoryCalls(context, node).every((call) => mayRemove(enterCall(evaluator, factory, call, TOP)));
}

function factoryCalls(context: SourceContext, queue: ts.Node): ts.CallExpression[] {
  const factory = enclosingFunction(queue);
  return factory?.parameters.length ? callersOf(context, factory) : [];
}

/** A queue that is only watched, as by a dashboard, gets its jobs and their options from another program. */
function getsPlainJobs({ usage }: SourceContext, { node, isRegistered }: JobQueue): boolean {
  const { methods, passes, isExported, isReturned } = usesOfClient(node);
  const adds = methods.filter(({ name }) => ADDS_JOB.test(name));
  if (adds.length === 0) return isRegistered || isExported || isReturned || passes.some(isExportedBy);
  return adds.some(
    ({ node: { arguments: args } }) => !args[2] || !mayHaveProperty(usage.evaluator.evaluate(args[2]), OPTION),
  );
}

/** The option may be on a job, a worker or a shared constant. It is no excuse where it is surely for another queue. */
function mayRemoveElsewhere(context: SourceContext, workspace: Workspace, queue: JobQueue): boolean {
  const removals = (
    isMentioned(context, workspace, 'job.remove(') ? namesInWorkspace(context, workspace, 'remove') : []
  ).filter(({ parent }) => /job\.remove$/.test(parent.getText()));
  const cleanings = CLEANS.filter((method) => isMentioned(context, workspace, `.${method}(`))
    .flatMap((method) => namesInWorkspace(context, workspace, method))
    .filter(({ parent }) => isAccess(parent) && callOf(parent));
  const mentions = [...removals, ...cleanings, ...namesInWorkspace(context, workspace, OPTION)];
  // Each call of a factory makes a queue of its own.
  const siblings = factoryCalls(context, queue.node);
  const isSiblings = (mention: ts.Node): boolean =>
    siblings.length > 1 && siblings.some((call) => contains(call, mention));
  return !mentions.every((mention) => isSiblings(mention) || isForOtherQueue(context.usage, mention, queue));
}

/** One at a time, since it deletes the history that is there, and lets a job's id be used again. */
function removeOldJobs({ options }: JobQueue): Fix | undefined {
  const object = options && unwrap(options);
  if (!object || !ts.isObjectLiteralExpression(object)) return undefined;
  const title = messages().messaging.removeOldJobs(KEPT);
  const limits = [`${OPTION}: ${KEPT.completed}`, `removeOnFail: ${KEPT.failed}`];
  const defaults = object.properties.find((each) => declaredName(each) === 'defaultJobOptions');
  if (object.properties.some(ts.isSpreadAssignment)) return undefined;
  if (!defaults) return manualFix(title, appendProperties(object, [`defaultJobOptions: { ${limits.join(', ')} }`]));
  const inner = ts.isPropertyAssignment(defaults) ? unwrap(defaults.initializer) : undefined;
  if (!inner || !ts.isObjectLiteralExpression(inner) || inner.getText().includes('removeOnFail')) return undefined;
  // After a spread, the limits would replace those that it may bring.
  return inner.properties.some(ts.isSpreadAssignment) ? undefined : manualFix(title, appendProperties(inner, limits));
}
