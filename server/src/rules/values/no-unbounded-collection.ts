import { ts } from 'ts-morph';
import { commandsWhere, does, EXPIRES, factsOf } from '../../commands/table';
import { capStream, trimList } from '../../fixes/cap-collection';
import { manualFix } from '../../fixes/fix';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { spellingsOf } from '../../model/read-call';
import { shapeId } from '../../model/sameness';
import { writtenKeysOf } from '../../patterns/keys/spelt-keys';
import { mayHaveProperty, textOf } from '../../resolve/value';
import { perNode } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

const GROWS = commandsWhere(({ type, action }) => action === 'add' && (type === 'list' || type === 'stream'));

export const noUnboundedCollection: Rule = {
  id: 'no-unbounded-collection',
  summary: 'A list or a stream that this file grows and never trims, pops or expires.',
  severity: 'hint',
  fix: 'LTRIM, or MAXLEN',
  seesThrough: 'pass-throughs',
  *check(context) {
    const growing = context.operations.filter((call) => GROWS.has(call.command) && !mayCapItself(call));
    const bounded = growing.length > 0 ? boundedShapes(context) : new Set();
    const limit = context.settings.limits.maxElements;
    for (const call of growing) {
      const kind = factsOf(call.command).type;
      const shape = call.key && shapeId(call.key.parts);
      if (!shape || bounded.has(shape) || bounded.has(`any ${kind}`)) continue;
      if (call.key && isHandedOver(call.key.node)) continue;
      const name = call.key?.shape ?? '';
      yield {
        calls: [call],
        message: kind === 'list' ? messages().values.growingList({ name }) : messages().values.growingStream({ name }),
        fixes: () => [
          kind === 'list'
            ? manualFix(messages().values.trimList({ limit }), trimList(context.usage, call, limit))
            : manualFix(messages().values.capStream({ limit }), capStream(call, limit)),
        ],
      };
    }
  },
};

/** A key that a constructor is given, as in `new Consumer(KEY)`, is probably emptied by that object. */
function isHandedOver(key: ts.Expression): boolean {
  const declaration = variableOf(key);
  return declaration !== undefined && goesToConstructor(declaration);
}

const goesToConstructor = perNode((declaration: ts.Node) =>
  referencesTo(declaration).some(({ parent }) => ts.isNewExpression(parent)),
);

function mayCapItself(call: Operation): boolean {
  if (call.command !== 'XADD') return false;
  const { args } = call;
  if (call.client.dialect.objectOptions && /^[*\d]/.test(textOf(args[1]?.value) ?? ''))
    return mayHaveProperty(args[3]?.value, 'MAXLEN');
  if (!spellingsOf(call).includes('words'))
    return ['TRIM', 'trim'].some((name) =>
      mayHaveProperty(args[call.client.dialect.streamOptionsPosition ?? 3]?.value, name),
    );
  // The options stand between the key and the entry's id.
  const next = args.slice(1, 3).find(({ value }) => textOf(value)?.toUpperCase() !== 'NOMKSTREAM');
  return !/^[*\d]/.test(textOf(next?.value) ?? '');
}

/** The shapes of the keys that something shrinks or removes. Where such a key is unknown, it may be any of its kind. */
function boundedShapes(context: SourceContext): Set<string> {
  const shapes = new Set<string>();
  for (const call of context.operations) {
    const { command } = call;
    const kind = does(command, 'take', 'move', 'remove') || mayCapItself(call) ? factsOf(command).type : undefined;
    if (!kind && !does(command, 'expire', 'delete', 'rename', 'script')) continue;
    const keys = writtenKeysOf(context, call);
    // A move takes from its first key, and adds to its second.
    const shrunk = does(command, 'move') ? keys.slice(0, 1) : keys;
    const found = shrunk.map(({ parts }) => shapeId(parts));
    for (const shape of found) if (shape) shapes.add(shape);
    if (found.length > 0 && !found.includes(undefined)) continue;
    if (kind) shapes.add(`any ${kind}`);
    else if (EXPIRES.has(command)) shapes.add('any list').add('any stream');
  }
  return shapes;
}
