import { ts } from 'ts-morph';
import { commandsWhere, factsOf } from '../../commands/table';
import { destinationOf } from '../../flow/destinations';
import { isPresenceTest } from '../../flow/presence';
import { passedTo, stepForward } from '../../flow/step-forward';
import type { Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { mayBeSameKey } from '../../model/sameness';
import { wrapped } from '../../syntax/nodes';
import { usesElsewhere } from '../keys/other-uses';
import { isOnlyStored } from './stored-values';

const TAKES_TEXT = /^(?:APPEND|SETRANGE|DUMP|LCS|COPY|RENAME(?:NX)?|EVAL\w*|FCALL\w*)$/;
/** The other commands add a member, which is found again by its exact text, or append to a text. */
const REPLACES_VALUE = commandsWhere(
  ({ type, action }) => action === 'replace' || (type === 'hash' && action === 'add'),
);

/** Whether no code in sight depends on the exact text, as a log, a comparison or a set's members do. */
export function isOnlyData(context: SourceContext, call: Operation, json: ts.CallExpression): boolean {
  if (!REPLACES_VALUE.has(call.command) || call.command === 'GETSET' || !isOnlyStored(call, json)) return false;
  const mayRead = ({ keys }: Operation): boolean =>
    keys.length === 0 || keys.some((read) => call.keys.some((key) => mayBeSameKey(key, read)));
  const isParsedElsewhere = call.keys
    .flatMap((key) => usesElsewhere(context, key))
    .every(({ command, json }) => !TAKES_TEXT.test(command) && (!readsText(command) || (json.parses ?? 0) > 0));
  return isParsedElsewhere && !textReads(context).some(mayRead);
}

/** The commands that use a value other than by parsing it, or take it where it is not followed. */
const textReads = perAnalysis(({ operations }) =>
  operations.filter(
    (call) =>
      TAKES_TEXT.test(call.command) || ((readsText(call.command) || call.options.has('GET')) && !isOnlyParsed(call)),
  ),
);

function readsText(command: string): boolean {
  const { type, action } = factsOf(command);
  const givesValue = action === 'get' || action === 'take' || command === 'GETSET' || command.endsWith('STRLEN');
  return givesValue && (type === 'string' || type === 'hash') && command !== 'HKEYS';
}

function isOnlyParsed({ node }: Operation): boolean {
  const { isAwaited, binding, uses } = destinationOf(node);
  return isAwaited && (!binding || ts.isIdentifier(binding)) && uses.every(isParsedOrTested);
}

function isParsedOrTested(use: ts.Expression): boolean {
  const read = wrapped(use);
  const step = stepForward(read);
  if (step.kind === 'chosen') return isParsedOrTested(step.node);
  return isPresenceTest(read) || passedTo(read, /^JSON\.parse$/) !== undefined;
}
