import { ts } from 'ts-morph';
import { countedList, loopVariable } from '../../flow/loops';
import type { RedisCall } from '../../model/call';
import type { SourceContext } from '../../model/context';
import { sameExpression } from '../../model/sameness';
import { listsOf } from '../../patterns/lists/lists';
import { contains, findAll, findOwn } from '../../syntax/nodes';
import { isWrite } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import type { TextEdit } from '../edits/edit';

/** A loop that can be written as `for (const item of items)`. */
export interface ItemLoop {
  node: ts.IterationStatement;
  item: ts.BindingName;
  /** Code. */
  items: string;
  /** True for `for await`, whose items cannot be listed beforehand. */
  isStream: boolean;
  statements: readonly ts.Statement[];
  calls: RedisCall[];
}

export function asItemLoop(context: SourceContext, node: ts.IterationStatement): ItemLoop | undefined {
  const variable = loopVariable(node);
  const list = ts.isForOfStatement(node) || ts.isForInStatement(node) ? node.expression : countedList(node);
  if (!variable || !list || variable.type || !(ts.getCombinedNodeFlags(variable) & ts.NodeFlags.BlockScoped))
    return undefined;
  const names = findAll(node.statement, ts.isIdentifier);
  const isChanged = (name: ts.Identifier): boolean => isWrite(name) && contains(variable, declarationOf(name) ?? node);
  const growsOrShrinks = findAll(node.statement, ts.isPropertyAccessExpression).some(
    ({ name, expression }) =>
      /^(?:push|pop|shift|unshift|splice|add|delete|set)$/.test(name.text) && sameExpression(expression, list),
  );
  if (names.some(isChanged) || growsOrShrinks) return undefined;

  let items = list.getText();
  if (ts.isForInStatement(node)) items = `Object.keys(${items})`;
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

export function replaceHeader({ node }: ItemLoop, text: string): TextEdit {
  const close = node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.CloseParenToken);
  return { start: node.getStart(), end: close?.end ?? node.statement.pos, text };
}

/** Whether an expression waits, or uses something other than `allowed` that the loop declares or changes. */
export function dependsOnTurn(expression: ts.Expression, { node }: ItemLoop, allowed?: ts.Node): boolean {
  if (findOwn(expression, ts.isAwaitExpression).length + findOwn(expression, ts.isYieldExpression).length > 0)
    return true;
  const changed = [
    ...findAll(node.statement, ts.isIdentifier),
    ...findAll(node.statement, ts.isPropertyAccessExpression),
  ].filter(isWrite);
  return [...findAll(expression, ts.isIdentifier), ...findAll(expression, ts.isPropertyAccessExpression)].some(
    (part) => {
      const isMember =
        !ts.isIdentifier(part) || (ts.isPropertyAccessExpression(part.parent) && part.parent.name === part);
      const declaration = isMember ? undefined : declarationOf(part);
      const isOfTurn =
        declaration &&
        contains(node, declaration) &&
        !contains(expression, declaration) &&
        !(allowed && contains(allowed.parent, declaration));
      return isOfTurn || changed.some((target) => target.getText() === part.getText());
    },
  );
}
