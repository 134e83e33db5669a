import { ts } from 'ts-morph';
import { statementOf, statementsOf } from '../../flow/guards';
import { styleOf } from './style';

/** Whether any expression can stand where this one does, with no parentheses. */
export function standsAlone(node: ts.Expression): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression !== node;
  return (
    ts.isStatement(parent) ||
    ts.isVariableDeclaration(parent) ||
    ts.isParenthesizedExpression(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    ts.isTemplateSpan(parent) ||
    ts.isArrowFunction(parent)
  );
}

/** A parenthesis to put before a node. Without semicolons, one that starts a statement would call the line above. */
export function openingParenthesis(node: ts.Node): string {
  const statement = statementOf(node);
  const startsStatement =
    statement?.getStart() === node.getStart() && statementsOf(statement.parent).indexOf(statement) > 0;
  return startsStatement && !styleOf(node.getSourceFile()).semicolon ? ';(' : '(';
}
