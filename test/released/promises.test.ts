import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ALL_RULES } from '../../server/src/rules';
import { FAMILIES, shippedSnippets } from '../snippets/expand';
import { makeWorkspace } from '../support/workspace';

// surface.json and app/baseline.json were written by the first release, 956d871. They are never written again.
const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const surface = JSON.parse(read('surface.json'));
const { contributes } = JSON.parse(read('../../package.json'));
const NAMES = ['package.json', 'redis-lint.json', 'baseline.json', 'cart.ts', 'update.ts'];
const app = () =>
  makeWorkspace({ ...Object.fromEntries(NAMES.map((name) => [name, read(`app/${name}`)])), 'redis.ts': '' });

const fieldsOf = (value, prefix = '') => {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsOf(each, prefix));
  const entries = Object.entries(typeof value === 'object' ? (value ?? {}) : {});
  return entries.flatMap(([name, each]) => [prefix + name, ...fieldsOf(each, `${prefix}${name}.`)]);
};

it("applies the release's configuration, and its baseline still covers what it recorded", () => {
  const { json, run } = app();
  const rules = json('check').findings.map(({ rule, severity }) => `${rule} ${severity}`);
  expect(rules).toEqual(expect.arrayContaining(['max-ttl warning', 'no-keys error', 'no-ttl-overwrite warning']));
  expect(run('check').status).toBe(1);
  expect(json('check', '--baseline', 'baseline.json').findings).toEqual([]);
});

it("has the release's flags and JSON fields", () => {
  const { run, json } = app();
  for (const [command, flags] of Object.entries(surface.flags))
    expect(run(command, '--help').stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags));
  for (const [command, fields] of Object.entries(surface.fields))
    expect(fieldsOf(json(command))).toEqual(expect.arrayContaining(fields));
});

it.each([
  ['rules', ALL_RULES.map(({ id }) => id)],
  ['settings', Object.keys(contributes.configuration.properties)],
  ['commands', contributes.commands.map(({ command }) => command)],
  ['prefixes', Object.keys(FAMILIES).flatMap((family) => shippedSnippets(family).map(({ prefix }) => prefix))],
])("has the release's %s", (kind, today) => expect(today).toEqual(expect.arrayContaining(surface[kind])));
