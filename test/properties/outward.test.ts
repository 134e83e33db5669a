import fc from 'fast-check';
import { expect, it } from 'vitest';
import { everythingIn } from '../support/everything';
import { makeWorkspace } from '../support/workspace';
import { essenceOf, start } from './answers';
import { applications, filesOf, runs, TIMEOUT } from './applications';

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

it('finds by going outward what parsing everything finds, and what a check of one file finds', TIMEOUT, () => {
  const property = fc.property(applications, (application) => {
    const files = filesOf(application);
    const { workspace, answers } = start(files);
    expect(everythingIn(workspace.root, false)).toEqual(everythingIn(workspace.root, true));
    const alone = answers(['main.ts', 'wipe.js']);
    const found = essenceOf(alone);
    expect(found).toContain('main.ts SET shop:banner');
    expect(found).toContain('shop:banner string never');
    expect(found).toContain('shop:session hash always 60');
    expect(alone.findings.some(({ rule }) => rule === 'no-flush')).toBe(!application.hasRival);
  });
  fc.assert(property, runs(10));
});

it('reaches a caller that knows a wrapper only by its type', () => {
  const { root } = makeWorkspace({
    'm0.ts': WRAPPER,
    'holder.ts': `import { put } from './m0';\nexport default class { remember(key: string) { return put(key); } }`,
    'caller.ts': `import type Cache from './holder';\nexport const run = (cache: Cache) => cache.remember('shop:a');`,
  });
  expect(everythingIn(root, false)).toContainEqual(expect.stringMatching(/^caller\.ts@\d+ wrapper SET shop:a$/));
});
