import { ts } from 'ts-morph';
import type { Model } from '../../keyspace/key-use';
import type { Analysis } from '../../resolve/analysis';
import type { External } from '../../resolve/resolved';
import type { Value } from '../../resolve/value';
import { calledName, isAccess, methodCall, unwrap } from '../../syntax/nodes';
import { assignmentTo } from '../../syntax/references';
import { referencesToName } from '../../syntax/variables';
import { packageOf } from '../../workspace/services';
import { nameOf } from '../vocabulary/words';
import { type Columns, type Fields, UNREAD } from './columns';
import { constantsIn, type Filter, filterOf, listsAll } from './filters';
import { type Orm, type OrmCall, ORMS } from './orms';

const ACTIONS = ['reads', 'creates', 'updates', 'deletes'] as const;
/** What Prisma takes for a relation, whose rows are another model's. */
const CHANGES_RELATION = /^(?:connect|disconnect|create|update|upsert|delete)/;

/** The steps after a query's start that leave its rows those of one model, as they are. */
export const KEEPS_ROWS = /^(?:select|lean|exec|execute|where|limit|sort|orderBy|populate|orFail)$/;

/** A call that is shown to read or to change the records of one model. A new record's values stand as its filter. */
export interface RecordCall extends Filter {
  action: (typeof ACTIONS)[number];
  model: Model;
  /** What a read gives, or a write sets. `all` for values that cannot be listed. */
  fields: Fields;
  /** True for a read of all the records that its filter lets through. */
  listsAll: boolean;
  /** False for a read, and for a record that is only built. */
  stores: boolean;
}

export function recordCallAt(analysis: Analysis, node: ts.CallExpression): RecordCall | undefined {
  for (const { orm, action, call } of ormCallsAt(analysis, node)) {
    const { maker } = call;
    if (maker && orm.reads.test(calledName(maker))) return onFoundRecord(call, action, recordCallAt(analysis, maker));
    const name = orm.model(call);
    if (!name) continue;
    const model = { name, package: packageOf(analysis.resolver.project, call.importer) };
    if (action === 'creates') {
      const values = orm.inserted(call);
      const filter = { where: constantsIn(values), conditions: [] };
      return { action, model, ...filter, fields: fieldsSetBy(values), listsAll: false, stores: values !== undefined };
    }
    const isRead = action === 'reads';
    const fields = isRead ? orm.selected(call) : action === 'updates' ? changedBy(call, orm.data(call)) : [];
    return { action, model, ...filterOf(orm, call), fields, listsAll: isRead && listsAll(orm, call), stores: !isRead };
  }
  return undefined;
}

export function columnsReadBy(analysis: Analysis, query: ts.CallExpression): Columns {
  const read = ormCallsAt(analysis, query).find(({ orm, call }) => orm.model(call));
  return read ? read.orm.columns(read.call) : UNREAD;
}

function ormCallsAt(
  { resolver, evaluator }: Analysis,
  node: ts.CallExpression,
): { orm: Orm; action: RecordCall['action']; call: OrmCall }[] {
  const { name: method = '', receiver } = methodCall(node) ?? {};
  const actionIn = (orm: Orm): RecordCall['action'] | undefined => ACTIONS.find((action) => orm[action].test(method));
  if (!receiver || !ORMS.some(actionIn)) return [];
  const argument = (position: number): Value | undefined =>
    node.arguments[position] && evaluator.evaluate(node.arguments[position]);
  return resolver.valueOf(node.expression).flatMap((callee) => {
    if (callee.kind !== 'external') return [];
    const names = [callee.specifier, ...membersOnWayTo(callee)];
    const orm = ORMS.find(({ source }) => names.some((name) => source.test(name)));
    const action = orm && actionIn(orm);
    if (!orm || !action) return [];
    const [maker, { importer }] = [makerOf(callee.step?.from), callee];
    const call = { resolver, evaluator, node, method, receiver: unwrap(receiver), maker, importer, argument };
    return { orm, action, call };
  });
}

/** As in `user.update(values)` and `user.destroy()`. */
function onFoundRecord(call: OrmCall, action: RecordCall['action'], found?: RecordCall): RecordCall | undefined {
  if (!found || action === 'reads' || action === 'creates') return undefined;
  const fields = action === 'updates' ? changedBy(call, call.argument(0)) : [];
  return { ...found, action, fields, listsAll: false, stores: true };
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
