import { describe, expect, it } from 'vitest';
import { createFold } from '../../server/src/flow/fold';
import { Walk } from '../../server/src/flow/walk';
import { GAP, may, must, none, only, OTHER } from '../../server/src/resolve/resolved';

describe('a fold', () => {
  it('answers a chain that is longer than the call stack, with branches that meet again', () => {
    const once = createFold(NaN);
    const depth = (n: number): number => once(n, () => (n <= 0 ? 0 : 1 + Math.max(depth(n - 1), depth(n - 2))));
    expect(depth(20_000)).toBe(20_000);
  });

  it('gives the circular answer only where a ring closes', () => {
    const once = createFold(0);
    const length = (n: number): number => once(n, () => 1 + length((n + 1) % 500));
    expect(length(0)).toBe(500);
  });

  it('keeps no half answer after a failure', () => {
    const once = createFold('circular');
    expect(() => once('a', () => once('b', () => JSON.parse('{') as string))).toThrow(SyntaxError);
    expect(once('a', () => once('b', () => 'whole'))).toBe('whole');
  });
});

it('a walk ends on a ring, and says where it was stopped', () => {
  const stopAt = (last: number): number | undefined => {
    const walk = new Walk<number>();
    walk.reach([0]);
    return walk.until((n) => {
      walk.reach([(n + 1) % 500]);
      return n === last;
    });
  };
  expect([stopAt(499), stopAt(500)]).toEqual([499, undefined]);
});

it('a gap never passes for agreement, or for absence', () => {
  const ask = (answer) => [may(answer, () => true), must(answer, () => true), none(answer, () => false), only(answer)];
  expect(ask(OTHER)).toEqual([true, true, true, OTHER[0]]);
  expect(ask([...OTHER, ...GAP])).toEqual([true, false, false, undefined]);
  expect(ask(GAP)).toEqual([false, false, false, undefined]);
  expect(ask([])).toEqual([false, false, true, undefined]);
});
