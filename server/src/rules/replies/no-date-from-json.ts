import type { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { convertToDate } from '../../fixes/convert-reply';
import { guardsOf } from '../../flow/guards';
import { chained, stepForward } from '../../flow/step-forward';
import { elementTrail, joinTrails, memberTrail, parameterTrail, type Trail } from '../../flow/trail';
import { messages } from '../../messages';
import { handedReply, mayBeChanged, pastChoices } from '../../patterns/replies/handed-replies';
import { withCopies } from '../../patterns/replies/parsed-replies';
import { nameOf } from '../../patterns/vocabulary/words';
import { accessedName, calledName, nameOfCall } from '../../syntax/nodes';
import { isWrite } from '../../syntax/references';
import type { Report, Rule } from '../rule';

const DATE_METHOD =
  /^(?:[gs]et(?:UTC)?(?:FullYear|Month|Date|Day|Hours|Minutes|Seconds|Milliseconds)|getTime(?:zoneOffset)?|setTime|to(?:ISO|UTC|Date|Time|LocaleDate|LocaleTime)String)$/;
const MAX_NESTING = 4;

export const noDateFromJson: Rule = {
  id: 'no-date-from-json',
  summary: "A Date's method called on a value that came back from Redis as JSON.",
  severity: 'warning',
  fix: 'make a Date of it',
  seesThrough: true,
  *check(context) {
    const reported = new Set<ts.Node>();
    for (const call of context.operations) {
      if (!does(call.command, 'get', 'take') && call.command !== 'JSON.GET') continue;
      const { plain, parsed } = handedReply(context, call);
      const values = pastChoices(call.command === 'JSON.GET' ? plain : parsed);
      const reads = readsWithin(values, MAX_NESTING);
      for (const read of reads) {
        const use = dateMethodOn(read);
        if (!use || reported.has(use) || mayBeDateAgain(read, reads)) continue;
        reported.add(use);
        const fixes: Report['fixes'] = () => [convertToDate(read, use)];
        const message = messages().replies.dateFromJson({ method: calledName(use) });
        yield { at: nameOfCall(use), message, fixes, callerFixes: fixes };
      }
    }
  },
};

/** The reads of a value, and of its fields and elements. */
function readsWithin(trail: Trail, depth: number): ts.Expression[] {
  if (depth === 0 || trail.reads.length + trail.patterns.length === 0) return trail.reads;
  const lists = withCopies(trail);
  const compared = lists.reads.flatMap((read) =>
    [0, 1].flatMap((index) => parameterTrail(chained(read, 'sort', 'toSorted')?.arguments[0], index) ?? []),
  );
  const inner = joinTrails([memberTrail(trail, () => true), elementTrail(lists), ...compared]);
  return [...trail.reads, ...readsWithin({ ...inner, reads: [...new Set(inner.reads)] }, depth - 1)];
}

function dateMethodOn(read: ts.Expression): ts.CallExpression | undefined {
  const step = stepForward(read);
  const name = step.kind === 'accessed' ? accessedName(step.node) : undefined;
  const use = name !== undefined && DATE_METHOD.test(name) ? chained(read, name) : undefined;
  // `value.getTime?.()` allows for text.
  return use?.questionDotToken ? undefined : use;
}

/** Whether the code asks what the field is, or may have put a Date back in it. */
function mayBeDateAgain(field: ts.Expression, reads: ts.Expression[]): boolean {
  const name = nameOf(field);
  const asksType = guardsOf(field, { crossFunctions: true }).some(({ condition }) =>
    /\b(?:instanceof|typeof|is(?:Date|String)\w*)\b/.test(condition.getText()),
  );
  const revives = (read: ts.Expression): boolean => {
    const step = stepForward(read);
    if (step.kind === 'accessed' && isWrite(step.node)) return (accessedName(step.node) ?? name) === name;
    return step.kind === 'passed' && mayBeChanged({ reads: [read], names: [], patterns: [] });
  };
  return asksType || reads.some((read) => read.end <= field.pos && revives(read));
}
