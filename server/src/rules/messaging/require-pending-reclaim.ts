import { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import { isMentioned } from '../../patterns/mentions';
import { textOf, type Value } from '../../resolve/value';
import { isFunction, methodCall, returnedExpressions } from '../../syntax/nodes';
import type { Rule } from '../rule';

const RECLAIMS = ['XAUTOCLAIM', 'XCLAIM', 'XPENDING'];
const RECLAIM_TEXTS = [
  ...RECLAIMS.flatMap((command) => [`'${command}'`, `'${command.toLowerCase()}'`]),
  ...['xautoclaim(', 'xAutoClaim(', 'xclaim(', 'xClaim('],
];

export const requirePendingReclaim: Rule = {
  id: 'require-pending-reclaim',
  summary: 'A consumer group whose pending entries nothing claims or reads again.',
  severity: 'warning',
  seesThrough: true,
  *check(context) {
    const { workspace, operations, file } = context;
    const reads = operations.filter(({ command }) => command === 'XREADGROUP');
    // A read from another id goes over the consumer's own pending entries.
    if (!workspace || reads.length === 0 || !reads.every(readsOnlyNew)) return;
    if (RECLAIMS.some((command) => workspace.sends(command))) return;
    if (isMentioned(context, workspace, ...RECLAIM_TEXTS)) return;
    const wrappers = reads.flatMap(({ via }) => via.map(({ node }) => node.getSourceFile().fileName));
    const own = new Set([file.fileName, ...wrappers]);
    const others = ['XREADGROUP', 'xreadgroup', 'xReadGroup']
      .flatMap((word) => workspace.filesMentioning(word))
      .filter((name) => !own.has(name));
    if (others.some((name) => /['"`]0(?:-0)?['"`]/.test(context.usage.resolver.project.text(name) ?? ''))) return;
    for (const call of reads) {
      if (!wordsIn(call).some((word) => /^(?:NOACK|CLAIM)$/i.test(word)))
        yield { calls: [call], message: messages().messaging.neverReclaimed };
    }
  },
};

function readsOnlyNew(call: Operation): boolean {
  return wordsIn(call).includes('>') || call.args.some(isNewForEachStream);
}

/** `streams.map(() => '>')` and `Array(count).fill('>')`. */
function isNewForEachStream({ node, evaluator }: Argument): boolean {
  const list = evaluator.definition(ts.isSpreadElement(node) ? node.expression : node);
  const name = methodCall(list)?.name;
  const [given] = ts.isCallExpression(list) ? list.arguments : [];
  if (!given) return false;
  const ids = name === 'map' && isFunction(given) ? returnedExpressions(given) : name === 'fill' ? [given] : [];
  return ids.length > 0 && ids.every((id) => textOf(evaluator.evaluate(id)) === '>');
}

/** The texts and the names of options among a call's arguments, however the client nests them. */
function wordsIn({ args }: Operation): string[] {
  const words = (value: Value): string[] => {
    if (value.kind === 'array') return value.elements.flatMap(words);
    if (value.kind !== 'object') return [textOf(value) ?? []].flat();
    const set = [...value.properties].filter(([, property]) => property.value().node.getText() !== 'false');
    // A computed name leaves its property out of the value: `{ [stream]: '>' }`.
    const written = ts.isObjectLiteralExpression(value.node)
      ? value.node.properties.filter(ts.isPropertyAssignment)
      : [];
    const literals = written.flatMap(({ initializer }) =>
      ts.isStringLiteralLike(initializer) ? initializer.text : [],
    );
    return [...set.flatMap(([name, property]) => [name, ...words(property.value())]), ...literals];
  };
  return args.flatMap(({ value }) => words(value));
}
