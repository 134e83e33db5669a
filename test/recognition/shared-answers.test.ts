import { rmSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lintFile } from '../../server/src/linter';
import { Wrappers } from '../../server/src/model/wrappers';
import { normalizePath } from '../../server/src/workspace/paths';
import { Project } from '../../server/src/workspace/project';
import { makeWorkspace } from '../support/workspace';

const CHAIN = {
  'client.js': `const Redis = require('ioredis');\nexports.db = new Redis();`,
  'low.js': `const { db } = require('./client');\nexports.low = (key) => db.get(key);`,
  'middle.js': `const { low } = require('./low');\nexports.middle = (key) => low(key);`,
  'high.js': `const { middle } = require('./middle');\nexports.high = (key) => middle(key);`,
};

const caller = (key) => `const { high } = require('./high');\nhigh('${key}');\n`;

function projectOf(files) {
  const [workspace, project] = [makeWorkspace(files), new Project()];
  const pathOf = (name) => normalizePath(workspace.path(name));
  for (const [name, text] of Object.entries(files)) project.setBuffer(pathOf(name), text);
  return {
    type: (name, text) => project.edit(pathOf(name), text),
    sentIn: (name) => lintFile(project, pathOf(name)).operations.map(({ command, key }) => `${command} ${key?.shape}`),
  };
}

function looksInto(name) {
  const spy = vi.spyOn(Wrappers.prototype, 'findOpenSites');
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.filter(([fn]) => fn.getSourceFile().fileName.endsWith(name)).length;
}

describe('what is known of a wrapper', () => {
  it('is worked out no more often for many callers than for one', () => {
    const looks = looksInto('/high.js');
    const looksFor = (count) => {
      const before = looks();
      const callers = Array.from({ length: count }, (_, at) => [`caller${at}.js`, caller(`shop:${at}`)]);
      expect(projectOf({ ...CHAIN, ...Object.fromEntries(callers) }).sentIn('caller0.js')).toEqual(['GET shop:0']);
      return looks() - before;
    };
    const forOne = looksFor(1);
    expect(forOne).toBeGreaterThan(0);
    expect(looksFor(20)).toBe(forOne);
  });

  it('outlives an edit of its caller', () => {
    const { type, sentIn } = projectOf({ ...CHAIN, 'main.js': caller('shop:a') });
    expect(sentIn('main.js')).toEqual(['GET shop:a']);
    const looks = looksInto('/high.js');
    type('main.js', caller('shop:b'));
    expect(sentIn('main.js')).toEqual(['GET shop:b']);
    expect(looks()).toBe(0);
  });

  it.each([
    ['client.js', 'exports.db = new Map();', []],
    ['low.js', CHAIN['low.js'].replace('get', 'del'), ['DEL shop:a']],
    ['low.js', CHAIN['low.js'].replace('get(key)', `get('fixed')`), []],
    ['middle.js', CHAIN['middle.js'].replace('low(key)', 'key'), []],
    ['high.js', CHAIN['high.js'].replace('middle(key)', 'middle(`v2:${key}`)'), ['GET v2:shop:a']],
  ])('does not outlive an edit of %s, or its undoing', (name, text, sent) => {
    const { type, sentIn } = projectOf({ ...CHAIN, 'main.js': caller('shop:a') });
    expect(sentIn('main.js')).toEqual(['GET shop:a']);
    type(name, text);
    expect(sentIn('main.js')).toEqual(sent);
    type(name, CHAIN[name]);
    expect(sentIn('main.js')).toEqual(['GET shop:a']);
  });

  it('follows a file that starts to hand the wrapper a rival of the client', () => {
    const handing = (value) => `const { db } = require('./client');\nrequire('./store').use(${value});`;
    const { type, sentIn } = projectOf({
      'client.js': CHAIN['client.js'],
      'store.js': `let held;\nexports.use = (given) => { held = given; };\nexports.read = (key) => held.get(key);`,
      'start.js': handing('db'),
      'other.js': '',
      'main.js': `const { read } = require('./store');\nread('shop:a');`,
    });
    expect(sentIn('main.js')).toEqual(['GET shop:a']);
    type('other.js', `require('./store').use(new Map());`);
    expect(sentIn('main.js')).toEqual([]);
    type('other.js', handing('db'));
    expect(sentIn('main.js')).toEqual(['GET shop:a']);
  });
});

it('looks at a bounded number of the callers that hand a function a client', () => {
  const filesReadAmong = (count) => {
    const text = `require('./store').read(require('./client').db, 'shop:a');`;
    const workspace = makeWorkspace({
      'client.js': CHAIN['client.js'],
      'store.js': 'exports.read = (link, key) => link.get(key);',
      ...Object.fromEntries(Array.from({ length: count }, (_, at) => [`caller${1000 + at}.js`, text])),
    });
    const [project, file] = [new Project(), normalizePath(workspace.path('caller1000.js'))];
    lintFile(project, file);
    const { result, reads } = project.track(() => lintFile(project, file));
    expect(result.operations.map(({ command }) => command)).toEqual(['GET']);
    return reads.size;
  };
  expect(filesReadAmong(300)).toBe(filesReadAmong(210));
});

describe('a wrapper over a method under another name', () => {
  it.each([
    [`exports.read = (key) => db.getAsync(key);`],
    [`const fetch = require('util').promisify(db.get).bind(db);\nexports.read = (key) => fetch(key);`],
  ])('sends for its callers, in its own file and in others: %s', (wrapper) => {
    const { sentIn } = projectOf({
      'client.js': CHAIN['client.js'],
      'store.js': `const { db } = require('./client');\n${wrapper}\nexports.read('shop:own');`,
      'main.js': `require('./store').read('shop:a');`,
    });
    expect(sentIn('store.js')).toContain('GET shop:own');
    expect(sentIn('main.js')).toEqual(['GET shop:a']);
  });
});

it('reports on a file that only hands an imported client to its own function', () => {
  const workspace = makeWorkspace({
    'client.js': CHAIN['client.js'],
    'jobs.js': `const { db } = require('./client');\nfunction purge(link) { return link.keys('*'); }\npurge(db);`,
  });
  const { findings } = lintFile(new Project(), normalizePath(workspace.path('jobs.js')));
  expect(findings.map(({ rule }) => rule)).toEqual(['no-keys']);
});

it('follows a wrapper that is imported under another name into a function that is handed the client', () => {
  const { sentIn } = projectOf({
    'low.ts': `import type Redis from 'ioredis';\nimport './main';\nexport const read = (link: Redis, key) => link.get(key);`,
    'main.ts': [
      `import { read as fetch } from './low';`,
      `import { redis } from './redis';`,
      `const swap = (link, key) => { link.del(key); return fetch(link, key); };`,
      `swap(redis, 'shop:a');`,
    ].join('\n'),
  });
  expect(sentIn('main.ts').slice(-2)).toEqual(['DEL shop:a', 'GET shop:a']);
});

it('resolves an alias by the tsconfig of each file, when two in one folder have different ones', () => {
  const config = (folder, covered) =>
    JSON.stringify({ compilerOptions: { paths: { '@/*': [`./${folder}/*`] } }, ...covered });
  const user = `import { db } from '@/db';\ndb.get('shop:a');`;
  const { sentIn } = projectOf({
    'tsconfig.json': '{ "files": [], "references": [{ "path": "./app.json" }, { "path": "./worker.json" }] }',
    'app.json': config('real', { include: ['src'] }),
    'worker.json': config('fake', { files: ['src/b.ts'] }),
    'real/db.ts': `export { redis as db } from '../redis';`,
    'real/other.ts': `export { redis as db } from '../redis';`,
    'fake/db.ts': 'export const db = new Map();',
    'src/a.ts': user.replace('@/db', '@/other'),
    'src/b.ts': user,
    'src/routes/c.ts': user,
  });
  expect(['src/a.ts', 'src/b.ts', 'src/routes/c.ts'].map(sentIn)).toEqual([['GET shop:a'], [], ['GET shop:a']]);
});

describe('a caller that has stopped handing a client in', () => {
  const FILES = {
    'client.js': CHAIN['client.js'],
    'store.js': `exports.open = ({ redis }) => redis.keys('shop:*');`,
    'create.js': `const { open } = require('./store');\nexports.create = ({ client }) => open({ redis: client });`,
    'memory.js': `require('./create').create({ client: new Map() });`,
    'main.js': `const { db } = require('./client');\nrequire('./store').open({ redis: db });`,
  };
  const OLD = `const { db } = require('./client');\nrequire('./create').create({ client: db });`;

  it.each([
    ['edited', (workspace) => workspace.write('old.js', '')],
    ['deleted', (workspace) => rmSync(workspace.path('old.js'))],
  ])('leaves no trace once it is %s', (_, change) => {
    const [workspace, project] = [makeWorkspace({ ...FILES, 'old.js': OLD }), new Project()];
    const countIn = (each) => lintFile(each, normalizePath(workspace.path('store.js'))).calls.length;
    const old = normalizePath(workspace.path('old.js'));
    expect([project.kind(old), countIn(project)]).toEqual(['file', 0]);
    change(workspace);
    project.changed(old);
    expect([countIn(project), countIn(new Project())]).toEqual([1, 1]);
  });
});
