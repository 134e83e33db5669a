import { NODE_REDIS } from '../../support/clients';
import { fault, type Generator, ODD_VALUES, type Value } from '../draft';

const KEY = `'shop:cart:1'`;
const CART: Value = ['{ total: 3, lines: [1, 2] }', '{ total: number; lines: number[] }'];

/** Only a plain object is at fault. Text, numbers and Buffers must be stored as before. */
const SERIALIZE = `const serialize = (value«: any») => (value?.constructor === Object ? JSON.stringify(value) : value);`;

export const VALUES: Generator[] = [
  {
    rule: 'no-unserialized-value',
    name: 'an object as a value',
    clients: ['ioredis5', 'ioredis6', ...NODE_REDIS],
    write(draft) {
      draft.declarations.push(SERIALIZE);
      const cart = draft.carry('cart', draft.mostly(CART, ...ODD_VALUES));
      const value = fault(cart, `serialize(${cart})`);
      return draft.pick(
        `await redis.set(${KEY}, ${value}, ${draft.expiry('600')});`,
        `await ${draft.method('hSet')}(${KEY}, { owner: 'Ann', cart: ${value} });`,
        `await redis.set(${KEY}, ${fault(`String(${cart})`, `String(serialize(${cart}))`)});`,
      );
    },
  },
  {
    rule: 'no-unserialized-value',
    name: 'a loaded value of unknown type',
    isWithheld: true,
    clients: ['ioredis5', 'ioredis6', ...NODE_REDIS],
    write(draft) {
      draft.declarations.push(SERIALIZE);
      const json = `JSON.stringify(${draft.pick(CART[0], `'a token'`, `''`, '0')})`;
      draft.parameter('response', [`new Response(${json})`, 'Response']);
      return `const loaded = ${draft.pick('await response.json()', 'JSON.parse(await response.text())')};
        await redis.set(${KEY}, ${fault('loaded', 'serialize(loaded)')}, ${draft.expiry('600')});`;
    },
  },
  {
    rule: 'no-pretty-json',
    name: 'indented JSON',
    write(draft) {
      const cart = draft.carry('cart', draft.mostly(CART, ...ODD_VALUES));
      const replacer = draft.mostly('null', `['total']`, 'undefined');
      const json = `JSON.stringify(${cart}, ${replacer}${fault(`, ${draft.pick('2', `'\\t'`)}`, '')})`;
      const store = (value: string) => `await redis.set(${KEY}, ${value}, ${draft.expiry('600')});`;
      return draft.pick(
        store(json),
        `const json = ${json};\n${store('json')}`,
        // Text that is also shown has to keep its indentation.
        `const json = JSON.stringify(${cart}, null, 2);\n${store('json')}\nconsole.log(json);`,
      );
    },
  },
];
