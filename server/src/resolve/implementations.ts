import { ts } from 'ts-morph';
import { declaredName, findAll, type FunctionNode, perNode } from '../syntax/nodes';
import { DEPTH } from '../workspace/memo';
import { hasBody } from './callees';
import { memberOf, type Resolver } from './resolved';

/** The methods, among some files, of the classes that implement an interface's method or extend an abstract one. */
export function implementationsOf(
  resolver: Resolver,
  signature: ts.SignatureDeclaration,
  files: string[],
): FunctionNode[] {
  const member = memberWith(signature);
  const [name, contractName] = [declaredName(member), declaredName(contractOf(signature))];
  if (name === undefined || contractName === undefined) return [];
  return files.flatMap((file) => {
    const tree = resolver.project.tree(file, DEPTH.entered);
    const classes = tree?.text.includes(contractName)
      ? classesIn(tree).filter((node) => contractsOf(resolver, node).includes(member.parent))
      : [];
    const methods = classes.flatMap((node) => memberOf(resolver, [{ kind: 'instance', node }], name));
    return methods.flatMap((method) => (method.kind === 'function' && hasBody(method.node) ? [method.node] : []));
  });
}

function memberWith(signature: ts.SignatureDeclaration): ts.Node {
  return ts.isFunctionTypeNode(signature) ? signature.parent : signature;
}

/** The interface, the alias or the class that declares a method. */
export function contractOf(signature: ts.SignatureDeclaration): ts.Node {
  const { parent } = memberWith(signature);
  return ts.isTypeLiteralNode(parent) ? parent.parent : parent;
}

/** What a class implements or extends. */
export function contractsOf(resolver: Resolver, { heritageClauses }: ts.ClassLikeDeclaration): ts.Node[] {
  return (heritageClauses ?? [])
    .flatMap(({ types }) => types.flatMap((type) => resolver.typeOf(type)))
    .flatMap((contract) => (contract.kind === 'instance' ? [contract.node] : []));
}

const classesIn = perNode((file: ts.SourceFile) => findAll(file, ts.isClassLike));
