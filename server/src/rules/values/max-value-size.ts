import { ts } from 'ts-morph';
import { factsOf } from '../../commands/table';
import { operatorOf } from '../../flow/arithmetic';
import { ORDERINGS } from '../../flow/comparisons';
import { guardsOf } from '../../flow/guards';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { testsBefore } from '../../patterns/checks';
import { leastElements } from '../../patterns/lists/lists';
import { elementsIn, pushesInLoop } from '../../patterns/values/added-elements';
import { contentsOf, isUnlimitedQuery, readsWholeFile } from '../../patterns/values/bulk-sources';
import { leastBytes } from '../../patterns/values/sizes';
import { isKept, type Stored, storedArguments, storedValues } from '../../patterns/values/stored-values';
import { MENTIONS_SIZE } from '../../patterns/vocabulary/data-names';
import { partsOf } from '../../resolve/value';
import { contains } from '../../syntax/nodes';
import type { Report, Rule } from '../rule';

export const maxValueSize: Rule = {
  id: 'max-value-size',
  summary: 'A value that is over 10 KB or 2,000 elements, or that is a whole file.',
  severity: 'warning',
  supersedes: ['max-batch-size'],
  seesThrough: true,
  *check(context) {
    for (const call of context.operations.filter(isKept)) {
      const report = tooManyElements(context, call) ?? tooLarge(context, call);
      if (report) yield { ...report, at: contains(context.file, report.at) ? report.at : call.name, calls: [call] };
    }
  },
};

type Fault = Pick<Report, 'message'> & { at: ts.Node };

function tooManyElements(context: SourceContext, call: Operation): Fault | undefined {
  const { maxElements } = context.settings.limits;
  const { many, stores } = factsOf(call.command);
  if (many !== 'members' || !stores) return undefined;
  const stored = storedArguments(call);
  const count = stored.reduce((total, each) => total + elementsIn(context, call, each), 0);
  const total = Math.max(count, pushesInLoop(context, call));
  if (total <= maxElements) return undefined;
  return {
    at: (count > maxElements ? stored[0]?.node : undefined) ?? call.name,
    message: messages().values.manyElements({ count: total, limit: maxElements }),
  };
}

function tooLarge(context: SourceContext, call: Operation): Fault | undefined {
  const values = call.command === 'JSON.SET' ? storedArguments(call) : storedValues(context, call);
  for (const stored of values) {
    const message = sizeMessage(context, call, stored);
    if (message) return { at: stored.node, message };
  }
  return undefined;
}

function sizeMessage(context: SourceContext, call: Operation, { node, holds }: Stored): string | undefined {
  const { usage, settings } = context;
  const { maxValueBytes, maxElements } = settings.limits;
  const bytes = leastBytes(usage, partsOf(usage.evaluator.evaluate(node)));
  if (bytes > maxValueBytes) return messages().values.largeValue({ bytes, limit: maxValueBytes });
  const contents = contentsOf(usage, node);
  const elements = holds === 'value' ? Math.max(0, ...contents.map((each) => leastElements(context, each))) : 0;
  if (elements > maxElements) return messages().values.longList({ count: elements, limit: maxElements });
  const isFile = contents.some((each) => readsWholeFile(usage, each));
  const isBulk = isFile || (settings.preset === 'strict' && contents.some((each) => isUnlimitedQuery(usage, each)));
  if (!isBulk || isSizeChecked(call)) return undefined;
  return isFile ? messages().values.wholeFile : messages().values.unlimitedQuery;
}

function isSizeChecked(call: Operation): boolean {
  // After `if (size < 50) throw`, the value may be as large as ever.
  const minimums = guardsOf(call.node)
    .filter(
      ({ condition, holds }) =>
        ts.isBinaryExpression(condition) &&
        ts.isNumericLiteral(condition.right) &&
        operatorOf(condition).startsWith(holds ? '>' : '<'),
    )
    .map(({ condition }) => condition);
  return testsBefore(call.node).some(
    (condition) =>
      ts.isBinaryExpression(condition) &&
      ORDERINGS.includes(operatorOf(condition)) &&
      MENTIONS_SIZE.test(condition.getText()) &&
      condition.right.getText() !== '0' &&
      !minimums.includes(condition),
  );
}
