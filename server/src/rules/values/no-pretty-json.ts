import type { ts } from 'ts-morph';
import type { TextEdit } from '../../fixes/edits/edit';
import { manualFix, unsafeFix } from '../../fixes/fix';
import { hasNoEffect } from '../../flow/certainty';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import { jsonTextsOf } from '../../patterns/values/bulk-sources';
import { isOnlyData } from '../../patterns/values/exact-text';
import { isKept, storedValues } from '../../patterns/values/stored-values';
import { textOf } from '../../resolve/value';
import { contains, enclosingScope } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const noPrettyJson: Rule = {
  id: 'no-pretty-json',
  summary: 'Indented JSON that is stored.',
  severity: 'info',
  fix: 'drop the indentation',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.operations.filter(isKept)) {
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
            const fix = isOnlyData(context, call, json) ? unsafeFix : manualFix;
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

function withoutIndentation({ file, usage }: SourceContext, json: ts.CallExpression): TextEdit[] | undefined {
  const [value, replacer, space] = json.arguments;
  if (!value || !replacer || !space || !contains(file, json)) return undefined;
  const hasReplacer = !/^(?:null|undefined)$/.test(usage.evaluator.evaluate(replacer).kind);
  if (!hasNoEffect(space) || (!hasReplacer && !hasNoEffect(replacer))) return undefined;
  return [{ start: (hasReplacer ? replacer : value).end, end: space.end, text: '' }];
}
