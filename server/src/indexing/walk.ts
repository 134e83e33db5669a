import { ts } from 'ts-morph';
import { commandOfMethod } from '../commands/methods';
import { callOf, callTaking, stepForward } from '../flow/step-forward';
import { calleesOf, hasBody } from '../resolve/callees';
import { boundName } from '../resolve/declarations';
import { contractsOf } from '../resolve/implementations';
import { isKnown, type Resolver } from '../resolve/resolved';
import { isStandIn } from '../resolve/stand-ins';
import { annotationOf } from '../resolve/types';
import { importsIn } from '../syntax/imports';
import { LIST_METHODS } from '../syntax/list-methods';
import {
  accessedName,
  calledName,
  declaredName,
  findAll,
  type Invocation,
  isAccess,
  isAssignment,
  isFunction,
  isInvocation,
  methodCall,
  nodesOf,
  perNode,
  positionOf,
  unwrap,
  wrapped,
} from '../syntax/nodes';
import { accessesNamed, identifiersNamed, referencesTo } from '../syntax/references';
import { namedParts } from '../syntax/scopes';
import { hasSlot, nodeAt, slotOf } from '../syntax/slots';
import { useOf, variableOf } from '../syntax/variables';
import { resolveModule } from '../workspace/modules';
import { type Holder, holdersBehind, holdersOf, namesOf, passesOn } from './holders';
import type { Judge } from './judge';
import { CLIENT, type Link, type Sought } from './link';

const BUILT_INS = [Array, Map, Promise, Function].map(({ prototype }) => prototype);

/**
 * Follows a sought value forward through one file, and gives the links by which it may leave. It follows what holds the
 * value, and never what holds that in turn: a file that uses the value has to name its nearest holder.
 */
export class Walk {
  readonly links: Link[] = [];
  /** The calls of a function that is sought, and those that are made on a client. */
  readonly calls = new Map<Invocation, Sought>();
  /** The expressions that it has come through. */
  readonly passed = new Set<ts.Node>();
  /** The classes that extend what is sought. */
  readonly subclasses: ts.ClassLikeDeclaration[] = [];
  /** Whether a client itself has come into the file. */
  hasClient = false;
  private readonly pending: (() => void)[] = [];
  private readonly seen = new Map<string, Set<ts.Node>>();
  private readonly resolver: Resolver;

  constructor(
    private readonly file: ts.SourceFile,
    private readonly judge: Judge,
    /** A function that is passed to another is called there with arguments that no caller chose. */
    private readonly followsCallbacks = true,
  ) {
    this.resolver = judge.resolvers[0];
  }

  /** Follows what comes in by a link. */
  from(link: Link): this {
    const { sought } = link;
    // An owner may reach its uses in a file by ways that only the types show.
    const { origin, member } = sought;
    if (member !== undefined) this.followMember(member, { origin }, isCommon(member) ? this.judge.near : this.judge);
    if (link.kind === 'member') this.followMember(link.name, sought);
    else if (link.kind === 'export') this.followImports(link.file, link.name, sought);
    else {
      const node = nodeAt(this.file, link.slot);
      if (node) this.declare(node, sought);
    }
    return this.finish();
  }

  /** Follows some expressions, imports or variables. */
  fromNodes(nodes: ts.Node[], sought: Sought): this {
    for (const node of nodes) this.imported(node, sought);
    return this.finish();
  }

  private finish(): this {
    for (const work of this.pending) work();
    this.pending.length = 0;
    return this;
  }

  private once(role: string, node: ts.Node, { origin, member }: Sought, work: () => void): void {
    const key = `${role} ${origin === CLIENT} ${member}`;
    const seen = this.seen.get(key) ?? new Set();
    if (seen.has(node)) return;
    this.seen.set(key, seen.add(node));
    this.pending.push(work);
  }

  private followImports(exporter: string, name: string, sought: Sought): void {
    for (const { specifier, bindings, passedOn } of importsIn(this.file)) {
      if (resolveModule(this.resolver.project, this.file.fileName, specifier) !== exporter) continue;
      if (passedOn) this.export(name, sought);
      for (const binding of bindings) {
        const isWhole = binding.name === '*' || binding.name === 'default';
        if (binding.name === name || (isWhole && name === 'default')) this.imported(binding.node, sought);
        else if (isWhole && sought.member === undefined) this.imported(binding.node, { ...sought, member: name });
        else if (isWhole) this.links.push({ kind: 'member', name, sought });
      }
    }
  }

  private imported(node: ts.Node, sought: Sought): void {
    if (ts.isExportSpecifier(node) || ts.isNamespaceExport(node)) this.export(node.name.text, sought);
    else if (ts.isExpression(node) || ts.isImportTypeNode(node)) this.flow(node, sought);
    else this.declare(node, sought);
  }

  /** Follows each use of a member of this name that proves to be the one. */
  private followMember(name: string, sought: Sought, judge = this.judge): void {
    for (const access of [
      ...accessesNamed(this.file, name),
      ...quotedAccessesIn(this.file).filter((each) => accessedName(each) === name),
    ]) {
      // Proving a member reads every file that assigns one of that name, and an assignment is no use of it.
      if (isOverwritten(access)) continue;
      // Only a client, and a call, are worth following to the callers that pass their owner.
      const isTelling = sought.origin === CLIENT || isCalledWith(access, sought.member);
      if ((isTelling ? judge : judge.near).carries(access, sought)) this.flow(access, sought);
    }
    for (const { parent } of identifiersNamed(this.file, name)) {
      if (ts.isBindingElement(parent) && boundName(parent) === name) this.declareIfCarrier(parent, sought);
    }
  }

  private flow(node: ts.Node, sought: Sought): void {
    this.once('flow', node, sought, () => this.step(node, sought));
  }

  private step(node: ts.Node, sought: Sought): void {
    const { parent } = node;
    this.passed.add(node);
    this.hasClient ||= isClient(sought);
    // As in `types.Client` and `import('./types').Client`.
    if (ts.isQualifiedName(parent) && parent.right.text === sought.member) this.flow(parent, { origin: sought.origin });
    if (ts.isImportTypeNode(node) && sought.member !== undefined && node.qualifier?.getText() === sought.member)
      this.flow(node, { origin: sought.origin });
    if (isAccess(parent)) {
      if (parent.expression !== node) return;
      const name = accessedName(parent);
      if (name !== undefined && name === sought.member) this.flow(parent, { origin: sought.origin });
      if (isClient(sought) || name === undefined || name === 'default' || isBuiltIn(name)) this.flow(parent, sought);
    } else if (isInvocation(parent) && parent.expression === node) this.called(parent, sought);
    else if (isInvocation(parent) && !ts.isTypeNode(node)) this.given(parent, node as ts.Expression, sought);
    else if (isInvocation(parent) || passesOn(parent, node)) this.flow(parent, sought);
    else {
      const holders = holdersOf(node);
      // A type such as `Result<Cache>` has it in a member that no declaration names.
      const parts = ts.isTypeNode(node) ? [node, ...findAll(node, ts.isTypeReferenceNode)] : [node];
      if (holders.length === 0 || !parts.some((part) => this.judge.carries(part, sought))) return;
      if (ts.isHeritageClause(parent) && ts.isClassLike(parent.parent)) this.subclasses.push(parent.parent);
      for (const holder of holders) this.hold(holder, sought);
    }
  }

  private called(call: Invocation, sought: Sought): void {
    const isOrigin =
      sought.member === undefined && sought.origin !== CLIENT && this.judge.isOrigin(call.expression, sought);
    if (isOrigin || isClient(sought)) this.calls.set(call, sought);
    if (!isOrigin) this.flow(call, sought);
    // As in `connect().then((client) => ...)` and `withClient((client) => ...)`.
    for (const { parameters } of (call.arguments as readonly ts.Node[] | undefined)?.filter(isFunction) ?? []) {
      for (const parameter of parameters) {
        if (!isOrigin) this.declareIfCarrier(parameter, sought);
        else if (this.followsCallbacks) this.declareIfCarrier(parameter, { origin: CLIENT });
      }
    }
  }

  private given(call: Invocation, argument: ts.Expression, sought: Sought): void {
    if (!this.judge.carries(argument, sought)) return;
    this.flow(call, sought);
    const method = methodCall(call);
    if (method && LIST_METHODS.change.includes(method.name))
      for (const holder of holdersBehind(unwrap(method.receiver))) this.hold(holder, sought);
    const taker = variableOf(call.expression, ts.isParameter)?.parent;
    if (taker && ts.isNewExpression(taker.parent) && calledName(taker.parent) === 'Promise')
      this.flow(taker.parent, sought);
    else if (taker && sought.origin === CLIENT && isFunction(taker) && !callTaking(taker))
      this.links.push({ kind: 'declaration', slot: slotOf(taker), sought: { origin: slotOf(taker) } });
    else if (taker && sought.member !== undefined) this.givenToCallbacks(call, argument, sought);

    if (!this.followsCallbacks && sought.member === undefined) return;
    const position = call.arguments?.indexOf(argument);
    for (const fn of calleesOf(this.resolver, call).filter(hasBody)) {
      const parameter = fn.parameters.find((each) => positionOf(each) === position);
      const annotation = parameter && annotationOf(parameter);
      const type = annotation ? this.resolver.typeOf(annotation) : [];
      if (!parameter || (isKnown(type) && !(isClient(sought) && isStandIn(this.resolver, type)))) continue;
      this.leave({ kind: 'declaration', slot: slotOf(parameter), sought });
    }
  }

  /** As in `withCache((cache) => ...)`, from the call that `withCache` makes of its parameter. */
  private givenToCallbacks(call: Invocation, argument: ts.Expression, sought: Sought): void {
    const callback = variableOf(call.expression, ts.isParameter);
    if (!callback) return;
    for (const outer of this.resolver.outside?.callsOf(callback.parent) ?? []) {
      const fn = outer.arguments?.[positionOf(callback)];
      const parameter = fn && isFunction(fn) ? fn.parameters[call.arguments?.indexOf(argument) ?? -1] : undefined;
      if (parameter) this.leave({ kind: 'declaration', slot: slotOf(parameter), sought });
    }
  }

  private hold(holder: Holder, sought: Sought): void {
    if (holder.kind === 'export') this.export(holder.name, sought);
    else if (holder.kind === 'member') this.holdMember(holder, sought);
    else this.declare(holder.node, sought);
  }

  private declareIfCarrier(node: ts.ParameterDeclaration | ts.BindingElement, sought: Sought): void {
    if (!ts.isIdentifier(node.name) || this.judge.carries(node, sought)) this.declare(node, sought);
  }

  private declare(node: ts.Node, sought: Sought): void {
    this.once('declare', node, sought, () => this.followDeclaration(node, sought));
  }

  private followDeclaration(node: ts.Node, sought: Sought): void {
    if (ts.isExpression(node) || ts.isTypeNode(node)) this.flow(node, sought);
    for (const holder of namesOf(node)) this.hold(holder, sought);
    const isType =
      ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isTypeParameterDeclaration(node);
    for (const use of isType ? identifiersNamed(this.file, node.name.text) : referencesTo(node)) this.flow(use, sought);
    for (const part of namedParts(node).filter(ts.isBindingElement)) {
      if (part === node) continue;
      const isAnyPart = ts.isArrayBindingPattern(part.parent) || part.dotDotDotToken || boundName(part) === 'default';
      if (isAnyPart || isClient(sought)) this.declareIfCarrier(part, sought);
      if (boundName(part) === sought.member) this.declareIfCarrier(part, { origin: sought.origin });
    }
    if (ts.isClassLike(node) || ts.isObjectLiteralExpression(node))
      for (const self of selvesIn(node)) this.flow(self, sought);
    for (const contract of ts.isClassLike(node) && sought.member ? contractsOf(this.resolver, node) : [])
      this.leave({ kind: 'declaration', slot: slotOf(contract), sought });
  }

  /** A member is sought by its name. Where most files would have that name, its owner is followed in its place. */
  private holdMember({ name, owner, isPrivate }: Holder & { kind: 'member' }, sought: Sought): void {
    const taker = ts.isObjectLiteralExpression(owner) && isInvocation(owner.parent) ? owner.parent : undefined;
    // What a package makes of its options cannot be seen.
    if (taker && this.resolver.near.valueOf(taker.expression).some(({ kind }) => kind === 'external')) return;
    this.once(`.${name}`, this.file, sought, () => {
      if (isPrivate) this.followMember(name, sought);
      else if (sought.member !== undefined) this.leave({ kind: 'member', name, sought });
    });
    if (isPrivate || sought.member !== undefined) return;
    const isAssignedOn = !ts.isClassLike(owner) && !ts.isObjectLiteralExpression(owner) && ts.isExpression(owner);
    const owners = !isCommon(name) ? [] : isAssignedOn ? this.declarationsOf(owner) : [owner];
    const known =
      hasSlot(owner) && !isAssignedOn
        ? { slot: slotOf(owner), name: declaredName(owner) ?? declaredName(owner.parent) }
        : undefined;
    if (owners.length === 0) this.links.push({ kind: 'member', name, sought, owner: known });
    else if (isAssignedOn) for (const holder of holdersBehind(owner)) this.hold(holder, { ...sought, member: name });
    for (const node of owners) {
      const held = { ...sought, member: name };
      if (ts.isSourceFile(node)) this.links.push({ kind: 'export', file: node.fileName, name, sought });
      else if (node.getSourceFile() === this.file) this.declare(node, held);
      else this.links.push({ kind: 'declaration', slot: slotOf(node), sought: held });
    }
  }

  /** The classes, the literals and the modules that an object may be. */
  private declarationsOf(object: ts.Expression): ts.Node[] {
    const resolved = this.resolver.valueOf(object).flatMap((each) => (each.kind === 'passed' ? each.objects : each));
    return resolved.flatMap((each) =>
      each.kind === 'module' ? each.file : each.kind === 'instance' || each.kind === 'static' ? each.node : [],
    );
  }

  private export(name: string, sought: Sought): void {
    this.once(`export ${name}`, this.file, sought, () => {
      this.leave({ kind: 'export', file: this.file.fileName, name, sought });
      // A CommonJS module may read its own exports, also as `this`, or pass them to another.
      const own = identifiersNamed(this.file, 'exports').map(useOf);
      if (name !== 'default' && (sought.member !== undefined || own.length > 0)) this.followMember(name, sought);
      if (name === 'default' || sought.member === undefined)
        for (const each of own) this.flow(each, name === 'default' ? sought : { ...sought, member: name });
    });
  }

  /** Once an owner leaves the file, a member that few files name is the cheaper thing to look for. */
  private leave(link: Link): void {
    const { origin, member, isOwnerSought } = link.sought;
    const keepsOwner = member === undefined || isOwnerSought || isCommon(member);
    this.links.push(keepsOwner ? link : { kind: 'member', name: member, sought: { origin } });
  }
}

function isClient({ origin, member }: Sought): boolean {
  return origin === CLIENT && member === undefined;
}

function isOverwritten(node: ts.Node): boolean {
  const { parent } = node;
  return isAssignment(parent) && parent.left === node && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

const quotedAccessesIn = perNode((file: ts.SourceFile) => nodesOf(file).indexed.filter(accessedName));

/** Whether an expression, or its `member`, is called or given a name. */
function isCalledWith(node: ts.Expression, member: string | undefined): boolean {
  const step = stepForward(wrapped(node));
  if (step.kind === 'accessed') return accessedName(step.node) === (member ?? 'bind');
  return callOf(wrapped(node)) !== undefined || (member !== undefined && step.kind === 'assigned');
}

/** A command's name, or one that the language's own objects have. */
function isCommon(name: string): boolean {
  return isBuiltIn(name) || commandOfMethod(name) !== undefined;
}

function isBuiltIn(name: string): boolean {
  return BUILT_INS.some((prototype) => name in prototype);
}

const selvesIn = perNode((owner: ts.Node) =>
  findAll(
    owner,
    (node): node is ts.Node => node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword,
  ),
);
