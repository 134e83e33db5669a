import { ts } from 'ts-morph';
import { isBinary, isIncrement, operatorOf } from '../../flow/arithmetic';
import { convertedToText } from '../../flow/conversions';
import { countEndedBy } from '../../flow/guards';
import { THROUGH } from '../../flow/origins';
import { awaitedSourcesOf, comesFrom, hasResultOf, hasSource, sourcesOf } from '../../flow/sources';
import type { Operation } from '../../model/operation';
import {
  accessedName,
  calleeName,
  contains,
  declaredName,
  enclosingFunction,
  isAccess,
  isAssignment,
  methodCall,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { assignmentTo, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';

const ARITHMETIC = ['+', '-', '*', '/', '+=', '-=', '*=', '/='];
const PASSES_NUMBER = /^(?:String|Number|BigInt|parseInt|parseFloat|JSON\.stringify|Math\.\w+|Number\.parse\w+)$/;

/**
 * Whether a value is the result of arithmetic on what a read gave: the value as a whole, or a field on that same field.
 * So `{ count: old.count + 1 }` is, and `{ expiresAt: Date.now() + old.ttl }` is not.
 */
export function isComputedFrom(value: ts.Expression, read: Operation): boolean {
  const seen = new Set<ts.Node>();

  function isOldValue(operand: ts.Expression, field: string | undefined): boolean {
    const isMixed = (node: ts.Node): boolean => mixesValues(node) && node !== read.node;
    if (!hasResultOf(sourcesOf(operand, isMixed), read.node)) return false;
    // What is fetched by the old value, such as the next page, is not that value.
    if (awaitedSourcesOf([operand]).some((other) => !contains(other, read.node) && comesFrom(other, read.node)))
      return false;
    if (field === undefined) return true;
    return hasSource(operand, (node) =>
      isAccess(node) ? accessedName(node) === field : ts.isBindingElement(node) && declaredName(node) === field,
    );
  }

  function isComputed(expression: ts.Expression, field?: string): boolean {
    const node = unwrap(expression);
    if (seen.has(node)) return false;
    seen.add(node);
    const operands = operandsOf(node);
    if (operands) return operands.some((operand) => isOldValue(operand, field));
    if (ts.isObjectLiteralExpression(node)) {
      return node.properties.some((property) => {
        if (ts.isSpreadAssignment(property)) return isComputed(property.expression);
        if (ts.isShorthandPropertyAssignment(property)) return isComputed(property.name, property.name.text);
        return ts.isPropertyAssignment(property) && isComputed(property.initializer, declaredName(property) ?? '');
      });
    }
    return ts.isIdentifier(node)
      ? holdsComputed(node, field)
      : partsPassedOn(node).some((part) => isComputed(part, field));
  }

  function holdsComputed(name: ts.Identifier, field: string | undefined): boolean {
    const declaration = variableOf(name);
    if (!declaration || seen.has(declaration)) return false;
    seen.add(declaration);
    const initializer = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    if (initializer && isComputed(initializer, field)) return true;
    const uses = referencesTo(declaration);
    const usesBetween = uses.slice(countEndedBy(uses, read.name.pos), countEndedBy(uses, value.pos));
    return usesBetween.map(wrapped).some((use) => {
      const target = isAccess(use.parent) && use.parent.expression === use ? use.parent : use;
      const targetField = isAccess(target) && target !== use ? accessedName(target) : field;
      const assignment = assignmentTo(target);
      if (assignment && operatorOf(assignment) === '=') return isComputed(assignment.right, targetField);
      const isChanged = assignment !== undefined || isIncrement(target.parent);
      return isChanged && isComputed(target.parent as ts.Expression, targetField);
    });
  }

  return isComputed(value);
}

/** What a function makes of the old number together with other data is no longer that number. */
function mixesValues(node: ts.Node): boolean {
  if (!ts.isCallExpression(node) || PASSES_NUMBER.test(calleeName(node))) return false;
  return node.arguments.filter((each) => ts.isIdentifier(each) && isLocal(each)).length > 1;
}

function isLocal(name: ts.Identifier): boolean {
  const declaration = variableOf(name);
  return !!declaration && !!enclosingFunction(declaration);
}

function operandsOf(node: ts.Expression): ts.Expression[] | undefined {
  if (isIncrement(node)) return [node.operand];
  if (!isBinary(node, ...ARITHMETIC) || joinsText(node)) return undefined;
  return isAssignment(node) ? [node.left] : [node.left, node.right];
}

function joinsText(node: ts.Expression): boolean {
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return true;
  return isBinary(node, '+', '+=') && [node.left, node.right].some(joinsText);
}

/** The parts whose value an expression hands on, perhaps converted or bounded. */
function partsPassedOn(node: ts.Expression): readonly ts.Expression[] {
  if (ts.isBinaryExpression(node)) return [node.left, node.right];
  const converted = convertedBy(node);
  if (converted) return [converted];
  return ts.isCallExpression(node) && PASSES_NUMBER.test(calleeName(node)) ? node.arguments : THROUGH.branches(node);
}

/** The number that an expression turns to text, also by `n.toFixed(2)` or `JSON.stringify(n)`. */
export function convertedBy(node: ts.Expression): ts.Expression | undefined {
  const method = methodCall(node);
  if (method?.name === 'toFixed') return method.receiver;
  return ts.isCallExpression(node) && calleeName(node) === 'JSON.stringify' ? node.arguments[0] : convertedToText(node);
}
