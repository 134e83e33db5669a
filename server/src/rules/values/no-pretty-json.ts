import { ts } from 'ts-morph';
import { commandsWhere, factsOf } from '../../commands/table';
import type { TextEdit } from '../../fixes/edits/edit';
import { safeFix, unsafeFix } from '../../fixes/fix';
import { hasNoEffect } from '../../flow/certainty';
import { destinationOf } from '../../flow/destinations';
import { isPresenceTest } from '../../flow/presence';
import { passedTo, stepForward } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { RedisCall } from '../../model/call';
import { perAnalysis, type SourceContext } from '../../model/context';
import { mayBeSameKey } from '../../model/sameness';
import { jsonTextsOf } from '../../patterns/values/bulk-sources';
import { isKept, isOnlyStored, storedValues } from '../../patterns/values/stored-values';
import { textOf } from '../../resolve/value';
import { contains, enclosingScope, wrapped } from '../../syntax/nodes';
import type { Rule } from '../rule';

/** The other commands add a member, which is found again by its exact text, or append to a text. */
const REPLACES_VALUE = commandsWhere(
  ({ type, action }) => action === 'replace' || (type === 'hash' && action === 'add'),
);
const TAKES_TEXT = /^(?:APPEND|SETRANGE|DUMP|LCS|COPY|RENAME(?:NX)?|EVAL\w*|FCALL\w*)$/;

export const noPrettyJson: Rule = {
  id: 'no-pretty-json',
  summary: 'Indented JSON that is stored.',
  severity: 'info',
  fix: 'drop the indentation',
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.calls.filter(isKept)) {
      for (const { node } of storedValues(context, call)) {
        const json = indentedJsonIn(context, node);
        if (!json) continue;
        const isNear = contains(enclosingScope(node), json) && enclosingScope(json) === enclosingScope(node);
        const at = isNear ? json : node;
        if (reported.has(at) || !contains(context.file, at)) continue;
        reported.add(at);
        yield {
          at,
          calls: [call],
          message: messages().values.prettyJson,
          fixes: () => {
            const fix = isOnlyData(context, call, json) ? safeFix : unsafeFix;
            return [fix(messages().values.dropIndentation, withoutIndentation(context, json))];
          },
        };
      }
    }
  },
};

function indentedJsonIn({ usage }: SourceContext, value: ts.Expression): ts.CallExpression | undefined {
  return jsonTextsOf(usage, value).find(({ arguments: [, , space] }) => {
    const indent = space && usage.evaluator.evaluate(space);
    return indent?.kind === 'number' ? indent.number >= 1 : textOf(indent);
  });
}

/** Whether nothing that the file shows depends on the exact text, as a log, a comparison or a set's members do. */
function isOnlyData(context: SourceContext, call: RedisCall, json: ts.CallExpression): boolean {
  if (!REPLACES_VALUE.has(call.command) || call.command === 'GETSET' || !isOnlyStored(call, json)) return false;
  const mayRead = ({ keys }: RedisCall): boolean =>
    keys.length === 0 || keys.some((read) => call.keys.some((key) => mayBeSameKey(key, read)));
  return !textReads(context).some(mayRead);
}

/** The commands that use a value other than by parsing it, or take it where it is not followed. */
const textReads = perAnalysis(({ calls }) =>
  calls.filter(
    (call) =>
      TAKES_TEXT.test(call.command) || ((readsText(call.command) || call.options.has('GET')) && !isOnlyParsed(call)),
  ),
);

function readsText(command: string): boolean {
  const { type, action } = factsOf(command);
  const givesValue = action === 'get' || action === 'take' || command === 'GETSET' || command.endsWith('STRLEN');
  return givesValue && (type === 'string' || type === 'hash') && command !== 'HKEYS';
}

function isOnlyParsed({ node }: RedisCall): boolean {
  const { isAwaited, binding, uses } = destinationOf(node);
  return isAwaited && (!binding || ts.isIdentifier(binding)) && uses.every(isParsedOrTested);
}

function isParsedOrTested(use: ts.Expression): boolean {
  const read = wrapped(use);
  const step = stepForward(read);
  if (step.kind === 'chosen') return isParsedOrTested(step.node);
  return isPresenceTest(read) || passedTo(read, /^JSON\.parse$/) !== undefined;
}

function withoutIndentation({ file, usage }: SourceContext, json: ts.CallExpression): TextEdit[] | undefined {
  const [value, replacer, space] = json.arguments;
  if (!value || !replacer || !space || !contains(file, json)) return undefined;
  const hasReplacer = !/^(?:null|undefined)$/.test(usage.evaluator.evaluate(replacer).kind);
  if (!hasNoEffect(space) || (!hasReplacer && !hasNoEffect(replacer))) return undefined;
  return [{ start: (hasReplacer ? replacer : value).end, end: space.end, text: '' }];
}
