import { ts } from 'ts-morph';
import type { Analysis } from '../resolve/analysis';
import { type Primitive, primitivesOf } from '../resolve/declared-types';
import { soleDeclaration } from '../resolve/definitions';
import { restsOnMutableField } from '../resolve/mutable-fields';
import { findAll, isAccess, isAssignment, unwrap } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { lookUp } from '../syntax/scopes';
import { isBinary, isIncrement } from './arithmetic';
import { COMPARISONS } from './comparisons';

// The questions about values that decide whether a fix is safe. Each answers yes only when the source proves it.

const PURE_FUNCTION = /^(?:Math\.\w+|Number(?:\.\w+)?|String|parseInt|Date\.now)$/;
const VARYING_FUNCTION = /^(?:Math\.random|Date\.now)$/;

/** Whether a value can only be of these types, by its literal or its declared type. A name, a cast or a `!` proves nothing. */
export function isSurely(analysis: Analysis, node: ts.Expression, ...allowed: Primitive[]): boolean {
  const { kind } = analysis.evaluator.evaluate(node);
  const isKnown = kind !== 'unknown' && !restsOnMutableField(analysis, node);
  const types: string[] | undefined = isKnown ? [kind] : primitivesOf(analysis.resolver, node, true);
  return types !== undefined && types.length > 0 && types.every((type) => allowed.includes(type as Primitive));
}

/** Whether evaluating an expression changes nothing, so that it may be left out. Its value may still depend on when it is read. */
export function hasNoEffect(node: ts.Node): boolean {
  const acts = (inner: ts.Node): inner is ts.Node =>
    ts.isAwaitExpression(inner) ||
    ts.isYieldExpression(inner) ||
    ts.isNewExpression(inner) ||
    ts.isSpreadElement(inner) ||
    ts.isDeleteExpression(inner) ||
    ts.isTaggedTemplateExpression(inner) ||
    isAssignment(inner) ||
    isIncrement(inner) ||
    (ts.isCallExpression(inner) && !PURE_FUNCTION.test(inner.expression.getText()));
  return findAll(node, acts).length === 0;
}

/** Whether evaluating an expression twice in a row is the same as evaluating it once. */
export function isRepeatable(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (ts.isElementAccessExpression(node)) return isRepeatable(node.expression) && isRepeatable(node.argumentExpression);
  if (isAccess(node)) return isRepeatable(node.expression);
  const operands = operandsOf(node);
  if (operands) return operands.every(isRepeatable);
  return ts.isIdentifier(node) || ts.isLiteralExpression(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

/**
 * Whether an expression has the same value, and can be read, just before `place` too, whatever runs in between.
 * A field or a call may give another value after an `await`, so only constants and names that never change count.
 * A name that holds an object still holds that object, whose contents may have changed.
 */
export function isSameAt(analysis: Analysis, expression: ts.Expression, place: ts.Node): boolean {
  const node = unwrap(expression);
  if (ts.isLiteralExpression(node) || /^(?:true|false|null|undefined)$/.test(node.getText())) return true;
  const operands = operandsOf(node) ?? inputsOf(node);
  if (operands) return operands.every((each) => isSameAt(analysis, each, place) && !isContainer(analysis, each));
  if (isAccess(node)) {
    let root: ts.Expression = node;
    while (isAccess(root)) {
      if (ts.isElementAccessExpression(root) && !isSameAt(analysis, root.argumentExpression, place)) return false;
      root = unwrap(root.expression);
    }
    const isThis = root.kind === ts.SyntaxKind.ThisKeyword;
    const isReachable = isThis ? thisScopeOf(root) === thisScopeOf(place) : isSameAt(analysis, root, place);
    return isReachable && isConstant(analysis, node);
  }
  if (!ts.isIdentifier(node)) return false;
  const [declaration, ...others] = lookUp(node.text, node);
  if (!declaration || declaration !== lookUp(node.text, place)[0] || declaration.end > place.getStart()) return false;
  // A second `var` assigns, and an import follows the variable that it names.
  if (others.some(ts.isVariableDeclaration)) return false;
  return !isReassigned(declaration) && !isReassigned(soleDeclaration(analysis.resolver, node) ?? declaration);
}

/** Whether an expression is one number or one text, whenever it is read. */
export function isConstant(analysis: Analysis, node: ts.Expression): boolean {
  const value = analysis.evaluator.evaluate(node);
  const isText = value.kind === 'string' && value.parts.every((part) => typeof part === 'string');
  return (isText || value.kind === 'number') && !restsOnMutableField(analysis, node);
}

function isContainer({ evaluator }: Analysis, node: ts.Expression): boolean {
  const definition = evaluator.definition(node);
  return (
    ts.isArrayLiteralExpression(definition) ||
    ts.isObjectLiteralExpression(definition) ||
    ts.isNewExpression(definition)
  );
}

function thisScopeOf(node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(node.parent, (outer) => ts.isFunctionLike(outer) && !ts.isArrowFunction(outer));
}

/** The inputs of a test, a choice or a built-in function whose result follows from them alone. */
function inputsOf(node: ts.Expression): readonly ts.Expression[] | undefined {
  if (ts.isConditionalExpression(node)) return [node.condition, node.whenTrue, node.whenFalse];
  if (ts.isTypeOfExpression(node)) return [node.expression];
  if (ts.isPrefixUnaryExpression(node)) return hasNoEffect(node) ? [node.operand] : undefined;
  if (isBinary(node, ...COMPARISONS, '&&', '||', '??')) return [node.left, node.right];
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression.getText();
  return PURE_FUNCTION.test(callee) && !VARYING_FUNCTION.test(callee) ? node.arguments : undefined;
}

/** The parts of a template or of arithmetic. Nothing for any other expression. */
function operandsOf(node: ts.Expression): ts.Expression[] | undefined {
  if (ts.isTemplateExpression(node)) return node.templateSpans.map((span) => span.expression);
  return isBinary(node, '+', '-', '*', '/') ? [node.left, node.right] : undefined;
}
