import { ts } from 'ts-morph';
import { COUNTER_WRITES, STRING_WRITES } from '../../commands/table';
import { serverHas } from '../../settings/settings';
import { addExpiryOption, expiring } from '../../fixes/add-ttl';
import { addOptions } from '../../fixes/edits/options';
import { type Fix, manualFix } from '../../fixes/fix';
import { lifetimeFix } from '../../fixes/lifetime-fix';
import { passTtl } from '../../fixes/pass-ttl';
import { destinationOf } from '../../flow/destinations';
import { ANY_TEXT } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import { messages } from '../../messages';
import { perAnalysis, type SourceContext } from '../../model/context';
import type { Expiry, Key, Operation } from '../../model/operation';
import { shapeId } from '../../model/sameness';
import { activityOf } from '../../patterns/activities';
import { hasNx } from '../../patterns/caching/cache-commands';
import { lastingStringKeys } from '../../patterns/expiry/lasting-writes';
import { followingExpire } from '../../patterns/keys/key-history';
import { linksTo, sureUsesElsewhere } from '../../patterns/keys/other-uses';
import { numberOf } from '../../resolve/value';
import { addTo, enclosingFunction, findAll } from '../../syntax/nodes';
import { declarationOf, lookUp } from '../../syntax/scopes';
import { isAccessedName } from '../../syntax/variables';
import type { Rule } from '../rule';

/** A few functions are enough to find one that is not the SET's own, and to see whether their TTLs agree. */
const MAX_WRITERS = 8;

interface TimedWrite {
  call: Operation;
  expiry: Expiry;
  work: ts.Node;
}

export const noTtlOverwrite: Rule = {
  id: 'no-ttl-overwrite',
  summary: 'A plain SET on a key that another function writes with a TTL.',
  severity: 'warning',
  fix: 'add the same TTL, or KEEPTTL with XX',
  supersedes: ['require-ttl'],
  seesThrough: true,
  isAboutServing: true,
  *check(context) {
    for (const call of context.operations) {
      if (hasNx(call) || call.misspeltOptions.length > 0) continue;
      const key = lastingStringKeys(context, call).find(
        (each) => rivalsOf(context, call, each).length + timedElsewhere(context, each).length > 0,
      );
      if (!key) continue;
      yield {
        calls: [call],
        message: messages().expiry.ttlRemoved({ command: call.command, key: key.shape ?? '' }),
        related: linksTo(timedElsewhere(context, key)),
        callerFixes: () => [passSameTtl(context, call, key)],
        fixes: () => (call.command === 'SET' ? [addSameTtl(context, call, key), keepTtl(context, call)] : []),
      };
    }
  },
};

function timedElsewhere(context: SourceContext, key: Key): KeyUse[] {
  const isTimed = ({ creates, type, expiry, isOneOff, glob }: KeyUse): boolean =>
    creates && type === 'string' && expiry === 'set' && !isOneOff && !glob.endsWith(ANY_TEXT);
  return sureUsesElsewhere(context, key).filter(isTimed);
}

/** The one TTL that the key has wherever it is written with one. */
function secondsElsewhere(context: SourceContext, call: Operation, key: Key): number | undefined {
  const near = rivalsOf(context, call, key).map(({ expiry }) => expiry.seconds);
  const [only, ...others] = new Set([...near, ...timedElsewhere(context, key).map(({ ttlSeconds }) => ttlSeconds)]);
  return others.length === 0 && Number.isInteger(only) ? only : undefined;
}

function passSameTtl(context: SourceContext, call: Operation, key: Key): Fix | undefined {
  const seconds = secondsElsewhere(context, call, key);
  return seconds
    ? expiring(call, lifetimeFix(context, call, messages().expiry.addTtl({ seconds }), passTtl(call, seconds)))
    : undefined;
}

function rivalsOf(context: SourceContext, call: Operation, key: Key): TimedWrite[] {
  const work = activityOf(call.node);
  const { creation } = call.client;
  return (timedWrites(context).get(shapeId(key.parts)) ?? []).filter(
    (other) => other.work !== work && (!creation || (other.call.client.creation ?? creation) === creation),
  );
}

const timedWrites = perAnalysis((context) => {
  const byShape = new Map<string | undefined, TimedWrite[]>();
  for (const call of context.operations) {
    if (!call.key || !(STRING_WRITES.has(call.command) || COUNTER_WRITES.has(call.command))) continue;
    const shape = shapeId(call.key.parts);
    const expiry = call.expiry ?? followingExpire(context, call, call.key)?.expiry;
    if (shape === undefined || !expiry) continue;
    const [known, work] = [byShape.get(shape) ?? [], activityOf(call.node)];
    if (known.length < MAX_WRITERS && known.at(-1)?.work !== work) addTo(byShape, shape, { call, expiry, work });
  }
  return byShape;
});

function addSameTtl(context: SourceContext, call: Operation, key: Key): Fix | undefined {
  const rivals = rivalsOf(context, call, key);
  const near = rivals.map(({ expiry }) => ({ kind: expiry.kind, code: codeAt(call.node, expiry) }));
  const [first, ...others] =
    near.length > 0 ? near : [{ kind: 'EX', code: secondsElsewhere(context, call, key)?.toString() }];
  if (!first?.code || first.kind.endsWith('AT')) return undefined;
  if (others.some(({ kind, code }) => kind !== first.kind || code !== first.code)) return undefined;
  const edits = addExpiryOption(context, call, [first.kind, first.code]);
  return expiring(
    call,
    lifetimeFix(context, call, messages().expiry.addSameTtl({ option: first.kind, code: first.code }), edits),
  );
}

/** A TTL's own code where that means the same at another place, and otherwise its value. */
function codeAt(place: ts.Node, { argument: { node, value } }: Expiry): string | undefined {
  const amount = numberOf(value);
  const names = findAll(node, ts.isIdentifier).filter((name) => !isAccessedName(name));
  const classOf = (inner: ts.Node): ts.Node | undefined => ts.findAncestor(inner, ts.isClassLike);
  const isInReach =
    node.getSourceFile() === place.getSourceFile() &&
    names.every((name) => lookUp(name.text, place)[0] === declarationOf(name)) &&
    (!/\bthis\b/.test(node.getText()) || (classOf(node) !== undefined && classOf(node) === classOf(place)));
  const isText = value.kind === 'string';
  return isInReach && !isText && !node.getText().includes('\n') ? node.getText() : amount?.toString();
}

/** Without XX, KEEPTTL would create a missing key with no TTL at all. With XX, that write is dropped. */
function keepTtl({ settings, operations }: SourceContext, call: Operation): Fix | undefined {
  if (!serverHas(settings, '6.0')) return undefined;
  // With XX the reply may be null, which a declared return type may not allow.
  if (!call.batch && destinationOf(call.node).isReturned && enclosingFunction(call.node)?.type) return undefined;
  const edits = addOptions(call, call.options.has('XX') ? [['KEEPTTL']] : [['KEEPTTL'], ['XX']], operations);
  return manualFix(messages().expiry.keepTtl, edits);
}
