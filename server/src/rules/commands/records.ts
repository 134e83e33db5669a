import { ts } from 'ts-morph';
import { replyOf, usesOf } from '../../flow/replies';
import { shapeId } from '../../flow/sameness';
import {
  accessedName,
  calleeName,
  enclosingFunction,
  isAccess,
  isFunction,
  methodCall,
  unwrap,
  wrapped,
} from '../../project/syntax';
import type { RedisCall } from '../../redis/call';
import { declarationBehind } from '../../resolve/declared-types';
import { followAlias } from '../../resolve/exports';
import { lookUp } from '../../resolve/scopes';
import { annotationOf } from '../../resolve/types';
import { textOf } from '../../resolve/value';
import { perAnalysis, type SourceContext } from '../rule';

const MAX_HOPS = 4;
const FIELD_WRITES = new Set(['HSET', 'HMSET', 'HSETNX', 'HINCRBY', 'HINCRBYFLOAT']);
const NO_FIELD = /^(?:length|hasOwnProperty|toString|then|catch|finally)$/;

/** Whether the hash that HGETALL reads has a fixed set of named fields, by how the file reads, types or writes it. */
export function isReadAsRecord(context: SourceContext, call: RedisCall): boolean {
  if (call.node.typeArguments?.some((type) => isRecordType(context, type))) return true;
  if (call.key && recordShapes(context).get(shapeId(call.key.parts))) return true;
  if (call.batch) return false;

  const { expression, binding } = replyOf(call.node);
  const callback = call.node.arguments.at(-1);
  const name = binding ?? (callback && isFunction(callback) ? callback.parameters[1]?.name : amongPromises(expression));
  return isRecordUse(context, expression, 0) || (name !== undefined && isRecordName(context, name, 0));
}

/** The `user` of `const [user] = await Promise.all([expression])`. */
function amongPromises(expression: ts.Expression): ts.BindingName | undefined {
  const { parent: promises } = expression;
  if (!ts.isArrayLiteralExpression(promises) || calleeName(promises.parent) !== 'Promise.all') return undefined;
  const { binding } = replyOf(promises.parent as ts.CallExpression);
  const element =
    binding && ts.isArrayBindingPattern(binding) && binding.elements[promises.elements.indexOf(expression)];
  return element && ts.isBindingElement(element) ? element.name : undefined;
}

function isRecordName(context: SourceContext, name: ts.BindingName, hops: number): boolean {
  if (ts.isObjectBindingPattern(name))
    return name.elements.some(({ propertyName }) => !propertyName || !ts.isComputedPropertyName(propertyName));
  if (isRecordType(context, annotationOf(name.parent))) return true;
  return hops < MAX_HOPS && usesOf(name).some((use) => isRecordUse(context, use, hops + 1));
}

function isRecordUse(context: SourceContext, use: ts.Expression, hops: number): boolean {
  const outer = wrapped(use);
  const { parent } = outer;
  if (ts.isAssertionExpression(outer) && isRecordType(context, outer.type)) return true;
  if (
    ts.isParenthesizedExpression(outer) &&
    ts.isAssertionExpression(outer.expression) &&
    isRecordType(context, outer.expression.type)
  )
    return true;
  if (isAccess(parent)) return parent.expression === outer && isNamedField(context, parent);
  if (ts.isVariableDeclaration(parent)) return isRecordName(context, parent.name, hops);
  const isChoice = ts.isConditionalExpression(parent)
    ? parent.condition !== outer
    : ts.isBinaryExpression(parent) && /^(?:\?\?|\|\|)$/.test(parent.operatorToken.getText());
  if (isChoice) return isRecordUse(context, parent as ts.Expression, hops);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent))
    return isRecordType(context, enclosingFunction(outer)?.type);
  if (!ts.isCallExpression(parent)) return false;

  // A schema names the fields.
  if (/^(?:safeParse|parse)(?:Async)?$/.test(methodCall(parent)?.name ?? '') && calleeName(parent) !== 'JSON.parse')
    return true;
  return context.usage.resolver.valueOf(parent.expression).some((callee) => {
    const parameter = callee.kind === 'function' && callee.node.parameters[parent.arguments.indexOf(outer)];
    return parameter && isRecordName(context, parameter.name, hops);
  });
}

function isNamedField(
  { usage }: SourceContext,
  access: ts.PropertyAccessExpression | ts.ElementAccessExpression,
): boolean {
  const name = ts.isElementAccessExpression(access)
    ? textOf(usage.evaluator.evaluate(access.argumentExpression))
    : accessedName(access);
  return name !== undefined && !NO_FIELD.test(name);
}

/** A type that lists its fields, unlike `Record<string, string>`. */
function isRecordType(context: SourceContext, type: ts.TypeNode | undefined, hops = 0): boolean {
  if (!type || hops > MAX_HOPS) return false;
  const isRecord = (inner: ts.TypeNode | undefined): boolean => isRecordType(context, inner, hops + 1);
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) return type.types.some(isRecord);
  if (ts.isTypeLiteralNode(type)) return type.members.some(ts.isPropertySignature);
  if (!ts.isTypeReferenceNode(type)) return false;
  const name = type.typeName.getText();
  const [argument] = type.typeArguments ?? [];
  if (/^(?:Promise|Partial|Readonly)$/.test(name)) return isRecord(argument);
  if (name === 'Record') return argument !== undefined && /^(?:keyof |['"])/.test(argument.getText());
  const declared = ts.isIdentifier(type.typeName)
    ? lookUp(name, type, 'type').flatMap((node) => followAlias(context.usage.resolver, node))
    : [];
  return declared.some((target) => {
    if (target.kind !== 'declaration') return false;
    const { node } = target;
    if (ts.isTypeAliasDeclaration(node)) return isRecord(node.type) || /\binfer</.test(node.type.getText());
    return (
      ts.isClassDeclaration(node) || (ts.isInterfaceDeclaration(node) && node.members.some(ts.isPropertySignature))
    );
  });
}

/** For each kind of key that the file writes fields to, whether it names all of them. */
const recordShapes = perAnalysis((context) => {
  const shapes = new Map<string | undefined, boolean>();
  for (const call of context.calls) {
    const shape = FIELD_WRITES.has(call.command) && call.key ? shapeId(call.key.parts) : undefined;
    if (shape !== undefined) shapes.set(shape, shapes.get(shape) !== false && namesItsFields(context, call));
  }
  return shapes;
});

function namesItsFields(context: SourceContext, { args: [, fields] }: RedisCall): boolean {
  if (!fields || fields.isSpread) return false;
  const { value } = fields;
  if (value.kind === 'object') return !value.open;
  const declaration = declarationBehind(context.usage.resolver, unwrap(fields.node));
  return textOf(value) !== undefined || isRecordType(context, declaration && annotationOf(declaration));
}
