import { ts } from 'ts-morph';
import { isBinary } from '../../flow/arithmetic';
import { sourcesOf } from '../../flow/sources';
import { chainOf } from '../../flow/step-forward';
import type { Copy } from '../../keyspace/key-use';
import type { SourceContext } from '../../model/context';
import type { Operation } from '../../model/operation';
import type { Analysis } from '../../resolve/analysis';
import { hasBody } from '../../resolve/callees';
import { enterCall } from '../../resolve/enter-call';
import { asWritten, type Frame, type Placed } from '../../resolve/frames';
import { only } from '../../resolve/resolved';
import {
  calleeName,
  contains,
  isAccess,
  isFunction,
  methodCall,
  returnedExpressions,
  unwrap,
} from '../../syntax/nodes';
import { assignmentTo, referencesTo } from '../../syntax/references';
import { variableOf } from '../../syntax/variables';
import { cacheFills, ENTRY_WRITES } from '../caching/fills';
import { followsMiss } from '../caching/refills';
import { holesOf } from '../string-parts';
import { storedBy } from '../values/stored-values';
import { nameOf } from '../vocabulary/words';
import type { Fields } from './orms';
import { KEEPS_ROWS, type RecordCall, recordCallAt } from './record-calls';

const MAX_STEPS = 200;

/** Some fields of what a query gives, as a part of a value. */
interface Held {
  query: ts.CallExpression;
  read: RecordCall;
  fields: Fields;
  /** Whether the value is the record itself, so that its members are the model's fields. */
  isRecord: boolean;
  /** The calls that lead to the query, itself included. */
  through: ts.Expression[];
}

/** What a write stores of the database's records. Nothing unless it fills the key after a miss. */
export function copiesMadeBy(context: SourceContext, write: Operation): Copy[] | undefined {
  const { key, command, args } = write;
  if (!key || !ENTRY_WRITES.has(command)) return undefined;
  if (!followsMiss(context, write, key) && !cacheFills(context).has(write)) return undefined;
  const stored = storedBy(write);
  const values = args.filter(({ node }) => stored.some((each) => contains(node, each)));
  const copies = heldIn(
    context.usage,
    values.map(({ node, evaluator }) => ({ node, frame: evaluator.frame })),
  )
    // A part of the key that the query does not take may be a version, which a write changes.
    .filter(({ through }) => holesOf(key.parts).every((part) => isTakenBy(through, part)))
    .map(copyOf);
  return copies.length > 0 ? copies : undefined;
}

function copyOf({ query, read: { model, where }, fields }: Held): Copy {
  const receiver = methodCall(query)?.receiver;
  return {
    model,
    fields: fields === 'all' ? fields : [...fields, ...Object.keys(where)],
    fixed: Object.fromEntries(
      Object.entries(where).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    ),
    words: [model.name, ...(receiver && !ts.isCallExpression(receiver) ? [nameOf(receiver)] : [])],
  };
}

function isTakenBy(calls: ts.Expression[], part: ts.Expression, depth = 0): boolean {
  const node = unwrap(part);
  const text = node.getText();
  if ([...sourcesOf(calls)].some((source) => source.kind === node.kind && source.getText() === text)) return true;
  const given = variableOf(node, ts.isVariableDeclaration)?.initializer;
  const inputs = ts.isCallExpression(node) ? [...node.arguments] : given ? [given] : [];
  const receiver = inputs.length === 0 ? methodCall(node)?.receiver : undefined;
  const all = receiver ? [receiver] : inputs;
  return depth < 4 && all.length > 0 && all.every((input) => isTakenBy(calls, input, depth + 1));
}

/** Follows values back to queries, by the few steps that are known to keep a record's data. */
function heldIn(analysis: Analysis, values: Placed[]): Held[] {
  let steps = 0;

  function held(written: ts.Expression, at: Frame): Held[] {
    if (++steps > MAX_STEPS) return [];
    const { node: passed, frame } = asWritten({ node: written, frame: at });
    const node = unwrap(passed);
    analysis.resolver.project.memo.enter(node);
    const inAny = (nodes: ts.Expression[]): Held[] => nodes.flatMap((each) => held(each, frame));
    if (ts.isAwaitExpression(node)) return inAny([node.expression]);
    if (ts.isIdentifier(node)) return inVariable(variableOf(node), frame);
    if (ts.isConditionalExpression(node)) return inAny([node.whenTrue, node.whenFalse]);
    if (isBinary(node, '??') || isBinary(node, '||')) return inAny([node.left, node.right]);
    if (ts.isPropertyAccessExpression(node)) return picked(inAny([node.expression]), node.name.text);
    if (ts.isElementAccessExpression(node))
      return ts.isNumericLiteral(node.argumentExpression) ? inAny([node.expression]) : [];
    if (ts.isObjectLiteralExpression(node)) return asParts(inAny(node.properties.flatMap(valueOfMember)));
    return ts.isCallExpression(node) ? inResult(node, frame) : [];
  }

  function inVariable(declaration: ts.Node | undefined, frame: Frame): Held[] {
    if (declaration && ts.isBindingElement(declaration) && !declaration.dotDotDotToken) {
      const { parent: pattern, propertyName, name } = declaration;
      const source = ts.isVariableDeclaration(pattern.parent) ? pattern.parent.initializer : undefined;
      const whole = source ? held(source, frame) : [];
      return ts.isArrayBindingPattern(pattern) ? whole : picked(whole, (propertyName ?? name).getText());
    }
    if (!declaration || !ts.isVariableDeclaration(declaration)) return [];
    const uses = referencesTo(declaration);
    const isTrimmed = uses.some(
      ({ parent }) => isAccess(parent) && (ts.isDeleteExpression(parent.parent) || assignmentTo(parent)),
    );
    const given = [declaration.initializer, ...uses.map((use) => assignmentTo(use)?.right)];
    const found = given.flatMap((value) => (value ? held(value, frame) : []));
    return isTrimmed ? found.map((each) => ({ ...each, fields: [] })) : found;
  }

  function inResult(call: ts.CallExpression, frame: Frame): Held[] {
    const [first, ...others] = call.arguments;
    if (/^(?:JSON\.stringify|String)$/.test(calleeName(call)))
      return first && others.length === 0 ? asParts(held(first, frame)) : [];
    const method = methodCall(call);
    if (method && /^to(?:JSON|Object)$/.test(method.name)) return held(method.receiver, frame);
    for (const { name, call: query } of chainOf(call)) {
      const read = recordCallAt(analysis, query);
      if (read?.action === 'reads') return [{ query, read, fields: read.fields, isRecord: true, through: [call] }];
      if (!KEEPS_ROWS.test(name)) break;
    }
    const callee = asWritten({ node: call.expression, frame });
    const given = unwrap(callee.node);
    if (isFunction(given)) return returnedExpressions(given).flatMap((result) => held(result, callee.frame));
    const target = only(analysis.resolver.valueOf(given));
    if (target?.kind !== 'function' || !hasBody(target.node)) return [];
    const inner = enterCall(analysis.evaluator, target.node, call, frame);
    return returnedExpressions(target.node)
      .flatMap((result) => held(result, inner))
      .map((each) => ({ ...each, through: [call, ...each.through] }));
  }

  return values.flatMap(({ node, frame }) => held(node, frame));
}

function valueOfMember(member: ts.ObjectLiteralElementLike): ts.Expression[] {
  if (ts.isPropertyAssignment(member)) return [member.initializer];
  if (ts.isShorthandPropertyAssignment(member)) return [member.name];
  // A later member may take the place of a field that is spread.
  return ts.isSpreadAssignment(member) && member.parent.properties.at(-1) === member ? [member.expression] : [];
}

function picked(found: Held[], field: string): Held[] {
  const has = ({ isRecord, fields }: Held): boolean => isRecord && (fields === 'all' || fields.includes(field));
  return asParts(found.filter(has).map((each) => ({ ...each, fields: [field] })));
}

function asParts(found: Held[]): Held[] {
  return found.map((each) => ({ ...each, isRecord: false }));
}
