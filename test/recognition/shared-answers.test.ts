import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lintFile } from '../../server/src/linter';
import { Wrappers } from '../../server/src/model/wrappers';
import { ReadingQueue } from '../../server/src/survey/reading-queue';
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
