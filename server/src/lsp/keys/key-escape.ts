import { ts } from 'ts-morph';
import { callableAround } from '../../flow/functions';
import { ANY_TEXT, mayOverlap } from '../../keyspace/globs';
import { Lines } from '../../syntax/lines';
import { calledName, callsInOrder, type Invocation, isFunction, nameOfCall } from '../../syntax/nodes';
import type { FilePlace } from '../../syntax/span';
import { isSourcePath } from '../../workspace/paths';
import { ELEMENT, type Entered } from './held';
import { KeyFlow } from './key-flow';
import { callsOf, placeOfNode, type Renaming } from './renaming';
import { textsIn } from './stray-mention';

const LISTS_KEYS = /^(?:scan(?:Buffer)?(?:Stream|Iterator)?|randomkey)$/i;
const NOTIFICATION = /__key(?:space|event)@/;
const LUA_LISTS_KEYS = /redis\.p?call\(\s*['"](?:keys|scan)['"]/i;
/** Lua has no other way to look into a text. */
const LUA_READS_TEXT = /(?:\bstring\.|[\w\])]:)(?:sub|g?match|gsub|find|len|byte)\s*\(|#KEYS\[/;

/** A place that the key's text gets to, from its literals or back from Redis, and where its spelling may matter. */
export function keyEscape(renaming: Renaming): FilePlace | undefined {
  const flow = new KeyFlow(renaming);
  for (const token of renaming.tokens) {
    const text = ts.isStringLiteralLike(token) ? token : ts.findAncestor(token, ts.isTemplateExpression);
    if (text) flow.follow(text, { path: [] });
  }
  const node = followSearches(renaming, flow) ?? followNotifications(renaming, flow) ?? flow.escape();
  return node ? placeOfNode(node) : scriptThatCuts(renaming, flow.reachesScript);
}

function mayFind({ entry }: Renaming, glob: string): boolean {
  return mayOverlap(glob, entry.id) || entry.uses.some((use) => mayOverlap(glob, use.glob));
}

/** Gives a search whose reply cannot be followed. */
function followSearches(renaming: Renaming, flow: KeyFlow): ts.Node | undefined {
  const { project, keyspace, recogniser, filesWith, isTest } = renaming;
  const follow = (call: Invocation, command: string, entered?: Entered): boolean =>
    ts.isCallExpression(call) &&
    keysInReply(renaming, call, command).every((path) => flow.reply(call, { path, entered }));

  for (const search of keyspace.searches.filter(({ glob }) => mayFind(renaming, glob))) {
    const calls = callsOf(project, search);
    const entered = calls
      .slice(0, -1)
      .reduce<Entered | undefined>(
        (outer, call, index) => ({ call, fn: callableAround(calls[index + 1] ?? call), outer }),
        undefined,
      );
    const sender = calls.at(-1);
    if (sender && !follow(sender, search.command, entered)) return sender;
  }
  // One with no pattern finds every key, and is not in the keyspace.
  const files = filesWith((text) => /\.(?:scan|randomkey)/i.test(text)).filter(
    (file) => isSourcePath(file) && !isTest(file),
  );
  return files
    .flatMap((file) => project.tree(file) ?? [])
    .flatMap((tree) => callsInOrder(tree).filter(ts.isCallExpression))
    .filter((call) => LISTS_KEYS.test(calledName(call)))
    .filter((call) => recogniser.commandAt(call) ?? /redis|valkey/i.test(call.getSourceFile().text))
    .filter(
      (call) =>
        !keyspace.everyUseIn(call.getSourceFile().fileName).some(({ name }) => name.end === nameOfCall(call).end),
    )
    .find((call) => !follow(call, calledName(call).toUpperCase()));
}

function keysInReply({ recogniser }: Renaming, call: ts.CallExpression, command: string): string[][] {
  if (command === 'RANDOMKEY') return [[]];
  if (command === 'KEYS') return [[ELEMENT]];
  const name = calledName(call);
  if (name.endsWith('Stream')) return [[ELEMENT, ELEMENT]];
  if (!name.endsWith('Iterator'))
    return [
      ['1', ELEMENT],
      ['keys', ELEMENT],
    ];
  // node-redis 4 yields single keys, and later versions yield pages.
  return (recogniser.commandAt(call)?.client.version?.major ?? 4) > 4 ? [[ELEMENT, ELEMENT]] : [[ELEMENT]];
}

/** Gives a subscription to notifications whose listeners cannot be followed. */
function followNotifications(renaming: Renaming, flow: KeyFlow): ts.Node | undefined {
  const { project, filesWith, isTest } = renaming;
  const files = filesWith((text) => NOTIFICATION.test(text)).filter((file) => isSourcePath(file) && !isTest(file));
  for (const tree of files.flatMap((file) => project.tree(file) ?? [])) {
    const channel = textsIn(tree).find(({ text }) => {
      const start = /__keyspace@.*?__:([^*?[]*)/.exec(text)?.[1] ?? '';
      return NOTIFICATION.test(text) && mayFind(renaming, start + ANY_TEXT);
    });
    if (!channel) continue;
    const listeners = callsInOrder(tree).flatMap((call) => {
      const [first, second] = call.arguments ?? [];
      const isListening =
        /^(?:on|once|addListener)$/.test(calledName(call)) && /^.p?message/.test(first?.getText() ?? '');
      // The callback of ioredis's own `subscribe` gets an error and a count, which does no harm here.
      return second &&
        (isListening || (/^p?subscribe$/i.test(calledName(call)) && (isFunction(second) || ts.isIdentifier(second))))
        ? second
        : [];
    });
    const areFollowed = listeners.every((each) =>
      [0, 1, 2].every((index) => flow.intoCallback(each, index, { path: [] })),
    );
    if (listeners.length === 0 || !areFollowed) return channel;
  }
  return undefined;
}

/** Values are not followed through Lua, so a script that may have the key must not look into any text. */
function scriptThatCuts({ filesWith, textOf }: Renaming, isGivenKey: boolean): FilePlace | undefined {
  const mayHaveKey = (text: string): boolean => (isGivenKey ? /redis\.p?call|KEYS\[/ : LUA_LISTS_KEYS).test(text);
  const [file] = filesWith((text) => mayHaveKey(text) && LUA_READS_TEXT.test(text));
  return file === undefined
    ? undefined
    : { file, ...new Lines(textOf(file)).placeOf(textOf(file).search(LUA_READS_TEXT)) };
}
