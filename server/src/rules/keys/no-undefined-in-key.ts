import type { ts } from 'ts-morph';
import { messages } from '../../messages';
import { isMissingArgument, mayBeMissing } from '../../patterns/keys/missing-parts';
import { allWrittenKeys } from '../../patterns/keys/spelt-keys';
import { holesOf } from '../../patterns/string-parts';
import { contains, enclosingScope } from '../../syntax/nodes';
import type { Rule } from '../rule';

export const noUndefinedInKey: Rule = {
  id: 'no-undefined-in-key',
  summary: 'A key part that can be undefined: an optional chain or parameter with no guard.',
  severity: 'warning',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const key of allWrittenKeys(context)) {
      for (const part of holesOf(key.parts)) {
        if (reported.has(part) || !mayBeMissing(context, key, part)) continue;
        reported.add(part);
        const isNear = contains(enclosingScope(key.call.node), part) && contains(context.file, part);
        const at = isNear ? part : [key.node, key.passedAs.node].find((node) => contains(context.file, node));
        yield {
          at: at ?? key.call.name,
          calls: [key.call],
          message: messages().keys.undefinedPart({
            code: part.getText(),
            isArgument: isMissingArgument(context, part),
          }),
        };
      }
    }
  },
};
