import { ts } from 'ts-morph';
import { does, factsOf } from '../commands/table';
import { callableAround } from '../flow/functions';
import { sourcesOf } from '../flow/sources';
import { nameOfPart, type StringPart } from '../resolve/value';
import { declaredName } from '../syntax/nodes';
import { rootOf } from '../syntax/variables';
import type { Operation } from './operation';
import { shapeId } from './sameness';

const NAMES_KEY = /key|prefix|namespace/i;

const answers = new WeakMap<Operation, boolean>();

/** Whether the callers of the function round an operation may have a say in it, so that they are worth a look. */
export function dependsOnCaller(operation: Operation): boolean {
  const answer = answers.get(operation) ?? takesInput(operation);
  answers.set(operation, answer);
  return answer;
}

function takesInput(operation: Operation): boolean {
  const { node, keys, expiry, args, command, origin, hasUnknownOptions } = operation;
  const inputsOf = (parts: (StringPart | undefined)[]): ts.Node[] => {
    const own = parts.filter((part) => typeof part === 'object' && part.getSourceFile() === node.getSourceFile());
    return [...sourcesOf(own as ts.Node[])].filter(isInput);
  };
  const openKeys = keys.filter((key) => shapeId(key.parts) === undefined);
  const unread =
    hasUnknownOptions || command === 'KEYS' || does(command, 'subscribe') ? args.map((argument) => argument.node) : [];
  const ttl = expiry?.seconds === undefined ? (expiry?.passed?.node ?? expiry?.argument.node) : undefined;
  if (inputsOf([...openKeys.flatMap((key) => key.parts), ...unread, ttl]).length > 0) return true;

  const inKeys = inputsOf(keys.flatMap((key) => key.parts));
  // Following every id to its callers' callers would read the whole application.
  const isNamed = (part: StringPart): boolean =>
    typeof part !== 'string' &&
    NAMES_KEY.test(nameOfPart(part)) &&
    inputsOf([part]).some((input) => input.kind !== ts.SyntaxKind.ThisKeyword);
  if (origin === 'wrapper')
    return (
      inKeys.some((input) => NAMES_KEY.test(declaredName(input) ?? '')) || keys.some(({ parts }) => parts.some(isNamed))
    );
  const stored = args[factsOf(command).stores?.[0] ?? -1]?.node;
  return inKeys.length > 0 || (stored !== undefined && ts.isIdentifier(stored) && inputsOf([stored]).length > 0);
}

function isInput(node: ts.Node): boolean {
  const root = rootOf(node);
  if (!ts.isParameter(root)) return node.kind === ts.SyntaxKind.ThisKeyword;
  return callableAround(root) === root.parent;
}
