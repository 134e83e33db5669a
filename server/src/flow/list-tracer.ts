import { ts } from 'ts-morph';
import {
  accessedName,
  calleeName,
  contains,
  declaredName,
  enclosingScope,
  type FunctionNode,
  isAccess,
  isFunction,
  methodCall,
  returnedExpressions,
  unwrap,
  wrapped,
} from '../project/syntax';
import type { RedisCall } from '../redis/call';
import { SCANS } from '../redis/commands';
import type { RedisUsage } from '../redis/usage';
import { readsWholeCollection, repliesWithList } from '../redis/whole-reads';
import { declarationBehind } from '../resolve/declared-types';
import { accessesNamed, assignmentTo, isWrite, referencesTo } from '../resolve/references';
import { declarationOf } from '../resolve/scopes';
import { annotationOf } from '../resolve/types';
import { numberOf, propertyOf } from '../resolve/value';
import type { CallIndex } from './call-index';
import { cutsPiece, keepsShort, movesAlongList, namesChunk } from './chunks';
import { mentionsOf } from './functions';
import { guardsOf } from './guards';
import { either, EMPTY, joined, LIMITED, type List, partOf, UNKNOWN } from './list';
import { countedList, type Loop, loopsAround } from './loops';
import { chained } from './replies';

const MAX_DEPTH = 40;
const KEEPS_COUNT = /^(?:map|sort|reverse|toSorted|toReversed|fill|keys|values|entries)$/;
const CHANGES_COUNT = /^(?:filter|flat|flatMap|splice)$/;
const LIMITS_QUERY = /\b(?:take|limit)\b/i;

/** Follows a list back to where it comes from, to learn how long it can be and whether a reply can leave it empty. */
export class ListTracer {
  private readonly known = new Map<ts.Node, List>();
  private depth = 0;

  constructor(
    private readonly usage: RedisUsage,
    private readonly index: CallIndex,
  ) {}

  listOf(expression: ts.Expression): List {
    return this.once(expression, () => this.traced(unwrap(expression)));
  }

  private once(node: ts.Node, compute: () => List): List {
    const known = this.known.get(node);
    if (known || this.depth >= MAX_DEPTH) return known ?? LIMITED;
    // A list that is made from itself adds nothing to itself.
    this.known.set(node, EMPTY);
    this.depth++;
    const list = compute();
    this.depth--;
    this.known.set(node, list);
    return list;
  }

  private traced(node: ts.Expression): List {
    if (ts.isAwaitExpression(node)) return this.listOf(node.expression);
    if (ts.isArrayLiteralExpression(node)) return { ...this.elementsOf(node.elements), form: 'array' };
    if (ts.isObjectLiteralExpression(node)) {
      const parts = node.properties.map((part) =>
        ts.isSpreadAssignment(part) ? this.listOf(part.expression) : { size: 1 },
      );
      return { ...joined(parts), form: 'object' };
    }
    if (ts.isConditionalExpression(node)) return either([this.listOf(node.whenTrue), this.listOf(node.whenFalse)]);
    if (ts.isBinaryExpression(node) && /^(?:\?\?|\|\|)$/.test(node.operatorToken.getText())) {
      return either([this.listOf(node.left), this.listOf(node.right)]);
    }
    if (ts.isNewExpression(node) || ts.isCallExpression(node)) return this.built(node) ?? this.returned(node);
    if (ts.isIdentifier(node)) {
      const declaration = declarationOf(node);
      const isLocal =
        declaration &&
        (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isBindingElement(declaration));
      return isLocal ? this.once(declaration, () => this.held(declaration)) : this.declared(node);
    }
    if (!isAccess(node)) return LIMITED;
    return (
      this.pageOf(node.expression, accessedName(node)) ??
      (ts.isElementAccessExpression(node) ? LIMITED : this.declared(node))
    );
  }

  /** The elements of an array literal, or the arguments of `push`. */
  private elementsOf(elements: readonly ts.Expression[]): List {
    return joined(elements.map((item) => (ts.isSpreadElement(item) ? this.listOf(item.expression) : { size: 1 })));
  }

  /** What the language's own functions make of a list. */
  private built(node: ts.CallExpression | ts.NewExpression): List | undefined {
    const name = ts.isNewExpression(node) ? node.expression.getText() : calleeName(node);
    const [first] = node.arguments ?? [];
    if (name === 'Array' || name === 'Array.from') {
      const value = first && this.usage.evaluator.evaluate(first);
      const length = name === 'Array' ? value : propertyOf(value, 'length');
      if (length || !first) return { form: 'array', size: first ? (numberOf(length) ?? 'limited') : 0 };
    }
    const source = (): List => (first ? this.listOf(first) : EMPTY);
    if (name === 'Set' || name === 'Map') return { ...partOf(source()), ...(first ? {} : EMPTY), form: 'set' };
    if (name === 'Object.fromEntries') return { ...source(), form: 'object' };
    if (/^(?:Array\.from(?:Async)?|Object\.(?:keys|values|entries)|Promise\.all)$/.test(name))
      return { ...source(), form: 'array' };

    const method = this.index.at(node) ? undefined : methodCall(node);
    if (!method) return undefined;
    const receiver = (): List => this.listOf(method.receiver);
    if (cutsPiece(node))
      return {
        ...receiver(),
        size: 'limited',
        ...((movesAlongList(node) || loopsAround(node).length > 0) && { reply: undefined }),
      };
    if (method.name === 'split') return { ...UNKNOWN, form: 'array' };
    if (method.name === 'catch') return receiver();
    if (method.name === 'concat') {
      const parts = [method.receiver, ...(node.arguments ?? [])].map((part) => this.listOf(part));
      return { ...joined(parts), form: parts[0]?.form };
    }
    if (method.name === 'slice') return partOf(receiver());
    const picksByIndex = method.name === 'filter' && first && isFunction(first) && first.parameters.length === 2;
    if (picksByIndex) return { ...LIMITED, form: 'array' };
    if (CHANGES_COUNT.test(method.name)) return { ...partOf(receiver()), form: 'array' };
    const isOwnMethod = /^(?:keys|values|entries)$/.test(method.name) && first;
    return KEEPS_COUNT.test(method.name) && !isOwnMethod ? { ...receiver(), form: 'array' } : undefined;
  }

  private returned(node: ts.CallExpression | ts.NewExpression): List {
    const call = this.index.at(node);
    if (call) return replyList(call);
    const [callee, ...others] = this.usage.resolver.valueOf(node.expression);
    const fn = callee?.kind === 'function' && others.length === 0 ? callee.node : undefined;
    const form = fn && formOfType(annotationOf(fn));
    if (LIMITS_QUERY.test(node.getText()) || namesChunk(node.expression.getText())) return { ...LIMITED, form };
    if (!fn || !isFunction(fn) || !fn.body) return { ...UNKNOWN, form };
    const list = this.once(fn.body.parent, () =>
      either(returnedExpressions(fn).map((result) => this.resultOf(result))),
    );
    // A function that is handed a list, such as `unique(keys)`, gives back about as much.
    const given = (node.arguments ?? []).map((argument) => this.listOf(argument)).filter((argument) => argument.form);
    const isPassedOn = given.length > 0 && joined(given).size !== 'unlimited';
    return { ...list, form: form ?? list.form, ...(isPassedOn && LIMITED) };
  }

  /** A function may return its reply only once it has found it not to be empty. */
  private resultOf(result: ts.Expression): List {
    const list = this.listOf(result);
    return list.reply && guardsOf(result).length > 0 ? { ...list, reply: undefined } : list;
  }

  /** A member or an import, of which only the type and a constant value are known. */
  private declared(node: ts.Expression): List {
    const value = this.usage.evaluator.evaluate(node);
    if (value.kind === 'array' && !value.open) return { form: 'array', size: value.elements.length };
    if (value.kind !== 'unknown' && value.kind !== 'array') return LIMITED;
    const declaration = declarationBehind(this.usage.resolver, node);
    const form = declaration && formOfType(annotationOf(declaration));
    const isLimited = namesChunk(node.getText()) || (declaration && ts.isEnumDeclaration(declaration));
    return { form, size: isLimited || this.isShortField(declaration) ? 'limited' : 'unlimited' };
  }

  private isShortField(field: ts.Node | undefined): boolean {
    if (!field || !ts.isPropertyDeclaration(field)) return false;
    const isShort = (): boolean =>
      accessesNamed(field.getSourceFile(), declaredName(field) ?? '').some((use) =>
        keepsShort(use, enclosingScope(use)),
      );
    return this.once(field, () => (isShort() ? LIMITED : UNKNOWN)) === LIMITED;
  }

  /** All that a variable is given: at its declaration, by assignment, and element by element. */
  private held(declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement): List {
    const uses = referencesTo(declaration);
    const initial = this.initial(declaration);
    const given = either([
      ...(initial ? [initial] : []),
      ...uses.flatMap((use) => this.assigned(use, declaration) ?? []),
    ]);
    const added = uses.flatMap((use) => this.added(use, declaration) ?? []);
    const list = added.length > 0 ? partOf(joined([given, ...added])) : given;
    const form = formOfType(annotationOf(declaration)) ?? initial?.form ?? given.form;
    const scope = enclosingScope(declaration);
    const isShort =
      list.size === 'unlimited' &&
      (namesChunk(declaredName(declaration) ?? '') || uses.some((use) => keepsShort(use, scope)));
    // An empty list that nothing here fills is filled by other code.
    return { form, size: isShort ? 'limited' : list.size === 0 ? 'unlimited' : list.size, reply: list.reply };
  }

  private initial(declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement): List | undefined {
    if (ts.isParameter(declaration)) return this.passed(declaration);
    const root = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
    const loop = root.parent.parent;
    if (ts.isForOfStatement(loop)) return (root === declaration && this.iteratedPage(loop.expression)) || LIMITED;
    if (!ts.isBindingElement(declaration)) return declaration.initializer && this.listOf(declaration.initializer);

    const { parent: pattern } = declaration;
    const position = (pattern.elements as readonly ts.Node[]).indexOf(declaration);
    const member = ts.isArrayBindingPattern(pattern)
      ? String(position)
      : (declaration.propertyName ?? declaration.name).getText();
    const whole = ts.isVariableDeclaration(pattern.parent) ? pattern.parent.initializer : undefined;
    const page = whole && this.pageOf(whole, member);
    return page ?? (ts.isArrayBindingPattern(pattern) ? LIMITED : UNKNOWN);
  }

  private passed(parameter: ts.ParameterDeclaration): List {
    const fn = parameter.parent as FunctionNode;
    const position = fn.parameters.indexOf(parameter);
    const user = ts.isExpression(fn) ? wrapped(fn).parent : undefined;
    if (user && (ts.isCallExpression(user) || ts.isNewExpression(user))) {
      const call = this.index.at(user);
      if (call) return position === 1 ? replyList(call) : LIMITED;
      const method = methodCall(user);
      if (method?.name === 'then') return this.listOf(method.receiver);
      // Any other callback is handed its list by a helper, which may well have cut it.
      return (method?.name === 'on' && this.iteratedPage(method.receiver)) || LIMITED;
    }
    const given = callsOf(fn).map((call) => call.arguments[position]);
    const isChunked =
      given.length > 0 &&
      !parameter.dotDotDotToken &&
      given.every((argument) => argument && this.listOf(argument).size !== 'unlimited');
    return isChunked ? LIMITED : UNKNOWN;
  }

  private assigned(use: ts.Identifier, declaration: ts.Node): List | undefined {
    const value = assignmentTo(use)?.right;
    if (!value) {
      const whole = ts.isArrayLiteralExpression(use.parent) ? assignmentTo(use.parent)?.right : undefined;
      return isWrite(use) ? ((whole && this.pageOf(whole, '1')) ?? LIMITED) : undefined;
    }
    const list = this.listOf(value);
    const grows =
      referencesTo(declaration).some((other) => contains(value, other)) && loopsSince(declaration, use).length > 0;
    return grows && !cutsPiece(unwrap(value)) ? { ...list, size: 'unlimited' } : list;
  }

  /** What `list.push(...)` or `record[key] = value` adds, over all the turns of the loops round it. */
  private added(use: ts.Identifier, declaration: ts.Node): List | undefined {
    const { parent } = use;
    const isStore = ts.isElementAccessExpression(parent) && parent.expression === use && isWrite(parent);
    const adder = chained(wrapped(use), 'push', 'unshift', 'add', 'set');
    if (!adder && !isStore) return undefined;
    const each = adder ? this.elementsOf(adder.arguments) : { size: 1 };
    const turns = loopsSince(declaration, use).map((loop) => this.turnsOf(loop));
    // Outside any loop, another function may still add to it any number of times.
    const isElsewhere =
      enclosingScope(loopsSince(declaration, use).at(-1)?.node ?? use) !== enclosingScope(declaration);
    const { size } = partOf(joined([each, ...turns, isElsewhere ? UNKNOWN : EMPTY]));
    return { size, reply: each.reply ?? turns.find(({ reply }) => reply)?.reply };
  }

  private turnsOf({ node, items = countedList(node) }: Loop): List {
    if (items)
      return ts.isForOfStatement(node) && node.awaitModifier
        ? { ...UNKNOWN, reply: this.scanBehind(items) }
        : this.listOf(items);
    return ts.isForStatement(node) && node.incrementor ? LIMITED : UNKNOWN;
  }

  /** The keys in the reply of one SCAN step, or a reply among those of `Promise.all`. */
  private pageOf(whole: ts.Expression, member: string | undefined): List | undefined {
    const origin = this.originOf(whole);
    const [promises] = calleeName(origin) === 'Promise.all' ? (origin as ts.CallExpression).arguments : [];
    const promise = promises && ts.isArrayLiteralExpression(promises) ? promises.elements[Number(member)] : undefined;
    if (promise) return this.listOf(promise);
    const scan = this.scanBehind(whole);
    return scan && /^(?:1|keys|members)$/.test(member ?? '')
      ? { form: 'array', size: 'limited', reply: scan }
      : undefined;
  }

  private iteratedPage(iterator: ts.Expression): List | undefined {
    const scan = this.scanBehind(iterator);
    const yieldsPages = scan?.client.dialect.scanIteratorYields === 'pages';
    return yieldsPages ? { form: 'array', size: 'limited', reply: scan } : undefined;
  }

  private scanBehind(expression: ts.Expression): RedisCall | undefined {
    const call = this.index.at(this.originOf(expression));
    return call && SCANS.has(call.command) ? call : undefined;
  }

  private originOf(expression: ts.Expression): ts.Expression {
    const node = this.usage.evaluator.definition(expression);
    return ts.isAwaitExpression(node) ? unwrap(node.expression) : node;
  }
}

function replyList(call: RedisCall): List {
  if (call.batch) return LIMITED;
  const size = call.command === 'KEYS' || readsWholeCollection(call) ? 'unlimited' : 'limited';
  if (call.command === 'HGETALL') return { form: 'object', size, reply: call };
  return repliesWithList(call) ? { form: 'array', size, reply: call } : LIMITED;
}

function formOfType(type: ts.TypeNode | undefined): List['form'] {
  const text = (type?.getText() ?? '')
    .replace(/^\{(?!\s*\[)(.*)\}$|^Promise<(.*)>$/s, '$1$2')
    .replace(/\s*\|\s*(?:null|undefined)\b/g, '');
  if (/^(?:readonly\s+)?(?:[\w.]+|\(.*\)|\{.*\}|\[.*\])\[\]$|^(?:Readonly)?Array</s.test(text)) return 'array';
  if (/^(?:Readonly)?(?:Set|Map)</.test(text)) return 'set';
  return /^Record<string\b|^\{\s*\[/.test(text) ? 'object' : undefined;
}

function loopsSince(declaration: ts.Node, use: ts.Node): Loop[] {
  return loopsAround(use).filter(({ node }) => !contains(node, declaration));
}

function callsOf(fn: FunctionNode): ts.CallExpression[] {
  // A wrapper's method often has the name of the client's method that it calls.
  const isOwn = (use: ts.Expression): boolean => !isAccess(use) || use.expression.kind === ts.SyntaxKind.ThisKeyword;
  return mentionsOf(fn)
    .filter(isOwn)
    .flatMap((use) => (ts.isCallExpression(use.parent) && use.parent.expression === use ? [use.parent] : []));
}
