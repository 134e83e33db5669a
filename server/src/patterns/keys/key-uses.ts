import { ts } from 'ts-morph';
import { commandOfMethod } from '../../commands/methods';
import { COLLECTION_WRITES, does, EXPIRES, factsOf, MAY_STORE } from '../../commands/table';
import { convertedValue } from '../../flow/conversions';
import { destinationOf } from '../../flow/destinations';
import { callableAround } from '../../flow/functions';
import { ANY_SEGMENT, ANY_TEXT } from '../../keyspace/globs';
import type { KeyUse, Nesting } from '../../keyspace/key-use';
import { perAnalysis, type SourceContext } from '../../model/context';
import { keyOf, storeArgument } from '../../model/keys';
import { isFromLibrary, type Key, type Operation } from '../../model/operation';
import { areAlternatives } from '../../model/order';
import { redisOf } from '../../model/redis-of';
import { keyspaceId, shapeId } from '../../model/sameness';
import { calleesOf, hasBody } from '../../resolve/callees';
import { boundName } from '../../resolve/declarations';
import { describeParts, nameOfPart, type StringPart, textOf } from '../../resolve/value';
import { callsInOrder, contains, methodCall, perNode, unwrap } from '../../syntax/nodes';
import { type Slot, slotOf } from '../../syntax/slots';
import { placeIn, spanOf } from '../../syntax/span';
import { variableOf } from '../../syntax/variables';
import { packageOf } from '../../workspace/services';
import { activityOf } from '../activities';
import { onMissOf } from '../caching/misses';
import { refills } from '../caching/refills';
import { groupBy } from '../lookups';
import { isScript } from '../one-off';
import { secondsByDefault } from '../expiry/default-ttl';
import { copiesMadeBy } from '../records/copies';
import { holesOf } from '../string-parts';
import { jsonFactsOf } from '../values/json-facts';
import { namesKeyPart } from '../vocabulary/data-names';
import { functionNameAt } from '../vocabulary/words';
import { namesLegacy } from '../vocabulary/work-names';
import { createsKey, historyOf } from './key-history';
import { literalsOf } from './key-literals';
import { laterExpires, surelyExpires } from './later-expires';
import { possibleKeys } from './possible-keys';

/** The uses of keys in a file, for the keyspace. */
export function keyUsesIn(context: SourceContext, dependsOnCaller: (operation: Operation) => boolean): KeyUse[] {
  return context.operations.flatMap((operation) => {
    const { command, name, node, via, client, options } = operation;
    const search = searchPattern(operation);
    const keys = search
      ? [search]
      : possibleKeys(context, operation).filter((key) => !isExplained(context, operation, key));
    if (keys.length === 0) return [];
    const prefix = client.namespace ?? (client.mayHaveUnseenPrefix ? undefined : client.keyPrefix);
    const shared = {
      ...placeIn(context.file, name.getStart()),
      name: spanOf(name),
      command,
      prefix: prefix && describeParts(prefix),
      redis: redisOf(context.usage, client),
      package: packageOf(context.usage.resolver.project, context.file.fileName),
      givesTtl: (operation.expiry ?? operation.fieldExpiry) !== undefined || EXPIRES.has(command),
      removesTtl: does(command, 'persist') || command === 'HPERSIST' || options.has('PERSIST'),
      isReplyRead: isReplyRead(operation),
      onMiss: onMissOf(context, operation),
      addsAnyMember: addsAnyMember(operation),
      isSearch: search !== undefined,
      isFromLibrary: isFromLibrary(operation),
      isOneOff: isScript(context.settings, context.file) || namesLegacy(functionNameAt(node)),
      refillDepth: refills(context).get(operation),
      copies: copiesMadeBy(context, operation),
      json: jsonFactsOf(context, operation),
      via: via.map((hop) => placeIn(hop.node.getSourceFile(), hop.name.start)),
      nesting: nestingOf(operation, dependsOnCaller(operation)),
    };
    return keys.flatMap((key): KeyUse[] => {
      const role = roleOf(operation, key);
      if (!role) return [];
      const id = keyspaceId(key.parts);
      const own = operation.expiry ?? operation.fieldExpiry;
      const later = role.creates && !own ? laterExpires(context, operation, key) : [];
      const expiry = own ?? later[0]?.expiry ?? later[0]?.fieldExpiry;
      const seconds = expiry?.seconds;
      return [
        {
          ...shared,
          ...role,
          span: spanOf(writtenIn(node, key) ?? name),
          call: role.access !== 'read' || search || does(command, 'take') ? slotOf(node) : undefined,
          id,
          parts: namedParts(key.parts),
          followsWrite: !role.creates && shared.givesTtl && historyOf(context, operation, key).earlier.some(createsKey),
          literals: literalsOf(key),
          shape: id === undefined ? undefined : describeParts(key.parts),
          // No client puts its prefix before a pattern.
          glob: search ? globOf(key.parts, true) : globOf([...(prefix ?? []), ...key.parts], false),
          expiry: expiry ? 'set' : lackOfExpiry(context, operation, key),
          mayMissTtl:
            later.length > 0
              ? !surelyExpires(context, operation, key, later)
              : options.has('KEEPTTL') && !options.has('XX'),
          ttlSeconds: seconds !== undefined && seconds > 0 && Number.isFinite(seconds) ? seconds : undefined,
          defaultTtlSeconds: shared.copies && expiry && seconds === undefined ? secondsByDefault(expiry) : undefined,
          fields: holesOf(key.parts).map(fieldOf),
        },
      ];
    });
  });
}

/** A script's own commands say what it does with a key. One that none of them is seen to use stays the script's. */
function isExplained(context: SourceContext, { command, node, via }: Operation, key: Key): boolean {
  const siblings = does(command, 'script') ? (operationsByCall(context).get(node) ?? []) : [];
  const used = siblings.filter((other) => other.via.length > via.length).flatMap(({ keys }) => keys);
  const isBlind = used.some(({ isMade, shape }) => isMade && shape === undefined);
  return used.length > 0 && (!isBlind || used.some((other) => other.node === key.node));
}

const operationsByCall = perAnalysis(({ operations }) => groupBy(operations, ({ node }) => [node]));

function searchPattern({ command, args, options, client, node }: Operation): Key | undefined {
  const pattern = command === 'KEYS' ? args[0] : command === 'SCAN' ? options.get('MATCH')?.argument : undefined;
  return pattern && { ...keyOf(client, pattern), site: node };
}

function writtenIn(call: ts.CallExpression, key: Key): ts.Node | undefined {
  if (contains(call, key.node)) return key.node;
  const parts = [key.value.node, ...holesOf(key.parts)];
  const isPartOfKey = (argument: ts.Expression): boolean =>
    parts.some((part) => contains(argument, part)) ||
    (ts.isStringLiteralLike(argument) && key.shape?.includes(argument.text) === true) ||
    ts.isTemplateExpression(argument);
  return call.arguments.find(isPartOfKey);
}

/** Of a command with a source and a destination, only the destination is created. */
function roleOf(operation: Operation, key: Key): Pick<KeyUse, 'access' | 'type' | 'creates'> | undefined {
  const { command, keys } = operation;
  const { access, type, creates, action } = factsOf(command);
  if (!access) return undefined;
  const stored = MAY_STORE[command];
  if (stored && storeArgument(operation)?.node === key.node)
    return { access: 'write', type: stored.type, creates: true };
  const position = keys.findIndex(({ node }) => node === key.node);
  if (action === 'script') return { access, type, creates: true };
  if (action === 'rename') return { access: position === 0 ? 'delete' : 'write', type, creates: position !== 0 };
  if (action === 'move') return { access, type, creates: position !== 0 };
  const isSource =
    action === 'store' && keys.length > 1 && command !== 'MSETEX' && (position === 0) === (command === 'COPY');
  // The sources of a sorted set's union may be plain sets.
  return isSource || /^Z(?:UNION|INTER|DIFF|INTERCARD)$/.test(command)
    ? { access: 'read', type: 'none', creates: false }
    : { access, type, creates };
}

/** A hash that is given an object is a record, whose fields are few. */
function addsAnyMember({ command, args }: Operation): boolean {
  if (!COLLECTION_WRITES.has(command)) return false;
  if (factsOf(command).type !== 'hash')
    return args.at(-1)?.value.kind !== 'string' || textOf(args.at(-1)?.value) === undefined;
  return args.length > 2 && textOf(args[1]?.value) === undefined;
}

function isReplyRead({ command, options, node, batch }: Operation): boolean {
  if (options.has('NX') || options.has('GET') || /NX$|^GETSET$/.test(command)) return true;
  return /^(?:SADD|SREM|ZADD|ZREM|PFADD|SETBIT|DEL|UNLINK)$/.test(command) && !batch && !!destinationOf(node).binding;
}

function lackOfExpiry(context: SourceContext, operation: Operation, key: Key): KeyUse['expiry'] {
  const { command, options, hasUnknownOptions } = operation;
  if (options.has('KEEPTTL')) return 'kept';
  const isUnread = hasUnknownOptions || does(command, 'script', 'rename') || /^(?:COPY|RESTORE|HSETEX)$/.test(command);
  return isUnread || mayExpireUnseen(context, operation, key) ? 'unknown' : 'none';
}

/** Whether an EXPIRE whose key or client cannot be read follows in the same piece of work, or is in the same wrapper. */
function mayExpireUnseen(context: SourceContext, operation: Operation, key: Key): boolean {
  if (shapeId(key.parts) === undefined) return false;
  if ((blindExpires(context).get(activityOf(operation.node)) ?? -1) >= operation.name.pos) return true;
  const { usage } = context;
  const write = operation.via.at(-1)?.node ?? operation.node;
  const isUnproved = (call: ts.CallExpression): boolean =>
    !usage.commandAt(call) && !calleesOf(usage.resolver, call).some(hasBody);
  const work = activityOf(write);
  return expireCallsIn(work).some((call) => call.end > write.end && activityOf(call) === work && isUnproved(call));
}

const expireCallsIn = perNode((work: ts.Node) =>
  callsInOrder(work)
    .filter(ts.isCallExpression)
    .filter((call) => EXPIRES.has(commandOfMethod(methodCall(call)?.name ?? '')?.command ?? '')),
);

const blindExpires = perAnalysis((context) => {
  const isBlind = (operation: Operation): boolean =>
    EXPIRES.has(operation.command) && possibleKeys(context, operation).some((key) => shapeId(key.parts) === undefined);
  return new Map(context.operations.filter(isBlind).map(({ node, name }) => [activityOf(node), name.pos]));
});

export function namedParts(parts: StringPart[]): KeyUse['parts'] {
  return parts.map((part) => (typeof part === 'string' ? part : { name: nameOfPart(part) }));
}

export function globOf(parts: StringPart[], isPattern: boolean): string {
  const isWide = (part: ts.Expression, at: number): boolean => at === 0 || namesKeyPart(nameOfPart(part));
  const pieces = parts.map((part, at) => {
    if (typeof part !== 'string') return isPattern || isWide(part, at) ? ANY_TEXT : ANY_SEGMENT;
    return isPattern ? part.replace(/\*|\?|\[.*?\]/g, ANY_TEXT) : part;
  });
  return pieces.join('');
}

function fieldOf(part: ts.Expression): KeyUse['fields'][number] {
  const node = unwrap(convertedValue(unwrap(part)) ?? part);
  if (ts.isPropertyAccessExpression(node)) return { record: node.expression.getText(), field: node.name.text };
  const element = variableOf(node, ts.isBindingElement);
  const record = element?.parent.parent.initializer;
  const field = element && boundName(element);
  return record && field && ts.isIdentifier(record) ? { record: record.text, field } : undefined;
}

function nestingOf(operation: Operation, isOpen: boolean): Nesting {
  const homeOf = (node: ts.Node): Slot => slotOf(callableAround(node) ?? node.getSourceFile());
  const [below] = operation.origin === 'wrapper' ? operation.via : [];
  const known = (each: Operation): string => {
    const search = searchPattern(each);
    const ids = (search ? [search] : each.keys).map((key) => keyspaceId(key.parts));
    return JSON.stringify([ids, each.expiry?.seconds, each.hasUnknownOptions]);
  };
  const unbound = below ? (operation.whateverIsPassed?.() ?? []) : [];
  const twin = unbound.find(({ via }) =>
    via.every((hop, at) => hop.node === operation.via[at]?.node && hop.name.start === operation.via[at].name.start),
  );
  const isBlind = twin?.keys.some((key) => shapeId(key.parts) === undefined) ?? false;
  const isChosen =
    twin !== undefined && !operation.expiry && unbound.some((other) => other.expiry && areAlternatives(twin, other));
  return {
    home: homeOf(operation.node),
    callee: below && homeOf(below.node),
    isOpen,
    knowsMore: twin !== undefined && (isBlind || isChosen || known(twin) !== known(operation)),
  };
}
