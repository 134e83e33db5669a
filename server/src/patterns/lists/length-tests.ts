import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { isNothing } from '../../flow/comparisons';
import { statementOf } from '../../flow/guards';
import { loopsAround } from '../../flow/loops';
import { sourcesOf } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { sameKey } from '../../model/sameness';
import { calleeName, contains, enclosingScope, isAccess, unwrap } from '../../syntax/nodes';
import { variableOf } from '../../syntax/variables';
import { testsBefore } from '../checks';
import { perSubject } from '../lookups';
import { listsOf } from './lists';

/** Any test that draws on the list or on a count of its collection will do. */
export function isLengthTested(context: SourceContext, call: Operation, reply: Operation): boolean {
  if (call.via.some(({ node }) => ts.isCallExpression(node) && mayTestArguments(node))) return true;
  const lists = listsOf(context);
  const variables = [...sourcesOf(call.node.arguments)].filter(ts.isVariableDeclaration);
  const from = earliestGuard(context, call, reply, variables);
  const tests = testsBefore(call.node, from);
  const isCount = ({ command, key }: Operation): boolean =>
    does(command, 'count') && !!key && !!reply.key && sameKey(key, reply.key);
  const isAboutList = (other: Operation): boolean => other.node === reply.node || isCount(other);
  if (loopsAround(call.node).some(({ items }) => items && lists.listOf(items).reply?.node === reply.node)) return true;
  return tests.some((test) => repliesTestedBy(context, test).some(isAboutList));
}

/** Whether a wrapper looks at what it passes on, beyond asking if it is there, or goes through it in a loop. */
function mayTestArguments(call: ts.CallExpression): boolean {
  const passed = new Set([...sourcesOf(call.arguments)].filter(ts.isParameter));
  const isAboutPassed = (test: ts.Expression): boolean =>
    !testsPresence(test, (operand) => variableOf(operand, ts.isParameter) !== undefined) &&
    [...sourcesOf(test)].some((source) => ts.isParameter(source) && passed.has(source));
  return loopsAround(call).length > 0 || testsBefore(call).some(isAboutPassed);
}

/** The commands whose replies a test draws on, unless it only asks whether there is a list. */
const repliesTestedBy = perSubject((context, test: ts.Expression): Operation[] => {
  const lists = listsOf(context);
  if (testsPresence(test, (operand) => lists.listOf(operand).form !== undefined)) return [];
  return [...sourcesOf(test)].flatMap((node) => {
    if (ts.isIdentifier(node) || isAccess(node)) return lists.listOf(node).reply ?? [];
    const call = context.index.at(node);
    return call && does(call.command, 'count') ? [call] : [];
  });
});

/** No test that stands before the reply, its variables and any count of its collection can be about the list. */
function earliestGuard({ index }: SourceContext, call: Operation, reply: Operation, variables: ts.Node[]): number {
  const scope = enclosingScope(call.node);
  if (enclosingScope(reply.node) !== scope) return 0;
  const counts = reply.key
    ? index.onKey(reply.key, scope, reply.node).filter(({ command }) => does(command, 'count'))
    : [];
  const places = [reply.node, ...variables, ...counts.map(({ node }) => node)].filter((node) => contains(scope, node));
  return places.reduce((first, node) => Math.min(first, statementOf(node)?.pos ?? 0), call.node.pos);
}

/** `keys`, `keys !== null` or `Array.isArray(keys)`, all of which an empty list passes. */
function testsPresence(test: ts.Expression, isList: (operand: ts.Expression) => boolean): boolean {
  const node = unwrap(test);
  const isNullTest = ts.isBinaryExpression(node) && isNothing(node.right);
  return calleeName(node) === 'Array.isArray' || isList(isNullTest ? node.left : node);
}
