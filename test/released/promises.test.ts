import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ALL_RULES } from '../../server/src/rules';
import { FAMILIES, shippedSnippets } from '../snippets/expand';
import { makeWorkspace } from '../support/workspace';

// The first release, 956d871, wrote surface.json and app/baseline.json. The second, fba455f, wrote second-surface.json and
// second-app/baseline.json. They are never written again.
const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const { contributes } = JSON.parse(read('../../package.json'));
const app = (folder) => {
  const files = readdirSync(new URL(folder, import.meta.url)).map((name) => [name, read(`${folder}/${name}`)]);
  return makeWorkspace({ ...Object.fromEntries(files), 'redis.ts': '' });
};

const fieldsOf = (value, prefix = '') => {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsOf(each, prefix));
  const entries = Object.entries(typeof value === 'object' ? (value ?? {}) : {});
  return entries.flatMap(([name, each]) => [prefix + name, ...fieldsOf(each, `${prefix}${name}.`)]);
};

it("applies the first release's configuration, and its baseline still covers what it recorded", () => {
  const { json, run } = app('app');
  const rules = json('check').findings.map(({ rule, severity }) => `${rule} ${severity}`);
  expect(rules).toEqual(expect.arrayContaining(['max-ttl warning', 'no-keys error', 'no-ttl-overwrite warning']));
  expect(run('check').status).toBe(1);
  expect(json('check', '--baseline', 'baseline.json').findings).toEqual([]);
});

it("applies the second release's configuration, and its baseline still covers what it recorded", () => {
  const { json } = app('second-app');
  const places = ({ findings }) => findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
  const recorded = [
    'cart.ts:3 no-ttl-unit-mismatch',
    'cart.ts:5 no-key-type-conflict',
    'cart.ts:7 no-unwritten-key',
    'cart.ts:11 no-keys',
    'redis.conf:3 conf-appendfsync',
  ];
  const all = places(json('check'));
  expect(all).toEqual(expect.arrayContaining(recorded));
  // These are silenced by `externalKeys`, by `redis.role` and by a comment.
  expect(all.filter((place) => /^cart\.ts:(?:6|8|12) /.test(place))).toEqual([]);
  const fresh = places(json('check', '--baseline', 'baseline.json'));
  expect(fresh.filter((place) => recorded.includes(place))).toEqual([]);
});

describe.each([
  ['first', 'app', 'surface.json'],
  ['second', 'second-app', 'second-surface.json'],
])('the %s release', (_, folder, surfaceFile) => {
  const surface = JSON.parse(read(surfaceFile));

  it('keeps its flags and JSON fields', () => {
    const { run, json } = app(folder);
    for (const [command, flags] of Object.entries(surface.flags))
      expect(run(command, '--help').stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags));
    for (const [command, fields] of Object.entries(surface.fields))
      expect(fieldsOf(json(...command.split(' ')))).toEqual(expect.arrayContaining(fields));
  });

  it.each([
    ['rules', ALL_RULES.map(({ id }) => id)],
    ['settings', Object.keys(contributes.configuration.properties)],
    ['commands', contributes.commands.map(({ command }) => command)],
    ['prefixes', Object.keys(FAMILIES).flatMap((family) => shippedSnippets(family).map(({ prefix }) => prefix))],
  ])('keeps its %s', (kind, today) => expect(today).toEqual(expect.arrayContaining(surface[kind])));
});
