import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { CLIENT_PACKAGES } from '../server/src/clients/libraries';
import { ALL_RULES } from '../server/src/rules';
import { ROOT } from './support/lint';

const SOURCE = `${ROOT}/server/src`;
/** The flow of docs/architecture.md. The schema of the configuration needs the rules, and rules need only its settings. */
const LAYERS = [
  'syntax',
  'workspace',
  'resolve',
  'flow',
  'settings',
  'messages',
  'commands',
  'clients',
  'keyspace',
  'model',
  'patterns',
  'fixes/safety',
  'fixes/edits',
  'fixes',
  'conf/',
  'rules',
  'config',
  'indexing',
  'linter',
  'fixer',
  'measure',
  'lsp',
  'cli',
  'eslint',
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
const importsWhere = (isWrong) =>
  [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => isWrong(file, target)).map((target) => `${file} > ${target}`),
  );

it('imports only from earlier layers', () => {
  const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer));
  expect(files.filter((file) => layerOf(file) === -1)).toEqual([]);
  expect(importsWhere((file, target) => layerOf(target) > layerOf(file))).toEqual([]);
});

it('takes the compiler from ts-morph alone, since a second copy doubles the bundle', () => {
  expect(files.filter((file) => readFileSync(`${SOURCE}/${file}`, 'utf8').includes("from 'typescript'"))).toEqual([]);
});

it('lets only the measure command reach the code that connects', () => {
  const connects = /from '(?:ioredis|node:(?:tls|https?|http2|dgram))'/;
  expect(
    files.filter((file) => connects.test(readFileSync(`${SOURCE}/${file}`, 'utf8').replace(/`[^`]*`/g, ''))),
  ).toEqual(['measure/live-client.ts']);
  expect(importsWhere((_file, target) => /^measure\/(?:live-client|connect)\.ts/.test(target)).sort()).toEqual([
    'cli/measure.ts > measure/connect.ts',
    'measure/connect.ts > measure/live-client.ts',
  ]);
});

const isRuleFile = (file) => /^rules\/.+\/(?!index\.ts)/.test(file);

it('keeps only rules in the folders of their families, each named by its id', () => {
  const names = files.filter(isRuleFile).map((file) => path.posix.basename(file, '.ts'));
  expect(names.sort()).toEqual(ALL_RULES.map(({ id }) => id).sort());
});

it('lets no rule import another rule or a family', () => {
  expect(importsWhere((file, target) => isRuleFile(file) && /^rules\/.+\//.test(target))).toEqual([]);
});

const judges = files.filter((file) => /^(?:rules|fixes|patterns)\//.test(file));
const sourceOf = (file) =>
  ts.createSourceFile(file, readFileSync(`${SOURCE}/${file}`, 'utf8'), ts.ScriptTarget.Latest, true);
const nodesOf = (node) => [node, ...node.getChildren().flatMap(nodesOf)];
const judgeNodes = judges.flatMap((file) => nodesOf(sourceOf(file)));
const codeWhere = (isWrong) =>
  judgeNodes.filter(isWrong).map((node) => `${node.getSourceFile().fileName}: ${node.getText()}`);

it('lets no rule, fix or pattern ask which client it has', () => {
  const isShared = (target) => /^clients\/(?:dialect|connection|libraries|text-pattern)\.ts$/.test(target);
  expect(
    importsWhere((file, target) => judges.includes(file) && target.startsWith('clients/') && !isShared(target)),
  ).toEqual([]);
  expect(codeWhere((node) => ts.isStringLiteralLike(node) && CLIENT_PACKAGES.includes(node.text))).toEqual([]);
  const asksIdentity = (node) =>
    ts.isIdentifier(node) &&
    /^(?:version|libraryOf|CLIENT_PACKAGES|PROVIDERS)$/.test(node.text) &&
    !node.parent.getText().endsWith('redis.version');
  expect(codeWhere(asksIdentity)).toEqual([]);
});

it('takes every message and fix title from the catalogue', () => {
  const isText = (node) => node && (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node));
  const isInline = (node) =>
    ts.isPropertyAssignment(node)
      ? /^(?:message|title)$/.test(node.name.getText()) && isText(node.initializer)
      : ts.isCallExpression(node) && /[fF]ix\)?$/.test(node.expression.getText()) && isText(node.arguments.at(-2));
  expect(codeWhere(isInline)).toEqual([]);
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
