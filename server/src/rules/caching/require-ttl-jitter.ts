import { ts } from 'ts-morph';
import { COUNTER_WRITES, EXPIRES } from '../../commands/table';
import { insertAt, replace, type TextEdit } from '../../fixes/edits/edit';
import { jitteredCode } from '../../fixes/edits/jitter';
import { isWrittenIn } from '../../fixes/edits/options';
import { lifetimeFix } from '../../fixes/lifetime-fix';
import { loopsAround } from '../../flow/loops';
import { originsOf, THROUGH } from '../../flow/origins';
import { hasSource } from '../../flow/sources';
import { messages } from '../../messages';
import type { Expiry, Key, Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { isBefore } from '../../model/order';
import { isClaim } from '../../patterns/caching/cache-commands';
import { cacheFills, ENTRY_WRITES } from '../../patterns/caching/fills';
import { mustLastExactly } from '../../patterns/expiry/exact-lifetimes';
import { callsAround } from '../../patterns/keys/key-history';
import { storedBy } from '../../patterns/values/stored-values';
import { namesTimedEntry } from '../../patterns/vocabulary/data-names';
import { labelOf, nameOf, partNamesOf } from '../../patterns/vocabulary/words';
import { numberOf, type Value } from '../../resolve/value';
import { contains, isFunction, unwrap, wrapped } from '../../syntax/nodes';
import { isVariable } from '../../syntax/variables';
import type { Rule } from '../rule';

/** A tenth of anything shorter spreads nothing. */
const MIN_SECONDS = 20;

interface FixedTtl {
  node: ts.Expression;
  value: Value;
  /** In the command's own unit. */
  amount: number;
}

export const requireTtlJitter: Rule = {
  id: 'require-ttl-jitter',
  summary: 'A fixed TTL on a cache fill or a bulk write.',
  severity: 'hint',
  fix: 'add jitter',
  seesThrough: 'pass-throughs',
  *check(context) {
    for (const call of context.operations) {
      const { expiry, key } = call;
      if (!expiry || !key || expiry.kind.endsWith('AT')) continue;
      const write = writeExpiredBy(context, call, key);
      if (!write || !(cacheFills(context).has(write) || isBulkWrite(context, write, key))) continue;
      const ttl = longestFixedTtl(context, expiry);
      const perSecond = expiry.kind === 'PX' ? 1000 : 1;
      if (!ttl || ttl.amount < MIN_SECONDS * perSecond || hasExactLifetime(context, call, key, expiry)) continue;
      const limit = context.settings.limits.maxTtlSeconds * perSecond;
      yield {
        calls: [call],
        message: messages().caching.expireTogether({ seconds: ttl.amount / perSecond }),
        fixes: () => [lifetimeFix(context, call, messages().caching.addJitter, addJitter(call, ttl, limit))],
      };
    }
  },
};

function writeExpiredBy(context: SourceContext, call: Operation, key: Key): Operation | undefined {
  if (!EXPIRES.has(call.command)) return ENTRY_WRITES.has(call.command) ? call : undefined;
  const previous = callsAround(context, call, key).findLast((other) => isBefore(other, call));
  return previous && ENTRY_WRITES.has(previous.command) ? previous : undefined;
}

/** A loop that stores data under a key for each item. A constant is a marker, and NX a claim. */
function isBulkWrite({ usage }: SourceContext, write: Operation, key: Key): boolean {
  const loops = loopsAround(write.node).filter(({ node }) => isFunction(node) || isOverCollection(node));
  if (loops.length === 0 || isClaim(write)) return false;
  const variesIn = (expressions: ts.Expression[]): boolean =>
    hasSource(expressions, (source) => isVariable(source) && loops.some((loop) => contains(loop.node, source)));
  const data = storedBy(write).filter((node) => !ts.isLiteralExpression(usage.evaluator.definition(node)));
  return variesIn([key.node]) && variesIn(data);
}

/** `while` and `for await` take their items as they come, so those are not written together. */
function isOverCollection(loop: ts.IterationStatement): boolean {
  if (ts.isForOfStatement(loop)) return !loop.awaitModifier;
  return ts.isForInStatement(loop) || (ts.isForStatement(loop) && loop.condition !== undefined);
}

/** Of `found ? 600 : 30` it gives 600. Nothing when any branch is unknown, since that may have jitter already. */
function longestFixedTtl({ usage }: SourceContext, { argument }: Expiry): FixedTtl | undefined {
  const branches = originsOf(usage, argument.node, [THROUGH.branches]).map((branch) => {
    const node = branch === unwrap(argument.node) ? argument.node : wrapped(branch);
    const value = node === argument.node ? argument.value : usage.evaluator.evaluate(node);
    return { node, value, amount: numberOf(value) ?? NaN };
  });
  return branches.every(({ amount }) => Number.isFinite(amount))
    ? branches.sort((a, b) => b.amount - a.amount)[0]
    : undefined;
}

function hasExactLifetime(context: SourceContext, call: Operation, key: Key, expiry: Expiry): boolean {
  const isCounter = context.index.onShape(key, COUNTER_WRITES).length > 0;
  const storedNames = EXPIRES.has(call.command) ? [] : storedBy(call).map(nameOf);
  const names = [labelOf(key), partNamesOf(key), nameOf(expiry.argument.node), ...storedNames];
  return mustLastExactly(call) || isCounter || namesTimedEntry(names.join(' '));
}

function addJitter(call: Operation, { node, value, amount }: FixedTtl, limit: number): TextEdit[] | undefined {
  // In a constant, the random number would be drawn once for all entries.
  if (!isWrittenIn(call, node)) return undefined;
  const isText = value.kind === 'string';
  const code = jitteredCode(isText ? numericCode(node, amount) : operandCode(node), amount, limit);
  if (code === undefined) return undefined;
  if (ts.isShorthandPropertyAssignment(node.parent)) return [insertAt(node.end, `: ${code}`)];
  return [replace(node, isText ? `String(${code})` : code)];
}

function numericCode(text: ts.Expression, amount: number): string {
  return ts.isStringLiteralLike(text) ? String(amount) : `Number(${text.getText()})`;
}

/** The code of an expression, such that it can stand on the left of `+`. */
function operandCode(node: ts.Expression): string {
  const isLoose = ts.isBinaryExpression(node)
    ? !/^[-+*/%]+$/.test(node.operatorToken.getText())
    : unwrap(node) !== node;
  return isLoose && !ts.isParenthesizedExpression(node) ? `(${node.getText()})` : node.getText();
}
