import { ts } from 'ts-morph';
import { callOf } from '../../flow/step-forward';
import { textOf } from '../../resolve/value';
import { LIST_METHODS } from '../../syntax/list-methods';
import { type Access, accessedName, isAccess, methodCall, wrapped } from '../../syntax/nodes';
import { ELEMENT, type Follower, type Held, inside, isIndex, MAP_KEY, RESULT, within } from './held';

/** A member of something that holds the text. */
export function accessed(flow: Follower, access: Access, held: Held): boolean {
  const [first] = held.path;
  const name = accessedName(access);
  const call = callOf(wrapped(access));
  const [callback] = call?.arguments ?? [];
  if (call && name === 'then') return flow.intoCallback(callback, 0, held);
  if (call && (name === 'catch' || name === 'finally')) return flow.follow(call, held);
  if (first === RESULT) return false;
  if (first === MAP_KEY) return /^(?:get|set|has|delete|clear|size|values)$/.test(name ?? '');
  if (
    name === undefined ||
    (!call && isIndex(name) && first === ELEMENT) ||
    (name === first && !(call && name === 'keys' && held.path[1] !== RESULT))
  )
    return flow.follow(access, within(held));
  if (!call || !isIndex(first)) return true;

  const list = inside(ELEMENT, within(held));
  if (name === 'on' || name === 'once') {
    const isData = textOf(callback && flow.renaming.recogniser.evaluator.evaluate(callback)) === 'data';
    return flow.follow(call, held) && (!isData || flow.intoCallback(call.arguments[1], 0, within(held)));
  }
  if (LIST_METHODS.visit.includes(name) && !flow.intoCallback(callback, 0, within(held))) return false;
  if (LIST_METHODS.pick.includes(name)) return flow.follow(call, within(held));
  if (/sort/i.test(name)) return call.arguments.length === 0 && flow.follow(call, list);
  if (LIST_METHODS.copy.includes(name) || name === 'concat' || name === 'values') return flow.follow(call, list);
  if (name === 'flat') return flow.follow(call, isIndex(held.path[1]) ? within(held) : list);
  if (name === 'join') return flow.follow(call, { ...held, path: [] });
  if (/^(?:includes|has|delete)$/.test(name)) return callback !== undefined && isComparable(flow, callback);
  return [...LIST_METHODS.visit, ...LIST_METHODS.add, 'clear', 'pause', 'resume', 'destroy'].includes(name);
}

/** A member of the text itself. A key may be tested, and may lose a prefix that is renamed with it. */
export function textAccessed(flow: Follower, access: Access, held: Held): boolean {
  const name = accessedName(access) ?? '';
  const call = callOf(wrapped(access));
  if (name === 'length') return isCutBy(flow, access.parent, access.expression);
  if (!call) return false;
  if (name === 'then') return flow.intoCallback(call.arguments[0], 0, held);
  if (/^(?:toString|trim|concat|catch|finally)$/.test(name)) return flow.follow(call, held);
  const [given, ...others] = call.arguments;
  if (!given) return false;
  if (/^(?:startsWith|endsWith|includes)$/.test(name) && others.length === 0) return isComparable(flow, given);
  const prefix = isAccess(given) && accessedName(given) === 'length' ? given.expression : given;
  return isCutBy(flow, call, prefix);
}

/** Whether a call is `key.slice(PREFIX.length)` or `key.replace(PREFIX, '')`, with all the changed text in the prefix. */
export function isCutBy(flow: Follower, call: ts.Node, prefix: ts.Expression): boolean {
  const method = methodCall(call);
  if (!method || !ts.isCallExpression(call)) return false;
  const { entry, newId, words, recogniser } = flow.renaming;
  const [first, second] = call.arguments;
  const isCut =
    method.name === 'replace'
      ? first === prefix && second !== undefined && ts.isStringLiteralLike(second) && second.text === ''
      : /^(?:slice|substring)$/.test(method.name) && first === prefix.parent && !second;
  const text = textOf(recogniser.evaluator.evaluate(prefix));
  if (!isCut || text === undefined || !entry.id.startsWith(text)) return false;
  flow.counterparts.push(method.receiver, prefix);
  const rest = entry.id.slice(text.length);
  return newId.endsWith(rest) && rest.startsWith('\0') && words.every(({ end }) => end <= text.length);
}

/** Whether comparing the text with something gives the same answer after the rename. */
export function isComparable(flow: Follower, other: ts.Expression): boolean {
  const { entry, newId, words, recogniser } = flow.renaming;
  const value = recogniser.evaluator.evaluate(other);
  if (value.kind === 'null' || value.kind === 'undefined') return true;
  const text = textOf(value);
  const isUntouched =
    text !== undefined &&
    (['startsWith', 'endsWith', 'includes'] as const).every((test) => entry.id[test](text) === newId[test](text)) &&
    !words.some(({ start, end }) => text.includes(entry.id.slice(start, end)));
  if (!isUntouched) flow.counterparts.push(other);
  return true;
}
