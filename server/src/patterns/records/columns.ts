import { ts } from 'ts-morph';
import type { Analysis } from '../../resolve/analysis';
import { basesOf } from '../../resolve/members';
import { mayHaveProperty, propertyOf, textOf, type Value } from '../../resolve/value';
import { callsInOrder, declaredName, findAll, isFunction, returnedExpressions } from '../../syntax/nodes';

export type Fields = string[] | 'all';

/** What a model's definition shows of a read that chooses no fields. Of a field in neither list nothing is known. */
export interface Columns {
  given: Fields;
  withheld: string[];
}

export const UNREAD: Columns = { given: [], withheld: [] };
const MAX_BASES = 8;

/** A class whose properties are decorated, as in `@Column({ select: false })`. */
export function columnsOfClass(analysis: Analysis, model: ts.ClassLikeDeclaration): Columns {
  const classes = withBases(analysis, model);
  const columns = classes.flatMap(({ members }) => members.filter(ts.isPropertyDeclaration));
  const optionsOf = (column: ts.PropertyDeclaration): Value[] =>
    (ts.getDecorators(column) ?? [])
      .flatMap(({ expression }) => (ts.isCallExpression(expression) ? [...expression.arguments] : []))
      .map((argument) => analysis.evaluator.evaluate(argument));
  return sorted(
    columns.map((column) => [declaredName(column) ?? '', optionsOf(column)]),
    classes,
  );
}

/** Mongoose's `new Schema({ password: { select: false } })`. */
export function columnsOfSchema({ evaluator }: Analysis, written: ts.Expression): Columns {
  const schema = evaluator.definition(written);
  const [paths] = ts.isNewExpression(schema) ? (schema.arguments ?? []) : [];
  const fields = paths && evaluator.evaluate(paths);
  if (fields?.kind !== 'object') return UNREAD;
  return sorted(
    [...fields.properties].map(([name, { value }]) => [name, [value()]]),
    [schema],
  );
}

/** A model of Sequelize, by the default scopes in the files that define it. */
export function columnsInScope(analysis: Analysis, definition: ts.Node): Columns {
  const definitions = ts.isClassLike(definition) ? withBases(analysis, definition) : [definition];
  const scopes = mentionsIn(definitions, /^defaultScope$/i)
    .filter(({ parent }) => !ts.isImportSpecifier(parent))
    .map((mention) => scopeAt(analysis, mention));
  const excluded = scopes.map((scope) => {
    if (scope?.kind === 'object' && !mayHaveProperty(scope, 'attributes')) return [];
    const list = propertyOf(scope, 'attributes', 'exclude');
    return list?.kind === 'array' && !list.open ? list.elements.map(textOf) : [undefined];
  });
  const withheld = excluded.flat().filter((name) => name !== undefined);
  return { given: withheld.length < excluded.flat().length || mayReshape(definitions) ? [] : 'all', withheld };
}

/** Prisma's `new PrismaClient({ omit: { user: { password: true } } })`, or the same in a subclass's `super`. */
export function columnsOfClient({ evaluator }: Analysis, file: ts.SourceFile | undefined, model: string): Columns {
  const omitted = (file?.text.includes('omit') ? callsInOrder(file) : [])
    .filter((call) => ts.isNewExpression(call) || call.expression.kind === ts.SyntaxKind.SuperKeyword)
    .flatMap((call) => call.arguments?.slice(0, 1) ?? [])
    .flatMap((options) => propertyOf(evaluator.evaluate(options), 'omit') ?? []);
  const own = omitted.flatMap((all) => (all.kind === 'object' ? (propertyOf(all, model) ?? []) : all));
  return {
    given: own.every((fields) => fields.kind === 'object' && !fields.open) ? 'all' : [],
    withheld: own.flatMap((fields) => (fields.kind === 'object' ? [...fields.properties.keys()] : [])),
  };
}

function sorted(columns: [name: string, options: Value[]][], definitions: ts.Node[]): Columns {
  const withheld = columns.flatMap(([name, options]) => (options.some((each) => deselects(each)) ? name : []));
  const isRead = (options: Value): boolean => options.kind !== 'object' || !options.open;
  const given = columns.flatMap(([name, options]) => (options.every(isRead) ? name : []));
  return { given: mayReshape(definitions) ? [] : given, withheld };
}

/** A part that is left out counts for its whole field, since a write is known only by that. */
function deselects(options: Value, depth = 0): boolean {
  if (options.kind === 'array') return options.elements.some((element) => deselects(element, depth));
  if (options.kind !== 'object') return false;
  const select = propertyOf(options, 'select');
  if (select) return select.kind !== 'boolean' || !select.boolean;
  return depth < 4 && [...options.properties.values()].some(({ value }) => deselects(value(), depth + 1));
}

/** The model's own `toJSON`, or a plugin's, decides what is stored. */
function mayReshape(definitions: ts.Node[]): boolean {
  return mentionsIn(definitions, /^(?:toJSON|toObject|plugin)$/).length > 0;
}

function mentionsIn(definitions: ts.Node[], word: RegExp): ts.Node[] {
  const isMention = (node: ts.Node): node is ts.Node =>
    (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) && word.test(node.text);
  return [...new Set(definitions.map((node) => node.getSourceFile()))].flatMap((file) => findAll(file, isMention));
}

/** In `defaultScope: scope`, `addScope('defaultScope', scope)` and `@DefaultScope(() => scope)`. */
function scopeAt({ evaluator }: Analysis, { parent }: ts.Node): Value | undefined {
  if (ts.isPropertyAssignment(parent)) return evaluator.evaluate(parent.initializer);
  const given = ts.isCallExpression(parent)
    ? parent.arguments.find((each) => !ts.isStringLiteralLike(each))
    : undefined;
  const scope = given && isFunction(given) ? returnedExpressions(given)[0] : given;
  return scope && evaluator.evaluate(scope);
}

function withBases(analysis: Analysis, node: ts.ClassLikeDeclaration, depth = 0): ts.ClassLikeDeclaration[] {
  const bases = depth < MAX_BASES ? basesOf(analysis.resolver, { kind: 'instance', node }) : [];
  const own = bases.flatMap((base) => (base.kind === 'instance' || base.kind === 'static' ? base.node : []));
  return [node, ...own.filter(ts.isClassLike).flatMap((base) => withBases(analysis, base, depth + 1))];
}
