import { ts } from 'ts-morph';
import { destinationOf } from '../../flow/destinations';
import { isTested } from '../../flow/guards';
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
import { declarationOf } from '../../syntax/scopes';

const GIVES_ITSELF = /^(?:on|once|addListener|setMaxListeners|connect)$/;
const EITHER_SIDE = new Set([ts.SyntaxKind.BarBarToken, ts.SyntaxKind.QuestionQuestionToken]);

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
export const usesOfClient = perNode((made: ts.Expression): ClientUses => new Trail(made).uses);

/** Whether code that this file does not show may get hold of the client. */
export function escapes({ passes, isReturned, isExported }: ClientUses): boolean {
  return passes.length > 0 || isReturned || isExported;
}

class Trail {
  readonly uses: ClientUses = { methods: [], passes: [], stores: [], isReturned: false, isExported: false };
  private readonly reached = new Set<ts.Expression>();
  private readonly helpers = new Set<ts.Node | undefined>();

  constructor(private readonly made: ts.Expression) {
    // A set's iterator also visits what is added on the way.
    for (const expression of this.reached.add(made)) this.step(wrapped(expression));
  }

  private step(node: ts.Expression): void {
    const { parent } = node;
    if (isTested(node) || ts.isExpressionStatement(parent) || ts.isTypeQueryNode(parent)) return;
    if (isAccess(parent)) this.member(parent);
    else if (ts.isAwaitExpression(parent) || ts.isConditionalExpression(parent)) this.reached.add(parent);
    else if (ts.isVariableDeclaration(parent)) this.variable(parent);
    else if (ts.isPropertyDeclaration(parent)) this.field(parent, `this.${parent.name.getText()}`);
    else if (ts.isBinaryExpression(parent)) this.operand(node, parent);
    else if (ts.isExportAssignment(parent) || ts.isExportSpecifier(parent)) this.uses.isExported = true;
    else if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) this.result(node);
    else if (!ts.isVoidExpression(parent) && !this.argument(node)) this.uses.passes.push(node);
  }

  private result(node: ts.Expression): void {
    const fn = enclosingFunction(node);
    if (fn && ts.isCallExpression(fn.parent) && methodCall(fn.parent)?.name === 'then') this.reached.add(fn.parent);
    else if (this.helpers.has(fn)) this.uses.passes.push(node);
    else if (fn === enclosingFunction(this.made)) this.uses.isReturned = true;
    else this.uses.isExported = true;
  }

  private member(access: Access): void {
    const call = wrapped(access).parent;
    const method = methodCall(call);
    if (!method || !ts.isCallExpression(call) || call.expression !== wrapped(access)) return;
    this.uses.methods.push({ name: method.name, node: call });
    if (GIVES_ITSELF.test(method.name) || /^(?:catch|finally)$/.test(method.name)) this.reached.add(call);
    if (method.name !== 'connect') return;
    const { binding, isAwaited } = destinationOf(call);
    if (binding && !isAwaited) this.variable(binding.parent);
  }

  private operand(node: ts.Expression, parent: ts.BinaryExpression): void {
    if (!isAssignment(parent)) {
      const isAnd = parent.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
      if (EITHER_SIDE.has(parent.operatorToken.kind) || (isAnd && parent.right === node)) this.reached.add(parent);
      return;
    }
    if (parent.right !== node) return;
    this.reached.add(parent);
    const declaration = ts.isIdentifier(parent.left) ? declarationOf(parent.left) : undefined;
    if (!declaration) return this.field(parent, memberText(parent.left));
    const maker = enclosingFunction(this.made);
    if (maker && !contains(maker, declaration)) this.uses.stores.push(parent);
    this.variable(declaration);
  }

  private variable(declaration: ts.Node): void {
    const isVariable = ts.isVariableDeclaration(declaration);
    if (isVariable && hasModifier(declaration.parent.parent, ts.SyntaxKind.ExportKeyword)) this.uses.isExported = true;
    for (const use of referencesTo(declaration)) if (!isWrite(use)) this.reached.add(use);
  }

  private field(store: ts.Node, text: string): void {
    this.uses.stores.push(store);
    const owner = (text.startsWith('this.') && ts.findAncestor(store, ts.isClassLike)) || store.getSourceFile();
    const declaration = ts.isClassLike(owner) && owner.members.find(({ name }) => `this.${name?.getText()}` === text);
    const isPrivate =
      text.startsWith('this.#') || (declaration && hasModifier(declaration, ts.SyntaxKind.PrivateKeyword));
    if (!isPrivate) this.uses.isExported = true;
    for (const read of memberReadsIn(owner).get(text) ?? []) this.reached.add(read);
  }

  /** Goes on into a function that the file declares. False when the callee is anything else. */
  private argument(node: ts.Expression): boolean {
    const call = node.parent;
    if (!ts.isCallExpression(call) || !ts.isIdentifier(call.expression)) return false;
    const helper = declarationOf(call.expression);
    if (!helper || !ts.isFunctionDeclaration(helper) || !helper.body) return false;
    const parameter = helper.parameters[call.arguments.indexOf(node)];
    if (!parameter || parameter.dotDotDotToken || !ts.isIdentifier(parameter.name)) return false;
    this.helpers.add(helper);
    this.variable(parameter);
    return true;
  }
}

const memberReadsIn = perNode((owner: ts.Node): Map<string, Access[]> => {
  const reads = new Map<string, Access[]>();
  for (const access of findAll(owner, isAccess)) {
    // The links of a call chain hold nothing, and their text is long.
    if (ts.isCallExpression(access.expression) || isWrite(access)) continue;
    const text = memberText(access);
    const known = reads.get(text);
    if (known) known.push(access);
    else reads.set(text, [access]);
  }
  return reads;
});

/** The same for `this.redis`, `this?.redis` and, inside the class, `Cache.redis`. */
function memberText(node: ts.Expression): string {
  if (!isAccess(node)) return node.getText();
  const owner = node.expression.getText();
  const isOwnClass = ts.isIdentifier(node.expression) && ts.findAncestor(node, ts.isClassLike)?.name?.text === owner;
  return `${isOwnClass ? 'this' : owner}.${accessedName(node) ?? '[]'}`;
}
