import { ts } from 'ts-morph';
import { exits, statementsSpanning } from '../flow/guards';
import { messages } from '../messages';
import { activityOf } from '../patterns/activities';
import type { UnsentBatch } from '../patterns/batches/unsent-batches';
import { accessedName, isAccess, isFunction } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { canAwait } from './add-await';
import { insertAt, type TextEdit } from './edits/edit';
import { insertStatementAfter } from './edits/statements';
import { type Fix, manualFix } from './fix';

/** Editor-only, since commands that were never sent then take effect. */
export function runBatch({ start, ends, client }: UnsentBatch): Fix | undefined {
  const { hasUsualCommands, returnsPromises } = client.dialect;
  const last = ends.toSorted((a, b) => a.end - b.end).at(-1);
  if (!hasUsualCommands || !returnsPromises || !last || !canAwait(start)) return undefined;
  const variable = ts.findAncestor(start, (node) => (isFunction(node) ? 'quit' : ts.isVariableDeclaration(node)));
  const edits = variable
    ? afterLastUse(variable as ts.VariableDeclaration)
    : ends.length === 1
      ? endChain(last)
      : undefined;
  return manualFix(messages().commands.runBatch, edits);
}

function endChain(end: ts.Expression): TextEdit[] | undefined {
  const chain = ts.isAwaitExpression(end) ? end.expression : end;
  if (!ts.isExpressionStatement(end.parent) || !ts.isCallExpression(chain)) return undefined;
  return [...(chain === end ? [insertAt(end.getStart(), 'await ')] : []), insertAt(end.end, '.exec()')];
}

function afterLastUse(variable: ts.VariableDeclaration): TextEdit[] | undefined {
  const uses = referencesTo(variable);
  const last = uses.at(-1);
  if (!last || !uses.every((use) => activityOf(use) === activityOf(variable))) return undefined;
  const { parent } = last;
  if (isAccess(parent) && accessedName(parent) === 'exec' && ts.isAwaitExpression(parent.parent))
    return [insertAt(parent.end, '()')];
  const statement = statementsSpanning(variable, last).at(-1);
  if (!statement || exits(statement)) return undefined;
  return insertStatementAfter(statement, `await ${variable.name.getText()}.exec()`);
}
