import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { stepForward } from '../../flow/step-forward';
import { loopTarget } from '../../flow/trail';
import { createIds, Walk } from '../../flow/walk';
import { hasBody } from '../../resolve/callees';
import { boundName } from '../../resolve/declarations';
import { isExportsObject } from '../../resolve/exports';
import { must } from '../../resolve/resolved';
import {
  accessedName,
  contains,
  declaredName,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  isInvocation,
  isOwnField,
  positionOf,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { accessesNamed, isWrite, referencesTo } from '../../syntax/references';
import { isExported, rootOf, variableOf } from '../../syntax/variables';
import { ELEMENT, type Follower, type Held, inside, isIndex, RESULT, within } from './held';
import { readersOfDefault, readersOfMember } from './holders';
import { passed } from './key-arguments';
import { accessed, isComparable, textAccessed } from './key-members';
import type { Renaming } from './renaming';

const MAX_STEPS = 20_000;
const MAX_PATH = 6;

/**
 * Follows a key's text forward, across files. It may go to Redis as a key, to a log, and through variables, collections
 * and the workspace's own functions. Anywhere else its length or its spelling may matter, and that place is the answer.
 */
export class KeyFlow implements Follower {
  reachesScript = false;
  readonly counterparts: ts.Expression[] = [];
  private readonly reached = new Set<ts.Node>();
  private readonly idOf = createIds();
  private readonly walk = new Walk<[ts.Node, Held]>(([node, { path, entered }]) =>
    this.idOf(node, entered?.call, path.join('\n')),
  );

  constructor(readonly renaming: Renaming) {}

  follow(node: ts.Expression, held: Held): true {
    this.reached.add(wrapped(node));
    this.walk.reach([[wrapped(node), held]]);
    return true;
  }

  /** The first place where what has been followed may matter, or where there is too much to follow. */
  escape(): ts.Node | undefined {
    const lost = this.walk.until(
      ([place, held], count) =>
        count > MAX_STEPS || held.path.length > MAX_PATH || !this.step(place as ts.Expression, held),
    );
    return lost?.[0] ?? this.counterparts.find((each) => !this.reached.has(wrapped(each)));
  }

  /** Follows what a function, written in place or named, is given. */
  intoCallback(callback: ts.Expression | undefined, index: number, held: Held): boolean {
    if (!callback) return true;
    const resolved = this.renaming.recogniser.resolver.valueOf(callback);
    const functions = resolved.flatMap((each) => (each.kind === 'function' && hasBody(each.node) ? each.node : []));
    if (functions.length === 0) return /^(?:Boolean|console\.\w+)$/.test(callback.getText());
    return (
      must(resolved, ({ kind }) => kind === 'function') && functions.every((fn) => this.intoParameter(fn, index, held))
    );
  }

  private step(place: ts.Expression, held: Held): boolean {
    const { parent } = place;
    const [first] = held.path;
    if (isWrite(place) || ts.isTypeQueryNode(parent) || ts.isQualifiedName(parent)) return true;
    if (ts.isTemplateSpan(parent)) return this.follow(parent.parent, { ...held, path: [] });
    if (isBinary(parent, '+')) return this.follow(parent, { ...held, path: [] });
    if (ts.isBinaryExpression(parent) && isBinary(parent, '===', '!==', '==', '!='))
      return first !== undefined || isComparable(this, parent.left === place ? parent.right : parent.left);
    if (isInvocation(parent)) {
      if (parent.expression !== place) return passed(this, parent, place, held);
      return first !== RESULT || this.follow(parent, within(held));
    }
    if (ts.isSpreadElement(parent)) {
      if (!isIndex(first)) return false;
      return isInvocation(parent.parent)
        ? passed(this, parent.parent, parent, within(held))
        : this.follow(parent.parent, inside(ELEMENT, within(held)));
    }
    if (ts.isSpreadAssignment(parent)) return this.follow(parent.parent, held);
    if (ts.isForOfStatement(parent)) return isIndex(first) && this.into(loopTarget(parent), within(held));
    if (ts.isYieldExpression(parent))
      return this.returned(ts.findAncestor(parent, isFunction), parent.asteriskToken ? held : inside(ELEMENT, held));
    if (ts.isExportAssignment(parent)) return this.exported('default', parent, held);
    if (ts.isExportSpecifier(parent)) return this.exported(parent.name.text, parent, held);
    if (ts.isObjectLiteralElement(parent) || ts.isEnumMember(parent) || ts.isParameter(parent))
      return this.declared(parent, held);

    const step = stepForward(place);
    switch (step.kind) {
      case 'dropped':
        return true;
      case 'awaited':
      case 'chosen':
        return this.follow(step.node, held);
      case 'listed':
        return this.follow(
          step.node,
          inside(step.node.elements.some(ts.isSpreadElement) ? ELEMENT : `${step.index}`, held),
        );
      case 'returned':
        return this.returned(step.node, held);
      case 'assigned':
        if (!ts.isBinaryExpression(step.node)) return this.declared(step.node, held);
        return this.follow(step.node, held) && this.into(step.target, held);
      case 'accessed':
        return first === undefined ? textAccessed(this, step.node, held) : accessed(this, step.node, held);
      default:
        return isOnlyTested(place);
    }
  }

  /** Follows the readers of a declaration. */
  private declared(declaration: ts.Node, held: Held): boolean {
    const { name } = declaration as ts.NamedDeclaration;
    if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) return this.into(name, held);
    if (!this.walk.isNew([declaration, held])) return true;
    const text = declaredName(declaration);
    const isDefault = hasModifier(declaration, ts.SyntaxKind.DefaultKeyword);
    if (isDefault && !this.exported('default', declaration, held)) return false;
    if (text === undefined) return isDefault;
    const { parent } = declaration;
    if (ts.isObjectLiteralExpression(parent)) {
      for (const access of accessesNamed(parent.getSourceFile(), text))
        if (isOwnField(access) && contains(parent, access)) this.follow(access, held);
      return this.follow(parent, inside(text, held));
    }
    if (ts.isEnumMember(declaration)) return this.declared(parent, inside(text, held));
    if (ts.isClassElement(declaration)) return this.exported(text, declaration, held);
    for (const use of referencesTo(declaration)) this.follow(use, held);
    const isShared = isExported(rootOf(declaration)) || ts.isParameterPropertyDeclaration(declaration, parent);
    return isDefault || !isShared || this.exported(text, declaration, held);
  }

  private exported(name: string, declaration: ts.Node, { path }: Held): boolean {
    const readers =
      name === 'default'
        ? readersOfDefault(this.renaming, declaration.getSourceFile())
        : readersOfMember(this.renaming, name, declaration);
    return readers.every((reader) => {
      if (ts.isExportSpecifier(reader))
        return !this.walk.isNew([reader, { path }]) || this.exported(reader.name.text, declaration, { path });
      return isAccess(reader) || isInvocation(reader) ? this.follow(reader, { path }) : this.declared(reader, { path });
    });
  }

  /** Follows what a name, a member or a pattern is given. */
  into(target: ts.Node | undefined, held: Held): boolean {
    if (!target) return false;
    const [first] = held.path;
    if (ts.isObjectBindingPattern(target) || ts.isArrayBindingPattern(target) || ts.isArrayLiteralExpression(target)) {
      const parts: readonly ts.Node[] = target.elements;
      return (
        first !== undefined &&
        parts.every((part, index) => {
          if (ts.isOmittedExpression(part)) return true;
          const isNamed = ts.isObjectBindingPattern(target);
          const element = ts.isBindingElement(part) ? part : undefined;
          const give = (value: Held): boolean => (element ? this.declared(element, value) : this.into(part, value));
          if (element?.dotDotDotToken) return give(isNamed ? held : inside(ELEMENT, within(held)));
          const name = isNamed && element ? boundName(element) : `${index}`;
          return (name !== undefined && name !== first && (isNamed || first !== ELEMENT)) || give(within(held));
        })
      );
    }
    if (!isAccess(target)) {
      const variable = variableOf(target);
      return variable !== undefined && this.declared(variable, held);
    }
    const name = accessedName(target);
    if (isExportsObject(target)) {
      const isNamed = first !== undefined && first !== RESULT && !isIndex(first);
      return isNamed ? this.exported(first, target, within(held)) : this.exported('default', target, held);
    }
    return name === undefined
      ? this.into(unwrap(target.expression), inside(ELEMENT, held))
      : this.exported(name, target, held);
  }

  intoParameter(fn: FunctionNode, index: number, held: Held): boolean {
    if (/\barguments\b[.[,)]/.test(fn.getText())) return false;
    const parameter = fn.parameters.find(
      (each) => positionOf(each) === index || (each.dotDotDotToken && positionOf(each) < index),
    );
    return !parameter || this.declared(parameter, parameter.dotDotDotToken ? inside(ELEMENT, held) : held);
  }

  private returned(fn: FunctionNode | undefined, held: Held): boolean {
    const { path, entered } = held;
    if (!fn) return false;
    if (entered?.fn === fn) return this.follow(entered.call, { path, entered: entered.outer });
    if (ts.isGetAccessor(fn)) return this.declared(fn, held);
    const giver = inside(RESULT, held);
    return ts.isArrowFunction(fn) || ts.isFunctionExpression(fn) ? this.follow(fn, giver) : this.declared(fn, giver);
  }

  /** Follows a command's reply. That of a batch cannot be told from the others. */
  reply(call: ts.CallExpression, held: Held): boolean {
    if (this.renaming.recogniser.commandAt(call)?.batch) return false;
    const last = call.arguments.at(-1);
    return last && isFunction(last) ? this.intoCallback(last, 1, held) : this.follow(call, held);
  }
}

/** Whether only its presence or its type is asked for. */
function isOnlyTested({ parent }: ts.Expression): boolean {
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken;
  return (
    ts.isIfStatement(parent) ||
    ts.isWhileStatement(parent) ||
    ts.isConditionalExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    isBinary(parent, '&&')
  );
}
