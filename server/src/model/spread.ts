import { ts } from 'ts-morph';
import { callableAround, functionName } from '../flow/functions';
import { calleesOf, hasBody } from '../resolve/callees';
import { boundName } from '../resolve/declarations';
import { contractsOf } from '../resolve/implementations';
import { isKnown } from '../resolve/meaning';
import { annotationOf } from '../resolve/types';
import type { StringPart } from '../resolve/value';
import { importsIn } from '../syntax/imports';
import {
  type Access,
  accessedName,
  calledName,
  callsInOrder,
  contains,
  declaredName,
  findAll,
  hasModifier,
  type Invocation,
  isAccess,
  isFunction,
  isInvocation,
  isJavaScript,
  isOwnField,
  perNode,
  positionOf,
} from '../syntax/nodes';
import { assignmentTo, identifiersNamed, namesIn, referencesTo } from '../syntax/references';
import { namedParts } from '../syntax/scopes';
import { useOf, variableOf } from '../syntax/variables';
import { packageName } from '../workspace/versions';
import { SETS_UP_CACHE } from './caches/caches';
import type { Operation } from './operation';
import { givesClient, isStartingPackage } from './carriers';
import { type Holder, holdersBehind, holdersOf, namesOf, passesOn } from './holders';
import { type Distance, type Leads, noOffers } from './leads';
import { dependsOnCaller } from './open-inputs';
import { senderAt } from './senders';
import type { RedisUsage } from './usage';
import type { Wrappers } from './wrappers';

const MAX_DISTANCE = 6;
/** Classes and types that hold one another would, past this, reach the whole of a typed application. */
const MAX_DISTANCE_BY_TYPES = 3;
const NAMES_CLIENT = /[rR]edis|[vV]alkey/;
const GIVES_ITS_ARGUMENT = /^(?:freeze|assign|Proxy|once|memoize)$/;
const GIVES_ITS_OWNER = /^(?:bind|default|then)$/;

/**
 * Follows, within one file, everything that leads to Redis: clients, wrappers and what holds them.
 * On the way it meets the calls of wrappers, and learns what the file offers to others.
 */
export class Spread {
  readonly offers = noOffers();
  /** Whether a client comes into the file, even if nothing is sent through it. */
  hasClient = false;
  /** See `Wrappers.operationsMadeAt`. */
  readonly made = new Map<ts.CallExpression, Operation[]>();
  readonly wrapped = new Map<ts.CallExpression, Operation[] | undefined>();
  private readonly pending: (() => void)[] = [];
  /** A node is followed once as a possible client, and once as the nearest holder. */
  private readonly seen = [new Map<ts.Node | string, Distance>(), new Map<ts.Node | string, Distance>()];

  constructor(
    private readonly usage: RedisUsage,
    private readonly leads: Leads,
    private readonly wrappers: Wrappers,
    own: Operation[],
    private readonly followsWrappers: boolean,
  ) {
    this.start();
    this.offerWrappers(own);
    for (const work of this.pending) work();
  }

  private start(): void {
    const { file } = this.usage;
    for (const { specifier, bindings, passedOn } of importsIn(file)) {
      const exported = this.leads.exportsBehind(specifier);
      const isPackage = isStartingPackage(packageName(this.usage.resolver.project, file.fileName, specifier));
      if (passedOn) for (const [name, distance] of exported ?? []) if (name !== 'default') this.export(name, distance);
      for (const { name, node } of exported || isPackage ? bindings : []) {
        // A module is as near as its nearest export, though it is no client itself.
        const ofWhole = Math.max(1, Math.min(...(exported?.values() ?? [])));
        const distance = exported ? exported.get(name === '*' ? 'default' : name) : 0;
        if (distance !== undefined) this.imported(node, distance);
        if (exported && (name === '*' || name === 'default') && !exported.has('default')) this.imported(node, ofWhole);
      }
    }
    for (const name of namesIn(file)) {
      if (NAMES_CLIENT.test(name)) for (const use of identifiersNamed(file, name)) this.flow(useOf(use), 0);
      const homes = this.leads.member(name);
      if (homes) this.followMember(name, homes);
    }
    for (const { name } of this.usage.scripts.in(file)) if (name) this.offers.assigned.add(name);
    if (this.usage.caches.in(file).length > 0) this.offers.assigned.add(SETS_UP_CACHE);
    const handings = this.leads.handings();
    for (const fn of handings.length > 0 ? findAll(file, isFunction) : []) {
      for (const { position, distance } of handings.filter(({ callee }) => callee === (functionName(fn) ?? ''))) {
        const parameter = fn.parameters.find((each) => positionOf(each) === position);
        if (parameter) this.hold({ kind: 'declaration', node: parameter }, distance);
      }
    }
  }

  private imported(node: ts.Node, distance: Distance): void {
    if (ts.isExportSpecifier(node) || ts.isNamespaceExport(node)) this.export(node.name.text, distance);
    else if (ts.isCallExpression(node) || ts.isImportTypeNode(node)) this.flow(node, distance);
    else this.hold({ kind: 'declaration', node }, distance);
  }

  private offerWrappers(operations: Operation[]): void {
    for (const operation of this.followsWrappers ? operations : []) {
      const node = callableAround(operation.node);
      if (node && !this.seen[1]?.has(node) && dependsOnCaller(operation)) this.hold({ kind: 'declaration', node }, 1);
      for (const owner of classesSettling(operation)) this.hold({ kind: 'declaration', node: owner }, 2);
    }
  }

  private once(subject: ts.Node | string, distance: Distance, work: () => void): void {
    const seen = this.seen[Math.min(distance, 1)];
    if (!seen || distance > MAX_DISTANCE || (seen.get(subject) ?? Infinity) <= distance) return;
    seen.set(subject, distance);
    this.pending.push(work);
  }

  private flow(node: ts.Node, distance: Distance): void {
    this.once(node, distance, () => this.step(node, distance));
  }

  private step(node: ts.Node, distance: Distance): void {
    const { parent } = node;
    if (isAccess(parent)) {
      if (parent.expression === node && (distance === 0 || GIVES_ITS_OWNER.test(accessedName(parent) ?? '')))
        this.flow(parent, distance);
    } else if (isInvocation(parent) && parent.expression === node) {
      if (!ts.isCallExpression(parent) || !this.sendsAt(parent, distance)) this.flow(parent, distance);
      // As in `connect().then((client) => ...)`.
      for (const { parameters } of (parent.arguments as readonly ts.Node[] | undefined)?.filter(isFunction) ?? []) {
        if (!parameters[0]) continue;
        this.hold({ kind: 'declaration', node: parameters[0] }, 0);
        if (calledName(parent) === 'then') this.hold({ kind: 'declaration', node: parameters[0] }, distance);
      }
    } else if (isInvocation(parent) && !ts.isTypeNode(node)) this.passed(parent, node as ts.Expression, distance);
    else if (isInvocation(parent) || passesOn(parent, node)) this.flow(parent, distance);
    else {
      const holders = holdersOf(node);
      const subject = ts.isHeritageClause(parent) ? (node as ts.ExpressionWithTypeArguments).expression : node;
      if (holders.length === 0 || (distance === 0 && !givesClient(this.usage, subject))) return;
      for (const holder of holders) this.hold(holder, ts.isHeritageClause(parent) ? Math.max(distance, 1) : distance);
    }
  }

  /** Whether a call sends commands. Its result is then a reply, which leads nowhere. */
  private sendsAt(node: ts.CallExpression, distance: Distance): boolean {
    const alias = distance === 0 ? this.usage.aliasAt(node) : undefined;
    if (alias) this.offerWrappers(senderAt(this.usage, node)?.(this.usage.evaluator) ?? []);
    if (senderAt(this.usage, node)) return true;
    if (this.followsWrappers && !this.wrapped.has(node)) {
      const operations = this.wrappers.operationsAt(node);
      this.wrapped.set(node, operations);
      if (!operations && distance > 0) this.made.set(node, this.wrappers.operationsMadeAt(node));
      // The name may be this file's own for an import, and other files meet it inside this file's wrappers.
      if (operations && ts.isIdentifier(node.expression)) keepNearest(this.offers.members, calledName(node), 1);
      this.offerWrappers(operations ?? []);
    }
    return this.wrapped.get(node) !== undefined;
  }

  private passed(call: Invocation, argument: ts.Expression, distance: Distance): void {
    if (distance === 0 && !givesClient(this.usage, argument)) return;
    if (distance === 0 || GIVES_ITS_ARGUMENT.test(calledName(call))) this.flow(call, distance);
    const callback = variableOf(call.expression, ts.isParameter);
    if (callback) {
      const { parent: taker } = callback.parent;
      if (ts.isNewExpression(taker) && calledName(taker) === 'Promise') this.flow(taker, distance);
      else this.hold({ kind: 'declaration', node: callback.parent }, 1);
    }
    const position = call.arguments?.indexOf(argument) ?? -1;
    for (const fn of distance < MAX_DISTANCE ? calleesOf(this.usage.resolver, call).filter(hasBody) : []) {
      const parameter = fn.parameters.find((each) => positionOf(each) === position);
      const type = parameter && annotationOf(parameter);
      if (!parameter || (type && isKnown(this.usage.resolver.typeOf(type)))) continue;
      const [file, callee] = [fn.getSourceFile().fileName, functionName(fn) ?? ''];
      this.offers.handings.push({ file, callee, calledAs: calledName(call), position, distance });
    }
  }

  private hold(holder: Holder, distance: Distance): void {
    this.hasClient ||= distance === 0;
    if (holder.kind === 'export') this.export(holder.name, distance);
    else if (holder.kind === 'member') this.holdMember(holder, distance);
    else this.once(holder.node, distance, () => this.holdDeclaration(holder.node, distance));
  }

  private holdDeclaration(node: ts.Node, distance: Distance): void {
    if (ts.isExpression(node) || ts.isTypeNode(node)) this.step(node, distance);
    for (const holder of namesOf(node)) this.hold(holder, distance);
    const isType = ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
    for (const use of isType ? identifiersNamed(this.usage.file, node.name.text) : referencesTo(node))
      this.flow(use, distance);
    const { name } = node as ts.VariableDeclaration;
    if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) {
      for (const part of namedParts(node).filter((each) => distance === 0 || this.mayLeadOn(each)))
        for (const use of referencesTo(part)) this.flow(use, distance);
    }
    if (!ts.isClassLike(node)) return;
    for (const call of this.followsWrappers && node.heritageClauses ? callsInOrder(node).filter(isSuperCall) : [])
      this.made.set(call, this.wrappers.operationsMadeAt(call));
    for (const self of passedThisIn(node)) this.flow(self, distance);
    for (const contract of contractsOf(this.usage.resolver, node)) {
      const named = ts.isTypeLiteralNode(contract) ? contract.parent : contract;
      this.offers.othersExports.push({ file: named.getSourceFile().fileName, name: declaredName(named) ?? 'default' });
    }
  }

  /** Whether a part that is destructured from a holder may be the one that leads to Redis. */
  private mayLeadOn(part: ts.Node): boolean {
    if (!ts.isBindingElement(part)) return false;
    const name = boundName(part) ?? '';
    return part.dotDotDotToken !== undefined || name === 'default' || this.leads.isMember(name);
  }

  private holdMember({ name, owner, isPrivate, isMethod }: Holder & { kind: 'member' }, distance: Distance): void {
    const { fileName } = this.usage.file;
    this.once(`.${name}`, distance, () => this.followMember(name, new Map([[fileName, distance]])));
    if (isPrivate) return;
    keepNearest(this.offers.members, name, distance);
    const isAssignedOn = isAccess(owner) || ts.isIdentifier(owner) || owner.kind === ts.SyntaxKind.ThisKeyword;
    if (isAssignedOn) this.offers.assigned.add(name);
    if (isAssignedOn && distance === 0) this.offerFilled(owner as ts.Expression);
    // With types, a caller proves its receiver unaided. Following the class would read every file that names it.
    if (isMethod && ts.isClassLike(owner) && !isJavaScript(this.usage.file) && this.leads.isRare(name)) {
      const isStatic = owner.members.every(
        (each) => declaredName(each) !== name || hasModifier(each, ts.SyntaxKind.StaticKeyword),
      );
      this.offers.rare.push({ name, isStatic });
      return;
    }
    const holders: Holder[] = isAssignedOn
      ? holdersBehind(owner as ts.Expression)
      : [{ kind: 'declaration', node: owner }];
    const isUntyped = isJavaScript(this.usage.file) || ts.isObjectLiteralExpression(owner);
    const limit = isUntyped ? MAX_DISTANCE : MAX_DISTANCE_BY_TYPES;
    if (distance < limit) for (const holder of holders) this.hold(holder, distance + 1);
  }

  /** The file that a literal comes from, and those that import it from there, cannot tell that it gets a client. */
  private offerFilled(object: ts.Expression): void {
    for (const meaning of this.usage.resolver.valueOf(object)) {
      if (meaning.kind !== 'instance' || !ts.isObjectLiteralExpression(meaning.node)) continue;
      const home = meaning.node.getSourceFile();
      if (home !== this.usage.file) this.offers.othersExports.push({ file: home.fileName, name: 'default' });
    }
  }

  private export(name: string, distance: Distance): void {
    keepNearest(this.offers.exports, name, distance);
    if (name === 'default') return;
    // A CommonJS module may hand its own exports to another.
    for (const each of identifiersNamed(this.usage.file, 'exports')) this.flow(useOf(each), distance + 1);
    keepNearest(this.offers.members, name, distance);
    this.once(`.${name}`, distance, () => this.followMember(name, new Map([[this.usage.file.fileName, distance]])));
  }

  /** Follows each use of a member of this name that proves to be the one in a file of `homes`. */
  private followMember(name: string, homes: ReadonlyMap<string, Distance>): void {
    const distances = new Set(homes.values());
    for (const identifier of identifiersNamed(this.usage.file, name)) {
      const { parent } = identifier;
      const element =
        ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === identifier ? parent : undefined;
      const access = useOf(identifier) === parent ? (parent as Access) : undefined;
      // Whatever is assigned here is weighed against a client that is assigned elsewhere.
      if (distances.has(0) && access && !isOwnField(access) && assignmentTo(access)) this.offers.assigned.add(name);
      for (const use of access ? [access] : element ? referencesTo(element) : []) {
        if (distances.has(0)) this.flow(use, 0);
        if (distances.has(0) && distances.size === 1) continue;
        this.pending.push(() => {
          const { parent: call } = use;
          if (ts.isCallExpression(call) && call.expression === use && this.sendsAt(call, 1)) return;
          const found = this.filesDeclaring(use).map((file) => homes.get(file) || Infinity);
          this.flow(use, Math.min(...found));
        });
      }
    }
  }

  private filesDeclaring(use: ts.Expression): string[] {
    const { resolver } = this.usage;
    const targets = isAccess(use)
      ? resolver.valueOf(use.expression).flatMap((owner) => resolver.memberTargets(owner, accessedName(use) ?? ''))
      : resolver.valueOf(use);
    return targets.flatMap((target) => ('node' in target ? [target.node.getSourceFile().fileName] : []));
  }
}

export function keepNearest<K>(distances: Map<K, Distance>, key: K, distance: Distance): boolean {
  const isNearer = distance < (distances.get(key) ?? Infinity);
  if (isNearer) distances.set(key, distance);
  return isNearer;
}

function isPassedThis(node: ts.Node): node is ts.ThisExpression {
  return node.kind === ts.SyntaxKind.ThisKeyword && !isAccess(node.parent);
}

const passedThisIn = perNode((owner: ts.Node) => findAll(owner, isPassedThis));

function isSuperCall(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;
}

/** The class of a command whose key has a part that the constructor is given. */
function classesSettling({ node, keys }: Operation): ts.Node[] {
  const owner = ts.findAncestor(node, ts.isClassLike);
  const constructor = owner?.members.find(ts.isConstructorDeclaration);
  if (!owner || !constructor || constructor.parameters.length === 0) return [];
  const isGiven = (part: StringPart): boolean =>
    typeof part !== 'string' &&
    (contains(constructor, part) ||
      (isAccess(part) &&
        isOwnField(part) &&
        identifiersNamed(node.getSourceFile(), accessedName(part) ?? '').some((name) => contains(constructor, name))));
  return keys.some(({ parts }) => parts.some(isGiven)) ? [owner] : [];
}
