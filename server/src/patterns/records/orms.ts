import { ts } from 'ts-morph';
import { chained, chainOf } from '../../flow/step-forward';
import type { Analysis } from '../../resolve/analysis';
import { only } from '../../resolve/resolved';
import { propertyOf, textOf, type Value } from '../../resolve/value';
import { calledName, declaredName, isAccess, unwrap } from '../../syntax/nodes';
import { nameOf } from '../vocabulary/words';
import { wholeChain } from '../caching/database-writes';
import {
  type Columns,
  columnsInScope,
  columnsOfClass,
  columnsOfClient,
  columnsOfSchema,
  type Fields,
  UNREAD,
} from './columns';

/** A call of an ORM's method. */
export interface OrmCall extends Analysis {
  node: ts.CallExpression;
  method: string;
  receiver: ts.Expression;
  /** The call that gives the receiver. */
  maker: ts.CallExpression | undefined;
  /** The file that imports the ORM. */
  importer: string;
  argument(position: number): Value | undefined;
}

export interface Orm {
  /** Matches its packages, or the export that its generated client has. */
  source: RegExp;
  reads: RegExp;
  /** The reads that give many records. */
  lists: RegExp;
  creates: RegExp;
  updates: RegExp;
  deletes: RegExp;
  model(call: OrmCall): string | undefined;
  where(call: OrmCall): Value | undefined;
  /** What a read gives. None when that cannot be told. */
  selected(call: OrmCall): Fields;
  /** What `all` is, by the model's definition. */
  columns(call: OrmCall): Columns;
  /** The values of a new record. Nothing for a call that only builds one. */
  inserted(call: OrmCall): Value | undefined;
  /** The new values of an update. */
  data(call: OrmCall): Value | undefined;
}

export const ORMS: Orm[] = [
  {
    source: /^(?:@prisma\/client(?:\/|$)|PrismaClient$)/,
    reads: /^find(?:Unique|First|Many)(?:OrThrow)?$/,
    lists: /^findMany$/,
    creates: /^create/,
    updates: /^(?:update(?:Many)?|upsert)$/,
    deletes: /^delete(?:Many)?$/,
    model: ({ receiver }) => (isAccess(receiver) ? nameOf(receiver) : undefined),
    where: (call) => propertyOf(call.argument(0), 'where'),
    selected: (call) => (propertyOf(call.argument(0), 'omit') ? [] : chosenBy(call.argument(0), 'select')),
    columns: (call) => columnsOfClient(call, call.resolver.project.tree(call.importer), nameOf(call.receiver)),
    inserted: (call) => propertyOf(call.argument(0), 'data') ?? call.argument(0),
    data: (call) => propertyOf(call.argument(0), call.method === 'upsert' ? 'update' : 'data'),
  },
  {
    source: /^mongoose$/,
    reads: /^find(?:One|ById)?$/,
    lists: /^find$/,
    creates: /^(?:create|insertMany)$/,
    updates: /^(?:update(?:One|Many)|find(?:One|ById)AndUpdate|save)$/,
    deletes: /^(?:delete(?:One|Many)|find(?:One|ById)And(?:Delete|Remove))$/,
    model: (call) => nameGivenTo(call, 'model') ?? typeArgumentOf(call)?.name,
    where: (call) => call.argument(0),
    selected(call) {
      const step = chainOf(wholeChain(call.node)).find(({ name }) => name === 'select')?.call.arguments[0];
      return fieldsIn(step ? call.evaluator.evaluate(step) : call.argument(1));
    },
    columns(call) {
      const schema = argumentsOf(call, 'model')[1];
      return schema ? columnsOfSchema(call, schema) : columnsOfEntity(call, typeArgumentOf(call)?.node);
    },
    inserted: (call) => call.argument(0),
    data: (call) => call.argument(1),
  },
  {
    source: /^typeorm$/,
    reads: /^find(?:One)?(?:By)?(?:OrFail)?$/,
    lists: /^find(?:By)?$/,
    creates: /^(?:create|insert)$/,
    updates: /^(?:update|save)$/,
    deletes: /^(?:delete|remove|softDelete|softRemove)$/,
    model: (call) => nameGivenTo(call, 'getRepository') ?? typeArgumentOf(call)?.name ?? className(call, call.receiver),
    where: (call) => (/^find(?!.*By)/.test(call.method) ? whereAmongOptions(call.argument(0)) : call.argument(0)),
    selected: (call) => (call.method.includes('By') ? 'all' : chosenBy(call.argument(0), 'select')),
    columns: (call) =>
      columnsOfEntity(
        call,
        typeArgumentOf(call)?.node ?? classAt(call, argumentsOf(call, 'getRepository')[0] ?? call.receiver),
      ),
    inserted: (call) => (call.method === 'insert' ? call.argument(0) : undefined),
    data: (call) => call.argument(1),
  },
  {
    source: /^(?:sequelize(?:-typescript)?|@sequelize\/core)$/,
    reads: /^find(?:One|ByPk|All)$/,
    lists: /^findAll$/,
    creates: /^(?:create|bulkCreate|build)$/,
    updates: /^(?:update|save)$/,
    deletes: /^destroy$/,
    model: (call) => nameGivenTo(call, 'define') ?? className(call, call.receiver),
    where: (call) => propertyOf(call.argument(call.method === 'update' ? 1 : 0), 'where'),
    selected: (call) => chosenBy(call.argument(call.method === 'findByPk' ? 1 : 0), 'attributes'),
    columns(call) {
      const definition = argumentsOf(call, 'define')[0] ?? classAt(call, call.receiver);
      return definition ? columnsInScope(call, definition) : UNREAD;
    },
    inserted: (call) => (call.method === 'build' ? undefined : call.argument(0)),
    data: (call) => call.argument(0),
  },
  {
    source: /^drizzle-orm(?:\/|$)/,
    reads: /^(?:from|findFirst|findMany)$/,
    lists: /^(?:from|findMany)$/,
    creates: /^insert$/,
    updates: /^update$/,
    deletes: /^delete$/,
    model({ method, receiver, node }) {
      const table = method.startsWith('find') ? receiver : node.arguments[0];
      return table && nameOf(table);
    },
    where: () => undefined,
    selected(call) {
      if (call.method !== 'from') return chosenBy(call.argument(0), 'columns');
      if (!ts.isCallExpression(call.receiver)) return [];
      const [columns] = call.receiver.arguments;
      if (!columns) return 'all';
      const picks = ts.isObjectLiteralExpression(columns) ? columns.properties.filter(ts.isPropertyAssignment) : [];
      return picks.flatMap(({ initializer }) => (isAccess(initializer) ? nameOf(initializer) : []));
    },
    columns: () => ({ given: 'all', withheld: [] }),
    inserted: (call) => givenToStep(call, 'values'),
    data: (call) => givenToStep(call, 'set'),
  },
];

function givenToStep({ node, evaluator }: OrmCall, step: string): Value | undefined {
  const values = chained(node, step)?.arguments[0];
  return values && evaluator.evaluate(values);
}

/** Before version 0.3, TypeORM also took the filter in place of the options. */
function whereAmongOptions(options: Value | undefined): Value | undefined {
  const areOptions = ['select', 'order', 'relations'].some((name) => propertyOf(options, name));
  return propertyOf(options, 'where') ?? (areOptions ? undefined : options);
}

function columnsOfEntity(call: OrmCall, entity: ts.Node | undefined): Columns {
  return entity && ts.isClassLike(entity) ? columnsOfClass(call, entity) : UNREAD;
}

/** What is passed to the call that makes the receiver, when that has this name. */
function argumentsOf({ maker }: OrmCall, method: string): readonly ts.Expression[] {
  return maker && calledName(maker) === method ? maker.arguments : [];
}

/** The name or the class in `model('User')` and `getRepository(User)`. */
function nameGivenTo(call: OrmCall, method: string): string | undefined {
  const { evaluator } = call;
  const [first] = argumentsOf(call, method);
  return first && (textOf(evaluator.evaluate(first)) ?? className(evaluator, first));
}

/** The `User` of a receiver that is declared as `Repository<User>`. */
function typeArgumentOf({ receiver, evaluator, resolver }: OrmCall): { name: string; node: ts.Node } | undefined {
  const { type } = (evaluator.declarationOf(receiver) ?? {}) as { type?: ts.TypeNode };
  const [argument] = type && ts.isTypeReferenceNode(type) ? (type.typeArguments ?? []) : [];
  if (!argument || !ts.isTypeReferenceNode(argument)) return undefined;
  // The `T` of a generic repository is no one model.
  const [node] = resolver.typeOf(argument).flatMap((each) => (each.kind === 'instance' ? each.node : []));
  return node && { name: argument.typeName.getText(), node };
}

function className(analysis: Pick<Analysis, 'resolver'>, node: ts.Expression): string | undefined {
  const declaration = classAt(analysis, node);
  return declaration && declaredName(declaration);
}

function classAt({ resolver }: Pick<Analysis, 'resolver'>, node: ts.Expression): ts.Node | undefined {
  const named = only(resolver.valueOf(unwrap(node)));
  return named?.kind === 'static' ? named.node : undefined;
}

function chosenBy(options: Value | undefined, name: string): Fields {
  if (!options) return 'all';
  if (options.kind !== 'object') return [];
  const choice = propertyOf(options, name);
  return choice || !options.open ? fieldsIn(choice) : [];
}

/** The fields that `'a b'`, `['a', 'b']` or `{ a: true, b: 1 }` asks for. One that only leaves some out gives none. */
function fieldsIn(choice: Value | undefined): Fields {
  if (!choice || choice.kind === 'null' || choice.kind === 'undefined') return 'all';
  if (choice.kind === 'array') return choice.elements.flatMap((element) => textOf(element) ?? []);
  if (choice.kind !== 'object') return textOf(choice)?.match(/(?<![-\w.])\w+/g) ?? [];
  const isOn = (value: Value): boolean =>
    (value.kind === 'boolean' && value.boolean) || (value.kind === 'number' && value.number === 1);
  return [...choice.properties].flatMap(([field, { value }]) => (isOn(value()) ? field : []));
}
