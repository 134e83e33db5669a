import { ts } from 'ts-morph';
import {
  type Access,
  accessedName,
  addTo,
  perName,
  declaredName,
  isAccess,
  isAssignment,
  nodesOf,
  perNode,
  wrapped,
} from './nodes';
import { lookUp } from './scopes';

export type Assignment = ts.AssignmentExpression<ts.AssignmentOperatorToken>;

/** Every identifier in the file with this text, whatever it refers to. */
export function identifiersNamed(file: ts.SourceFile, name: string): ts.MemberName[] {
  return nodesOf(file).names.get(name) ?? [];
}

// All uses of a name are sorted out at once, so that a thousand functions with a `key` each stay linear.
const usesByDeclaration = perName((file, name) => {
  const uses = new Map<ts.Node, ts.Identifier[]>();
  for (const identifier of identifiersNamed(file, name).filter(isReference)) {
    for (const declaration of lookUp(name, identifier)) addTo(uses, declaration, identifier);
  }
  return uses;
});

/** The uses of a variable, parameter, function or import in its own file, in source order. */
export function referencesTo(declaration: ts.Node): ts.Identifier[] {
  const name = declaredName(declaration);
  return name === undefined ? [] : (usesByDeclaration(declaration.getSourceFile(), name).get(declaration) ?? []);
}

/** Every `something.name` in the file. */
export const accessesNamed = perName((file, name): Access[] =>
  identifiersNamed(file, name).flatMap((identifier) => {
    const { parent } = identifier;
    return isAccess(parent) && accessedName(parent) === name && parent.expression !== identifier ? [parent] : [];
  }),
);

/** Those that are assigned to. */
export const assignedAccesses = perName((file, name) => accessesNamed(file, name).filter(assignmentTo));

/** The assignment that has `target` on its left. */
export function assignmentTo(target: ts.Expression): Assignment | undefined {
  const outer = wrapped(target);
  return isAssignment(outer.parent) && outer.parent.left === outer ? outer.parent : undefined;
}

/** Whether this use changes its target: by assignment, destructuring, a loop, `++`, `--` or `delete`. */
export function isWrite(target: ts.Expression): boolean {
  const outer = wrapped(target);
  const { parent } = outer;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  }
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === outer;
  if (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent)) return isWrite(parent);
  if (ts.isObjectLiteralElement(parent) && ts.isObjectLiteralExpression(parent.parent)) return isWrite(parent.parent);
  return ts.isDeleteExpression(parent) || assignmentTo(outer) !== undefined;
}

export function isConstant(declaration: ts.Node): boolean {
  return (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Constant) !== 0;
}

export const isReassigned = perNode(
  (declaration: ts.Node): boolean => !isConstant(declaration) && referencesTo(declaration).some(isWrite),
);

function isReference(identifier: ts.MemberName): identifier is ts.Identifier {
  const { parent } = identifier;
  if (!ts.isIdentifier(identifier)) return false;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent)) return (parent.propertyName ?? parent.name) === identifier;
  if (ts.isQualifiedName(parent)) return parent.left === identifier;
  const { name, propertyName, label } = parent as { name?: ts.Node; propertyName?: ts.Node; label?: ts.Node };
  return name !== identifier && propertyName !== identifier && label !== identifier;
}

/** Every name that occurs in the file. */
export function namesIn(file: ts.SourceFile): Iterable<string> {
  return nodesOf(file).names.keys();
}
