import { ts } from 'ts-morph';
import { commandsWhere, DELETES, EXPIRES, factsOf } from '../commands/table';
import { isRepeatable } from '../flow/certainty';
import { destinationOf } from '../flow/destinations';
import { statementOf, statementsSpanning } from '../flow/guards';
import { presenceOf } from '../flow/presence';
import { comesFrom } from '../flow/sources';
import { messages } from '../messages';
import type { Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { sameClient, shapeId } from '../model/sameness';
import { convertedBy } from '../patterns/races/computed-values';
import { usesMeeting } from '../patterns/keys/other-uses';
import { isPositiveInteger } from '../patterns/values/numbers';
import { storedBy } from '../patterns/values/stored-values';
import { primitivesOf } from '../resolve/declared-types';
import { numberOf } from '../resolve/value';
import { calleeName, contains, findAll, hasModifier, unwrap } from '../syntax/nodes';
import { isReassigned, referencesTo } from '../syntax/references';
import { declarationOf } from '../syntax/scopes';
import { replace, type TextEdit } from './edits/edit';
import { isWrittenIn } from './edits/options';
import { useScript } from './edits/scripts';
import { removeStatement, soleVariableOf } from './edits/statements';
import { styleOf } from './edits/style';
import { type Fix, manualFix, unsafeFix } from './fix';
import { mayTouch } from './safety';

const CHANGES = [...commandsWhere(({ access }) => access !== 'read')];
const TO_NUMBER = /^(?:Number|(?:Number\.)?parse(?:Int|Float))$/;

/** Turns "read, add, write back" into one command, when nothing else happens between them. */
export function incrementInstead(context: SourceContext, read: Operation, write: Operation): Fix | undefined {
  const [stored] = storedBy(write);
  const [statement, { isAwaited, isDiscarded }] = [statementOf(write.node), destinationOf(write.node)];
  if (!stored || !statement || !isAwaited || !isDiscarded || !arePlain(read, write)) return undefined;
  const variables = variablesBetween(read, statement);
  if (!variables) return undefined;

  const expand = (expression: ts.Expression): ts.Expression => {
    const node = unwrap(ts.isAwaitExpression(expression) ? expression.expression : expression);
    const variable = ts.isIdentifier(node) && variables.find((each) => each === declarationOf(node));
    if (variable && variable.initializer) return expand(variable.initializer);
    return ts.isAwaitExpression(node) ? expand(node) : node;
  };
  const text = expand(stored);
  // `toFixed(2)` and `toString(16)` store other text than Redis would.
  const isFormatted = /\.to(?:Fixed\([^()]*|String\([^()]+)\)$/.test(text.getText());
  const sum = isFormatted ? text : expand(convertedBy(text) ?? text);
  if (!ts.isBinaryExpression(sum) || !/^[-+]$/.test(sum.operatorToken.getText())) return undefined;
  if (!isCountOrZero(sum.left, read, expand) || !isRepeatable(sum.right)) return undefined;

  // Only the sum outlives the rewrite.
  const start = statementOf(read.node)?.pos ?? statement.pos;
  const isOutside = (use: ts.Node): boolean => use.pos < start || use.end > statement.end;
  const [kept, ...others] = variables.filter((variable) => referencesTo(variable).some(isOutside));
  if (others.length > 0 || (kept && (!kept.initializer || unwrap(kept.initializer) !== sum))) return undefined;
  const carried = [sum.right, write.key?.node, write.expiry?.argument.node, write.receiver];
  const usesRemoved = (node: ts.Node): boolean =>
    variables.some((each) => referencesTo(each).some((use) => contains(node, use)));
  if (carried.some((node) => node && usesRemoved(node)) || variables.some((each) => !comesFrom(each.name, read.node)))
    return undefined;

  const step = stepOf(context, sum, variables);
  if (!step || !write.key) return undefined;
  const { call, declarations } = incrementCode(write, write.key.node.getText(), step);
  const isNumber = step.command === 'INCRBY' && !write.expiry;
  const result = isNumber ? `await ${call}` : `Number(await ${call})`;
  const code = kept ? `const ${kept.name.getText()} = ${result}` : `await ${call}`;
  const edits = [
    ...variables.map((variable) => removeStatement(variable.parent.parent)),
    replace(statement, code + (statement.getText().endsWith(';') ? ';' : '')),
  ];
  // SET refuses a TTL of 0 or less, where EXPIRE deletes the counter.
  const keepsTtl = !write.expiry || isPositiveInteger(write.expiry.argument.value);
  // Any other write could leave a fraction, on which INCRBY fails, or a TTL that the SET used to clear.
  const neighbours = [
    ...context.index.onShape(write.key, CHANGES).filter((each) => each !== write),
    ...usesMeeting(context, write),
  ];
  const clearsTtl = !write.expiry && !write.options.has('KEEPTTL');
  const isHarmless = ({ command }: { command: string }): boolean => {
    const { access, type } = factsOf(command);
    if (EXPIRES.has(command) || command === 'GETEX') return !clearsTtl;
    return access === 'read' || DELETES.has(command) || (type !== 'string' && type !== 'none');
  };
  const isSoleWriter = shapeId(write.key.parts) !== undefined && neighbours.every(isHarmless);
  // Redis rounds a sum of fractions otherwise than JavaScript does.
  const fix = keepsTtl && isSoleWriter && step.command === 'INCRBY' ? unsafeFix : manualFix;
  return fix(messages().caching.countWith({ command: step.command }), [...declarations, ...edits]);
}

function arePlain(read: Operation, write: Operation): boolean {
  const isDirect = (call: Operation): boolean =>
    mayTouch(call, 'each argument') &&
    !call.batch &&
    !ts.isOptionalChain(call.node) &&
    ts.isAwaitExpression(call.node.parent);
  const hasOtherOptions = [...write.options.keys()].some((name) => !/^(?:EX|PX|KEEPTTL)$/.test(name));
  const isExpiryMovable = !write.expiry || isWrittenIn(write, write.expiry.argument.node);
  const isUnderstood = !hasOtherOptions && write.misspeltOptions.length === 0 && isExpiryMovable;
  return read.command === 'GET' && isDirect(read) && isDirect(write) && sameClient(read, write) && isUnderstood;
}

/** The variables from the read up to the write. Nothing when any other statement stands there. */
function variablesBetween(read: Operation, last: ts.Statement): ts.VariableDeclaration[] | undefined {
  const statements = statementsSpanning(read.node, last);
  if (statements.pop() !== last) return undefined;
  const variables = statements.map((statement) => {
    const only = hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? undefined : soleVariableOf(statement);
    const isSimple = only && ts.isIdentifier(only.name) && !isReassigned(only);
    return isSimple && referencesTo(only).length > 0 ? only : undefined;
  });
  return variables.every((variable) => variable !== undefined) ? variables : undefined;
}

/** Whether an expression is the stored number, or 0 when the key is missing, which is where INCRBY starts. */
function isCountOrZero(
  expression: ts.Expression,
  read: Operation,
  expand: (node: ts.Expression) => ts.Expression,
): boolean {
  const node = expand(expression);
  const isCount = (inner: ts.Expression | undefined): boolean =>
    inner !== undefined && isCountOrZero(inner, read, expand);
  const isZero = (inner: ts.Expression): boolean => /^['"`]?0['"`]?$/.test(inner.getText());
  if (ts.isCallExpression(node) && TO_NUMBER.test(calleeName(node)))
    return isCount(node.arguments[0]) && (node.arguments[1]?.getText() ?? '10') === '10';
  if (ts.isPrefixUnaryExpression(node)) return node.operator === ts.SyntaxKind.PlusToken && isCount(node.operand);
  if (ts.isBinaryExpression(node))
    return /^(?:\?\?|\|\|)$/.test(node.operatorToken.getText()) && isCount(node.left) && isZero(node.right);
  if (!ts.isConditionalExpression(node)) return node === read.node;
  const presence = presenceOf({ condition: node.condition, holds: true });
  const [found, missing] = presence?.isPresent ? [node.whenTrue, node.whenFalse] : [node.whenFalse, node.whenTrue];
  return isCount(presence?.subject) && isCount(found) && isZero(missing);
}

interface Step {
  command: 'INCRBY' | 'INCRBYFLOAT';
  code: string;
}

/** INCRBY fails on a fraction, so a step that is only known to be a number takes INCRBYFLOAT. */
function stepOf({ usage }: SourceContext, sum: ts.BinaryExpression, variables: ts.Node[]): Step | undefined {
  const value = usage.evaluator.evaluate(sum.right);
  if (value.kind !== 'number' && primitivesOf(usage.resolver, sum.right)?.join() !== 'number') return undefined;
  const readsFraction = [sum, ...variables].some((node) =>
    findAll(node, ts.isCallExpression).some((call) => calleeName(call).endsWith('parseFloat')),
  );
  const sign = sum.operatorToken.kind === ts.SyntaxKind.MinusToken ? '-' : '';
  const command = Number.isInteger(numberOf(value)) && !readsFraction ? 'INCRBY' : 'INCRBYFLOAT';
  return { command, code: sign + sum.right.getText() };
}

function incrementCode(
  { client: { dialect }, receiver, expiry, node }: Operation,
  key: string,
  step: Step,
): { call: string; declarations: TextEdit[] } {
  const send = (command: string, args: string[]): string =>
    `${receiver.getText()}.${dialect.method(command)}(${args.join(', ')})`;
  if (!expiry) return { call: send(step.command, [key, step.code]), declarations: [] };
  // A script keeps the count and its expiry together, and fails or answers alike on every client.
  const expire = expiry.kind === 'PX' ? 'PEXPIRE' : 'EXPIRE';
  const lua = [
    `local n = redis.call('${step.command}', KEYS[1], ARGV[1])`,
    `redis.call('${expire}', KEYS[1], ARGV[2])`,
    'return n',
  ];
  const file = node.getSourceFile();
  const script = useScript(node, `${step.command}_AND_${expire}`, lua);
  const takesNumbers = dialect.coercesArguments || dialect.serializesValues;
  const asText = (code: string): string =>
    /^-?\d+$/.test(code) ? styleOf(file).quote(code) : takesNumbers ? code : `String(${code})`;
  const args = dialect.evalArguments(script.name, [key], [step.code, expiry.argument.node.getText()].map(asText));
  return { call: send('EVAL', args), declarations: script.edits };
}
