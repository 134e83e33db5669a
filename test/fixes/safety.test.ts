import { ts } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { mayTouch } from '../../server/src/fixes/safety';
import { hasNoEffect, isConstant, isRepeatable, isSameAt, isSurely } from '../../server/src/flow/certainty';
import { joinPath } from '../../server/src/workspace/paths';
import { calleeName, findAll } from '../../server/src/syntax/nodes';
import { RedisUsage } from '../../server/src/model/usage';
import { sourceFor } from '../support/clients';
import { SAMPLES, sampleProject } from '../support/lint';

/** Analyses code in which `ask(...)` holds the expression in question, and `here()` marks a place. */
function read(code: string, name = 'sample.ts') {
  const project = sampleProject();
  project.setBuffer(joinPath(SAMPLES, 'live.ts'), 'export let ttl = 60;\nexport const raise = () => ttl++;');
  project.setBuffer(joinPath(SAMPLES, name), code);
  const file = project.tree(joinPath(SAMPLES, name))!;
  const usage = new RedisUsage(project, file, { clients: [], redis: { cluster: false } });
  const callOf = (callee: string) => findAll(file, ts.isCallExpression).find((call) => calleeName(call) === callee)!;
  return { usage, node: callOf('ask')?.arguments[0], place: callOf('here') };
}

describe('isSurely a number', () => {
  it.each([
    ['(n: number) => ask(n)', true, 'a.ts'],
    ['(n) => ask(n / 2)', true, 'a.js'],
    ['(n, m) => ask(n / m)', false, 'a.js'],
    ['(n) => ask(n / 2n)', false, 'a.js'],
    ['(n: unknown) => ask(n as number)', false, 'a.ts'],
    ['(n?: number) => ask(n!)', false, 'a.ts'],
    ['(n: unknown) => { const m = n as number; ask(m); }', false, 'a.ts'],
    ['(n: unknown) => { const o = n as { m: number }; ask(o.m); }', false, 'a.ts'],
    ['(n = 1) => ask(n)', false, 'a.js'],
    ['export const o = { n: 1 }; ask(o.n)', false, 'a.js'],
  ])('%s: %s', (code, expected, name) => {
    const { usage, node } = read(code, name);
    expect(isSurely(usage, node, 'number')).toBe(expected);
  });
});

describe('isSameAt', () => {
  it.each([
    ['(n) => { here(); ask(Math.ceil(n / 2) || 1); }', true],
    ['const o = { n: 1 }; here(); ask(o.n)', true],
    ['export const o = { n: 1 } as const; here(); ask(o.n)', true],
    ['const o = { n: 1 }; load(o); here(); ask(o.n)', false],
    ['let n = 1; const raise = () => n++; here(); ask(n)', false],
    [`import { ttl } from './live'; here(); ask(ttl)`, false],
    ['here(); const n = 1; ask(n)', false],
    ['const ids = []; here(); ask(`${ids}`)', false],
    ['here(); ask(Date.now())', false],
    ['class A { n = 1; run() { here(); ask(this.n); } }', false],
  ])('%s: %s', (code, expected) => {
    const { usage, node, place } = read(code);
    expect(isSameAt(usage, node, place)).toBe(expected);
  });
});

it('takes no copy of a changeable field for a constant', () => {
  const { usage, node } = read('export const o = { n: 1 }; const n = o.n * 2; ask(n)');
  expect(isConstant(usage, node)).toBe(false);
});

it.each([
  ['a.b + 1', true, true],
  ['Math.random()', true, false],
  ['next()', false, false],
  ['a[i++]', false, false],
  ['[...items]', false, false],
])('%s has no effect: %s, and is repeatable: %s', (code, ...expected) => {
  const { node } = read(`ask(${code})`);
  expect([hasNoEffect(node), isRepeatable(node)]).toEqual(expected);
});

it('replaces no command that has a callback', () => {
  const { usage } = read(sourceFor('ioredis5', `redis.get('a');\nredis.get('a', () => {});`));
  expect(usage.calls.map((call) => mayTouch(call, 'call'))).toEqual([true, false]);
});
