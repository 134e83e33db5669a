import { ts } from 'ts-morph';
import { operatorAround } from '../flow/comparisons';
import { destinationOf } from '../flow/destinations';
import { pastFallbacks, type Trail, trailOf } from '../flow/trail';
import type { SourceContext } from '../model/context';
import { answersPredicate, isChained } from '../patterns/replies/promise-uses';
import { calleeName, findOwn, hasModifier, isAccess, isFunction, perNode, unwrap } from '../syntax/nodes';
import { declarationOf } from '../syntax/scopes';
import { insertAt, surround, type TextEdit } from './edits/edit';
import { openingParenthesis } from './edits/parentheses';
import { type Fix, manualFix } from './fix';

/** With the reply in place of a promise, other branches run. */
export function awaitFix(context: SourceContext, title: string, call: ts.CallExpression): Fix | undefined {
  return manualFix(title, addAwait(context, call));
}

function addAwait(context: SourceContext, call: ts.CallExpression): TextEdit[] | undefined {
  const { expression } = destinationOf(call);
  const trail = trailOf(expression);
  if (!canAwait(call) || staysPromise(expression, pastFallbacks(trail))) return undefined;
  if (trail.reads.some((read) => answersPredicate(context, read))) return undefined;
  const promise = unwrap(expression);
  const { parent } = promise;
  // Parentheses would end the chain that `?.` skips.
  if (ts.isOptionalChain(parent) && ts.isOptionalChain(promise) && parent.expression === promise) return undefined;
  const isReceiver = (isAccess(parent) && parent.expression === promise) || ts.isNonNullExpression(parent);
  if (isReceiver && ts.isAwaitExpression(parent.parent)) {
    return [insertAt(parent.parent.getStart(), openingParenthesis(parent.parent)), insertAt(promise.end, ')')];
  }
  return isReceiver || ts.isPrefixUnaryExpression(parent) || operatorAround(promise) === '**'
    ? surround(promise, `${openingParenthesis(promise)}await `, ')')
    : [insertAt(promise.getStart(), 'await ')];
}

/** Whether other code, or a type, relies on the promise. */
function staysPromise(expression: ts.Expression, { reads, names }: Trail): boolean {
  const types = names.map((name) => (declarationOf(name) as ts.VariableDeclaration | undefined)?.type?.getText() ?? '');
  const cast = expression.getText().slice(unwrap(expression).end - expression.getStart());
  return reads.some(isUsedAsPromise) || [cast, ...types].some((type) => type.includes('Promise'));
}

function isUsedAsPromise(read: ts.Expression): boolean {
  const { parent } = read;
  const taker = ts.isArrayLiteralExpression(parent) ? parent.parent : parent;
  return isChained(read) || calleeName(taker).startsWith('Promise.');
}

/** Making a function async would hand its callers the same fault, so that is left to the author. */
export function canAwait(node: ts.Node): boolean {
  const owner = ts.findAncestor(
    node,
    (each) => isFunction(each) || ts.isParameter(each) || ts.isClassLike(each) || ts.isModuleBlock(each),
  );
  return owner ? hasModifier(owner, ts.SyntaxKind.AsyncKeyword) : allowsTopLevelAwait(node.getSourceFile());
}

const allowsTopLevelAwait = perNode(
  (file: ts.SourceFile) => /\.m[jt]s$/.test(file.fileName) || findOwn(file, ts.isAwaitExpression).length > 0,
);
