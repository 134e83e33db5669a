import { ts } from 'ts-morph';
import { commandOfMethod } from '../../commands/methods';
import { comparisonOf, nullComparisonOf, operatorAround } from '../../flow/comparisons';
import { callOf, chained, passedTo, stepForward } from '../../flow/step-forward';
import type { SourceContext } from '../../model/context';
import { may, must } from '../../resolve/resolved';
import { typesOf } from '../../resolve/types-of';
import { LIST_METHODS } from '../../syntax/list-methods';
import { type Access, accessedName, calleeName, isAccess, methodCall, unwrap, wrapped } from '../../syntax/nodes';

/** With those that Bluebird and Chai add. */
const PROMISE_MEMBERS = /^(?:then|catch|finally|constructor|should|timeout|tap|spread|asCallback|nodeify)$/;
const CONVERSIONS =
  /^(?:JSON\.parse|(?:Number\.)?parse(?:Int|Float)|Number|String|BigInt|isNaN|Math\.\w+|Object\.(?:keys|values|entries)|(?:Array|Buffer)\.from)$/;
const SERIALIZERS = /^(?:JSON\.stringify|(?:res|response|reply|Response|NextResponse)\.(?:json|send))$/;
/** Those of Node's in which no function takes a promise. */
const DATA_MODULES = /^(?:node:)?(?:zlib|crypto|fs|fs\/promises|path|url|querystring|buffer)$/;
const ARITHMETIC = /^(?:[-+*/%&|^]|\*\*)=?$/;

export function isChained(read: ts.Expression): boolean {
  return chained(read, 'then', 'catch', 'finally') !== undefined;
}

/** Whether the code does something that makes sense for a reply and never for a promise. */
export function needsValue(context: SourceContext, read: ts.Expression): boolean {
  const { parent } = read;
  if (isAccess(parent)) return parent.expression !== read || isMemberOfReply(parent);
  if (ts.isBinaryExpression(parent)) return ARITHMETIC.test(operatorAround(read)) || isComparedToValue(context, read);
  if (ts.isTemplateSpan(parent)) return !ts.isTaggedTemplateExpression(parent.parent.parent);
  if (ts.isTypeOfExpression(parent))
    return /^['"](?:string|number)['"]$/.test(comparisonOf(parent)?.other.getText() ?? '');
  if (ts.isNewExpression(parent)) return /^(?:Set|Map|Date)$/.test(parent.expression.getText());
  return (
    (ts.isPrefixUnaryExpression(parent) && parent.operator !== ts.SyntaxKind.ExclamationToken) ||
    ts.isSpreadElement(parent) ||
    ts.isSpreadAssignment(parent) ||
    ts.isForOfStatement(parent) ||
    ts.isForInStatement(parent) ||
    ts.isSwitchStatement(parent) ||
    passedTo(read, CONVERSIONS) !== undefined ||
    context.index.at(parent) !== undefined ||
    isSerialized(read) ||
    goesToDataModule(context, read)
  );
}

function goesToDataModule({ usage }: SourceContext, read: ts.Expression): boolean {
  const step = stepForward(read);
  const callees = step.kind === 'passed' ? usage.resolver.valueOf(step.node.expression) : [];
  return must(callees, (callee) => callee.kind === 'external' && DATA_MODULES.test(callee.specifier));
}

/** Whether it is the answer of a callback such as `filter`'s, on an array. Streams and promise libraries do wait. */
export function answersPredicate({ usage, index }: SourceContext, read: ts.Expression): boolean {
  const step = stepForward(read);
  const method = step.kind === 'returned' && step.node && methodCall(step.node.parent);
  if (!method || !LIST_METHODS.test.includes(method.name)) return false;
  const list = usage.evaluator.definition(method.receiver);
  if (ts.isAwaitExpression(list) && index.at(unwrap(list.expression))) return true;
  return (
    ts.isArrayLiteralExpression(list) || may(usage.resolver.valueOf(method.receiver), ({ kind }) => kind === 'list')
  );
}

function isMemberOfReply(access: Access): boolean {
  const name = accessedName(access);
  if (name === undefined) return !access.getText().includes('Symbol.');
  // A receiver that may be a pipeline chains its commands.
  return !PROMISE_MEMBERS.test(name) && !(callOf(access) && (name === 'exec' || commandOfMethod(name)));
}

/** Two promises may be compared on purpose, to see whether a load is still the latest. */
function isComparedToValue({ usage }: SourceContext, read: ts.Expression): boolean {
  const comparison = comparisonOf(read);
  if (!comparison) return false;
  const isInPlace = ts.isCallExpression(unwrap(read)) && !nullComparisonOf(read);
  if (isInPlace || /^[<>]/.test(comparison.operator)) return true;
  const types = typesOf(usage, comparison.other) ?? [];
  return types.some((type) => type === 'string' || type === 'number' || type === 'boolean');
}

function isSerialized(read: ts.Expression): boolean {
  const { parent } = read;
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
    return isSerialized(wrapped(parent.parent));
  return SERIALIZERS.test(calleeName(parent));
}
