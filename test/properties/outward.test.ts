import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lintFile } from '../../server/src/linter';
import { Project } from '../../server/src/workspace/project';
import { everythingIn } from '../support/everything';
import { makeWorkspace } from '../support/workspace';

/** Ways to pass on `put(key)`, which the previous module exports. None names Redis. */
const LINKS = [
  (from) => `export * from '${from}';`,
  (from) => `import { put as inner } from '${from}';\nexport const put = (key: string) => inner(key);`,
  (from) => `import * as all from '${from}';\nexport function put(key: string) { return all.put(key); }`,
  (from) => `import { put as inner } from '${from}';\nexport { inner as put };`,
  (from) => `const { put: inner } = require('${from}');\nexports.put = (key) => inner(key);`,
];
/** What holds it, and how the last file calls that. */
const HOLDERS = [
  ['export { put };', `import { put } from './holder';\nput('shop:a');`],
  [
    'export const cache = { set: (key: string) => put(key) };',
    `import { cache } from './holder';\ncache.set('shop:a');`,
  ],
  [
    'export default class { remember(key: string) { return put(key); } }',
    `import type Cache from './holder';\nexport const run = (cache: Cache) => cache.remember('shop:a');`,
  ],
  [
    'class Cache { set(key: string) { return put(key); } }\nexport const app = { cache: new Cache() };',
    `import { app } from './holder';\napp.cache.set('shop:a');`,
  ],
];
/** Ways to hand on a whole module without naming what it exports, and how the last file then calls `put`. */
const BARRELS = [
  [`const part = require('./m0');\nmodule.exports = { part };`, `require('./barrel').part`],
  [`module.exports = {\n  part: require('./m0'),\n};`, `require('./barrel').part`],
  [`exports.part = require('./m0');`, `require('./barrel').part`],
  [`const part = require('./m0');\nmodule.exports = { ...part };`, `require('./barrel')`],
  [`const part = require('./m0');\nmodule.exports = part;`, `require('./barrel')`],
  [`import * as part from './m0';\nexport { part };`, `require('./barrel').part`],
  [`import * as part from './m0';\nexport const all = { part };`, `require('./barrel').all.part`],
  [`import part = require('./m0');\nexport const all = { part };`, `require('./barrel').all.part`],
  [`export * as part from './m0';`, `require('./barrel').part`],
  [`const { part } = require('./group');\nmodule.exports = { part };`, `require('./barrel').part`],
  [`const { other, ...part } = require('./m0');\nmodule.exports = { part };`, `require('./barrel').part`],
  [`module.exports = { part: require('./object').default };`, `require('./barrel').part`],
  [`const all = require('./object');\nmodule.exports = { part: all.default };`, `require('./barrel').part`],
  [`export { default as part } from './common';`, `require('./barrel').part`],
  [`import part, { other } from './common';\nexport { part };`, `require('./barrel').part`],
  [`export const load = () => import(/* chunk: "a" */ './m0');`, `await require('./barrel').load()`],
  [`export const load = () => import( // late\n './m0');`, `await require('./barrel').load()`],
  [`export const load = () => import('./m0').then((all) => all);`, `await require('./barrel').load()`],
  [`export const load = () => import('./object').then((all) => all.default);`, `await require('./barrel').load()`],
  [`module.exports = { a: { b: { c: require('./m0') } } };`, `require('./barrel').a.b.c`],
  [`export class App { all = { part: require('./m0') }; }`, `new (require('./barrel').App)().all.part`],
  [`import * as all from './group';\nexport class App { all = all; }`, `new (require('./barrel').App)().all.part`],
];
const WRAPPER = `import { redis } from './redis';\nexport const put = (key: string, ttl?: number) => (ttl ? redis.setex(key, ttl, 1) : redis.set(key, 1));`;

it.each(BARRELS)('goes outward through %j', (barrel, reach) => {
  const { root } = makeWorkspace({
    'm0.ts': WRAPPER,
    'group.js': `module.exports = { part: require('./m0') };`,
    'common.js': `const { put } = require('./m0');\nmodule.exports = { put };`,
    'object.ts': `import { put } from './m0';\nexport default { put };`,
    'barrel.ts': barrel,
    'caller.js': `const cache = ${reach};\ncache.put('shop:a');`,
  });
  const found = everythingIn(root, false);
  expect(found).toEqual(everythingIn(root, true));
  expect(found).toContainEqual(expect.stringMatching(/^caller\.js@\d+ wrapper SET shop:a$/));
});

it("reaches the importers of a namespace, which pick no member's name", () => {
  const { root } = makeWorkspace({
    'cache.ts': `import { redis } from './redis';\nexport namespace Cache { export const db = redis; }`,
    'caller.ts': `import { Cache } from './cache';\nCache.db.get('shop:a');`,
  });
  expect(everythingIn(root, false)).toContainEqual(expect.stringMatching(/^caller\.ts@\d+ direct GET shop:a$/));
});

it('finds by going outward what parsing everything finds, and what a check of one file finds', () => {
  let reached = 0;
  const chains = fc.array(fc.constantFrom(...LINKS), { maxLength: 3 });
  const property = fc.property(chains, fc.constantFrom(...HOLDERS), (links, [holder, caller]) => {
    const { root } = makeWorkspace({
      'm0.ts': WRAPPER,
      ...Object.fromEntries(links.map((link, index) => [`m${index + 1}.ts`, link(`./m${index}`)])),
      'holder.ts': `import { put } from './m${links.length}';\n${holder}`,
      'caller.ts': caller,
    });
    const found = everythingIn(root, false);
    expect(found).toEqual(everythingIn(root, true));
    const { operations, findings } = lintFile(new Project(), `${root}/caller.ts`);
    expect(found.filter((line) => line.startsWith('caller.ts'))).toHaveLength(operations.length + findings.length);
    reached += Number(operations.length > 0);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  expect(reached).toBeGreaterThan(40);
});
