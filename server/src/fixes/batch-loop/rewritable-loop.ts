import { ts } from 'ts-morph';
import { countedList, loopVariable } from '../../flow/loops';
import { functionBehind } from '../../flow/origins';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { listsOf } from '../../patterns/lists/lists';
import { bodiesRunBy, invocationsIn } from '../../patterns/loops/harmless-work';
import { iteratedList } from '../../resolve/declaration-lookup';
import { LIST_METHODS } from '../../syntax/list-methods';
import {
  type Access,
  accessedName,
  calleeName,
  contains,
  findAll,
  findOwn,
  type Invocation,
  isAccess,
  methodCall,
} from '../../syntax/nodes';
import { isWrite } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import { isAccessedName, rootOf, variableOf } from '../../syntax/variables';
import type { TextEdit } from '../edits/edit';
import { styleOf } from '../edits/style';

const MAX_DEPTH = 8;
const GIVES_ANY = /^JSON\.parse$|\.(?:json|[hsz]?scanStream)$/;

/** A loop that can be written as `for (const item of items)`. */
export interface ItemLoop {
  node: ts.IterationStatement;
  item: ts.BindingName;
  /** Code. */
  items: string;
  /** True for `for await`, whose items cannot be listed beforehand. */
  isStream: boolean;
  statements: readonly ts.Statement[];
  calls: Operation[];
}

export function asItemLoop(context: SourceContext, node: ts.IterationStatement): ItemLoop | undefined {
  const variable = loopVariable(node);
  const list = ts.isForOfStatement(node) || ts.isForInStatement(node) ? node.expression : countedList(node);
  if (!variable || !list || variable.type || !(ts.getCombinedNodeFlags(variable) & ts.NodeFlags.BlockScoped))
    return undefined;
  const names = findAll(node.statement, ts.isIdentifier);
  const isChanged = (name: ts.Identifier): boolean => isWrite(name) && contains(variable, declarationOf(name) ?? node);
  if (names.some(isChanged) || mayChangeList(context, node, list)) return undefined;

  if (ts.isForOfStatement(node) && styleOf(context.file).hasTypes && isUntyped(context, list)) return undefined;

  let items = list.getText();
  if (ts.isForInStatement(node)) {
    // `for...in` skips a missing object, on which `Object.keys` throws.
    const isPresent = ts.isObjectLiteralExpression(context.usage.evaluator.definition(list));
    if (!isPresent && !ts.isLeftHandSideExpression(list)) return undefined;
    items = `Object.keys(${items}${isPresent ? '' : ' ?? {}'})`;
  }
  if (ts.isForStatement(node)) {
    const counter = variable.name.getText();
    const header = [node.initializer, node.condition, node.incrementor]
      .map((part) => part?.getText())
      .join(';')
      .replace(/\s/g, '');
    const plain = `let${counter}=0;${counter}<${items}.length;`;
    if (![`${counter}++`, `++${counter}`, `${counter}+=1`].some((step) => header === plain + step)) return undefined;
    items = listsOf(context).listOf(list).form === 'array' ? `${items}.keys()` : `Array.from(${items}).keys()`;
  }
  const statements = ts.isBlock(node.statement) ? node.statement.statements : [node.statement];
  const calls = findAll(node.statement, ts.isCallExpression).flatMap((each) => context.index.at(each) ?? []);
  const isStream = ts.isForOfStatement(node) && node.awaitModifier !== undefined;
  return { node, item: variable.name, items, isStream, statements, calls };
}

/** The items of an `any` would come out of a generic helper as `unknown`, and the loop's body would not compile. */
function isUntyped(context: SourceContext, value: ts.Expression, depth = 0): boolean {
  const holds = (inner: ts.Expression | undefined): boolean =>
    inner !== undefined && depth < MAX_DEPTH && isUntyped(context, inner, depth + 1);
  if (ts.isAssertionExpression(value)) return value.type.kind === ts.SyntaxKind.AnyKeyword;
  if (ts.isCallExpression(value)) {
    const result = functionBehind(context.usage, value.expression)?.type?.getText();
    return result
      ? /^(?:any|Promise<any>)$/.test(result)
      : GIVES_ANY.test(value.expression.getText()) || holds(value.expression);
  }
  if (ts.isBinaryExpression(value)) return holds(value.left);
  if (isAccess(value) || ts.isAwaitExpression(value) || ts.isParenthesizedExpression(value))
    return holds(value.expression);
  const named = variableOf(value);
  const declaration = named && rootOf(named);
  if (!declaration || !(ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))) return false;
  if (declaration.type) return declaration.type.kind === ts.SyntaxKind.AnyKeyword;
  // The listener of a stream's `data` gets a page.
  if (ts.isParameter(declaration)) return methodCall(declaration.parent.parent)?.name === 'on';
  return holds(declaration.initializer ?? iteratedList(declaration));
}

/** Whether a turn may change the list: under any name, in a function that it calls, or in one that it hands the list to. */
function mayChangeList(context: SourceContext, loop: ts.IterationStatement, list: ts.Expression): boolean {
  const { evaluator } = context.usage;
  const method = methodCall(list);
  // An iterator follows the changes of its collection.
  const whole =
    method && /^(?:keys|values|entries)$/.test(method.name) && (list as ts.CallExpression).arguments.length === 0
      ? method.receiver
      : list;
  const origin = evaluator.definition(whole);
  const isNamed = ts.isIdentifier(origin) || isAccess(origin);
  const isList = (value: ts.Expression): boolean =>
    isNamed ? sameExpression(evaluator.definition(value), origin) : evaluator.definition(value) === origin;
  const code = [loop.statement, ...bodiesRunBy(context, invocationsIn(loop.statement))];
  const changes = (access: Access): boolean =>
    isList(access.expression) && (isWrite(access) || LIST_METHODS.change.includes(accessedName(access) ?? ''));
  const takesList = (call: Invocation): boolean =>
    !context.index.at(call) && !/^(?:console|JSON)\./.test(calleeName(call)) && (call.arguments?.some(isList) ?? false);
  return code.some((body) => findAll(body, isAccess).some(changes) || invocationsIn(body).some(takesList));
}

export function replaceHeader({ node }: ItemLoop, text: string): TextEdit {
  const close = node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.CloseParenToken);
  return { start: node.getStart(), end: close?.end ?? node.statement.pos, text };
}

/** Whether an expression waits, or uses something other than `allowed` that the loop declares or changes. */
export function dependsOnTurn(expression: ts.Expression, { node }: ItemLoop, allowed?: ts.Node): boolean {
  if (countWaits(expression) > 0) return true;
  const changed = namesAndMembersIn(node.statement).filter(isWrite);
  return namesAndMembersIn(expression).some((part) => {
    const isMember = !ts.isIdentifier(part) || isAccessedName(part);
    const declaration = isMember ? undefined : declarationOf(part);
    const isOfTurn =
      declaration &&
      contains(node, declaration) &&
      !contains(expression, declaration) &&
      !(allowed && contains(allowed.parent, declaration));
    return isOfTurn || changed.some((target) => target.getText() === part.getText());
  });
}

export function countWaits(node: ts.Node): number {
  return findOwn(node, ts.isAwaitExpression).length + findOwn(node, ts.isYieldExpression).length;
}

export function namesAndMembersIn(node: ts.Node): (ts.Identifier | ts.PropertyAccessExpression)[] {
  return findAll(node, (each) => ts.isIdentifier(each) || ts.isPropertyAccessExpression(each));
}
