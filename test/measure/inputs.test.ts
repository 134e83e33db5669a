import fs from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { inputsOf } from '../../server/src/cli/measure-inputs';
import { makeWorkspace } from '../support/workspace';
import { MEASURED, measuredFile } from './support';

function enter(files: Record<string, string>) {
  const workspace = makeWorkspace(files);
  vi.spyOn(process, 'cwd').mockReturnValue(workspace.root);
  onTestFinished(() => void vi.restoreAllMocks());
  return workspace;
}
const inputsFor = (database: number) => inputsOf({ url: `redis://127.0.0.1:1/${database}`, format: 'text' });

it('measure leaves out the shapes of a client on another database', () => {
  enter({
    'app.ts': `import Redis from 'ioredis';
import { redis } from './redis';
const stats = new Redis({ host: process.env.HOST, db: 2 });
export const visit = (day, user) => stats.sadd(\`visitors:\${day}\`, user);
export const save = (id) => redis.set(\`cart:\${id}\`, 1);`,
  });
  const shapesIn = (database: number) => inputsFor(database).shapes.map(({ shape }) => shape);
  expect(shapesIn(0)).toEqual(['cart:<id>']);
  expect(shapesIn(2)).toEqual(['cart:<id>', 'visitors:<day>']);
});

it('measure refuses to replace a read-only file', () => {
  enter({ [MEASURED]: '{}' });
  // No mode keeps root from writing.
  vi.spyOn(fs, 'accessSync').mockImplementation((file) => {
    if (String(file).endsWith(MEASURED)) throw Object.assign(new Error(), { code: 'EACCES' });
  });
  expect(() => inputsFor(0)).toThrow(/cannot be written \(EACCES\)/);
});

it('measure replaces only a measured file', () => {
  const { root } = enter({ 'notes.json': '{ "a": 1 }', 'last.json': measuredFile({}) });
  const inputsTo = (name) => inputsOf({ url: 'redis://127.0.0.1:1', out: `${root}/${name}`, format: 'text' });
  expect(() => inputsTo('notes.json')).toThrow(/holds something else/);
  expect(inputsTo('last.json').out).toMatch(/last\.json$/);
});
