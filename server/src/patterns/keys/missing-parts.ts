import { ts } from 'ts-morph';
import { callableAround } from '../../flow/functions';
import { functionBehind } from '../../flow/origins';
import { hasSource } from '../../flow/sources';
import { chained } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import { declarationBehind, iteratedList } from '../../resolve/declaration-lookup';
import { isDeclaredOptional } from '../../resolve/declared-types';
import { annotationOf } from '../../resolve/types';
import {
  calledName,
  callsInOrder,
  contains,
  declaredName,
  enclosingScope,
  isAccess,
  methodCall,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { accessesNamed, isReassigned, isWrite } from '../../syntax/references';
import { rootOf, variableOf } from '../../syntax/variables';
import { isCheckedBefore, pathOf } from '../checks';
import type { WrittenKey } from './spelt-keys';

export function mayBeMissing(context: SourceContext, key: WrittenKey, part: ts.Expression): boolean {
  if (isMissingArgument(context, part)) return true;
  const defined = context.usage.evaluator.definition(part);
  if ([part, defined].some(isAsserted) || getsDefault(context, part) || isFilteredOut(context, part)) return false;
  const doubtful = doubtfulValues(context, defined);
  if (doubtful.length === 0 || isFilteredItem(defined)) return false;

  const subjects = [part, defined, ...doubtful].map(pathOf);
  if ([...new Set([part, defined])].some((place) => isCheckedBefore(place, subjects))) return false;
  if (isCheckedInWrapper(key.call, part)) return false;
  const scope = enclosingScope(defined);
  if (contains(scope, key.call.node)) return !isCheckedBefore(key.call.node, subjects);

  // Inside a key builder, a parameter is whatever the caller passes, and the caller has other names for its members.
  if (doubtful.some(ts.isIdentifier)) return false;
  const members = doubtful.map((value) => `*.${pathOf(value).split('.').at(-1)}`);
  return !isCheckedBefore(key.call.node, members);
}

/** Whether a wrapper tests a value that it is handed whole, under the name that it has there, before it sends the key. */
function isCheckedInWrapper({ node, via }: Operation, part: ts.Expression): boolean {
  const names = new Set<string>();
  const isValue = (value: ts.Expression): boolean =>
    pathOf(value) === pathOf(part) || names.has(pathOf(value).split('.').at(-1) ?? '');
  const isCarried = (property: ts.ObjectLiteralElementLike): boolean =>
    ts.isShorthandPropertyAssignment(property)
      ? isValue(property.name)
      : ts.isPropertyAssignment(property) && isValue(property.initializer);
  return via.some((hop, level) => {
    const call = via[level - 1]?.node ?? node;
    const parameters = callableAround(hop.node)?.parameters ?? [];
    const holders = (ts.isCallExpression(call) ? call.arguments.map(unwrap) : []).flatMap(
      (argument, index): ts.Node[] => {
        if (ts.isObjectLiteralExpression(argument)) return argument.properties.filter(isCarried);
        return isValue(argument) ? parameters.slice(index, index + 1) : [];
      },
    );
    for (const name of holders.flatMap((holder) => declaredName(holder) ?? [])) names.add(name);
    return isCheckedBefore(
      hop.node,
      Array.from(names, (name) => `*.${name}`),
    );
  });
}

/** The evaluator stands a builder's call in for a parameter that the call leaves out. */
export function isMissingArgument({ usage }: SourceContext, part: ts.Expression): boolean {
  const built = ts.isCallExpression(part) ? usage.evaluator.evaluate(part) : undefined;
  return built?.kind === 'string' && built.parts.includes(part);
}

/** An argument of a key builder whose parameter has a default. */
function getsDefault({ usage }: SourceContext, part: ts.Expression): boolean {
  const call = wrapped(part).parent;
  if (!ts.isCallExpression(call)) return false;
  const position = call.arguments.indexOf(wrapped(part));
  return functionBehind(usage, call.expression)?.parameters[position]?.initializer !== undefined;
}

/** An item of `[a, b].filter(Boolean)`, or an argument of a builder that filters its parts. */
function isFilteredOut({ usage }: SourceContext, part: ts.Expression): boolean {
  const { parent } = wrapped(part);
  if (ts.isArrayLiteralExpression(parent)) return chained(parent, 'filter') !== undefined;
  const builder = ts.isCallExpression(parent) ? functionBehind(usage, parent.expression) : undefined;
  return builder !== undefined && callsInOrder(builder).some((call) => calledName(call) === 'filter');
}

/** A member of an item from `list.filter(...)`, which is how a list is guarded. */
function isFilteredItem(node: ts.Expression): boolean {
  let root = node;
  while (isAccess(root) || ts.isCallExpression(root)) root = unwrap(root.expression);
  const variable = variableOf(root);
  const list = variable && iteratedList(rootOf(variable));
  return list !== undefined && hasSource(list, (source) => methodCall(source)?.name === 'filter');
}

/** `id!` and `id as string` are the author's word that it is there. */
function isAsserted(node: ts.Expression): boolean {
  const outer = wrapped(node);
  return ts.isNonNullExpression(outer) || ts.isAssertionExpression(outer);
}

/** The values that leave an expression undefined when they are missing. */
function doubtfulValues(context: SourceContext, node: ts.Expression): ts.Expression[] {
  if (!ts.isOptionalChain(node)) return isOptionalParameter(context, node) ? [node] : [];
  const links: ts.Expression[] = [];
  for (let link: ts.Expression = node; isAccess(link) || ts.isCallExpression(link); link = unwrap(link.expression)) {
    if (link.questionDotToken) links.push(unwrap(link.expression));
  }
  return links.filter((link) => !isDeclaredPresent(context, link));
}

/** A parameter, or a member of one: `id?: string`, `{ id }: Options` or `options.id`. */
function isOptionalParameter({ usage }: SourceContext, node: ts.Expression): boolean {
  const root = ts.isPropertyAccessExpression(node) ? node.expression : node;
  const variable = variableOf(root);
  if (!variable || isReassigned(variable)) return false;
  const owner = rootOf(variable);
  const source = ts.isVariableDeclaration(owner) && owner !== variable ? owner.initializer : undefined;
  const origin = source && ts.isIdentifier(source) ? variableOf(source) : owner;
  const declaration = origin && ts.isParameter(origin) ? declarationBehind(usage.resolver, node) : undefined;
  if (!declaration || !isDeclaredOptional(usage.resolver, declaration)) return false;
  return !ts.isPropertyAccessExpression(node) || !accessesNamed(node.getSourceFile(), node.name.text).some(isWrite);
}

/** `user?.id` is only a habit where `user: User` cannot be missing. */
function isDeclaredPresent({ usage }: SourceContext, node: ts.Expression): boolean {
  const declaration = declarationBehind(usage.resolver, node);
  const type = declaration && annotationOf(declaration);
  if (!type || isDeclaredOptional(usage.resolver, declaration)) return false;
  return !/\b(?:undefined|null|any|unknown|Partial|Maybe|Nullable|Optional)\b/.test(
    ts.isTypeLiteralNode(type) ? '' : type.getText(),
  );
}
