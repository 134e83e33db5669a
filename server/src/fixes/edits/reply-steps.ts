import { ts } from 'ts-morph';
import type { Destination } from '../../flow/destinations';
import { statementsOf } from '../../flow/guards';
import { contains } from '../../syntax/nodes';
import { identifiersNamed } from '../../syntax/references';
import { lookUp } from '../../syntax/scopes';
import { insertAt, type TextEdit } from './edit';
import { soleVariableOf } from './statements';
import { indentOf, styleOf } from './style';

interface Steps {
  /** What the first step holds, such as `reply`. */
  noun: string;
  /** Code that goes after the awaited call. */
  ending?: string;
  /** The code of the old value, from the name of the new one. */
  convert: (name: string) => string;
}

/**
 * Splits `const hits = await call()` or `return await call()` in two: one statement takes the call's new reply, and the
 * next converts it. Nothing for a call that stands anywhere else.
 */
export function inTwoSteps({ expression }: Destination, { noun, ending = '', convert }: Steps): TextEdit[] | undefined {
  const { parent } = expression;
  const isSoleVariable = ts.isVariableDeclaration(parent) && soleVariableOf(parent.parent.parent) === parent;
  const statement = isSoleVariable ? parent.parent.parent : parent;
  if (!ts.isVariableStatement(statement) && !ts.isReturnStatement(statement)) return undefined;
  if (!statementsOf(statement.parent).includes(statement)) return undefined;

  // Named after the variable, so that two fixes in one block do not choose the same name.
  const name = isSoleVariable ? parent.name.getText() + noun.replace(/^./, (first) => first.toUpperCase()) : noun;
  const file = statement.getSourceFile();
  const isTaken = identifiersNamed(file, name).some((other) => contains(statement.parent, other));
  if (!/^[\w$]+$/.test(name) || isTaken || lookUp(name, statement).length > 0) return undefined;

  const { newline, semicolon } = styleOf(file);
  const opening = { start: statement.getStart(), end: expression.getStart() };
  const second = file.text.slice(opening.start, opening.end) + convert(name);
  return [
    { ...opening, text: `const ${name} = ` },
    insertAt(expression.end, ending + semicolon + newline + indentOf(statement) + second),
  ];
}
