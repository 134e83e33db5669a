import { ts } from 'ts-morph';
import { does, takesKeyList } from '../../commands/table';
import { isBinary } from '../../flow/arithmetic';
import { callOf, stepForward } from '../../flow/step-forward';
import { loopTarget } from '../../flow/trail';
import type { KeyUse } from '../../keyspace/key-use';
import { calleesOf, hasBody } from '../../resolve/callees';
import { boundName } from '../../resolve/declarations';
import { isExportsObject } from '../../resolve/exports';
import { textOf } from '../../resolve/value';
import { LIST_METHODS } from '../../syntax/list-methods';
import {
  type Access,
  accessedName,
  calleeName,
  contains,
  declaredName,
  findAll,
  type FunctionNode,
  hasModifier,
  type Invocation,
  isAccess,
  isFunction,
  isInvocation,
  isOwnField,
  methodCall,
  nameOfCall,
  positionOf,
  unwrap,
  wrapped,
} from '../../syntax/nodes';
import { accessesNamed, isWrite, referencesTo } from '../../syntax/references';
import { slotOf } from '../../syntax/slots';
import { isExported, rootOf, variableOf } from '../../syntax/variables';
import { readersOfDefault, readersOfMember } from './holders';
import type { Renaming } from './renaming';

/** Steps in a path, beside the names of members: any element, the result of a call, and a key of a Map. */
export const ELEMENT = '*';
const RESULT = '()';
const MAP_KEY = '<key>';

const MAX_STEPS = 20_000;
const MAX_PATH = 6;
const LOGGERS = /^(?:pino|winston|bunyan|debug|loglevel|log4js|consola|nestjs-pino|@nestjs\/common)$/;
const KEEPS_VALUE = /^(?:Promise\.(?:all|resolve)|Object\.freeze|Array\.from|String)$/;

/** Where the replies that name their key have it, as lists and as objects. */
const NAMED_IN_REPLY: [RegExp, string[][]][] = [
  [/^(?:B[LR]POP|BZPOPM..|B?[LZ]MPOP)$/, [['0'], ['key']]],
  [
    /^XREAD/,
    [
      [ELEMENT, '0'],
      [ELEMENT, 'name'],
    ],
  ],
];

/** The calls that were entered, innermost first, so that a result goes back to its own caller. */
export interface Entered {
  call: Invocation;
  fn: ts.Node | undefined;
  outer: Entered | undefined;
}

/** How a value holds the key's text. With an empty path it is that text, or a longer one. */
export interface Held {
  path: string[];
  entered?: Entered;
}

const inside = (step: string, held: Held): Held => ({ ...held, path: [step, ...held.path] });
const within = (held: Held): Held => ({ ...held, path: held.path.slice(1) });
const isIndex = (step: string | undefined): boolean => step === ELEMENT || /^\d+$/.test(step ?? '');

/**
 * Follows a key's text forward, across files. It may go to Redis as a key, to a log, and through variables, collections
 * and the workspace's own functions. Anywhere else its length or its spelling may matter, and that place is the answer.
 */
export class KeyFlow {
  reachesScript = false;
  private readonly pending: [ts.Expression, Held][] = [];
  private readonly seen = new Map<ts.Node, Map<ts.Node | undefined, Set<string>>>();
  /** What the text is compared with, or cut from. That is harmless only if it is renamed too. */
  private readonly counterparts: ts.Expression[] = [];

  constructor(private readonly renaming: Renaming) {}

  follow(node: ts.Expression, held: Held): true {
    if (this.isNew(wrapped(node), held)) this.pending.push([wrapped(node), held]);
    return true;
  }

  /** The first place where what has been followed may matter. */
  escape(): ts.Node | undefined {
    for (const [index, [place, held]] of this.pending.entries())
      if (index > MAX_STEPS || held.path.length > MAX_PATH || !this.step(place, held)) return place;
    return this.counterparts.find((each) => !this.seen.has(wrapped(each)));
  }

  /** Follows what a function, written in place or named, is given. */
  intoCallback(callback: ts.Expression | undefined, index: number, held: Held): boolean {
    if (!callback) return true;
    const resolved = this.renaming.recogniser.resolver.valueOf(callback);
    const functions = resolved.flatMap((each) => (each.kind === 'function' && hasBody(each.node) ? each.node : []));
    if (functions.length === 0) return /^(?:Boolean|console\.\w+)$/.test(callback.getText());
    return functions.every((fn) => this.intoParameter(fn, index, held));
  }

  private isNew(node: ts.Node, { path, entered }: Held): boolean {
    const byCall = this.seen.get(node) ?? new Map<ts.Node | undefined, Set<string>>();
    const paths = byCall.get(entered?.call) ?? new Set();
    this.seen.set(node, byCall.set(entered?.call, paths));
    return paths.size < paths.add(path.join('\n')).size;
  }

  private step(place: ts.Expression, held: Held): boolean {
    const { parent } = place;
    const [first] = held.path;
    if (isWrite(place) || ts.isTypeQueryNode(parent) || ts.isQualifiedName(parent)) return true;
    if (ts.isTemplateSpan(parent)) return this.follow(parent.parent, { ...held, path: [] });
    if (isBinary(parent, '+')) return this.follow(parent, { ...held, path: [] });
    if (ts.isBinaryExpression(parent) && isBinary(parent, '===', '!==', '==', '!='))
      return first !== undefined || this.isComparable(parent.left === place ? parent.right : parent.left);
    if (isInvocation(parent)) {
      if (parent.expression !== place) return this.passed(parent, place, held);
      return first !== RESULT || this.follow(parent, within(held));
    }
    if (ts.isSpreadElement(parent)) {
      if (!isIndex(first)) return false;
      return isInvocation(parent.parent)
        ? this.passed(parent.parent, parent, within(held))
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
        return first === undefined ? this.textAccessed(step.node, held) : this.accessed(step.node, held);
      default:
        return isOnlyTested(place);
    }
  }

  /** Follows the readers of a declaration. */
  private declared(declaration: ts.Node, held: Held): boolean {
    const { name } = declaration as ts.NamedDeclaration;
    if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) return this.into(name, held);
    if (!this.isNew(declaration, held)) return true;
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
        return !this.isNew(reader, { path }) || this.exported(reader.name.text, declaration, { path });
      return isAccess(reader) || isInvocation(reader) ? this.follow(reader, { path }) : this.declared(reader, { path });
    });
  }

  /** Follows what a name, a member or a pattern is given. */
  private into(target: ts.Node | undefined, held: Held): boolean {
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

  private intoParameter(fn: FunctionNode, index: number, held: Held): boolean {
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

  /** A member of something that holds the text. */
  private accessed(access: Access, held: Held): boolean {
    const [first] = held.path;
    const name = accessedName(access);
    const call = callOf(wrapped(access));
    const [callback] = call?.arguments ?? [];
    if (call && name === 'then') return this.intoCallback(callback, 0, held);
    if (call && (name === 'catch' || name === 'finally')) return this.follow(call, held);
    if (first === RESULT) return false;
    if (first === MAP_KEY) return /^(?:get|set|has|delete|clear|size|values)$/.test(name ?? '');
    if (
      name === undefined ||
      (!call && isIndex(name) && first === ELEMENT) ||
      (name === first && !(call && name === 'keys' && held.path[1] !== RESULT))
    )
      return this.follow(access, within(held));
    if (!call || !isIndex(first)) return true;

    const list = inside(ELEMENT, within(held));
    if (name === 'on' || name === 'once') {
      const isData = textOf(callback && this.renaming.recogniser.evaluator.evaluate(callback)) === 'data';
      return this.follow(call, held) && (!isData || this.intoCallback(call.arguments[1], 0, within(held)));
    }
    if (LIST_METHODS.visit.includes(name) && !this.intoCallback(callback, 0, within(held))) return false;
    if (LIST_METHODS.pick.includes(name)) return this.follow(call, within(held));
    if (/sort/i.test(name)) return call.arguments.length === 0 && this.follow(call, list);
    if (LIST_METHODS.copy.includes(name) || name === 'concat' || name === 'values') return this.follow(call, list);
    if (name === 'flat') return this.follow(call, isIndex(held.path[1]) ? within(held) : list);
    if (name === 'join') return this.follow(call, { ...held, path: [] });
    if (/^(?:includes|has|delete)$/.test(name)) return callback !== undefined && this.isComparable(callback);
    return [...LIST_METHODS.visit, ...LIST_METHODS.add, 'clear', 'pause', 'resume', 'destroy'].includes(name);
  }

  /** A member of the text itself. A key may be tested, and may lose a prefix that is renamed with it. */
  private textAccessed(access: Access, held: Held): boolean {
    const name = accessedName(access) ?? '';
    const call = callOf(wrapped(access));
    if (name === 'length') return this.isCutBy(access.parent, access.expression);
    if (!call) return false;
    if (name === 'then') return this.intoCallback(call.arguments[0], 0, held);
    if (/^(?:toString|trim|concat|catch|finally)$/.test(name)) return this.follow(call, held);
    const [given, ...others] = call.arguments;
    if (!given) return false;
    if (/^(?:startsWith|endsWith|includes)$/.test(name) && others.length === 0) return this.isComparable(given);
    const prefix = isAccess(given) && accessedName(given) === 'length' ? given.expression : given;
    return this.isCutBy(call, prefix);
  }

  /** Whether a call is `key.slice(PREFIX.length)` or `key.replace(PREFIX, '')`, with all the changed text in the prefix. */
  private isCutBy(call: ts.Node, prefix: ts.Expression): boolean {
    const method = methodCall(call);
    if (!method || !ts.isCallExpression(call)) return false;
    const { entry, newId, words, recogniser } = this.renaming;
    const [first, second] = call.arguments;
    const isCut =
      method.name === 'replace'
        ? first === prefix && second !== undefined && ts.isStringLiteralLike(second) && second.text === ''
        : /^(?:slice|substring)$/.test(method.name) && first === prefix.parent && !second;
    const text = textOf(recogniser.evaluator.evaluate(prefix));
    if (!isCut || text === undefined || !entry.id.startsWith(text)) return false;
    this.counterparts.push(method.receiver, prefix);
    const rest = entry.id.slice(text.length);
    return newId.endsWith(rest) && rest.startsWith('\0') && words.every(({ end }) => end <= text.length);
  }

  /** Whether comparing the text with something gives the same answer after the rename. */
  private isComparable(other: ts.Expression): boolean {
    const { entry, newId, words, recogniser } = this.renaming;
    const value = recogniser.evaluator.evaluate(other);
    if (value.kind === 'null' || value.kind === 'undefined') return true;
    const text = textOf(value);
    const isUntouched =
      text !== undefined &&
      (['startsWith', 'endsWith', 'includes'] as const).every((test) => entry.id[test](text) === newId[test](text)) &&
      !words.some(({ start, end }) => text.includes(entry.id.slice(start, end)));
    if (!isUntouched) this.counterparts.push(other);
    return true;
  }

  private passed(call: Invocation, argument: ts.Expression, held: Held): boolean {
    const { recogniser, isTest } = this.renaming;
    const args: readonly ts.Expression[] = call.arguments ?? [];
    const index = args.indexOf(argument);
    const sent = this.sent(call, argument, held);
    if (sent !== undefined) return sent;

    const callees = this.calleesOf(call);
    if (callees.length > 0) {
      // After a spread, it may be any of the later parameters.
      const spread = args.findIndex(ts.isSpreadElement);
      const isLoose = spread !== -1 && spread <= index;
      return callees.every((fn) => {
        const positions = isLoose ? [...fn.parameters.keys()].filter((each) => each >= spread) : [index];
        const entered = { call, fn, outer: held.entered };
        return positions.every((each) => this.intoParameter(fn, each, { ...held, entered }));
      });
    }

    const global = ts.isNewExpression(call) ? `new ${call.expression.getText()}` : calleeName(call);
    if (KEEPS_VALUE.test(global) || global === 'new Set') return this.follow(call, held);
    if (global === 'JSON.stringify') return this.follow(call, { ...held, path: [] });
    if (/^(?:console\.\w+|new \w*Error|Array\.isArray|Boolean)$/.test(global)) return true;
    const targets = recogniser.resolver.valueOf(call.expression);
    if (targets.length > 0 && targets.every((each) => each.kind === 'external' && LOGGERS.test(each.specifier)))
      return true;
    // A test's own texts are among the mentions.
    return this.passedToMethod(call, argument, held) || isTest(call.getSourceFile().fileName);
  }

  /** An argument of a method of a list, a Set, a Map, a promise or a string. */
  private passedToMethod(call: Invocation, argument: ts.Expression, held: Held): boolean {
    const method = methodCall(call);
    if (!method) return false;
    const { name } = method;
    const receiver = unwrap(method.receiver);
    if (held.path[0] === RESULT) {
      const result = within(held);
      if (name === 'map') return this.follow(call, inside(ELEMENT, result));
      if (name === 'flatMap') return this.follow(call, isIndex(result.path[0]) ? result : inside(ELEMENT, result));
      return name === 'then' ? this.follow(call, result) : name === 'forEach' || LIST_METHODS.test.includes(name);
    }
    const kinds = this.renaming.recogniser.resolver.valueOf(receiver).map(({ kind }) => kind);
    const isMap = kinds.length > 0 && kinds.every((kind) => kind === 'map');
    if (isMap && call.arguments?.[0] === argument) return name !== 'set' || this.into(receiver, inside(MAP_KEY, held));
    if (LIST_METHODS.add.includes(name)) {
      // A parameter's list is also its caller's.
      const isOwn = !variableOf(receiver, ts.isParameter) && isBuiltInList(this.renaming, receiver, kinds);
      return isOwn && this.into(receiver, inside(ELEMENT, held));
    }
    if (name === 'concat') return this.follow(call, held);
    if (name === 'replace') return this.isCutBy(call, argument);
    if (!/^(?:startsWith|includes|has|delete)$/.test(name)) return false;
    this.counterparts.push(receiver);
    return true;
  }

  /** Whether a command takes an argument as its key. Nothing when the call sends no command itself. */
  private sent(call: Invocation, argument: ts.Expression, held: Held): boolean | undefined {
    if (!ts.isCallExpression(call)) return undefined;
    const { recogniser } = this.renaming;
    const uses = this.usesAt(call).filter(({ nesting }) => nesting.callee === undefined);
    const found = recogniser.commandAt(call);
    const operation = found && recogniser.callAt(call, found, recogniser.evaluator);
    const commands = [...uses, ...(operation ? [operation] : [])].map(({ command }) => command);
    if (commands.length === 0) return undefined;
    if (uses.some(({ via }) => via.length > 0) || commands.some((command) => does(command, 'script')))
      return (this.reachesScript = true);
    for (const [naming, paths] of NAMED_IN_REPLY) {
      if (!commands.some((command) => naming.test(command))) continue;
      return paths.every((path) => this.reply(call, { ...held, path }));
    }
    return (
      uses.some(({ span }) => argument.pos <= span.start && span.end <= argument.end) ||
      (operation?.keys.some(({ node }) => contains(argument, node)) ?? false) ||
      commands.some((command) => takesKeyList(command)) ||
      (call.arguments[0] === argument && uses.length > 0)
    );
  }

  /** Follows a command's reply. That of a batch cannot be told from the others. */
  reply(call: ts.CallExpression, held: Held): boolean {
    if (this.renaming.recogniser.commandAt(call)?.batch) return false;
    const last = call.arguments.at(-1);
    return last && isFunction(last) ? this.intoCallback(last, 1, held) : this.follow(call, held);
  }

  private usesAt(call: Invocation): KeyUse[] {
    const { end } = nameOfCall(call);
    return this.renaming.keyspace.everyUseIn(call.getSourceFile().fileName).filter(({ name }) => name.end === end);
  }

  /** The keyspace also knows the wrappers that are handed in from other files. */
  private calleesOf(call: Invocation): FunctionNode[] {
    const { project, recogniser } = this.renaming;
    const wrappers = this.usesAt(call).flatMap(({ nesting, via: [below] }) => {
      const tree = below && nesting.callee !== undefined ? project.tree(below.file) : undefined;
      return tree ? findAll(tree, hasBody).filter((fn) => slotOf(fn) === nesting.callee) : [];
    });
    return [...new Set([...calleesOf(recogniser.resolver, call).filter(hasBody), ...wrappers])];
  }
}

/** Whether a receiver is one of the language's own collections. */
function isBuiltInList({ recogniser }: Renaming, receiver: ts.Expression, kinds: string[]): boolean {
  const made = variableOf(receiver, ts.isVariableDeclaration)?.initializer;
  const isWritten = made !== undefined && /^(?:\[|new Set\b)/.test(made.getText());
  return isWritten || kinds.includes('list') || recogniser.evaluator.evaluate(receiver).kind === 'array';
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
