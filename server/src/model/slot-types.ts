import { ts } from 'ts-morph';
import { calleesOf } from '../resolve/callees';
import { typeDeclaration } from '../resolve/declaration-lookup';
import type { Resolver } from '../resolve/resolved';
import { annotationOf } from '../resolve/types';
import { declaredName } from '../syntax/nodes';
import type { TtlSlot } from './operation';

/** Whether a call still compiles with any number in a slot, going by the signature that the caller sees. */
export function takesNumber(resolver: Resolver, call: ts.CallExpression, { position, property }: TtlSlot): boolean {
  return calleesOf(resolver, call).some(({ parameters }) => {
    const parameter = parameters[position];
    const type = parameter && definitionOf(resolver, annotationOf(parameter));
    if (!type) return parameter !== undefined;
    if (property === undefined) return isAnyNumber(type);
    const members = membersOf(resolver, type);
    const isGiven = position < call.arguments.length;
    if (!members) return isGiven || /^(?:any|Partial<.*)$/.test(type.getText());
    const own = members.find((member) => declaredName(member) === property);
    const ownType = own && definitionOf(resolver, annotationOf(own));
    const needsMore = members.some((member) => member !== own && !member.questionToken);
    return (isGiven || !needsMore) && (!ownType || isAnyNumber(ownType));
  });
}

/** Not an enum, and not a choice among some numbers. */
function isAnyNumber(type: ts.TypeNode): boolean {
  return /\b(?:number|any|unknown)\b/.test(type.getText());
}

function definitionOf(resolver: Resolver, type: ts.TypeNode | undefined): ts.TypeNode | undefined {
  const alias = declarationNamed(resolver, type);
  return alias && ts.isTypeAliasDeclaration(alias) ? alias.type : type;
}

function membersOf(resolver: Resolver, type: ts.TypeNode): readonly ts.TypeElement[] | undefined {
  if (ts.isUnionTypeNode(type)) return type.types.map((part) => membersOf(resolver, part)).find(Boolean);
  if (ts.isTypeLiteralNode(type)) return type.members;
  const declaration = declarationNamed(resolver, type);
  return declaration && ts.isInterfaceDeclaration(declaration) ? declaration.members : undefined;
}

function declarationNamed(resolver: Resolver, type: ts.TypeNode | undefined): ts.Node | undefined {
  const name = type && ts.isTypeReferenceNode(type) ? type.typeName : undefined;
  return name && ts.isIdentifier(name) ? typeDeclaration(resolver, name) : undefined;
}
