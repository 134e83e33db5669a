import { ts } from 'ts-morph';
import { createFold } from '../../flow/fold';
import { guardsOf } from '../../flow/guards';
import { CHOICES, stepBack } from '../../flow/origins';
import { workRunBy } from '../../flow/runners';
import type { CallIndex } from '../../model/call-index';
import type { RedisUsage } from '../../model/usage';
import { declarationBehind } from '../../resolve/declaration-lookup';
import { only } from '../../resolve/resolved';
import { annotationOf } from '../../resolve/types';
import {
  accessedName,
  declaredName,
  enclosingScope,
  isAccess,
  isFunction,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { accessesNamed } from '../../syntax/references';
import { isVariable, variableOf } from '../../syntax/variables';
import { isReplyUntouched } from '../replies/reply-levels';
import { searchBehind } from '../scans/key-searches';
import { namesChunk } from '../vocabulary/data-names';
import { keepsShort } from './chunks';
import { either, EMPTY, formOfType, joined, LIMITED, type List, replyList, type Tracer, UNKNOWN } from './list';
import { builtList, elementsOf } from './list-operations';
import { pageOf } from './list-pages';
import { heldList } from './list-variables';

const LIMITS_QUERY = /\b(?:take|limit)\b/i;

/** Follows a list back to where it comes from, to learn how long it can be and whether a reply can leave it empty. */
export class ListTracer implements Tracer {
  /** A list that is made from itself adds nothing to itself. */
  private readonly once = createFold(EMPTY);

  constructor(
    readonly usage: RedisUsage,
    readonly index: CallIndex,
  ) {}

  listOf(expression: ts.Expression): List {
    return this.once(expression, () => this.traced(unwrap(expression)));
  }

  private traced(node: ts.Expression): List {
    if (ts.isAwaitExpression(node)) return this.listOf(node.expression);
    if (ts.isArrayLiteralExpression(node)) return { ...elementsOf(this, node.elements), form: 'array' };
    if (ts.isObjectLiteralExpression(node)) {
      const parts = node.properties.map((part) =>
        ts.isSpreadAssignment(part) ? this.listOf(part.expression) : { size: 1 },
      );
      return { ...joined(parts), form: 'object' };
    }
    const choices = stepBack(this.usage, node, CHOICES);
    if (choices.length > 0) return either(choices.map((choice) => this.listOf(choice)));
    if (ts.isNewExpression(node) || ts.isCallExpression(node)) return builtList(this, node) ?? this.returned(node);
    if (ts.isIdentifier(node)) {
      const variable = variableOf(node, isVariable);
      return variable ? this.once(variable, () => heldList(this, variable)) : this.declared(node);
    }
    if (!isAccess(node)) return LIMITED;
    return (
      pageOf(this, node.expression, accessedName(node)) ??
      (ts.isElementAccessExpression(node) ? LIMITED : this.declared(node))
    );
  }

  private returned(node: ts.CallExpression | ts.NewExpression): List {
    const call = this.index.at(node);
    if (call && (call.origin !== 'wrapper' || isReplyUntouched(call))) return replyList(call);
    const work = ts.isCallExpression(node) && workRunBy(this.usage.evaluator.resolver, node);
    if (work) return this.listOf(work);
    const callee = only(this.usage.resolver.valueOf(node.expression));
    const fn = callee?.kind === 'function' ? callee.node : undefined;
    const form = fn && formOfType(this.usage, annotationOf(fn));
    if (LIMITS_QUERY.test(node.getText()) || namesChunk(node.expression.getText())) return { ...LIMITED, form };
    if (!fn || !isFunction(fn) || !fn.body) return { ...UNKNOWN, form };
    const list = this.once(fn.body.parent, () =>
      either(returnedExpressions(fn).map((result) => this.resultOf(result))),
    );
    const search = ts.isCallExpression(node) && !list.reply ? searchBehind(this.usage, node) : undefined;
    if (search && !returnedExpressions(fn).some(followsLengthTest)) {
      return { size: list.size, form: form ?? list.form ?? 'array', reply: search };
    }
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
    const form = declaration && formOfType(this.usage, annotationOf(declaration));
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
}

function followsLengthTest(result: ts.Expression): boolean {
  return guardsOf(result).some(({ condition }) => /length|size|empty/i.test(condition.getText()));
}
