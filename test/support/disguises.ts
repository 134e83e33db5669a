import { ts } from 'ts-morph';
import { commandOfMethod } from '../../server/src/commands/methods';
import { applyEdits } from '../../server/src/fixes/edits/edit';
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
    const edits = commandsIn(code).map(({ expression: callee, arguments: args }) => {
      const { text } = (callee as ts.PropertyAccessExpression).name;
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

function commandsIn(code: string): ts.CallExpression[] {
  return findAll(treeOf(code), ts.isCallExpression).filter(
    ({ expression: callee }) =>
      ts.isPropertyAccessExpression(callee) &&
      callee.expression.getText() === 'redis' &&
      !STAYS.test(callee.name.text) &&
      commandOfMethod(callee.name.text) !== undefined,
  );
}

const treeOf = (code: string) => parseSource('sample.ts', code)!;
const isLiteral = (node: ts.Node) => ts.isStringLiteral(node) || ts.isNumericLiteral(node);
