import { ts } from 'ts-morph';
import { does, factsOf } from '../../commands/table';
import { destinationOf } from '../../flow/destinations';
import { stepForward } from '../../flow/step-forward';
import { type Trail, trailInto, trailOf } from '../../flow/trail';
import { Walk } from '../../flow/walk';
import type { Operation } from '../../model/operation';
import { perAnalysis, type SourceContext } from '../../model/context';
import { shapeId } from '../../model/sameness';
import { declarationBehind, typeDeclaration } from '../../resolve/declaration-lookup';
import { may } from '../../resolve/resolved';
import { annotationOf } from '../../resolve/types';
import { typesOf } from '../../resolve/types-of';
import { textOf } from '../../resolve/value';
import { type Access, accessedName, calleeName, findAll, methodCall, unwrap } from '../../syntax/nodes';
import { replyTrail } from './reply-trail';

const NO_FIELD = /^(?:length|hasOwnProperty|toString|then|catch|finally)$/;

/** Whether the hash that HGETALL reads has a fixed set of named fields, by how the file reads, types or writes it. */
export function isReadAsRecord(context: SourceContext, call: Operation): boolean {
  if (call.node.typeArguments?.some((type) => isRecordType(context, type))) return true;
  if (call.key && recordShapes(context).get(shapeId(call.key.parts))) return true;
  const walk = new Walk<ts.Expression>();
  // A promise that is returned has no trail, but its function may have a type.
  if (!call.batch) walk.reach([destinationOf(call.node).expression]);
  if (isRecordTrail(context, replyTrail(call), walk)) return true;
  return walk.until((read) => isRecordUse(context, read, walk)) !== undefined;
}

/** Judges the names and the patterns, and leaves the reads to the walk. */
function isRecordTrail(context: SourceContext, { reads, names, patterns }: Trail, walk: Walk<ts.Expression>): boolean {
  const isTyped = ({ parent }: ts.Identifier): boolean =>
    isRecordType(context, annotationOf(parent)) ||
    (ts.isVariableDeclaration(parent) && isCastToRecord(context, parent.initializer));
  walk.reach(reads);
  return patterns.some(namesField) || names.some(isTyped);
}

function namesField(pattern: ts.Node): boolean {
  const isNamed = ({ dotDotDotToken, propertyName }: ts.BindingElement): boolean =>
    !dotDotDotToken && !(propertyName && ts.isComputedPropertyName(propertyName));
  return ts.isObjectBindingPattern(pattern) && pattern.elements.some(isNamed);
}

function isCastToRecord(context: SourceContext, value: ts.Expression | undefined): boolean {
  const inner = value && ts.isParenthesizedExpression(value) ? value.expression : value;
  return inner !== undefined && ts.isAssertionExpression(inner) && isRecordType(context, inner.type);
}

function isRecordUse(context: SourceContext, read: ts.Expression, walk: Walk<ts.Expression>): boolean {
  const step = stepForward(read);
  if (isCastToRecord(context, read)) return true;
  if (step.kind === 'accessed') return isNamedField(context, step.node);
  if (step.kind === 'chosen') return isRecordTrail(context, trailOf(step.node), walk);
  if (step.kind === 'returned') return isRecordType(context, step.node?.type);
  if (step.kind !== 'passed') return false;
  const { node: call, index } = step;

  // A schema names the fields.
  if (/^(?:safeParse|parse)(?:Async)?$/.test(methodCall(call)?.name ?? '') && calleeName(call) !== 'JSON.parse')
    return true;
  return may(context.usage.resolver.valueOf(call.expression), (callee) => {
    const parameter = callee.kind === 'function' ? callee.node.parameters[index] : undefined;
    return parameter !== undefined && isRecordTrail(context, trailInto(parameter.name), walk);
  });
}

function isNamedField({ usage }: SourceContext, access: Access): boolean {
  const name = ts.isElementAccessExpression(access)
    ? textOf(usage.evaluator.evaluate(access.argumentExpression))
    : accessedName(access);
  return name !== undefined && !NO_FIELD.test(name);
}

/** A type that lists its fields, unlike `Record<string, string>`. One that is inferred from a schema does so too. */
function isRecordType({ usage }: SourceContext, type: ts.TypeNode | undefined): boolean {
  const types = typesOf(usage, type);
  if (types || !type) return types?.[0] === 'record';
  const aliases = findAll(type, ts.isIdentifier).map((name) => typeDeclaration(usage.resolver, name));
  return aliases.some((alias) => alias && ts.isTypeAliasDeclaration(alias) && /\binfer</.test(alias.type.getText()));
}

/** For each kind of key that the file writes fields to, whether it names all of them. */
const recordShapes = perAnalysis((context) => {
  const shapes = new Map<string | undefined, boolean>();
  for (const call of context.operations) {
    const writesFields = factsOf(call.command).type === 'hash' && does(call.command, 'add', 'increment');
    const shape = writesFields && call.key ? shapeId(call.key.parts) : undefined;
    if (shape !== undefined) shapes.set(shape, shapes.get(shape) !== false && namesItsFields(context, call));
  }
  return shapes;
});

function namesItsFields(context: SourceContext, { args: [, fields] }: Operation): boolean {
  if (!fields || fields.isSpread) return false;
  const { value } = fields;
  if (value.kind === 'object') return !value.open;
  const declaration = declarationBehind(context.usage.resolver, unwrap(fields.node));
  return textOf(value) !== undefined || isRecordType(context, declaration && annotationOf(declaration));
}
