import { ts } from 'ts-morph';
import { chainOf } from '../../flow/step-forward';
import { may } from '../../resolve/resolved';
import { partsOf, propertyOf, type Value } from '../../resolve/value';
import { calledName, unwrap } from '../../syntax/nodes';
import { wholeChain } from '../caching/database-writes';
import type { Orm, OrmCall } from './orms';

const ONE_OF = /^(?:\$?in|In|inArray|equals)$/;
const PAGES = /^(?:take|limit|skip|offset|cursor|distinct)$/;

/** Which records a call is about. */
export interface Filter {
  /** The fields that it finds its records by, each with its value when that is a constant. */
  where: Record<string, string | null>;
  /** What it asks of them besides an identity, such as a state or a range, as text. */
  conditions: string[];
}

export function filterOf(orm: Orm, call: OrmCall): Filter {
  const where = orm.where(call);
  const fields =
    where?.kind === 'object' ? [...where.properties].map(([name, { value }]) => ({ name, value: value() })) : [];
  const conditions = [
    ...fields.flatMap(({ name, value }) =>
      isIdentity(orm, call, name, value) ? [] : `${name} ${value.node.getText()}`,
    ),
    ...(where?.kind === 'object' && where.open ? [where.node.getText()] : []),
    ...builtFilters(call).flatMap((filter) => conditionsIn(call, filter)),
  ];
  return { where: constantsIn(where), conditions };
}

export function constantsIn(values: Value | undefined): Filter['where'] {
  const fields = values?.kind === 'object' ? [...values.properties] : [];
  return Object.fromEntries(fields.map(([name, { value }]) => [name, constantOf(value())]));
}

/** Whether a read gives every record whose fields equal those of its `where`, so that a new one joins them. */
export function listsAll(orm: Orm, call: OrmCall): boolean {
  if (!orm.lists.test(call.method) || builtFilters(call).length > 0) return false;
  const where = orm.where(call);
  const given = call.method === 'from' ? [] : call.node.arguments.map((node) => call.evaluator.evaluate(node));
  const isUnpaged = (options: Value): boolean =>
    options.kind !== 'unknown' &&
    (options.kind !== 'object' || (!options.open && ![...options.properties.keys()].some((name) => PAGES.test(name))));
  const isPlain = ({ value }: { value: () => Value }): boolean => !/^(?:object|array)$/.test(value().kind);
  return (
    given.every(isUnpaged) &&
    !chainOf(wholeChain(call.node)).some(({ name }) => PAGES.test(name)) &&
    (!where || (where.kind === 'object' && [...where.properties.values()].every(isPlain)))
  );
}

/** A value that the code is given, one of a list of such, or Prisma's compound key. */
function isIdentity(orm: Orm, call: OrmCall, field: string, value: Value): boolean {
  if (value.kind === 'object') {
    const names = [...value.properties.keys()];
    const isOneOf = names.length === 1 && names.every((name) => ONE_OF.test(name));
    return !value.open && (isOneOf || names.join('_') === field);
  }
  if (value.kind !== 'unknown') return value.kind === 'string' && constantOf(value) === null;
  const node = call.evaluator.definition(value.node);
  if (!ts.isCallExpression(node) || ONE_OF.test(calledName(node))) return true;
  // An operator of the ORM's, such as `LessThan(now)`.
  return !may(
    call.resolver.valueOf(node.expression),
    (each) => each.kind === 'external' && orm.source.test(each.specifier),
  );
}

/** The filters that are calls or callbacks, as Drizzle's are, and those that are chained to a query. */
function builtFilters(call: OrmCall): ts.Expression[] {
  const option = propertyOf(call.argument(0), 'where');
  const isBuilt = option && option.kind !== 'object';
  const steps = chainOf(wholeChain(call.node)).filter(({ name }) => name === 'where');
  return [...(isBuilt ? [option.node] : []), ...steps.flatMap((step) => step.call.arguments.slice(0, 1))];
}

function conditionsIn(call: OrmCall, written: ts.Expression): string[] {
  const filter = unwrap(written);
  if (!ts.isCallExpression(filter)) return [filter.getText()];
  const [name, [, operand]] = [calledName(filter), filter.arguments];
  if (name === 'and') return filter.arguments.flatMap((each) => conditionsIn(call, each));
  const isGiven = name === 'eq' && operand && call.evaluator.evaluate(operand).kind === 'unknown';
  return isGiven || ONE_OF.test(name) ? [] : [filter.getText()];
}

function constantOf(value: Value): string | null {
  const parts = partsOf(value);
  return parts.length > 0 && parts.every((part) => typeof part === 'string') ? parts.join('') : null;
}
