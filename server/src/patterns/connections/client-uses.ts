import { ts } from 'ts-morph';
import { destinationOf } from '../../flow/destinations';
import { isTested } from '../../flow/guards';
import { stepForward } from '../../flow/step-forward';
import { isExportsObject } from '../../resolve/exports';
import {
  type Access,
  accessedName,
  contains,
  enclosingFunction,
  findAll,
  hasModifier,
  isAccess,
  isAssignment,
  methodCall,
  perNode,
  wrapped,
} from '../../syntax/nodes';
import { isWrite, referencesTo } from '../../syntax/references';
import { isExported, variableOf } from '../../syntax/variables';
import { groupBy } from '../lookups';

const GIVES_ITSELF = /^(?:on|once|addListener|setMaxListeners|connect|catch|finally)$/;

/** What one file does with a client, from the expression that makes it. */
export interface ClientUses {
  /** The methods that are called on it. */
  methods: { name: string; node: ts.CallExpression }[];
  /** Where it is handed to code that is not followed: as an argument, or inside an object or an array. */
  passes: ts.Node[];
  /** The assignments and fields that keep it beyond the function that makes it. */
  stores: ts.Node[];
  isReturned: boolean;
  /** Exported, kept in a member that other files can read, or given out by an accessor function. */
  isExported: boolean;
}

/** Follows a new client through variables, members, chained calls and the file's own functions. */
export const usesOfClient = perNode((made: ts.Expression): ClientUses => {
  const uses: ClientUses = { methods: [], passes: [], stores: [], isReturned: false, isExported: false };
  const maker = enclosingFunction(made);
  const reached = new Set([made]);
  const variables = new Set<ts.Node>();
  const helpers = new Set<ts.Node | undefined>();

  function follow(place: ts.Expression): void {
    const { parent } = place;
    const step = stepForward(place);
    if (isTested(place) || step.kind === 'dropped' || ts.isTypeQueryNode(parent)) return;
    if (step.kind === 'awaited' || step.kind === 'chosen') reached.add(step.node);
    else if (step.kind === 'accessed') followMethod(wrapped(step.node));
    else if (step.kind === 'assigned') followAssignment(step.node, step.target);
    else if (step.kind === 'returned') followReturn(place, step.node);
    else if (ts.isExportAssignment(parent) || ts.isExportSpecifier(parent)) uses.isExported = true;
    else if (step.kind === 'passed') followArgument(place, step.node.expression, step.index);
    else if (!ts.isBinaryExpression(parent) && !isAccess(parent)) uses.passes.push(place);
  }

  function followMethod(callee: ts.Expression): void {
    const call = callee.parent;
    const name = methodCall(call)?.name;
    if (name === undefined || !ts.isCallExpression(call) || call.expression !== callee) return;
    uses.methods.push({ name, node: call });
    if (GIVES_ITSELF.test(name)) reached.add(call);
    const connected = name === 'connect' ? destinationOf(call) : undefined;
    if (connected?.binding && !connected.isAwaited) followVariable(connected.binding.parent);
  }

  function followAssignment(node: ts.Node, target: ts.Node): void {
    if (ts.isPropertyDeclaration(node)) return followField(node, `this.${target.getText()}`);
    if (!ts.isBinaryExpression(node)) return followVariable(node);
    reached.add(node);
    const declaration = variableOf(target);
    if (!declaration) return followField(node, memberText(node.left));
    if (maker && !contains(maker, declaration)) uses.stores.push(node);
    followVariable(declaration);
  }

  function followReturn(place: ts.Expression, fn: ts.Node | undefined): void {
    if (fn && ts.isCallExpression(fn.parent) && methodCall(fn.parent)?.name === 'then') reached.add(fn.parent);
    else if (helpers.has(fn)) uses.passes.push(place);
    else uses[fn === maker ? 'isReturned' : 'isExported'] = true;
  }

  /** Only a function that the file declares is entered. */
  function followArgument(place: ts.Expression, callee: ts.Expression, index: number): void {
    const helper = variableOf(callee, ts.isFunctionDeclaration);
    const parameter = helper?.body && helper.parameters[index];
    if (!parameter || parameter.dotDotDotToken || !ts.isIdentifier(parameter.name)) return void uses.passes.push(place);
    helpers.add(helper);
    followVariable(parameter);
  }

  function followVariable(declaration: ts.Node): void {
    if (variables.has(declaration)) return;
    variables.add(declaration);
    if (ts.isVariableDeclaration(declaration) && isExported(declaration)) uses.isExported = true;
    for (const use of referencesTo(declaration)) if (!isWrite(use)) reached.add(use);
  }

  function followField(store: ts.Node, text: string): void {
    uses.stores.push(store);
    const owner = (text.startsWith('this.') && ts.findAncestor(store, ts.isClassLike)) || store.getSourceFile();
    const declaration = ts.isClassLike(owner) && owner.members.find(({ name }) => `this.${name?.getText()}` === text);
    const isPrivate =
      text.startsWith('this.#') || (declaration && hasModifier(declaration, ts.SyntaxKind.PrivateKeyword));
    if (!isPrivate) uses.isExported = true;
    for (const read of memberReadsIn(owner).get(text) ?? []) reached.add(read);
  }

  // A set's iterator also visits what is added on the way.
  for (const expression of reached) follow(wrapped(expression));
  return uses;
});

/** Whether code that this file does not show may get hold of the client. */
export function escapes({ passes, isReturned, isExported }: ClientUses): boolean {
  return passes.length > 0 || isReturned || isExported;
}

/** Whether a pass only puts the client in `module.exports = { ... }`. */
export function isExportedBy(pass: ts.Node): boolean {
  const taker = takerOf(pass);
  return taker !== undefined && isAssignment(taker) && isExportsObject(taker.left);
}

/** What a pass hands the client to, by itself or inside an object. */
export function takerOf(pass: ts.Node): ts.Node | undefined {
  return ts.findAncestor(
    pass.parent,
    (node) => !ts.isObjectLiteralExpression(node) && !ts.isObjectLiteralElement(node),
  );
}

const memberReadsIn = perNode((owner: ts.Node): Map<string, Access[]> => {
  // The links of a call chain hold nothing, and their text is long.
  const reads = findAll(owner, isAccess).filter((each) => !ts.isCallExpression(each.expression) && !isWrite(each));
  return groupBy(reads, (read) => [memberText(read)]);
});

/** The same for `this.redis`, `this?.redis` and, inside the class, `Cache.redis`. */
function memberText(node: ts.Expression): string {
  if (!isAccess(node)) return node.getText();
  const owner = node.expression.getText();
  const isOwnClass = ts.isIdentifier(node.expression) && ts.findAncestor(node, ts.isClassLike)?.name?.text === owner;
  return `${isOwnClass ? 'this' : owner}.${accessedName(node) ?? '[]'}`;
}
