import { ts } from 'ts-morph';
import { type Argument, flatten } from '../../commands/arguments';
import { factsOf } from '../../commands/table';
import { itemsOf } from '../../flow/list-items';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { spellingsOf } from '../../model/read-call';
import { fixedValue, mutatedProperties } from '../../resolve/definitions';
import { contains, declaredName, enclosingScope } from '../../syntax/nodes';
import { referencesTo } from '../../syntax/references';
import { isExported } from '../../syntax/variables';

/** An expression that a command stores: as one value, as a list of values, or as an object of named values. */
export interface Stored {
  node: ts.Expression;
  holds: 'value' | 'list' | 'fields';
}

/** What a call stores, as its arguments give it. */
export function storedArguments(call: Operation): Stored[] {
  // What a script works out itself has no expression: its node is the script's source.
  const made = call.inScript ? call.args.filter(({ isMade }) => isMade).map(({ node }) => node) : [];
  return valueArguments(call).filter(({ node }) => !made.includes(node));
}

function valueArguments(call: Operation): Stored[] {
  const [index, form] = factsOf(call.command).stores ?? [];
  if (index === undefined) return [];
  const own = call.form === 'raw' ? undefined : call.client.dialect.valueArguments?.(call.command, call.args);
  if (own) return own.map(asValue);
  const args = call.args.slice(index);
  if (form === 'value') {
    const isShifted = call.args.slice(0, index + 1).some(({ isSpread }) => isSpread);
    return isShifted ? [] : args.slice(0, 1).map(asValue);
  }
  if (form === 'fields') return namedValues(args);
  if (form === 'members') return args.map(asList);
  // As words, a score or a field's name comes first.
  if (spellingsOf(call)[0] === 'words') return args.slice(1).map(asList);
  if (form === 'entry') return namedValues(args.slice(0, 1));
  return flatten(args)
    .flatMap((entry) => entry.property('value') ?? entry.property('member') ?? [])
    .map(asValue);
}

export function storedBy(call: Operation): ts.Expression[] {
  return storedArguments(call).map(({ node }) => node);
}

function asValue({ node }: Argument): Stored {
  return { node, holds: 'value' };
}

function asList({ node }: Argument): Stored {
  return { node, holds: 'list' };
}

function namedValues(args: Argument[]): Stored[] {
  const [only, ...others] = args;
  if (only && others.length === 0 && !only.items())
    return [{ node: only.node, holds: only.isSpread ? 'list' : 'fields' }];
  const flat = flatten(flatten(args));
  if (flat.some(({ isSpread }) => isSpread)) return [];
  return flat.filter((_, index) => index % 2 === 1).map(asValue);
}

/** Like `storedArguments`, with the lists and objects that this file writes out taken apart. */
export function storedValues(context: SourceContext, call: Operation): Stored[] {
  // Each client serialises a module's document itself.
  if (factsOf(call.command).type === 'other') return [];
  return storedArguments(call).flatMap((stored) => {
    const inner = stored.holds === 'value' ? undefined : (fieldsOf(context, stored) ?? elementsOf(context, stored));
    return inner?.every(({ node }) => contains(context.file, node)) ? inner : [stored];
  });
}

function elementsOf({ usage }: SourceContext, { node }: Stored): Stored[] | undefined {
  const items = itemsOf(usage, node);
  return items.length > 0 ? items.map((item) => ({ node: item.node, holds: 'value' })) : undefined;
}

function fieldsOf({ usage }: SourceContext, { node, holds }: Stored): Stored[] | undefined {
  const object = usage.evaluator.definition(node);
  if (holds !== 'fields' || !ts.isObjectLiteralExpression(object)) return undefined;
  const changed = ts.isVariableDeclaration(object.parent) ? mutatedProperties(object.parent) : new Set();
  if (changed.has('*')) return undefined;
  const own = object.properties
    .filter((property) => !changed.has(declaredName(property)))
    .flatMap((property) => fixedValue(property) ?? [])
    .map((value): Stored => ({ node: value, holds: 'value' }));
  return object.properties.some(ts.isSpreadAssignment) ? [...own, { node, holds }] : own;
}

/** Whether a value goes to this command and nowhere else, so that a fix may change it. */
export function isOnlyStored(call: Operation, value: ts.Node): boolean {
  if (contains(call.node, value)) return true;
  const variable = ts.findAncestor(value, ts.isVariableDeclaration);
  if (!variable || enclosingScope(variable) !== enclosingScope(value)) return false;
  const [only, ...others] = referencesTo(variable);
  return !isExported(variable) && only !== undefined && others.length === 0 && contains(call.node, only);
}

/** A published message is sent on, not kept. */
export function isKept(call: Operation): boolean {
  return factsOf(call.command).access === 'write';
}
