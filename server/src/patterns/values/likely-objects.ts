import { ts } from 'ts-morph';
import type { SourceContext } from '../../model/context';
import { primitivesOf } from '../../resolve/declared-types';
import { may } from '../../resolve/resolved';
import { methodCall, perNode, unwrap, wrapped } from '../../syntax/nodes';
import { isReassigned, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { RECORD_FIELD } from '../vocabulary/data-names';

/** Methods that give parsed JSON or a database record, whose types are in packages that are not read. */
const GIVES_RECORD = /^(?:json|findUnique\w*|findFirst\w*|findMany|findOne\w*|findById|findByPk|findAll)$/;
/** Objects, unless a parser for text or raw bytes is in use. */
const REQUEST_PART = /^req\.(?:body|query|params|session)$/;

/** What suggests that a value of unknown type is an object. */
export function signOfObject(context: SourceContext, node: ts.Expression): 'loaded' | 'parsed' | 'read' | undefined {
  if (isLoadedRecord(context, node) && !primitivesOf(context.usage.resolver, unwrap(node))) return 'loaded';
  if (REQUEST_PART.test(context.usage.evaluator.definition(node).getText())) return 'parsed';
  const name = unwrap(node);
  const variable = variableOf(name);
  const isRecord = variable && isReadAsRecord(variable) && !primitivesOf(context.usage.resolver, name);
  return isRecord ? 'read' : undefined;
}

function isLoadedRecord({ usage, index }: SourceContext, node: ts.Expression): boolean {
  const loaded = usage.evaluator.definition(node);
  if (!ts.isAwaitExpression(loaded)) return false;
  const call = unwrap(loaded.expression);
  const command = index.at(call)?.command;
  if (command) return command === 'HGETALL';
  if (!ts.isCallExpression(call) || !GIVES_RECORD.test(methodCall(call)?.name ?? '')) return false;
  return !may(usage.resolver.valueOf(call.expression), ({ kind }) => kind === 'function');
}

/** A variable or a parameter of which the code reads `id` or the like. A class may have a text form of its own. */
const isReadAsRecord = perNode((variable: ts.Node): boolean => {
  const { initializer, type } = variable as Partial<ts.VariableDeclaration>;
  const isTyped = type !== undefined && type.kind !== ts.SyntaxKind.AnyKeyword;
  if (isTyped || isReassigned(variable) || (initializer && ts.isNewExpression(initializer))) return false;
  return referencesTo(variable).some((use) => {
    const { parent } = wrapped(use);
    return ts.isPropertyAccessExpression(parent) && RECORD_FIELD.test(parent.name.text);
  });
});
