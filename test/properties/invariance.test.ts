import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Answers, essenceOf, start } from './answers';
import { type Application, applications, type Files, filesOf, runs, TIMEOUT, unrelatedFiles } from './applications';

/** Called as `inner.cache.part.cache.remember(key)`. */
const HELD: Application = {
  supply: 'constructor',
  layers: ['holding literal', 'holding class', 'holding literal'],
  commands: 2,
  callers: 2,
  hasRival: true,
};

const rewritten = (files: Files, rewrite: (text: string) => string): Files =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, rewrite(text)]));

const shuffled = <T>(items: T[], seed: number): T[] =>
  fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed, numRuns: 1 })[0];

it('says the same whatever the files are called, and in whatever order it works', TIMEOUT, () => {
  const property = fc.property(applications, fc.nat(), (application, seed) => {
    const files = filesOf(application);
    const order = shuffled(Object.keys(files), seed);
    const stems = order.map((name) => name.slice(0, -3));
    const renamed = (stem: string): string => (stem === 'redis' ? stem : `f${stems.indexOf(stem)}-${stem}`);
    const moved = Object.entries(files).map(([name, text]) => [
      renamed(name.slice(0, -3)) + name.slice(-3),
      text.replace(/(?<='\.\/)\w+/g, renamed),
    ]);
    const { index, answers } = start(Object.fromEntries(moved));
    const { outlines } = index;
    for (const method of ['starts', 'reachedBy', 'assigning']) {
      const inOrder = outlines[method].bind(outlines);
      outlines[method] = (...args) => shuffled([...inOrder(...args)], seed);
    }
    const names = moved.map(([name]) => name);
    const found = essenceOf(answers(shuffled(names, seed + 1)), (file) => file.replace(/^f\d+-/, ''));
    expect(found).toEqual(essenceOf(start(files).answers()));
    for (const side of ['list.ts', 'set.ts']) expect(found).toContain(`${side} no-key-type-conflict warning`);
  });
  fc.assert(property, runs(6));
});

it('says the same among files that use the same names', TIMEOUT, () => {
  const property = fc.property(applications, fc.constantFrom(5, 20, 45), (application, count) => {
    const files = filesOf(application);
    expect(start({ ...files, ...unrelatedFiles(count) }).answers()).toEqual(start(files).answers());
  });
  fc.assert(property, { ...runs(6), examples: [[HELD, 300]] });
});

it('says the same when parameters are renamed, or a wrapper only forwards', TIMEOUT, () => {
  const names = fc.constantFrom('id', 'name', 'x');
  const property = fc.property(applications, names, (application, name) => {
    const files = filesOf(application);
    const plain = essenceOf(start(files).answers());
    const renamed = rewritten(files, (text) => text.replace(/\bkey\b/g, name).replace(/\b(?:conn|db)\b/g, 'thing'));
    expect(essenceOf(start(renamed).answers())).toEqual(plain);
    const longer = filesOf({ ...application, layers: [...application.layers, 'function'] });
    expect(essenceOf(start(longer).answers())).toEqual(plain);
  });
  fc.assert(property, runs(4));
});

/** Each hides one value behind a package that is not installed. */
const HIDDEN: [RegExp, string][] = [
  [/(?<=expire\()key/, 'hide($&)'],
  [/(?<=hset\()key/, 'hide($&)'],
  [/(?<=key, )TTL/, 'hide($&)'],
  [/redis(?=\.expire)/, 'hide($&)'],
  [/new Map\(\)/, 'hide($&)'],
  [/'shop:\w+'/, 'hide($&)'],
  [/(?<=\.set\(key, '1')/, ', ...hide([])'],
];

it('is no bolder when a value cannot be read', TIMEOUT, () => {
  const claimsIn = ({ findings, keys }: Answers): string[] => [
    ...keys.flatMap(({ shape, expiry }) => (expiry === 'never' || expiry === 'always' ? `${shape} ${expiry}` : [])),
    ...findings.flatMap(({ file, rule, isSafe }) => (isSafe ? `${file} ${rule}` : [])),
  ];
  const property = fc.property(applications, (application) => {
    const files = filesOf(application);
    const claims = claimsIn(start(files).answers());
    expect(claims).toContain('shop:session always');
    for (const [value, hidden] of HIDDEN) {
      const hide = (text: string): string =>
        value.test(text) ? `import { hide } from 'elsewhere';\n${text.replace(value, hidden)}` : text;
      const bolder = claimsIn(start(rewritten(files, hide)).answers()).filter((claim) => !claims.includes(claim));
      expect(bolder, String(value)).toEqual([]);
    }
  });
  fc.assert(property, { ...runs(3), examples: [[HELD]] });
});
