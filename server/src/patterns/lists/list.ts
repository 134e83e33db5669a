import type { ts } from 'ts-morph';
import type { Operation } from '../../model/operation';
import type { CallIndex } from '../../model/call-index';
import type { RedisUsage } from '../../model/usage';
import { readsWholeCollection, repliesWithList } from '../../model/whole-reads';
import { typesOf } from '../../resolve/types-of';

/** What the source shows of a value that may be a list. */
export interface List {
  /** Unknown when it may be something else, such as a single key. */
  form?: 'array' | 'set' | 'object';
  /** A number is the least that it holds. `limited` is a chunk, a page, or a list that is held to some limit. */
  size: number | 'limited' | 'unlimited';
  /** The command whose empty reply leaves this list empty. */
  reply?: Operation;
}

/** What each part of the tracing of a list needs from the whole. */
export interface Tracer {
  usage: RedisUsage;
  index: CallIndex;
  listOf(expression: ts.Expression): List;
}

export const UNKNOWN: List = { size: 'unlimited' };
export const LIMITED: List = { size: 'limited' };
export const EMPTY: List = { size: 0 };

/** The parts in one list. */
export function joined(parts: List[]): List {
  const sizes = parts.map(({ size }) => size);
  const counts = sizes.filter((size) => typeof size === 'number');
  const total = counts.reduce((sum, count) => sum + count, 0);
  const filled = parts.filter(({ size }) => size !== 0);
  return {
    size: sizes.includes('unlimited') ? 'unlimited' : counts.length < sizes.length ? 'limited' : total,
    reply: filled.every(({ reply }) => reply) ? filled[0]?.reply : undefined,
  };
}

/** One of several lists. */
export function either(choices: List[]): List {
  const [first = EMPTY] = choices;
  const filled = choices.filter(({ size }) => size !== 0);
  const { size, reply } = joined(choices);
  const form = (filled[0] ?? first).form;
  return {
    form: filled.every((choice) => choice.form === form) ? form : undefined,
    size: typeof size === 'number' && choices.length > 1 ? 'limited' : size,
    reply,
  };
}

/** Some of a list's elements, so that its count is no longer known. */
export function partOf(list: List): List {
  return typeof list.size === 'number' ? { ...list, size: 'limited' } : list;
}

export function replyList(call: Operation): List {
  if (call.batch) return LIMITED;
  const size = call.command === 'KEYS' || readsWholeCollection(call) ? 'unlimited' : 'limited';
  if (call.command === 'HGETALL') return { form: 'object', size, reply: call };
  return repliesWithList(call) ? { form: 'array', size, reply: call } : LIMITED;
}

export function formOfType(usage: RedisUsage, annotation: ts.TypeNode | undefined): List['form'] {
  const [type] = typesOf(usage, annotation) ?? [];
  return type === 'array' || type === 'set' ? type : type === 'dictionary' ? 'object' : undefined;
}
