import { ts } from 'ts-morph';
import type { Argument } from '../../commands/arguments';
import { factsOf } from '../../commands/table';
import { equalityOf, nullComparisonOf } from '../../flow/comparisons';
import { callableAround } from '../../flow/functions';
import { guardsBetween, guardsOf } from '../../flow/guards';
import { comesFrom, hasSource, sourcesOf } from '../../flow/sources';
import { chained } from '../../flow/step-forward';
import type { JsonFacts } from '../../keyspace/key-use';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { calleeName, perNode, returnedExpressions } from '../../syntax/nodes';
import { callsOutward } from '../replies/handed-replies';
import { copesWithParsed, isParsedByLibrary, parseOf, repliedValues } from '../replies/parsed-replies';

const STARTS_AS_JSON = /^\s*(?:[[{"\d-]|true|false|null)/;
const TESTS_TYPE = /\btypeof\b|\bis(?:String|Object|PlainObject)\b/;

/** What an operation, with the wrappers below it, does by way of JSON. */
export function jsonFactsOf(context: SourceContext, operation: Operation): JsonFacts {
  const { action, stores } = factsOf(operation.command);
  if (action === 'get' || action === 'take') return parsing(operation);
  const value = action === 'replace' && stores?.[1] === 'value' ? operation.args[stores[0]] : undefined;
  if (!value) return {};
  if (!operation.client.dialect.serializesValues) return { stored: serialising(context, operation, value) };
  // Most caches serialise JSON text once more, and so give it back as text.
  const keepsText = operation.cache && !operation.cache.maker.library.parsingMethods;
  return keepsText && isTwice(undefined, operation) ? {} : { stored: 'always' };
}

/** Follows the reply outward, for as long as each function returns what is made from it. */
function parsing(operation: Operation): JsonFacts {
  // That is `no-double-parse`'s matter.
  if (isParsedByLibrary(operation)) return {};
  const facts = { parses: Number(operation.client.dialect.serializesValues), isParsedHere: false };
  for (const node of callsOutward(operation)) {
    const values = repliedValues({ ...operation, node });
    const parses = values.reads.flatMap((read) => parseOf(read) ?? []);
    const isParsed = parses.some((parse) => !copesWithParsed(parse, values));
    facts.parses += Number(isParsed);
    if (node === operation.node)
      return { ...facts, isParsedHere: isParsed, isSifted: values.reads.some(isComparedWithMarker) };
    // A wrapper that parses only on request leaves it open what its caller gets.
    if (!isHandedOn(node) || isParsed !== parses.length > 0 || parses.some((parse) => isOnRequest(parse, node))) break;
  }
  return {};
}

const isHandedOn = perNode((call: ts.CallExpression): boolean => {
  const fn = callableAround(call);
  return fn !== undefined && comesFrom(returnedExpressions(fn), call);
});

function isComparedWithMarker(read: ts.Expression): boolean {
  const { parent } = read;
  if (ts.isBinaryExpression(parent)) return equalityOf(parent) !== undefined && !nullComparisonOf(read);
  return ts.isSwitchStatement(parent) || chained(read, 'startsWith') !== undefined;
}

function isOnRequest(parse: ts.Node, read: ts.CallExpression): boolean {
  return guardsBetween(read, parse).some(({ condition }) => !comesFrom(condition, read));
}

function serialising({ usage }: SourceContext, operation: Operation, { node, value }: Argument): JsonFacts['stored'] {
  const start = value.kind === 'string' ? value.parts[0] : undefined;
  if (typeof start === 'string') return STARTS_AS_JSON.test(start) ? undefined : 'text';
  const calls = [...sourcesOf(node)]
    .filter(ts.isCallExpression)
    .filter((call) => calleeName(call) === 'JSON.stringify');
  const guardsTheWrite = (condition: ts.Node): boolean => guardsOf(node).some((guard) => guard.condition === condition);
  const isByType = (call: ts.CallExpression): boolean =>
    guardsOf(call).some(({ condition }) => testsTypeOf(call.arguments[0], condition) && !guardsTheWrite(condition));
  const [first, ...others] = calls;
  if (!first) return undefined;
  if (calls.every(isByType)) return 'sometimes';
  const isWhole = others.length === 0 && usage.evaluator.definition(node) === first;
  return isWhole && !isTwice(first, operation) ? 'always' : undefined;
}

function testsTypeOf(value: ts.Expression | undefined, condition: ts.Expression): boolean {
  const text = condition.getText();
  return TESTS_TYPE.test(text) && !text.includes('undefined') && text.includes(value?.getText() ?? '');
}

/** Whether what is serialised may be text that is JSON already. */
function isTwice(call: ts.CallExpression | undefined, operation: Operation): boolean {
  const given = callsOutward(operation).flatMap((each) => each.arguments);
  return hasSource(given, (source) => source !== call && calleeName(source) === 'JSON.stringify');
}
