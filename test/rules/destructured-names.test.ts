import { describe, expect, it } from 'vitest';
import { type ClientName, sourceFor } from '../support/clients';
import { lintText } from '../support/lint';

function rulesOn(body: string, client: ClientName = 'ioredis5') {
  const code = `export async function run(key: string, at: string, keys: string) { ${body} }`;
  return lintText(sourceFor(client, code)).findings.map(({ rule }) => rule);
}

describe('a part of a pattern, on the way from a reply', () => {
  it.each(['length', `'length'`])('is no field of a hash when it is %s', (name) => {
    const body = `const { ${name}: size } = await redis.hgetall(key); return size + 1;`;
    expect(rulesOn(body)).not.toContain('no-string-arithmetic');
  });

  it.each(['0', `'0'`])('is an element of a list when it is %s', (name) => {
    const body = `const { ${name}: first } = await redis.lrange(key, 0, 9); return first + 1;`;
    expect(rulesOn(body)).toContain('no-string-arithmetic');
  });

  it.each(['name', `'name'`, '[at]', `['length']`])('is no element of a list when it is %s', (name) => {
    const body = `const { ${name}: other } = await redis.lrange(key, 0, 9); return other + 1;`;
    expect(rulesOn(body)).not.toContain('no-string-arithmetic');
  });
});

describe('a part of a pattern, on the way back from a list', () => {
  const deleting = (name: string) =>
    rulesOn(`const { ${name}: found } = await redis.scan('0'); await redis.del(found);`, 'redis5');

  it.each(['keys', `'keys'`])('is the page of a scan when it is %s', (name) => {
    expect(deleting(name)).toContain('no-empty-key-list');
  });

  it('is not taken for the name of the variable that computes it', () => {
    expect(deleting('[keys]')).not.toContain('no-empty-key-list');
  });
});
