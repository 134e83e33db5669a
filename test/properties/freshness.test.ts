import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { FileLinker } from '../../server/src/indexing/file-linker';
import { lintFile } from '../../server/src/linter';
import { indexesOf } from '../../server/src/indexing/indexes';
import { normalizePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';
import { editor, eventually } from '../language-server/support';
import { CLIENT_MODULE } from '../support/workspace';
import { start } from './answers';
import { applications, type Files, filesOf, runs, TIMEOUT, unrelatedFiles } from './applications';

const user = (from) => `import { redis, TTL } from '${from}';\nredis.keys('*');\nredis.set('shop:a', 1, 'EX', TTL);\n`;

const caller = (passed, key) =>
  `const { redis } = require('./lib/client');\nconst { all, put } = require('./store');\nall(${passed});\nput(${passed}, '${key}');\n`;

/** The texts that each file may take. The first is the one in which everything is connected. */
const VERSIONS = {
  'a.ts': [user('./lib'), user('@/lib'), user('./lib/client')],
  'b.ts': [user('@/lib/index'), user('./lib'), ''],
  'lib/index.ts': [
    `export * from './client';\nexport * from './ttl';`,
    `export * from './ttl';`,
    `export * from './deep';`,
  ],
  'lib/deep.ts': [`export * from './index';\nexport { redis } from './client';`, `export const TTL = 1 / 3;`],
  'lib/client.ts': [CLIENT_MODULE, `export { redis } from '../redis';`, 'export const redis = new Map();'],
  'lib/ttl.ts': ['export const TTL = 99999;', 'export const TTL = 60;'],
  'store.js': [
    'exports.all = (db) => db.keys("*");\nexports.put = (db, key) => db.get(key);',
    'exports.all = (db) => db.flushall();',
  ],
  'main.js': [caller('redis', 'shop:b'), caller('new Map()', 'shop:b'), caller('redis', 'shop:a'), ''],
  'tsconfig.json': ['{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }', '{ "compilerOptions": ', '{}'],
  'redis-lint.json': ['{}', '{ "rules": { "no-keys": "off" } }', '{ "rules": 1 }'],
};

const step = fc.record({
  action: fc.constantFrom('type', 'type', 'save', 'save', 'close', 'remove'),
  version: fc.constantFrom(
    ...Object.entries(VERSIONS).flatMap(([name, texts]) => texts.map((text) => ({ name, text }))),
  ),
});

it('shows in the editor what a fresh start shows, as files and settings come and go', TIMEOUT, async () => {
  const { client, workspace, diagnostics } = await editor(
    Object.fromEntries(Object.entries(VERSIONS).map(([name, [text]]) => [name, text])),
  );
  const buffers = new Map();
  const outcomes = new Set();

  const type = (name, text) => {
    const sent = buffers.has(name)
      ? client.change(workspace.uri(name), text)
      : client.open(
          workspace.uri(name),
          text,
          { ts: 'typescript', js: 'javascript' }[name.split('.').at(-1)] ?? 'json',
        );
    buffers.set(name, text);
    return sent;
  };
  const close = (name) => buffers.delete(name) && client.close(workspace.uri(name));
  const save = (name, text) => (workspace.write(name, text), client.changedOnDisk(workspace.uri(name)));
  const remove = (name) => (rmSync(workspace.path(name), { force: true }), client.changedOnDisk(workspace.uri(name)));

  const freshProject = () => {
    const project = new Project();
    for (const [other, text] of buffers) project.setBuffer(normalizePath(workspace.path(other)), text);
    return project;
  };
  const fresh = (name) =>
    (lintFile(freshProject(), normalizePath(workspace.path(name))).findings ?? []).map(({ rule }) => rule);
  const described = (keys) => keys.map(({ shape, ttlSeconds, uses }) => `${shape} ${ttlSeconds} ${uses.length}`);
  const freshKeys = () =>
    indexesOf(freshProject()).of(normalizePath(workspace.path('a.ts'))).workspace.keyspace.entries;

  const actions = { type, save, close, remove };
  // The server lives on from run to run. Each run reconnects the project, which soon falls apart.
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 10 }), async (steps) => {
    for (const [name, [text]] of Object.entries(VERSIONS)) {
      await save(name, text);
      await (/^[abs]/.test(name) ? type(name, text) : close(name));
    }
    for (const { action, version } of steps) {
      await actions[action](version.name, version.text);
      for (const open of ['a.ts', 'b.ts', 'store.js'].filter((each) => buffers.has(each))) {
        outcomes.add(fresh(open).join());
        await eventually(() => diagnostics(open)?.map(({ code }) => code)).toEqual(fresh(open));
      }
      expect(described((await client.connection.sendRequest('redisLint/keys')).keys)).toEqual(described(freshKeys()));
    }
  });
  await fc.assert(property, runs(2));
  expect(outcomes.size).toBeGreaterThan(1);
});

/** Each is made at one of the places that it fits. */
const COMMENTS: [RegExp, string][] = [
  [/^/gm, '// A note.\n'],
  [/(?<=^ {2})(?=\w)/gm, '/* a note */ '],
];
const EDITS: [RegExp, string][] = [
  ...COMMENTS,
  [/^(?= {2}(?:return|await))/gm, '  console.log(1);\n'],
  [/^ {2}(?:return|await|held|this|put).*\n/gm, ''],
  [/(?<=return .*\()key/g, '`shop:inner:${key}`'],
  [/(?<=\.set\(key, '1')/g, ", 'EX', 60"],
  [/(?<== )(?:conn|redis)(?=;)|(?<=[( ])redis(?=[,)]| })/g, 'new Map()'],
  [/new Map\(\)/g, 'redis'],
  [/(?<='shop:)/g, 'new:'],
  [/\b60\b/g, '99999'],
  [/^(?= {2}return)/gm, "  require('./wipe').wipe(new Map());\n"],
  [/^(?= {2}return)/gm, "  require('./session').save('shop:banner');\n"],
];

/** The file that an edit falls in, and its new text. */
function edited(files: Files, [pattern, replacement]: [RegExp, string], choice: number): [string, string] | undefined {
  const names = Object.keys(files).filter((name) => !/^other\d/.test(name) && files[name].search(pattern) !== -1);
  const name = names[choice % names.length];
  if (!name) return undefined;
  const places = [...files[name].matchAll(pattern)];
  const { index, 0: old } = places[Math.floor(choice / names.length) % places.length];
  return [name, files[name].slice(0, index) + replacement + files[name].slice(index + old.length)];
}

/** An application in an editor, which checks a file again only when something that it read has changed. */
function opened(files: Files) {
  const started = start(files);
  const { project, workspace, index, findingsIn } = started;
  const { memo } = project;
  memo.notesFunctions = true;
  const shown = new Map();
  const check = (name: string) => {
    const findings = findingsIn(name);
    for (const { file } of findings.flatMap(({ related }) => related)) project.load(workspace.path(file));
    return findings;
  };
  const findingsOf = (name: string) => {
    if (!shown.has(name) || !memo.holds(shown.get(name)))
      shown.set(
        name,
        memo.record(() => check(name)),
      );
    return shown.get(name).value;
  };
  const settled = (names: string[]) => {
    index.complete();
    return { findings: names.flatMap(findingsOf), keys: started.answers([]).keys };
  };
  settled(Object.keys(files));
  return { ...started, findingsOf, settled };
}

it('answers after any edits as a fresh start does with no file open, to the last position', TIMEOUT, () => {
  const change = fc.record({
    action: fc.constantFrom('type', 'type', 'type', 'type', 'type', 'save', 'close', 'remove'),
    edit: fc.constantFrom(...EDITS),
    choice: fc.nat(10_000),
    /** How far the index gets before the next change, when it does not finish. */
    steps: fc.option(fc.nat(60), { freq: 2, nil: undefined }),
  });
  const changes = fc.array(change, { minLength: 6, maxLength: 10 });
  const property = fc.property(applications, fc.constantFrom(0, 0, 14), changes, (application, others, all) => {
    const onDisk = { ...filesOf(application), ...unrelatedFiles(others) };
    const files = { ...onDisk };
    const { project, workspace, indexes, index, findingsOf, settled } = opened(files);
    for (const [at, { action, edit, choice, steps }] of all.entries()) {
      const [name, text] = edited(files, edit, choice) ?? ['main.ts', ''];
      const file = workspace.path(name);
      if (action === 'type') project.edit(file, (files[name] = text));
      else if (action === 'remove' && name !== 'redis.ts') {
        rmSync(file, { force: true });
        for (const each of [files, onDisk]) Reflect.deleteProperty(each, name);
        project.setBuffer(file, undefined);
      } else {
        workspace.write(name, (files[name] = onDisk[name] = action === 'save' ? text : (onDisk[name] ?? '')));
        project.setBuffer(file, undefined);
      }
      if (name in files) indexes.whilePaused(() => findingsOf(name));
      if (steps === undefined || at === all.length - 1)
        expect(settled(Object.keys(files))).toEqual(start(files).answers());
      else for (let left = steps; left > 0 && !index.isUpToDate; left--) index.step();
    }
  });
  fc.assert(property, runs(7));
});

it('analyses no other file for a comment, unless a finding there points into the edited one', TIMEOUT, () => {
  const questions = (['start', 'follow', 'fill'] as const).map((name) => vi.spyOn(FileLinker.prototype, name));
  onTestFinished(() => questions.forEach((spy) => spy.mockRestore()));
  const comments = fc.array(fc.tuple(fc.constantFrom(...COMMENTS), fc.nat(10_000)), { minLength: 6, maxLength: 6 });
  const property = fc.property(applications, comments, (application, all) => {
    const files = filesOf(application);
    const { project, workspace, index, settled } = opened(files);
    const models = vi.spyOn(index, 'withModel');
    for (const [comment, choice] of all) {
      const [name, text] = edited(files, comment, choice);
      for (const spy of [models, ...questions]) spy.mockClear();
      project.edit(workspace.path(name), (files[name] = text));
      const { findings } = settled(Object.keys(files));
      const pointing = findings.filter(({ related }) => related.some(({ file }) => file === name));
      const due = [name, ...pointing.map(({ file }) => file)].map(workspace.path);
      const analysed = models.mock.calls.map(([tree]) => tree.fileName);
      expect(analysed.filter((file) => !due.includes(file))).toEqual([]);
      expect(questions.flatMap(({ mock }) => mock.calls)).toEqual([]);
    }
  });
  fc.assert(property, runs(8));
});
