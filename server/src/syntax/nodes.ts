import { ts } from 'ts-morph';
import { reparseCount } from './parse';

export type FunctionNode = ts.FunctionLikeDeclaration;
export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

/** Visits `root` and what is under it in source order. Iterative, because call chains can be deeper than the stack. */
export function walk(root: ts.Node, visit: (node: ts.Node) => 'skip' | void): void {
  const pending = [root];
  const children: ts.Node[] = [];
  const collect = (child: ts.Node): void => void children.push(child);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === 'skip') continue;
    ts.forEachChild(node, collect);
    for (let child = children.pop(); child; child = children.pop()) pending.push(child);
  }
}

/** The token at an offset, or the one that follows the comments and spaces there. */
export function tokenAt(tree: ts.SourceFile, offset: number): ts.Node {
  let node: ts.Node = tree;
  const isAhead = (child: ts.Node): boolean => child.end > offset && !ts.isJSDoc(child);
  for (let child; (child = node.getChildren().find(isAhead));) node = child;
  return node === tree ? tree.endOfFileToken : node;
}

/** How many levels a tree has. */
export function depthOf(root: ts.Node): number {
  const depths = new Map<ts.Node, number>();
  walk(root, (node) => void depths.set(node, (depths.get(node.parent) ?? 0) + 1));
  return [...depths.values()].reduce((most, depth) => Math.max(most, depth));
}

/** The nodes under `root`, itself included, that pass `test`. */
export function findAll<T extends ts.Node>(root: ts.Node, test: (node: ts.Node) => node is T): T[] {
  const found: T[] = [];
  walk(root, (node) => void (test(node) && found.push(node)));
  return found;
}

/** Like `findAll`, but without entering the functions that are nested in `root`. */
export function findOwn<T extends ts.Node>(root: ts.Node, test: (node: ts.Node) => node is T): T[] {
  const found: T[] = [];
  walk(root, (node) => {
    if (test(node)) found.push(node);
    return node !== root && isFunction(node) ? 'skip' : undefined;
  });
  return found;
}

const FUNCTIONS = new Set([
  ts.SyntaxKind.ArrowFunction,
  ts.SyntaxKind.FunctionExpression,
  ts.SyntaxKind.FunctionDeclaration,
  ts.SyntaxKind.MethodDeclaration,
  ts.SyntaxKind.Constructor,
  ts.SyntaxKind.GetAccessor,
  ts.SyntaxKind.SetAccessor,
]);

export function isFunction(node: ts.Node): node is FunctionNode {
  return FUNCTIONS.has(node.kind);
}

const SHORT_CLIMB = 32;

/** Makes a search for a node's nearest ancestor of some kind. It remembers long climbs, or a long chain would be quadratic. */
export function nearestAncestor<T extends ts.Node>(
  test: (node: ts.Node) => node is T,
): (node: ts.Node) => T | undefined {
  let remembered = new WeakMap<ts.Node, T | undefined>();
  let asOf = reparseCount();
  return (node) => {
    if (asOf !== reparseCount()) [remembered, asOf] = [new WeakMap(), reparseCount()];
    const passed: ts.Node[] = [];
    let ancestor: ts.Node | undefined = node.parent;
    for (let steps = 0; ancestor && !test(ancestor); ancestor = ancestor.parent, steps++) {
      if (steps < SHORT_CLIMB) continue;
      if (remembered.has(ancestor)) break;
      passed.push(ancestor);
    }
    const found = ancestor && (test(ancestor) ? ancestor : remembered.get(ancestor));
    for (const each of passed) remembered.set(each, found);
    return found;
  };
}

export const enclosingFunction = nearestAncestor(isFunction);
const enclosingFile = nearestAncestor(ts.isSourceFile);

/** `getSourceFile`, without its climb from the bottom of a long chain each time. */
function fileOf(node: ts.Node): ts.SourceFile {
  let top = node;
  for (let steps = 0; top.parent && steps < 2 * SHORT_CLIMB; steps++) top = top.parent;
  return (top.parent ? enclosingFile(top) : top) as ts.SourceFile;
}

/** The function that `node` runs in, or the file for top-level code. */
export function enclosingScope(node: ts.Node): FunctionNode | ts.SourceFile {
  return enclosingFunction(node) ?? fileOf(node);
}

export const returnedExpressions = perNode((fn: FunctionNode): ts.Expression[] => {
  if (!fn.body) return [];
  if (!ts.isBlock(fn.body)) return [fn.body];
  return findOwn(fn.body, ts.isReturnStatement).flatMap((statement) => statement.expression ?? []);
});

export function contains(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end && fileOf(outer) === fileOf(inner);
}

type Wrapper = ts.ParenthesizedExpression | ts.NonNullExpression | ts.AssertionExpression | ts.SatisfiesExpression;

const WRAPPERS = new Set([
  ts.SyntaxKind.ParenthesizedExpression,
  ts.SyntaxKind.NonNullExpression,
  ts.SyntaxKind.AsExpression,
  ts.SyntaxKind.TypeAssertionExpression,
  ts.SyntaxKind.SatisfiesExpression,
]);

function isWrapper(node: ts.Node): node is Wrapper {
  return WRAPPERS.has(node.kind);
}

/** Looks inside parentheses, casts and `!`, which do nothing at run time. */
export function unwrap(node: ts.Expression): ts.Expression {
  let inner = node;
  while (isWrapper(inner)) inner = inner.expression;
  return inner;
}

/** The reverse of `unwrap`: the expression with its parentheses, casts and `!`. */
export function wrapped(node: ts.Expression): ts.Expression {
  let outer = node;
  while (isWrapper(outer.parent)) outer = outer.parent;
  return outer;
}

export function isAccess(node: ts.Node): node is Access {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** `this.a` or `this['a']`. */
export function isOwnField({ expression }: Access): boolean {
  return expression.kind === ts.SyntaxKind.ThisKeyword;
}

/** The `b` of `a.b` or `a['b']`. */
export function accessedName(access: Access): string | undefined {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  const { argumentExpression: index } = access;
  return ts.isStringLiteralLike(index) || ts.isNumericLiteral(index) ? index.text : undefined;
}

/** The `b` of `a.b(...)`, and the `a`. */
export function methodCall(node: ts.Node): { name: string; receiver: ts.Expression } | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const callee = unwrap(node.expression);
  const name = isAccess(callee) ? accessedName(callee) : undefined;
  return name !== undefined && isAccess(callee) ? { name, receiver: callee.expression } : undefined;
}

/** What a call of a plain name or of a name's method calls: `String`, `JSON.stringify`. Otherwise ''. */
export function calleeName(node: ts.Node): string {
  if (!ts.isCallExpression(node)) return '';
  const callee = unwrap(node.expression);
  if (ts.isIdentifier(callee)) return callee.text;
  if (!ts.isPropertyAccessExpression(callee) || !ts.isIdentifier(callee.expression)) return '';
  return `${callee.expression.text}.${callee.name.text}`;
}

/** The name of a declaration or a property, unless it is computed or a pattern. */
export function declaredName(node: ts.Node): string | undefined {
  const { name } = node as ts.NamedDeclaration;
  if (!name) return undefined;
  return ts.isMemberName(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name) ? name.text : undefined;
}

export function hasModifier(node: ts.Node, kind: ts.ModifierSyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isAssignment(node: ts.Node): node is ts.AssignmentExpression<ts.AssignmentOperatorToken> {
  if (!ts.isBinaryExpression(node)) return false;
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function isInCatch(node: ts.Node): boolean {
  return ts.findAncestor(node, ts.isCatchClause) !== undefined;
}

export function isJavaScript(file: ts.SourceFile): boolean {
  return /\.[cm]?jsx?$/i.test(file.fileName);
}

/** Remembers something that follows from one node's tree alone, for as long as that tree lives. */
export function perNode<N extends ts.Node, T>(compute: (node: N) => T): (node: N) => T {
  // By tree, since an edit moves a node to a new one, where its names may mean something else.
  const resultsByTree = new WeakMap<ts.SourceFile, Map<N, T>>();
  return (node) => {
    const tree = fileOf(node);
    let results = resultsByTree.get(tree);
    if (!results) resultsByTree.set(tree, (results = new Map<N, T>()));
    let result = results.get(node);
    if (result === undefined && !results.has(node)) results.set(node, (result = compute(node)));
    return result as T;
  };
}

/** Like `perNode`, for something that follows from a file and a name. */
export function perName<T>(
  compute: (file: ts.SourceFile, name: string) => T,
): (file: ts.SourceFile, name: string) => T {
  const resultsOf = perNode<ts.SourceFile, Map<string, T>>(() => new Map());
  return (file, name) => {
    const results = resultsOf(file);
    if (!results.has(name)) results.set(name, compute(file, name));
    return results.get(name) as T;
  };
}

/** Adds an item to the list under a key. */
export function addTo<K, V>(groups: Map<K, V[]>, key: K, item: V): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function positionOf(parameter: ts.ParameterDeclaration): number {
  return parameter.parent.parameters.filter((each) => declaredName(each) !== 'this').indexOf(parameter);
}

export type Invocation = ts.CallExpression | ts.NewExpression;

/** The part of a call that names what it calls: the `b` of `a.b(...)`, or else its whole callee. */
export function nameOfCall({ expression }: Invocation): ts.Node {
  const callee = unwrap(expression);
  if (!isAccess(callee)) return callee;
  return ts.isPropertyAccessExpression(callee) ? callee.name : callee.argumentExpression;
}

/** The last name in a call's callee: `b` for `b()`, `a.b()` and `new a.b()`. Otherwise, as for `a[b]()`, ''. */
export function calledName(call: Invocation): string {
  const callee = unwrap(call.expression);
  return (isAccess(callee) ? accessedName(callee) : ts.isIdentifier(callee) ? callee.text : undefined) ?? '';
}

export function isInvocation(node: ts.Node): node is Invocation {
  return ts.isCallExpression(node) || ts.isNewExpression(node);
}

/** The inner calls of a chain come first, so each link finds the one before it already resolved. */
export const callsInOrder = perNode((root: ts.Node): Invocation[] =>
  (ts.isSourceFile(root) ? nodesOf(root).calls : findAll(root, isInvocation)).toSorted(
    (a, b) => a.expression.end - b.expression.end,
  ),
);

/** The kinds of node that are sought all over a file, each in source order. One walk serves all of them. */
export const nodesOf = perNode((file: ts.SourceFile) => {
  const names = new Map<string, ts.MemberName[]>();
  const calls: Invocation[] = [];
  const indexed: ts.ElementAccessExpression[] = [];
  const importTypes: ts.ImportTypeNode[] = [];
  walk(file, (node) => {
    if (ts.isMemberName(node)) addTo(names, node.text, node);
    else if (isInvocation(node)) calls.push(node);
    else if (ts.isElementAccessExpression(node)) indexed.push(node);
    else if (ts.isImportTypeNode(node)) importTypes.push(node);
  });
  return { names, calls, indexed, importTypes };
});
