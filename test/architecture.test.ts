import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { ROOT } from './support/lint';

const SOURCE = `${ROOT}/server/src`;
/** The flow of docs/architecture.md. The schema of the configuration needs the rules, and rules need only its settings. */
const LAYERS = [
  'project',
  'resolve',
  'redis',
  'flow',
  'edits',
  'config/settings',
  'rules',
  'config',
  'linter',
  'fixer',
  'lsp',
  'cli',
];

const files = readdirSync(SOURCE, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => name.replaceAll('\\', '/'));
const imports = new Map(
  files.map((file) => {
    const specifiers = ts
      .preProcessFile(readFileSync(`${SOURCE}/${file}`, 'utf8'))
      .importedFiles.map(({ fileName }) => fileName);
    const targets = specifiers
      .filter((name) => name.startsWith('.'))
      .map((name) => path.posix.join(path.posix.dirname(file), name));
    return [
      file,
      targets.flatMap((target) => [`${target}.ts`, `${target}/index.ts`].filter((each) => files.includes(each))),
    ];
  }),
);

it('imports only from earlier layers', () => {
  const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer));
  const forward = [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => layerOf(target) > layerOf(file)).map((target) => `${file} > ${target}`),
  );
  expect(files.filter((file) => layerOf(file) === -1)).toEqual([]);
  expect(forward).toEqual([]);
});

it('has no import cycle, not even of types', () => {
  const cleared = new Set();
  const visit = (file, trail) => {
    if (cleared.has(file)) return;
    expect(trail, `${[...trail, file].join(' > ')}`).not.toContain(file);
    for (const target of imports.get(file)) visit(target, [...trail, file]);
    cleared.add(file);
  };
  for (const file of files) visit(file, []);
});
