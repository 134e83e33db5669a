import { ts } from 'ts-morph';
import { originsOf, RESULTS } from '../../flow/origins';
import { chainOf } from '../../flow/step-forward';
import type { RedisUsage } from '../../model/usage';
import { fixedValue } from '../../resolve/definitions';
import { type External, may } from '../../resolve/resolved';
import { mayHaveProperty, partsOf } from '../../resolve/value';
import { calleeName, isFunction, methodCall } from '../../syntax/nodes';
import { isReassigned } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { filledWith } from '../string-parts';
import { reencoded } from './sizes';

const FILE_SYSTEM = /^(?:node:)?(?:fs|fs\/promises|fs-extra|graceful-fs)$/;
const READS_FILE = /^read(?:File|Json|JSON)(?:Sync)?$/;
const UPLOAD = /^req(?:uest)?\.file[?!]?\.buffer$/;
const LIMITS_ROWS = /^(?:limit|take|first|paginate|count|executeTakeFirst\w*|getOne|findOne)$/;
const SHAPES_QUERY = /^(?:lean|exec|toArray|sort|select|populate|where|orderBy|\w*[jJ]oin\w*|execute)$/;

const reencodings = (node: ts.Expression): ts.Expression[] => [reencoded(node) ?? []].flat();

/** The calls of `JSON.stringify` whose text a value is, whatever its encoding. */
export function jsonTextsOf(usage: RedisUsage, value: ts.Expression): ts.CallExpression[] {
  const calls = originsOf(usage, value, [...RESULTS, reencodings]).filter(ts.isCallExpression);
  return calls.filter((call) => calleeName(call) === 'JSON.stringify');
}

/** The expressions whose whole result ends up in a value, whatever its encoding. */
export function contentsOf(usage: RedisUsage, value: ts.Expression): ts.Expression[] {
  return originsOf(usage, value, [...RESULTS, wholeParts]);
}

function wholeParts(node: ts.Expression): ts.Expression[] {
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap((property) => fixedValue(property) ?? []);
  if (ts.isPropertyAccessExpression(node)) return node.name.text === 'rows' ? [node.expression] : [];
  if (ts.isIdentifier(node)) return [...rowsSource(node), ...callbackSource(node)];
  if (!ts.isCallExpression(node)) return [];
  if (/^JSON\.(?:stringify|parse)$/.test(calleeName(node))) return node.arguments.slice(0, 1);
  const method = methodCall(node);
  return method?.name === 'map' ? [method.receiver] : reencodings(node);
}

/** The right side of `const { rows } = ...` or `const [rows] = ...`. */
function rowsSource(name: ts.Identifier): ts.Expression[] {
  const element = name.text === 'rows' ? variableOf(name, ts.isBindingElement) : undefined;
  return element ? [fixedValue(element.parent.parent) ?? []].flat() : [];
}

/** The call whose result a parameter is: in `load().then((data) => ...)` or `load((error, data) => ...)`. */
function callbackSource(name: ts.Identifier): ts.Expression[] {
  const parameter = variableOf(name, ts.isParameter);
  if (!parameter || isReassigned(parameter)) return [];
  const { parameters, parent: call } = parameter.parent;
  if (!ts.isCallExpression(call)) return [];
  const method = methodCall(call);
  if (method?.name === 'then') return call.arguments[0] === parameter.parent ? [method.receiver] : [];
  return parameters[1] === parameter && /^e(?:rr|rror)?$/.test(parameters[0]?.name.getText() ?? '') ? [call] : [];
}

export function readsWholeFile({ resolver }: RedisUsage, node: ts.Expression): boolean {
  if (ts.isPropertyAccessExpression(node)) return UPLOAD.test(node.getText());
  const isRead = ({ specifier, step }: External): boolean =>
    FILE_SYSTEM.test(specifier) && step?.kind === 'member' && READS_FILE.test(step.name);
  const callees = ts.isCallExpression(node) ? resolver.valueOf(node.expression) : [];
  return may(callees, (callee) => callee.kind === 'external' && isRead(callee));
}

/** A query for many rows, through an ORM, a query builder or SQL text, that visibly sets no limit. */
export function isUnlimitedQuery(usage: RedisUsage, query: ts.Expression): boolean {
  if (ts.isTaggedTemplateExpression(query)) return isUnlimitedSql(usage, query.template);
  const links = chainOf(query);
  if (links.some(({ name }) => LIMITS_ROWS.test(name))) return false;
  const { name = '', call } = links.find((link) => !SHAPES_QUERY.test(link.name)) ?? {};
  const args: readonly ts.Expression[] = call?.arguments ?? [];
  const [first] = args;
  if (/^(?:query|raw|\$queryRawUnsafe)$/.test(name)) return first !== undefined && isUnlimitedSql(usage, first);
  if (/^(?:getMany|getRawMany)$/.test(name)) return true;
  if (/^(?:from|selectFrom)$/.test(name)) {
    return links.some((link) => /^select/.test(link.name)) && !links.some((link) => link.name === 'where');
  }
  if (!/^(?:find|findMany|findAll|findBy)$/.test(name) || (first && isFunction(first))) return false;
  return args
    .map((argument) => usage.evaluator.evaluate(argument))
    .every((value) => value.kind === 'object' && !mayHaveProperty(value, 'take') && !mayHaveProperty(value, 'limit'));
}

function isUnlimitedSql({ evaluator }: RedisUsage, text: ts.Expression): boolean {
  const sql = filledWith('?', partsOf(evaluator.evaluate(text)));
  const isBounded = /\b(?:limit|top|fetch)\b|\b(?:count|sum|avg|min|max)\s*\(|\bid\W{0,2}(?:=|in\b)/i.test(sql);
  return /^\s*select\b/i.test(sql) && /\bfrom\b/i.test(sql) && !isBounded;
}
