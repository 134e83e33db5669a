import { ts } from 'ts-morph';
import { losesComment, type TextEdit } from '../../edits/edit';
import { originsOf } from '../../flow/origins';
import { usesOf } from '../../flow/replies';
import { calleeName, contains, enclosingScope, wrapped } from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { textOf } from '../../resolve/value';
import { type Rule, safeFix, type SourceContext, unsafeFix } from '../rule';
import { reencoded } from './sizes';
import { isKept, storedValues } from './stored-values';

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
        const fix = isOnlyStored(call, json) ? safeFix : unsafeFix;
        yield {
          at,
          calls: [call],
          message: 'Indentation takes up memory, and is sent again with every read. Store compact JSON.',
          fixes: () => [fix('Drop the indentation', withoutIndentation(context, json))],
        };
      }
    }
  },
};

function indentedJsonIn({ usage }: SourceContext, value: ts.Expression): ts.CallExpression | undefined {
  const pending = new Set(originsOf(usage, value));
  for (const node of pending) {
    const space = ts.isCallExpression(node) && calleeName(node) === 'JSON.stringify' && node.arguments[2];
    const indent = space ? usage.evaluator.evaluate(space) : undefined;
    if (indent?.kind === 'number' ? indent.number >= 1 : textOf(indent)) return node as ts.CallExpression;
    const inner = reencoded(node);
    for (const origin of inner ? originsOf(usage, inner) : []) pending.add(origin);
  }
  return undefined;
}

/** The same text may also go to a log or a file, where the indentation is wanted. */
function isOnlyStored(call: RedisCall, json: ts.CallExpression): boolean {
  const { parent } = wrapped(json);
  if (!ts.isVariableDeclaration(parent)) return contains(call.node, json);
  const isExported = (ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) !== 0;
  return !isExported && usesOf(parent.name).every((use) => contains(call.node, use));
}

function withoutIndentation({ file, usage }: SourceContext, json: ts.CallExpression): TextEdit[] | undefined {
  const [value, replacer, space] = json.arguments;
  if (!value || !replacer || !space || !contains(file, json)) return undefined;
  const hasReplacer = !/^(?:null|undefined)$/.test(usage.evaluator.evaluate(replacer).kind);
  const edit = { start: (hasReplacer ? replacer : value).end, end: space.end, text: '' };
  return losesComment(json, edit) ? undefined : [edit];
}
