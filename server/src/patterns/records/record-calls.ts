import { ts } from 'ts-morph';
import type { Model } from '../../keyspace/key-use';
import type { Analysis } from '../../resolve/analysis';
import type { External } from '../../resolve/resolved';
import { partsOf, propertyOf, type Value } from '../../resolve/value';
import { calledName, isAccess, methodCall, unwrap } from '../../syntax/nodes';
import { assignmentTo } from '../../syntax/references';
import { referencesToName } from '../../syntax/variables';
import { packageOf } from '../../workspace/services';
import { nameOf } from '../vocabulary/words';
import { type Fields, type Orm, type OrmCall, ORMS } from './orms';

const ACTIONS = ['reads', 'creates', 'updates', 'deletes'] as const;
/** What Prisma takes for a relation, whose rows are another model's. */
const CHANGES_RELATION = /^(?:connect|disconnect|create|update|upsert|delete)/;

/** The steps after a query's start that leave its rows those of one model, as they are. */
export const KEEPS_ROWS = /^(?:select|lean|exec|execute|where|limit|sort|orderBy|populate|orFail)$/;

/** A call that is shown to read or to change the records of one model. */
export interface RecordCall {
  action: (typeof ACTIONS)[number];
  model: Model;
  /** What a read gives, or an update changes. `all` for an update whose values cannot be listed. */
  fields: Fields;
  /** The fields that it finds its records by, each with its value when that is a constant. */
  where: Record<string, string | null>;
}

export function recordCallAt(analysis: Analysis, node: ts.CallExpression): RecordCall | undefined {
  const { name: method = '', receiver } = methodCall(node) ?? {};
  const actionIn = (orm: Orm): RecordCall['action'] | undefined => ACTIONS.find((action) => orm[action].test(method));
  if (!receiver || !ORMS.some(actionIn)) return undefined;
  const { resolver, evaluator } = analysis;
  for (const callee of resolver.valueOf(node.expression)) {
    if (callee.kind !== 'external') continue;
    const names = [callee.specifier, ...membersOnWayTo(callee)];
    const orm = ORMS.find(({ source }) => names.some((name) => source.test(name)));
    const action = orm && actionIn(orm);
    if (!orm || !action) continue;
    const argument = (position: number): Value | undefined =>
      node.arguments[position] && evaluator.evaluate(node.arguments[position]);
    const maker = makerOf(callee.step?.from);
    const call: OrmCall = { resolver, evaluator, node, method, receiver: unwrap(receiver), maker, argument };
    if (maker && orm.reads.test(calledName(maker))) return onFoundRecord(call, action, recordCallAt(analysis, maker));
    const name = orm.model(call);
    if (!name) continue;
    const model = { name, package: packageOf(resolver.project, callee.importer) };
    const fields =
      action === 'reads' ? orm.selected(call) : action === 'updates' ? changedBy(call, orm.data(call)) : [];
    return { action, model, fields, where: conditionsIn(orm.where(call)) };
  }
  return undefined;
}

/** As in `user.update(values)` and `user.destroy()`. */
function onFoundRecord(call: OrmCall, action: RecordCall['action'], found?: RecordCall): RecordCall | undefined {
  if (!found || action === 'reads' || action === 'creates') return undefined;
  return { ...found, action, fields: action === 'updates' ? changedBy(call, call.argument(0)) : [] };
}

function membersOnWayTo({ step }: External): string[] {
  return step ? [...membersOnWayTo(step.from), ...(step.kind === 'member' ? [step.name] : [])] : [];
}

/** The call that gives a value. A member of its result, such as a related record, is something else. */
function makerOf(external: External | undefined): ts.CallExpression | undefined {
  const step = external?.step;
  if (step?.kind === 'element') return makerOf(step.from);
  if (step?.kind !== 'call' || !step.node || !ts.isCallExpression(step.node)) return undefined;
  return KEEPS_ROWS.test(calledName(step.node)) ? makerOf(step.from.step?.from) : step.node;
}

function changedBy(call: OrmCall, data: Value | undefined): Fields {
  return call.method === 'save' ? assignedBeforeSave(call) : fieldsSetBy(data);
}

/** Only for a record that is shown to have been found, since `save` also stores a new one. */
function assignedBeforeSave({ node, receiver, resolver }: OrmCall): string[] {
  const isFound = (record: ts.Expression): boolean =>
    resolver
      .valueOf(record)
      .some(
        (each) => each.kind === 'external' && methodCall(makerOf(each) ?? record)?.name.startsWith('find') === true,
      );
  const record = [receiver, ...node.arguments].find(isFound);
  return (record ? referencesToName(record) : []).flatMap(({ parent }) =>
    isAccess(parent) && parent.end <= node.pos && assignmentTo(parent) ? nameOf(parent) : [],
  );
}

function fieldsSetBy(data: Value | undefined): Fields {
  if (data?.kind !== 'object') return data?.kind === 'unknown' ? 'all' : [];
  const fields: string[] = [];
  for (const [name, { value }] of data.properties) {
    const given = value();
    const isRelation =
      given.kind === 'object' && [...given.properties.keys()].some((key) => CHANGES_RELATION.test(key));
    if (isRelation || given.kind === 'undefined' || name === '$setOnInsert') continue;
    const own = name.startsWith('$') ? fieldsSetBy(given) : name.split('.', 1);
    if (own === 'all') return 'all';
    fields.push(...own);
  }
  return fields.length === 0 && data.open ? 'all' : fields;
}

function conditionsIn(where: Value | undefined): RecordCall['where'] {
  const names = where?.kind === 'object' ? [...where.properties.keys()] : [];
  return Object.fromEntries(names.map((name) => [name, constantOf(propertyOf(where, name))]));
}

function constantOf(value: Value | undefined): string | null {
  const parts = value ? partsOf(value) : [];
  return parts.length > 0 && parts.every((part) => typeof part === 'string') ? parts.join('') : null;
}
