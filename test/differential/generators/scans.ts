import { NODE_REDIS } from '../../support/clients';
import { type Draft, fault, type Generator } from '../draft';

/** Among enough other keys that some pages are empty. */
function seedCarts(draft: Draft) {
  draft.setup.push(
    `await other.mset(Array.from({ length: 30 }, (_, n) => ['shop:user:' + n, 'x']).flat());`,
    draft.mostly(`await other.mset('shop:cart:1', 'a', 'shop:cart:2', 'b', 'shop:cart:3', 'c');`, ''),
  );
}

function cursorLoop(draft: Draft, inside: string, condition: string): string {
  seedCarts(draft);
  const scan = draft.isNodeRedis
    ? `const { cursor: next, keys: page } = await redis.scan(cursor, { MATCH: 'shop:cart:*' });`
    : `const [next, page] = await redis.scan(cursor, ${draft.client === 'upstash' ? `{ match: 'shop:cart:*' }` : `'MATCH', 'shop:cart:*'`});`;
  return `const found = new Set«<string>»();
    let cursor = ${zeroOf(draft)};
    do {
      ${scan}
      cursor = next;
      ${inside}
      for (const name of page) found.add(name);
    } while (${condition});
    console.log([...found].sort());`;
}

const zeroOf = ({ client }: Draft) => (client === 'redis4' ? '0' : `'0'`);

export const SCANS: Generator[] = [
  {
    rule: 'no-broken-scan',
    name: 'a cursor compared with the other type',
    write(draft) {
      const wrong = draft.client === 'redis4' ? `cursor !== '0'` : draft.pick('cursor !== 0', 'cursor');
      return cursorLoop(draft, '', fault(wrong, `cursor !== ${zeroOf(draft)}`));
    },
  },
  {
    rule: 'no-broken-scan',
    name: 'a number as the first cursor',
    clients: ['redis5', 'redis6'],
    write(draft) {
      seedCarts(draft);
      return `const { keys } = await redis.scan(${fault('0', `'0'`)}, { MATCH: 'shop:cart:*', COUNT: 1000 });
        console.log(keys.sort());`;
    },
  },
  {
    rule: 'no-ignored-argument',
    name: 'a pattern in the spelling of another client',
    clients: NODE_REDIS,
    write(draft) {
      seedCarts(draft);
      const pattern = draft.carry('pattern', [draft.mostly(`'shop:cart:*'`, `''`, 'undefined'), 'string | undefined']);
      return `const found«: string[]» = [];
        for await (const item of redis.scanIterator({ ${fault('match', 'MATCH')}: ${pattern} })) found.push(...[item].flat());
        console.log(found.sort());`;
    },
  },
  {
    rule: 'no-broken-scan',
    name: 'a loop that ends on an empty page',
    write(draft) {
      const isEmpty = draft.pick('page.length === 0', '!page.length');
      const goesOn = `cursor !== ${zeroOf(draft)}`;
      return draft.pick(true, false)
        ? cursorLoop(draft, `if (${isEmpty}) ${fault('break', 'continue')};`, goesOn)
        : cursorLoop(draft, `if (${isEmpty}) {\n// note empty\n${fault('break', 'continue')};\n}`, goesOn);
    },
  },
  {
    rule: 'no-broken-scan',
    name: 'pages taken for keys, and keys for pages',
    clients: NODE_REDIS,
    write(draft) {
      seedCarts(draft);
      const iterator = `redis.scanIterator({ MATCH: 'shop:cart:*' })`;
      const loop =
        draft.client === 'redis4'
          ? `for await (const keys of ${iterator}) {\nfound.push(...${fault('keys', '[keys]')}.map((name) => name.toUpperCase()));\n}`
          : `for await (const ${fault('key', 'page')} of ${iterator}) ${fault('', 'for (const key of page) ')}{
              ${draft.mostly('', `if (key.endsWith('2')) continue;`)}
              found.push(key.toUpperCase());
            }`;
      return `const found«: string[]» = [];\n${loop}\nconsole.log(found.sort());`;
    },
  },
];
