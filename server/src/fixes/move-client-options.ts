import { ts } from 'ts-morph';
import { isAddress } from '../model/addresses';
import type { Creation } from '../model/clients';
import type { RedisUsage } from '../model/usage';
import { optionDeclaration } from '../patterns/connections/creations';
import type { IgnoredClientOption } from '../patterns/connections/ignored-client-options';
import { numberCode, numericKind } from '../patterns/values/numbers';
import { nameOfPart, numberOf } from '../resolve/value';
import { addTo, isAccess, isJavaScript, unwrap } from '../syntax/nodes';
import { withComments } from './edits/calls';
import { insertAt, replace, type TextEdit } from './edits/edit';
import { removeProperty } from './edits/lists';

/** Moves options to where the client reads them. Nothing unless all are written in place and keep their meaning. */
export function moveClientOptions(
  usage: RedisUsage,
  creation: Creation,
  ignored: IgnoredClientOption[],
): TextEdit[] | undefined {
  const object = creation.optionsArgument && unwrap(creation.optionsArgument);
  if (!object || !ts.isObjectLiteralExpression(object)) return undefined;
  if (ignored.some(({ declaration }) => declaration.parent !== object)) return undefined;
  const url = ignored.length === 1 ? ignored.find(({ name }) => name === 'url') : undefined;
  if (url) return urlToArgument(creation, url.declaration, object);
  const byOuter = new Map<string | undefined, IgnoredClientOption[]>();
  for (const option of ignored) addTo(byOuter, option.own?.[0], option);
  const groups = Array.from(byOuter.values(), (group) => gather(usage, creation, group));
  return groups.every((group) => group !== undefined) ? groups.flat() : undefined;
}

/** Writes the options that belong under one name, with any that are there already, in the place of the first. */
function gather(usage: RedisUsage, creation: Creation, group: IgnoredClientOption[]): TextEdit[] | undefined {
  const [outer, inner] = group[0]?.own ?? [];
  const moved = group.map((option) => movedProperty(usage, option));
  if (outer === undefined || moved.includes(undefined)) return undefined;
  const existing = optionDeclaration(creation, [outer]);
  const kept = existing ? propertiesIn(existing) : [];
  if (!kept || (existing && existing.parent !== group[0]?.declaration.parent)) return undefined;
  const code = [...moved, ...kept].join(', ');
  return [...group.map(({ declaration }) => declaration), ...(existing ? [existing] : [])]
    .sort((a, b) => a.pos - b.pos)
    .map((property, index) =>
      index > 0 ? removeProperty(property) : replace(property, inner ? `${outer}: { ${code} }` : code),
    );
}

function propertiesIn(property: ts.ObjectLiteralElementLike): string[] | undefined {
  if (!ts.isPropertyAssignment(property) || !ts.isObjectLiteralExpression(property.initializer)) return undefined;
  return property.initializer.properties.map((inner) => inner.getText());
}

function movedProperty(usage: RedisUsage, { own, isMovable, declaration }: IgnoredClientOption): string | undefined {
  const name = own?.at(-1);
  const value = valueOf(declaration);
  if (!isMovable || !value) return undefined;
  const needsNumber = (name === 'port' || name === 'db' || name === 'database') && !isJavaScript(value.getSourceFile());
  // `Number` would turn a variable that is not set into NaN.
  if (needsNumber && isBareEnvironment(value)) return undefined;
  const code = needsNumber ? numberCode(usage, value) : value.getText();
  return code === name ? code : `${name}: ${code}`;
}

function urlToArgument(
  creation: Creation,
  property: ts.ObjectLiteralElementLike,
  object: ts.ObjectLiteralExpression,
): TextEdit[] | undefined {
  const value = valueOf(property);
  const { optionsArgument } = creation;
  if (!value || !optionsArgument || creation.isDuplicate) return undefined;
  const url = value.getText() + (isBareEnvironment(value) && !isJavaScript(value.getSourceFile()) ? '!' : '');
  if (object.properties.length === 1) return [replace(optionsArgument, url)];
  return [insertAt(optionsArgument.getStart(), `${url}, `), removeProperty(property)];
}

/** Turns `createClient(url)` and `createClient(port, host)` into options. */
export function addressToOptions(usage: RedisUsage, { node }: Creation): TextEdit[] | undefined {
  const [first, second, ...others] = node.arguments ?? [];
  if (!first || others.length > 0 || ts.isSpreadElement(first)) return undefined;
  const isPort =
    numericKind(usage, first) !== undefined ||
    numberOf(usage.evaluator.evaluate(first)) !== undefined ||
    /port$/i.test(nameOfPart(first));
  if (!isPort) {
    const text = usage.evaluator.definition(first).getText();
    if (second || /host$/i.test(nameOfPart(first)) || /^['"`](?!redis|\$)/.test(text)) return undefined;
    const url = ts.isAsExpression(first) ? first.expression.getText() : first.getText();
    return [withComments(node, replace(first, url === 'url' ? '{ url }' : `{ url: ${url} }`))];
  }
  if (isBareEnvironment(first) || (second && !isAddress(usage.evaluator, second))) return undefined;
  const host = second ? `host: ${second.getText()}, ` : '';
  const text = `{ socket: { ${host}port: ${numberCode(usage, first)} } }`;
  return [withComments(node, { start: first.getStart(), end: (second ?? first).end, text })];
}

function valueOf(property: ts.ObjectLiteralElementLike): ts.Expression | undefined {
  if (ts.isShorthandPropertyAssignment(property)) return property.name;
  return ts.isPropertyAssignment(property) ? property.initializer : undefined;
}

/** A variable of the environment, with nothing to fall back on. */
function isBareEnvironment(node: ts.Expression): boolean {
  return isAccess(node) && node.expression.getText() === 'process.env';
}
