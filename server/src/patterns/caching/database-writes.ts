import { ts } from 'ts-morph';
import { destinationOf } from '../../flow/destinations';
import { awaitedSourcesOf } from '../../flow/sources';
import { chained, chainOf } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import { may } from '../../resolve/resolved';
import { partsOf, propertyOf } from '../../resolve/value';
import { declaredName, isAccess, isFunction, methodCall, unwrap } from '../../syntax/nodes';
import { filledWith } from '../string-parts';
import { nameOf } from '../vocabulary/words';
import { namesDatabase } from '../vocabulary/work-names';

const SQL_WRITE = /^\s*(?:update\s[^]{1,200}?\sset\s|(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s)/i;
const DATABASE_PACKAGE =
  /^(?:@prisma\/client|typeorm|drizzle-orm|mongoose|mongodb|@?sequelize|knex|kysely|@mikro-orm)\b/;
/** Names that only a database library gives to a method. */
const OWN_WRITE =
  /^(?:find(?:ById|One)And(?:Update|Replace)|update(?:One|Many|Table)|replaceOne|insert(?:One|Into)|persistAndFlush)$/;
/** Names that anything may have. */
const COMMON_WRITE = /^(?:update|upsert|insert|create|save|increment|decrement)$/;
const BUILDER_STEP = /^(?:where\w*|values|set|into|from|table|returning|createQueryBuilder)$/;
const FINDER = /^find(?:One|ById|ByPk|OrCreate)/;

/** Whether an expression changes a record by Prisma, TypeORM, Drizzle, Mongoose, Sequelize, Knex or SQL text. */
export function isDatabaseWrite(
  context: SourceContext,
  node: ts.CallExpression | ts.TaggedTemplateExpression,
): boolean {
  if (ts.isTaggedTemplateExpression(node)) return SQL_WRITE.test(node.template.getText().slice(1));
  if (context.index.at(node)) return false;
  const method = methodCall(node);
  if (/query|exec|run|raw|prepare|sql|^(?:one|none)/i.test(nameOf(node.expression))) return hasSqlWrite(context, node);
  if (!method) return false;
  if (OWN_WRITE.test(method.name)) return true;
  if (!COMMON_WRITE.test(method.name)) return false;
  const chain = wholeChain(node);
  // An ORM's `create` may only build an object, and a hash has an `update`. Neither is waited for.
  const { isAwaited, isReturned } = destinationOf(chain);
  const isWaitedFor = isAwaited || isReturned || chained(chain, 'then') !== undefined;
  if (!isWaitedFor && !node.arguments.some(isFunction) && !ts.isArrayLiteralExpression(chain.parent)) return false;
  return (
    chainOf(chain).some(({ name }) => BUILDER_STEP.test(name)) ||
    (method.name === 'save' && node.arguments.length === 0) ||
    node.arguments.some((argument) => hasOrmOptions(argument, method.receiver)) ||
    isDatabase(context, method.receiver)
  );
}

/** The whole query that a call is a step of, without the `then` that takes its result. */
export function wholeChain<T extends ts.Expression>(node: T): T | ts.CallExpression {
  const next = node.parent.parent;
  const step = methodCall(next);
  const isContinued = step?.receiver === (node as ts.Expression) && !/^(?:then|catch|finally)$/.test(step.name);
  return isContinued && ts.isCallExpression(next) ? wholeChain(next) : node;
}

function hasSqlWrite({ usage }: SourceContext, { arguments: [first] }: ts.CallExpression): boolean {
  if (!first) return false;
  const value = usage.evaluator.evaluate(first);
  const parts = partsOf(propertyOf(value, 'text') ?? propertyOf(value, 'sql') ?? value);
  return SQL_WRITE.test(filledWith('x', parts));
}

/** The `where` of Prisma and Sequelize, or the `data` that Prisma takes on `client.model`. */
function hasOrmOptions(argument: ts.Expression, receiver: ts.Expression): boolean {
  const names = ts.isObjectLiteralExpression(argument) ? argument.properties.map(declaredName) : [];
  return names.includes('where') || (names.includes('data') && isAccess(receiver));
}

function isDatabase(context: SourceContext, expression: ts.Expression): boolean {
  const receiver = unwrap(expression);
  const isFromLibrary = may(
    context.usage.resolver.valueOf(receiver),
    (item) => item.kind === 'external' && DATABASE_PACKAGE.test(item.specifier),
  );
  if (isFromLibrary || namesDatabase(nameOf(receiver))) return true;
  if (isAccess(receiver) || ts.isCallExpression(receiver)) return isDatabase(context, receiver.expression);
  // A model's class, or a record that a model has found.
  if (/^[A-Z][a-z]+$/.test(nameOf(receiver))) return true;
  return awaitedSourcesOf([receiver]).some((source) => chainOf(source).some(({ name }) => FINDER.test(name)));
}
