import fc from 'fast-check';
import type { SafeFixName } from '../../server/src/fixes/fix';
import { type ClientName, NODE_REDIS } from '../support/clients';

/** Writes programs round some safe fixes. */
export interface Generator {
  fixes: SafeFixName[];
  name: string;
  /** Gives the body of `run()`, a statement to a line. Types stand between « and », and JavaScript goes without them. */
  write(draft: Draft): string;
}

/** An expression and its true type. */
export type Value = [code: string, type: string];

export const ODD_VALUES: Value[] = [
  ['undefined', 'undefined'],
  ['0', 'number'],
  ['-60', 'number'],
  ['120.5', 'number'],
  ['120n', 'bigint'],
  [`Buffer.from('120')`, 'Buffer'],
  [`['120', '180']`, 'string[]'],
  [`''`, 'string'],
];

/** A program in the making. Every choice shrinks to its first option, so the plain one comes first. */
export class Draft {
  readonly client: ClientName;
  readonly isNodeRedis: boolean;
  readonly declarations: string[] = [];
  readonly inputs: { parameter: string; argument: string }[] = [];
  /** Runs first. `other` is an ioredis client that the linter cannot see. */
  readonly setup: string[] = [];

  constructor(private readonly draw: fc.GeneratorValue) {
    this.client = this.pick<ClientName>('ioredis5', 'ioredis6', ...NODE_REDIS, 'upstash');
    this.isNodeRedis = NODE_REDIS.includes(this.client);
  }

  pick<T>(...options: T[]): T {
    return options[this.draw(fc.nat, options.length - 1)];
  }

  /** The usual option three times in four, so that a good share of programs is plain enough to be fixed. */
  mostly<T>(usual: T, ...others: T[]): T {
    return this.pick(...Array<T>(3 * others.length).fill(usual), ...others);
  }

  /** A method of the client, from its name in node-redis. */
  method(name: string): string {
    return `redis.${this.isNodeRedis ? name : name.toLowerCase()}`;
  }

  /** Brings a value to the code in one of the ways that real code gets one, and gives the expression that reads it. */
  carry(name: string, value: Value): string {
    const [code, type] = value;
    const way = this.pick('constant', 'literal', 'parameter', 'untyped parameter', 'variable', 'field');
    if (way === 'literal') return code;
    if (way === 'field') {
      this.declarations.push(`const ${name}Holder«: { current: ${type} }» = { current: ${code} };`);
      return `${name}Holder.current`;
    }
    if (way === 'constant') this.declarations.push(`const ${name} = ${code};`);
    else if (way === 'variable') this.declarations.push(`let ${name}«: ${type}» = ${code};`);
    else this.parameter(name, way === 'parameter' ? value : [code, 'any']);
    return name;
  }

  parameter(name: string, [code, type]: Value): string {
    this.inputs.push({ parameter: `${name}«: ${type}»`, argument: code });
    return name;
  }

  /** Mostly nothing, or else a statement that a fix may not move a command across. */
  between(key: string, ...more: string[]): string {
    const statement = this.mostly(
      '',
      '// note between',
      `await rewrite(${key});`,
      `await report(${key});`,
      `await Promise.reject(new Error('app: the work failed'));`,
      `assert(process.env.UNSET, 'app: not set');`,
      `if (!process.env.UNSET) return 'early';`,
      ...more,
    );
    const helper = HELPERS[/^await (\w+)\(/.exec(statement)?.[1] ?? ''];
    if (helper) this.declarations.push(helper);
    return statement;
  }
}

const HELPERS: Record<string, string> = {
  rewrite: `async function rewrite(name«: string») {\nawait other.set(name, '7');\n}`,
  report: `async function report(name«: string») {\nconsole.log(await other.type(name), (await other.ttl(name)) > 0);\n}`,
};
