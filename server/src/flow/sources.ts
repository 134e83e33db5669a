import { ts } from 'ts-morph';
import { LIST_METHODS, listCalledBy } from '../syntax/list-methods';
import { findAll, isFunction, methodCall, perNode, unwrap, walk, wrapped } from '../syntax/nodes';
import { assignmentTo, isConstant, referencesTo } from '../syntax/references';
import { isAccessedName, rootOf, variableOf } from '../syntax/variables';
import { countEndedBy } from './guards';
import { callTaking, chained } from './step-forward';
import { Walk } from './walk';

type Nodes = ts.Node | readonly ts.Node[];

/** Of a variable that is given more values than this, only the nearest count, or many reads of it would be quadratic. */
const VALUES_IN_SIGHT = 64;

/**
 * Every node in the file that may contribute to the value of some expressions: their own parts, and what their
 * variables were given by declaration, assignment, `push`, a loop or a callback. It enters no named function.
 * So `sourcesOf(argument).has(call.node)` asks whether an argument is made from a call's result.
 */
export function sourcesOf(expressions: Nodes, stopsAt?: (node: ts.Node) => boolean): Set<ts.Node> {
  const sources = new Set<ts.Node>();
  const values = new Walk<ts.Node>();
  values.reach([expressions].flat());
  values.each((root) => {
    walk(root, (node) => {
      if (sources.has(node) || stopsAt?.(node)) return 'skip';
      sources.add(node);
      const declaration = isAccessedName(node) ? undefined : variableOf(node);
      if (declaration && !sources.has(declaration)) {
        sources.add(declaration);
        const { initial, later } = valuesGivenTo(declaration);
        const first = Math.max(
          0,
          Math.min(countEndedBy(later, node.pos) - VALUES_IN_SIGHT / 2, later.length - VALUES_IN_SIGHT),
        );
        values.reach([...initial, ...later.slice(first, first + VALUES_IN_SIGHT)]);
      }
      return undefined;
    });
  });
  return sources;
}

export function hasSource(expressions: Nodes, test: (source: ts.Node) => boolean): boolean {
  return [...sourcesOf(expressions)].some(test);
}

/** Whether an expression is made from the result of a call. */
export function comesFrom(expressions: Nodes, call: ts.CallExpression): boolean {
  return hasResultOf(sourcesOf(expressions), call);
}

/** Whether the result of a call is among some sources, be it awaited or handed to a callback. */
export function hasResultOf(sources: Set<ts.Node>, call: ts.CallExpression): boolean {
  const callback = call.arguments.at(-1);
  const parameters = callback && isFunction(callback) ? callback.parameters : [];
  return sources.has(call) || parameters.some((parameter) => sources.has(parameter));
}

/** The asynchronous results that some expressions are made from: what is awaited, or calls back. */
export function awaitedSourcesOf(expressions: ts.Node[]): ts.Expression[] {
  return [...sourcesOf(expressions)].flatMap((node) => {
    if (ts.isAwaitExpression(node)) return unwrap(node.expression);
    const call = ts.isParameter(node) ? callTaking(node.parent) : undefined;
    const method = call && methodCall(call);
    if (!call || listCalledBy(call, 'repeat')) return [];
    return method?.name === 'then' ? unwrap(method.receiver) : call;
  });
}

const valuesGivenTo = perNode((declaration: ts.Node): { initial: ts.Node[]; later: ts.Node[] } => {
  const root = rootOf(declaration);
  if (!ts.isVariableDeclaration(root) && !ts.isParameter(root)) return { initial: [], later: [] };
  const later = referencesTo(declaration).flatMap((use) => [
    ...(isConstant(declaration) ? [] : [assignmentTo(use)?.right ?? []].flat()),
    ...(chained(wrapped(use), ...LIST_METHODS.add)?.arguments ?? []),
  ]);
  const initializer = root.initializer && !isFunction(root.initializer) ? root.initializer : undefined;
  return { initial: [initializer, supplierOf(root)].filter((node) => node !== undefined), later };
});

/** What a loop iterates over, or the receiver of the method that a callback is passed to. */
function supplierOf(declaration: ts.VariableDeclaration | ts.ParameterDeclaration): ts.Node | undefined {
  const owner = declaration.parent.parent;
  if (ts.isParameter(declaration)) return methodCall(owner)?.receiver;
  return ts.isForOfStatement(owner) || ts.isForInStatement(owner) ? owner.expression : undefined;
}

/** The declarations of the names that are written in a node. */
export function variablesIn(node: ts.Node): ts.Node[] {
  return findAll(node, ts.isIdentifier).flatMap((name) => (isAccessedName(name) ? [] : (variableOf(name) ?? [])));
}
