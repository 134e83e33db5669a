import { expect, it } from 'vitest';
import { lintText } from '../support/lint';

const IMPORTS = `import KeyvRedis, { createKeyv } from '@keyv/redis';
import { type Cache, CacheModule } from '@nestjs/cache-manager';
import Keyv from 'keyv';`;
const dependencies = { '@keyv/redis': '5.1.6', '@nestjs/cache-manager': '3.1.3', 'cache-manager': '7.2.9' };
const sentBy = (code: string) =>
  lintText(`${IMPORTS}\n${code}`, { files: { 'package.json': JSON.stringify({ dependencies }) } }).operations;

it.each([
  [`createKeyv('redis://redis', { ttl: 60_000 })`, undefined],
  [`new Keyv({ store: new KeyvRedis('redis://redis'), ttl: 60_000 })`, 60],
])('gives the writes of %s a TTL of %s', (cache, seconds) => {
  const sent = sentBy(`const cache = ${cache};\nawait cache.set('shop:a', 1);`);
  expect(sent.map(({ expiry }) => expiry?.seconds)).toEqual([seconds]);
});

it.each([
  [`stores: [new KeyvRedis()]`, ['FLUSHDB']],
  [`stores: [new KeyvRedis()], namespace: 'shop'`, []],
  [`stores: [new Keyv({ store: new KeyvRedis() })]`, []],
])('takes the clear() of a Nest cache with %s for %j', (options, commands) => {
  const sent = sentBy(`CacheModule.register({ ${options} });\nexport const reset = (cache: Cache) => cache.clear();`);
  expect(sent.map(({ command }) => command)).toEqual(commands);
});
