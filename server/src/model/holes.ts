import { ts } from 'ts-morph';
import { commandHasFlag, does, factsOf, SCANS } from '../commands/table';
import { isPassThrough, onlyForwards } from '../flow/forwarding';
import { callableAround } from '../flow/functions';
import { type Input, inputsOf, OWNER } from '../flow/inputs';
import { hasSource } from '../flow/sources';
import type { Analysis } from '../resolve/analysis';
import { partsOf, propertyOf, type StringPart, type Value } from '../resolve/value';
import { contains, type FunctionNode, isAccess, isInvocation, perNode, positionOf, unwrap } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { namedParts } from '../syntax/scopes';
import { rootOf, variableOf } from '../syntax/variables';
import type { Operation } from './operation';
import { shapeId } from './sameness';

/** A place in a command that a function leaves to its callers. */
export interface Hole {
  /**
   * A `key` has no fixed text yet, and a `part` is in one that has. An `option` is a TTL, a pattern or the like.
   * `other` is any other way in which a command rests on an input. Only the nearest callers are shown it.
   */
  kind: 'key' | 'part' | 'option' | 'other';
  inputs: Input[];
}

const OTHER: Hole = { kind: 'other', inputs: [] };

/** Whether a command's keys, options or stored value rest on an input of some function. */
export function restsOnInput(operation: Operation): boolean {
  const { keys, args, command, origin } = operation;
  const stored = origin === 'wrapper' ? undefined : args[factsOf(command).stores?.[0] ?? -1]?.node;
  const open = [...keys.flatMap(({ parts }) => unknownParts(parts)), ...openOptions(operation)];
  return [...open, ...(stored && ts.isIdentifier(stored) ? [stored] : [])].some(comesFromInput);
}

function openOptions(operation: Operation): ts.Expression[] {
  const { expiry, args, command, hasUnknownOptions } = operation;
  const isUnread = hasUnknownOptions || command === 'KEYS' || does(command, 'subscribe');
  const ttl = expiry?.seconds === undefined ? (expiry?.passed?.node ?? expiry?.argument.node) : undefined;
  return [...(isUnread ? args.map(({ node }) => node) : []), ...(ttl ? [ttl] : []), ...openLayout(operation)];
}

/** The parameters without which a command cannot be read: a script or its hash, or the words among which its keys stand. */
function openLayout({ command, args, keys, script }: Operation): ts.Expression[] {
  const hidesKeys = commandHasFlag(command, 'movablekeys') && keys.length === 0 && script?.keyCount === undefined;
  const text = command === 'SCRIPT' ? args : does(command, 'script') && !script?.isDefined ? args.slice(0, 1) : [];
  const open = hidesKeys ? args : script?.text ? [] : text;
  return open.map(({ node }) => node).filter((node) => hasSource(node, isParameter));
}

/** The holes of a command, for the function round it. */
export function holesOf(analysis: Analysis, operation: Operation): Hole[] {
  const { node: call, keys } = operation;
  const fn = callableAround(call);
  if (!fn) return [];
  // The loop round a scan is its caller's.
  if (!restsOnInput(operation)) return SCANS.has(operation.command) && isPassThrough(call) ? [OTHER] : [];
  const holes = [
    ...keys.map(({ parts, node }): Hole => {
      const inputs = inputsOfParts(analysis, fn, parts, contains(call, node) ? [node] : call.arguments);
      return { kind: shapeId(parts) === undefined ? 'key' : 'part', inputs };
    }),
    { kind: 'option' as const, inputs: inputsOfParts(analysis, fn, openOptions(operation), call.arguments) },
  ].filter(({ inputs }) => inputs.length > 0);
  return [...holes, OTHER];
}

/** What one call makes of a hole in its callee. */
export interface Filling {
  /**
   * What it puts in. A `word` such as `admin` may as well be one id of many, and tells more of a part only when every
   * caller gives one. Anything else `settles` the hole, or more of it.
   */
  gives?: 'word' | 'settles';
  /** What it leaves to its own callers. */
  left?: Hole;
}

export function fill(analysis: Analysis, call: ts.CallExpression, hole: Hole): Filling {
  const fn = callableAround(call);
  // A function that only forwards what it is given is as near a caller as its callee.
  if (hole.kind === 'other')
    return { left: fn && onlyForwards(fn, call) && hasSource(call.arguments, isParameter) ? hole : undefined };
  const given = hole.inputs.flatMap((input) => valuesFor(analysis, call, input));
  const gives = whatIsGiven(hole, given);
  if (!fn) return { gives };
  const inputs = given.flatMap(({ value, path, argument }) =>
    value ? inputsOfParts(analysis, fn, partsOf(value), [argument], path) : [],
  );
  if (hole.inputs.includes(OWNER)) inputs.push(...inputsOfOwner(analysis, fn, call));
  const kind = hole.kind === 'key' && gives ? 'part' : hole.kind;
  const left = [...new Set(inputs)].filter((input) => isPassedOn(fn, kind, input)).sort();
  return { gives, left: left.length > 0 ? { kind, inputs: left } : undefined };
}

function whatIsGiven({ kind, inputs }: Hole, given: Given[]): Filling['gives'] {
  // What the object was made with is read at each call.
  if (kind !== 'part' && inputs.includes(OWNER)) return 'settles';
  if (kind === 'option')
    return given.length === 0 || given.some(({ value }) => value?.kind !== 'unknown') ? 'settles' : undefined;
  const texts = given.flatMap(({ value, path }) => (value && path.length === 0 && shapeId(partsOf(value))) || []);
  if (texts.length === 0) return undefined;
  return kind === 'key' || texts.some((text) => text.includes(':')) ? 'settles' : 'word';
}

/** Callers spell out arguments, and the members of an object of options. A field of a record, such as `user.id`, is data. */
function isPassedOn({ parameters }: FunctionNode, kind: Hole['kind'], input: Input): boolean {
  const [place = '', ...path] = input.split('.');
  if (path.length === 0) return kind !== 'part' || input !== OWNER;
  const isPattern = parameters.some((each) => positionOf(each) === parseInt(place) && !ts.isIdentifier(each.name));
  return path.length === 1 && (kind !== 'part' || isPattern);
}

/** With no `value`, the call leaves it out. */
interface Given {
  argument: ts.Expression;
  value: Value | undefined;
  path: string[];
}

/** What a call passes for an input, as far down its path as can be read, and the rest of that path. */
function valuesFor({ evaluator }: Analysis, { arguments: written }: ts.CallExpression, input: Input): Given[] {
  const [place = '', ...names] = input.split('.');
  const position = parseInt(place);
  const isFor = (argument: ts.Expression, at: number): boolean =>
    at === position || (at > position ? place.endsWith('+') : at < position && ts.isSpreadElement(argument));
  return written.filter(isFor).flatMap((each) => {
    const argument = ts.isSpreadElement(each) ? each.expression : each;
    let [value, path]: [Value | undefined, string[]] = [evaluator.evaluate(argument), names];
    for (; path[0] !== undefined && value?.kind === 'object'; path = path.slice(1)) {
      value = propertyOf(value, path[0]) ?? (value.open ? { kind: 'unknown', node: argument } : undefined);
    }
    const values = value?.kind === 'array' && !value.open ? value.elements : [value];
    return values.map((item) => ({ argument, value: item, path }));
  });
}

/** A part that a helper works out from its own parameters is made from what was `written` for it. */
function inputsOfParts(
  analysis: Analysis,
  fn: FunctionNode,
  parts: StringPart[],
  written: readonly ts.Expression[],
  path: string[] = [],
): Input[] {
  const inputs = unknownParts(parts).flatMap((part) => {
    if (contains(fn, part)) return inputsOf(analysis, fn, part, path);
    const home = callableAround(part);
    if (!home || !comesFromInput(part)) return [];
    const isMaker = contains(home, fn) || (ts.isConstructorDeclaration(home) && home.parent === fn.parent);
    return isMaker ? [OWNER] : written.flatMap((node) => inputsOf(analysis, fn, node));
  });
  return [...new Set(inputs)].sort();
}

/** What decides the object, or the closure, that a call is made on. */
function inputsOfOwner(analysis: Analysis, fn: FunctionNode, call: ts.CallExpression): Input[] {
  const callee = unwrap(call.expression);
  const owner = isAccess(callee) ? unwrap(callee.expression) : callee;
  if (owner.kind === ts.SyntaxKind.ThisKeyword || owner.kind === ts.SyntaxKind.SuperKeyword) return [OWNER];
  const made = analysis.evaluator.definition(owner);
  if (isInvocation(made)) return inputsOfParts(analysis, fn, [...(made.arguments ?? [])], []);
  const declaration = variableOf(owner);
  const maker = declaration && !isAccess(callee) ? callableAround(declaration) : undefined;
  if (!declaration || maker !== fn) return maker ? [OWNER] : [];
  const uses = fn.parameters.flatMap(namedParts).flatMap(referencesTo);
  return uses.filter((use) => contains(declaration, use)).flatMap((use) => inputsOf(analysis, fn, use));
}

function unknownParts(parts: StringPart[]): ts.Expression[] {
  return parts.filter((part) => typeof part !== 'string');
}

const comesFromInput = perNode((node: ts.Expression) => hasSource(node, isInput));

function isInput(node: ts.Node): boolean {
  return isParameter(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

function isParameter(node: ts.Node): boolean {
  const root = rootOf(node);
  return ts.isParameter(root) && callableAround(root) === root.parent;
}
