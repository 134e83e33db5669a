import { describe, expect, it, vi } from 'vitest';
import { ReadingQueue } from '../../server/src/survey/reading-queue';

describe('the order of reading', () => {
  const queueOf = (imports, ...files) => {
    const queue = new ReadingQueue((file) => imports[file] ?? []);
    for (const file of files) queue.add(file, file === 'test');
    return queue;
  };
  const restOf = (queue) => Array.from({ length: queue.size }, () => queue.take());

  it('has a file after its imports, and tests last', () => {
    const queue = queueOf({ route: ['service'], service: ['store'] }, 'test', 'route', 'service', 'store');
    expect(restOf(queue)).toEqual(['store', 'service', 'route', 'test']);
  });

  it('goes down a long chain once', () => {
    const files = Array.from({ length: 500 }, (_, at) => `file${at}`);
    const importsOf = vi.fn((file) => [`file${Number(file.slice(4)) + 1}`]);
    const queue = new ReadingQueue(importsOf);
    for (const file of files) queue.add(file, false);
    expect(restOf(queue)).toEqual(files.toReversed());
    expect(importsOf.mock.calls.length).toBeLessThan(2 * files.length);
  });

  it('takes each file of a ring once', () => {
    expect(restOf(queueOf({ a: ['b'], b: ['a'] }, 'a', 'b'))).toEqual(['b', 'a']);
  });

  it('leaves a file with new leads until the others have had their turn', () => {
    const queue = queueOf({ a: ['store'], b: ['store'] }, 'store', 'a', 'b');
    expect([queue.take(), queue.take()]).toEqual(['store', 'a']);
    queue.add('store', false);
    expect(restOf(queue)).toEqual(['b', 'store']);
  });
});
