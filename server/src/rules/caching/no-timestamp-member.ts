import { ts } from 'ts-morph';
import { type Argument, flatten, readArgument } from '../../commands/arguments';
import { commandsWhere } from '../../commands/table';
import { commentsIn } from '../../fixes/edits/comments';
import { replace } from '../../fixes/edits/edit';
import { isWrittenIn } from '../../fixes/edits/options';
import { type Fix, manualFix } from '../../fixes/fix';
import { isBinary } from '../../flow/arithmetic';
import { convertedToText } from '../../flow/conversions';
import { originsOf, THROUGH, type Way } from '../../flow/origins';
import { messages } from '../../messages';
import type { SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { sameExpression } from '../../model/sameness';
import { callsAround } from '../../patterns/keys/key-history';
import { sureUsesElsewhere } from '../../patterns/keys/other-uses';
import { replyTrail } from '../../patterns/replies/reply-trail';
import { holesOf } from '../../patterns/string-parts';
import { partsOf, textOf } from '../../resolve/value';
import { accessedName, calleeName, isAccess, methodCall, unwrap } from '../../syntax/nodes';
import type { Rule } from '../rule';

const COUNTS = ['ZCARD', 'ZCOUNT'];
const LISTS = [
  ...commandsWhere(({ type, action }) => type === 'zset' && /^(?:get|take|scan)$/.test(action)),
  'ZREM',
  'ZSCORE',
];
const READS_CLOCK = /^(?:Date\.now\(\)|new Date(?:\(\))?|(?:dayjs|moment)(?:\.utc)?\(\)|DateTime\.(?:now|utc)\(\))$/;
const FORMATS_TIME = /^(?:getTime|valueOf|toISOString|toJSON|toString|unix|utc|toMillis)$/;

export const noTimestampMember: Rule = {
  id: 'no-timestamp-member',
  summary: 'A sorted set that is counted, and whose member is only the time.',
  severity: 'warning',
  fix: 'add a random part',
  seesThrough: true,
  *check(context) {
    for (const call of context.operations) {
      const { key } = call;
      const member = call.command === 'ZADD' ? memberOf(call) : undefined;
      if (!key || !member || !isOnlyClock(context, member, key)) continue;
      const near = (commands: string[]): Operation[] => [
        ...context.index.onShape(key, commands),
        ...callsAround(context, call, key).filter(({ command }) => commands.includes(command)),
      ];
      const lists = near(LISTS);
      const isMeasured = (list: Operation): boolean =>
        replyTrail(list).reads.some(({ parent }) => isAccess(parent) && accessedName(parent) === 'length');
      const elsewhere = sureUsesElsewhere(context, key).map(({ command }) => command);
      const isCounted = near(COUNTS).length > 0 || elsewhere.some((command) => COUNTS.includes(command));
      if (!isCounted && !lists.some(isMeasured)) continue;
      const isListed = lists.length > 0 || elsewhere.some((command) => LISTS.includes(command));
      yield {
        calls: [call],
        message: messages().caching.timestampMember,
        // Code that reads the members may take them for times.
        fixes: () => [isListed ? undefined : makeUnique(call, member.node)],
      };
    }
  },
};

/** The one member that a ZADD adds. */
function memberOf({ args }: Operation): Argument | undefined {
  const entries = flatten(args.slice(1));
  const named = entries.flatMap(
    (entry) => entry.property('value') ?? entry.property('member') ?? entry.property('element') ?? [],
  );
  if (named.length > 0) return named.length === 1 ? named[0] : undefined;
  const pair = entries.filter(({ value }) => !/^(?:NX|GT|LT|CH)$/i.test(textOf(value) ?? ''));
  if (pair.length === 2) return pair[1];
  // `{ [member]: score }`
  const object = pair.length === 1 && pair[0] ? unwrap(pair[0].node) : undefined;
  const name = object && ts.isObjectLiteralExpression(object) ? object.properties[0]?.name : undefined;
  return pair[0] && name && ts.isComputedPropertyName(name)
    ? readArgument(pair[0].evaluator, name.expression)
    : undefined;
}

/** A part that the key has too, such as the user's id, tells no two members of one set apart. */
function isOnlyClock(context: SourceContext, member: Argument, key: Key): boolean {
  const isInKey = (part: ts.Expression): boolean => holesOf(key.parts).some((other) => sameExpression(part, other));
  const holes = holesOf(partsOf(member.value)).filter((part) => !isInKey(part));
  return (
    holes.length > 0 &&
    holes.every((hole) => originsOf(context.usage, hole, WAYS).every((node) => READS_CLOCK.test(node.getText())))
  );
}

/** Rounding, scaling and formatting leave a time a time. A count of minutes or days is meant to repeat. */
const reshaped: Way = (node) => {
  if (isBinary(node, '*', '/') && ts.isNumericLiteral(node.right) && Number(node.right.text) <= 1000)
    return [node.left];
  if (ts.isCallExpression(node) && /^Math\.(?:floor|round|ceil|trunc)$/.test(calleeName(node))) return node.arguments;
  const method = methodCall(node);
  if (!method || READS_CLOCK.test(node.getText())) return [];
  return FORMATS_TIME.test(method.name) || /\.format\(['"]x['"]\)$/i.test(node.getText()) ? [method.receiver] : [];
};
const WAYS = [THROUGH.names, THROUGH.conversions, THROUGH.defaults, reshaped, THROUGH.calls];

function makeUnique(call: Operation, member: ts.Expression): Fix | undefined {
  if (!isWrittenIn(call, member) || ts.isShorthandPropertyAssignment(member.parent) || commentsIn(member).length > 0)
    return undefined;
  const time = convertedToText(member) ?? member;
  const start = ts.isTemplateExpression(time) ? time.getText().slice(0, -1) : `\`\${${time.getText()}}`;
  return manualFix(messages().caching.addRandomPart, [replace(member, `${start}-\${Math.random()}\``)]);
}
