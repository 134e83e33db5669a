import { ts } from 'ts-morph';
import { commandOfMethod } from '../../server/src/commands/methods';
import { does } from '../../server/src/commands/table';
import { applyEdits, replace } from '../../server/src/fixes/edits/edit';
import { findAll } from '../../server/src/syntax/nodes';
import { parseSource } from '../../server/src/syntax/parse';
import { sourceFor } from './clients';

/** The files of a sample that is written another way, with the same meaning. Its own code is in `sample.ts`. */
export type Disguised = Record<string, string>;

/** What opens a batch or changes the connection stays on the client. */
const STAYS = /^(?:multi|exec|quit|p?(?:un)?subscribe)$/;
const MIRRORED = { '<': '>', '>': '<', '<=': '>=', '>=': '<=', '===': '===', '!==': '!==' };

/** Each takes a sample's code, which sends commands on `redis`, and gives nothing when it would not change it. */
export const DISGUISES = {
  'behind a wrapper in another file'(code: string): Disguised | undefined {
    const methods = new Map<string, string>();
    const edits = commandsIn(code).map((call) => {
      const { expression: callee, arguments: args } = call;
      const text = methodOf(call);
      const parameters = args.some(ts.isSpreadElement) ? '...all' : args.map((_, at) => `given${at}`).join(', ');
      const name = `${text}${parameters === '...all' ? 'All' : args.length}`;
      methods.set(name, `  ${name}(${parameters}) {\n    return redis.${text}(${parameters});\n  }\n`);
      return { start: callee.getStart(), end: callee.end, text: `store.${name}` };
    });
    if (edits.length === 0) return undefined;
    const store = `class Store {\n${[...methods.values()].join('')}}\nconst store = new Store();\nexport { redis, store };`;
    return {
      'sample.ts': `import Redis from 'ioredis';\nimport { redis, store } from './store';\n${applyEdits(code, edits)}`,
      'store.ts': sourceFor('ioredis5', store),
    };
  },

  'with its values in constants'(code: string): Disguised | undefined {
    const literals = commandsIn(code).flatMap((call) => call.arguments.filter(isLiteral));
    const edits = literals.map((node, at) => ({ start: node.getStart(), end: node.end, text: `given${at}` }));
    const constants = literals.map((node, at) => `const given${at} = ${node.getText()};\n`).join('');
    return edits.length > 0 ? { 'sample.ts': sourceFor('ioredis5', constants + applyEdits(code, edits)) } : undefined;
  },

  'with its numbers and keys behind a choice'(code: string): Disguised | undefined {
    const isKey = (node: ts.Node) => ts.isStringLiteral(node) || ts.isTemplateExpression(node);
    const values = commandsIn(code)
      .filter((call) => !does(meaningOf(call).command, 'script'))
      .flatMap((call) => call.arguments.filter((node, at) => ts.isNumericLiteral(node) || (at === 0 && isKey(node))));
    const edits = values.map((node) => replace(node, `isChosen ? ${node.getText()} : ${node.getText()}`));
    const choice = `declare const isChosen: boolean;\n`;
    return edits.length > 0 ? { 'sample.ts': sourceFor('ioredis5', choice + applyEdits(code, edits)) } : undefined;
  },

  'on a pipeline'(code: string): Disguised | undefined {
    // Only a command whose reply nobody reads means the same there.
    const unread = commandsIn(code).filter(
      ({ parent }) => ts.isAwaitExpression(parent) && ts.isExpressionStatement(parent.parent),
    );
    const edits = unread.map((call) => replace(call, `${call.getText().replace('redis', 'redis.pipeline()')}.exec()`));
    return edits.length > 0 ? { 'sample.ts': sourceFor('ioredis5', applyEdits(code, edits)) } : undefined;
  },

  'through promisified methods'(code: string): Disguised | undefined {
    const calls = commandsIn(code);
    // node-redis 3 takes the same words as ioredis, and has none of its other methods.
    if (!isAllOfClient(code, calls.length) || !calls.every(isPlainCommand)) return undefined;
    const edits = calls.map((call) => replace(call.expression, `${methodOf(call)}Async`));
    const methods = [...new Set(calls.map(methodOf))].map(
      (name) => `const ${name}Async = promisify(redis.${name}).bind(redis);\n`,
    );
    const text = sourceFor('redis3', methods.join('') + applyEdits(code, edits));
    return { 'sample.ts': `import { promisify } from 'node:util';\n${text}` };
  },

  'on a client that a library hands out'(code: string): Disguised | undefined {
    const imports = `import Redis from 'ioredis';\nimport { RedisService } from '@liaoliaots/nestjs-redis';`;
    const client = `declare const clients: RedisService;\nconst redis = clients.getOrThrow();`;
    return commandsIn(code).length > 0 ? { 'sample.ts': `${imports}\n${client}\n${code}` } : undefined;
  },

  'through a cache library'(code: string): Disguised | undefined {
    const calls = commandsIn(code);
    const edits = calls.flatMap((call) => {
      const cached = inKeyv(call);
      return cached ? [replace(call, cached)] : [];
    });
    if (!isAllOfClient(code, edits.length) || calls.some((call) => commandsIn(call.getText()).length > 1))
      return undefined;
    const imports = `import KeyvRedis from 'keyv-redis5';\nimport Keyv from 'keyv5';`;
    const cache = `const cache = new Keyv({ store: new KeyvRedis(), namespace: undefined, useKeyPrefix: false, throwOnErrors: true });`;
    return { 'sample.ts': `${imports}\n${cache}\n${applyEdits(code, edits)}` };
  },

  'with its comparisons respelt'(code: string): Disguised | undefined {
    const isComparison = (node: ts.Node): node is ts.BinaryExpression =>
      ts.isBinaryExpression(node) && node.operatorToken.getText() in MIRRORED;
    const innermost = findAll(treeOf(code), isComparison).filter((node) => findAll(node, isComparison).length === 1);
    const edits = innermost.map((node) => ({ start: node.getStart(), end: node.end, text: respelt(node) }));
    return edits.length > 0 ? { 'sample.ts': sourceFor('ioredis5', applyEdits(code, edits)) } : undefined;
  },
};

function respelt({ left, right, operatorToken }: ts.BinaryExpression): string {
  const [one, operator, other] = [left, operatorToken, right].map((node) => node.getText());
  const mirrored = `${other} ${MIRRORED[operator]} ${one}`;
  if (other !== 'null' || !ts.isIdentifier(left)) return mirrored;
  return `(${one} ${operator} undefined ${operator === '===' ? '||' : '&&'} ${mirrored})`;
}

/** The same call in Keyv, which has only these, and counts in milliseconds. */
function inKeyv(call: ts.CallExpression): string | undefined {
  const [key, second, third, fourth] = call.arguments.map((node) => node.getText());
  const forms = {
    get1: `cache.get(${key})`,
    del1: `cache.delete(${key})`,
    set2: `cache.set(${key}, ${second})`,
    setex3: `cache.set(${key}, ${third}, (${second}) * 1000)`,
    set4: third === `'EX'` ? `cache.set(${key}, ${second}, (${fourth}) * 1000)` : undefined,
  };
  return call.arguments.some(ts.isSpreadElement) ? undefined : forms[methodOf(call) + call.arguments.length];
}

/** Whether so many calls are all that the code does with its client. */
function isAllOfClient(code: string, count: number): boolean {
  return count > 0 && count === findAll(treeOf(code), ts.isIdentifier).filter(({ text }) => text === 'redis').length;
}

function commandsIn(code: string): ts.CallExpression[] {
  return findAll(treeOf(code), ts.isCallExpression).filter(
    ({ expression: callee }) =>
      ts.isPropertyAccessExpression(callee) &&
      callee.expression.getText() === 'redis' &&
      !STAYS.test(callee.name.text) &&
      commandOfMethod(callee.name.text) !== undefined,
  );
}

const methodOf = (call: ts.CallExpression) => (call.expression as ts.PropertyAccessExpression).name.text;
const meaningOf = (call: ts.CallExpression) => commandOfMethod(methodOf(call))!;
const isPlainCommand = (call: ts.CallExpression) =>
  meaningOf(call).form === 'method' && !call.arguments.some(ts.isFunctionLike);
const treeOf = (code: string) => parseSource('sample.ts', code)!;
const isLiteral = (node: ts.Node) => ts.isStringLiteral(node) || ts.isNumericLiteral(node);
