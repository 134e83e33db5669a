import { ts } from 'ts-morph';
import { calleeName, findAll, isAccess, unwrap, wrapped } from '../syntax/nodes';
import { referencesTo } from '../syntax/references';
import { isAccessedName, isExported } from '../syntax/variables';
import { fixedValue, soleDeclaration } from './definitions';
import type { Evaluator } from './evaluator';
import type { Resolver } from './resolved';

interface Readers {
  evaluator: Evaluator;
  resolver: Resolver;
}

/** Whether the evaluator's answer rests on the first value of a field, which code out of its sight can change. */
export function restsOnMutableField(readers: Readers, expression: ts.Expression): boolean {
  const pending = new Set<ts.Node>([expression]);
  for (const node of pending) {
    const reads = findAll(node, (inner): inner is ts.Expression => ts.isIdentifier(inner) || isAccess(inner));
    for (const read of reads) {
      if (isAccessedName(read)) continue;
      if (!/^(?:number|string|boolean|null|undefined)$/.test(readers.evaluator.evaluate(read).kind)) continue;
      if (isAccess(read) && isMutable(readers, read.expression)) return true;
      const declaration = soleDeclaration(readers.resolver, read);
      const whole = declaration && ts.isBindingElement(declaration) && fixedValue(declaration.parent.parent);
      if (whole && isMutable(readers, whole)) return true;
      const source = declaration && fixedValue(declaration);
      if (source) pending.add(source);
    }
  }
  return false;
}

/** An object can be changed unless it is frozen, `as const`, or never leaves the file that reads its fields. */
function isMutable(readers: Readers, written: ts.Expression): boolean {
  const isObject = (node: ts.Expression): boolean => /^(?:object|array)$/.test(readers.evaluator.evaluate(node).kind);
  const owner = unwrap(written);
  if (!isObject(owner)) return false;
  if (isAccess(owner) && isObject(owner.expression)) return isMutable(readers, owner.expression);
  const declaration = soleDeclaration(readers.resolver, owner);
  const value = declaration && fixedValue(declaration);
  if (!declaration || !value) return true;
  const isReadonly = ts.isAssertionExpression(value) && ts.isConstTypeReference(value.type);
  if (isReadonly || calleeName(unwrap(value)) === 'Object.freeze') return false;

  const escapes = (use: ts.Expression): boolean => {
    const { parent } = wrapped(use);
    if (!isAccess(parent)) return true;
    return isObject(parent) ? escapes(parent) : readers.evaluator.evaluate(parent).kind === 'function';
  };
  const isOwn = ts.isVariableDeclaration(declaration) && ts.isObjectLiteralExpression(unwrap(value));
  return !isOwn || isExported(declaration) || referencesTo(declaration).some(escapes);
}
