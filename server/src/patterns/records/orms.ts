import { ts } from 'ts-morph';
import { chained, chainOf } from '../../flow/step-forward';
import type { Analysis } from '../../resolve/analysis';
import { only } from '../../resolve/resolved';
import { propertyOf, textOf, type Value } from '../../resolve/value';
import { calledName, declaredName, isAccess, unwrap } from '../../syntax/nodes';
import { nameOf } from '../vocabulary/words';
import { wholeChain } from '../caching/database-writes';

/** A call of an ORM's method. */
export interface OrmCall extends Analysis {
  node: ts.CallExpression;
  method: string;
  receiver: ts.Expression;
  /** The call that gives the receiver. */
  maker: ts.CallExpression | undefined;
  argument(position: number): Value | undefined;
}

export type Fields = string[] | 'all';

export interface Orm {
  /** Matches its packages, or the export that its generated client has. */
  source: RegExp;
  reads: RegExp;
  creates: RegExp;
  updates: RegExp;
  deletes: RegExp;
  model(call: OrmCall): string | undefined;
  where(call: OrmCall): Value | undefined;
  /** What a read gives. None when that cannot be told. */
  selected(call: OrmCall): Fields;
  /** The new values of an update. */
  data(call: OrmCall): Value | undefined;
}

export const ORMS: Orm[] = [
  {
    source: /^(?:@prisma\/client(?:\/|$)|PrismaClient$)/,
    reads: /^find(?:Unique|First|Many)(?:OrThrow)?$/,
    creates: /^create/,
    updates: /^(?:update(?:Many)?|upsert)$/,
    deletes: /^delete(?:Many)?$/,
    model: ({ receiver }) => (isAccess(receiver) ? nameOf(receiver) : undefined),
    where: (call) => propertyOf(call.argument(0), 'where'),
    selected: (call) => (propertyOf(call.argument(0), 'omit') ? [] : chosenBy(call.argument(0), 'select')),
    data: (call) => propertyOf(call.argument(0), call.method === 'upsert' ? 'update' : 'data'),
  },
  {
    source: /^mongoose$/,
    reads: /^find(?:One|ById)?$/,
    creates: /^(?:create|insertMany)$/,
    updates: /^(?:update(?:One|Many)|find(?:One|ById)AndUpdate|save)$/,
    deletes: /^(?:delete(?:One|Many)|find(?:One|ById)And(?:Delete|Remove))$/,
    model: (call) => nameGivenTo(call, 'model') ?? typeArgumentOf(call),
    where: (call) => call.argument(0),
    selected(call) {
      const step = chainOf(wholeChain(call.node)).find(({ name }) => name === 'select')?.call.arguments[0];
      return fieldsIn(step ? call.evaluator.evaluate(step) : call.argument(1));
    },
    data: (call) => call.argument(1),
  },
  {
    source: /^typeorm$/,
    reads: /^find(?:One)?(?:By)?(?:OrFail)?$/,
    creates: /^(?:create|insert)$/,
    updates: /^(?:update|save)$/,
    deletes: /^(?:delete|remove|softDelete|softRemove)$/,
    model: (call) => nameGivenTo(call, 'getRepository') ?? typeArgumentOf(call) ?? classOf(call),
    where: (call) => propertyOf(call.argument(0), 'where') ?? call.argument(0),
    selected: (call) => (call.method.includes('By') ? 'all' : chosenBy(call.argument(0), 'select')),
    data: (call) => call.argument(1),
  },
  {
    source: /^(?:sequelize(?:-typescript)?|@sequelize\/core)$/,
    reads: /^find(?:One|ByPk|All)$/,
    creates: /^(?:create|bulkCreate|build)$/,
    updates: /^(?:update|save)$/,
    deletes: /^destroy$/,
    model: (call) => nameGivenTo(call, 'define') ?? classOf(call),
    where: (call) => propertyOf(call.argument(call.method === 'update' ? 1 : 0), 'where'),
    selected: (call) => chosenBy(call.argument(call.method === 'findByPk' ? 1 : 0), 'attributes'),
    data: (call) => call.argument(0),
  },
  {
    source: /^drizzle-orm(?:\/|$)/,
    reads: /^(?:from|findFirst|findMany)$/,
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
    data({ node, evaluator }) {
      const values = chained(node, 'set')?.arguments[0];
      return values && evaluator.evaluate(values);
    },
  },
];

/** The name or the class in `model('User')` and `getRepository(User)`. */
function nameGivenTo({ maker, evaluator }: OrmCall, method: string): string | undefined {
  const [first] = maker && calledName(maker) === method ? maker.arguments : [];
  return first && (textOf(evaluator.evaluate(first)) ?? className(evaluator, first));
}

/** The `User` of a receiver that is declared as `Repository<User>`. */
function typeArgumentOf({ receiver, evaluator, resolver }: OrmCall): string | undefined {
  const { type } = (evaluator.declarationOf(receiver) ?? {}) as { type?: ts.TypeNode };
  const [argument] = type && ts.isTypeReferenceNode(type) ? (type.typeArguments ?? []) : [];
  if (!argument || !ts.isTypeReferenceNode(argument)) return undefined;
  // The `T` of a generic repository is no one model.
  const isDeclared = resolver.typeOf(argument).some(({ kind }) => kind === 'instance');
  return isDeclared ? argument.typeName.getText() : undefined;
}

function classOf(call: OrmCall): string | undefined {
  return className(call, call.receiver);
}

function className({ resolver }: Pick<Analysis, 'resolver'>, node: ts.Expression): string | undefined {
  const named = only(resolver.valueOf(unwrap(node)));
  return named?.kind === 'static' ? declaredName(named.node) : undefined;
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
