import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { snippetFiles } from '../../snippets/build.mjs';
import { expand, FAMILIES, patternsFor, shippedSnippets, shippedText } from './expand';

test.each(Object.entries(await snippetFiles()))('%s is what `node snippets/build.mjs` writes', (file, text) => {
  expect(shippedText(file)).toBe(text);
});

describe.each(Object.entries(FAMILIES))('%s', (family, clients) => {
  const client = clients.at(-1)!;

  test('every description starts with the client', () => {
    for (const { description } of shippedSnippets(family)) expect(description).toMatch(new RegExp(`^${family}: `, 'i'));
  });

  test.each(patternsFor(client))('%s takes its name from the first tab stop alone', (pattern) => {
    const renamed = expand(client, pattern, ['orderLine']);
    expect(renamed).toMatch(/^export .*[oO]rderLine/m);
    expect(renamed).not.toMatch(/product/i);
  });

  test('the manual lists every pattern', () => {
    const manual = readFileSync(new URL('../../docs/snippets.md', import.meta.url), 'utf8');
    for (const pattern of patternsFor(client)) expect(manual).toContain(`\`redis-${pattern}\``);
  });
});
