import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type * as z from 'zod/mini';
import { messages } from '../messages';
import type { Span } from '../syntax/span';
import { didYouMean } from './nearest-name';
import { type Config, configSchema } from './schema';

export interface ConfigProblem extends Span {
  message: string;
}

export type ReadConfig = { config: Config } | { problems: ConfigProblem[] };

/** Reads the text of a redis-lint.json. */
export function readConfig(text: string): ReadConfig {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    return { problems: [problemAt(error, messages().configuration.notJson(printParseErrorCode(error.error)))] };
  }
  if (!root) return { config: {} };
  const result = configSchema.safeParse(getNodeValue(root));
  if (result.success) return { config: result.data };
  return { problems: result.error.issues.flatMap((issue) => describe(issue, root)).sort((a, b) => a.start - b.start) };
}

function problemAt({ offset, length }: Node | ParseError, message: string): ConfigProblem {
  return { start: offset, end: offset + length, message };
}

function describe(issue: z.core.$ZodIssue, root: Node): ConfigProblem[] {
  const words = messages().configuration;
  const path = issue.path as (string | number)[];
  if (issue.code === 'unrecognized_keys') {
    const isRule = path.at(-1) === 'rules';
    return issue.keys.map((key) => {
      const name = findNodeAtLocation(root, [...path, key])?.parent?.children?.[0] ?? root;
      return problemAt(name, didYouMean(words.unknown({ name: JSON.stringify(key), isRule }), key, namesAt(path)));
    });
  }
  const node = findNodeAtLocation(root, path);
  const name = path.length > 0 ? `"${path.join('.')}"` : words.whole;
  if (!node) return [problemAt(findNodeAtLocation(root, path.slice(0, -1)) ?? root, words.missing(name))];
  return [problemAt(node, complaint(name, issue, getNodeValue(node)))];
}

function complaint(name: string, issue: z.core.$ZodIssue, value: unknown): string {
  const words = messages().configuration;
  switch (issue.code) {
    case 'invalid_value': {
      const valid = issue.values.map(String);
      const mistake = words.notAmong(name, valid);
      return typeof value === 'string' ? didYouMean(mistake, value, valid) : mistake;
    }
    case 'invalid_type':
      return words.wrongType(name, issue.expected);
    case 'too_small':
      return issue.origin === 'string'
        ? words.empty(name)
        : words.tooSmall(name, Number(issue.minimum), !!issue.inclusive);
    case 'too_big':
      return words.tooLarge(name);
    // Only the server's version has a format.
    case 'invalid_format':
      return words.notAVersion(name);
    default:
      return words.invalid(name);
  }
}

/** The names that the object at a path may have. */
function namesAt(path: (string | number)[]): string[] {
  type Definition = { innerType?: Schema; element?: Schema; shape?: Record<string, Schema> };
  type Schema = { def: Definition };
  const definition = (schema: Schema | undefined): Definition | undefined => schema?.def.innerType?.def ?? schema?.def;
  let current = definition(configSchema as unknown as Schema);
  for (const step of path) current = definition(typeof step === 'number' ? current?.element : current?.shape?.[step]);
  return Object.keys(current?.shape ?? {});
}
