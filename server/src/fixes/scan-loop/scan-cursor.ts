import { ts } from 'ts-morph';
import { comparisonOf, negationOf, nullComparisonOf, operatorAround, wholeCondition } from '../../flow/comparisons';
import { exits, isTested } from '../../flow/guards';
import { conditionOf, loopsAround } from '../../flow/loops';
import { chained, passedTo } from '../../flow/step-forward';
import { joinTrails, type Trail, trailOf } from '../../flow/trail';
import { messages } from '../../messages';
import type { Operation } from '../../model/operation';
import type { SourceContext } from '../../model/context';
import { cursorTrail } from '../../patterns/scans/scan-replies';
import { numberOf } from '../../resolve/value';
import { contains, findAll, unwrap, wrapped } from '../../syntax/nodes';
import { isWrite, referencesTo } from '../../syntax/references';
import { declarationOf } from '../../syntax/scopes';
import { variableOf } from '../../syntax/variables';
import { replace, type TextEdit } from '../edits/edit';
import { openingParenthesis, standsAlone } from '../edits/parentheses';
import { styleOf } from '../edits/style';
import { type Fix, manualFix } from '../fix';
import type { ScanFault } from './scan-fault';

type CursorType = 'string' | 'number';

/** The type of the cursor that a scan answers, where that is certain. */
export function cursorTypeOf({ form, client }: Operation): CursorType | undefined {
  if (form === 'variant' || form === 'iterator' || client.isRestricted) return undefined;
  const { parsesCursor, scanCursor } = client.dialect;
  if (form === 'raw') return parsesCursor ? undefined : 'string';
  return parsesCursor === 'all' ? undefined : scanCursor;
}

export function zeroCode(call: Operation, type: CursorType): string {
  return type === 'number' ? '0' : styleOf(call.node.getSourceFile()).quote('0');
}

/** The reads of an answered cursor, with those in the condition of a loop that starts above the scan. */
export function cursorReads(call: Operation, cursor: Trail): ts.Expression[] {
  const loop = loopsAround(call.node)[0]?.node;
  const condition = loop && conditionOf(loop);
  const lastValues = cursor.names.flatMap((name) => {
    const declaration = declarationOf(name);
    return declaration && referencesTo(declaration).findLast(isWrite) === name ? [declaration] : [];
  });
  const names = condition ? findAll(condition, ts.isIdentifier) : [];
  const tested = names.filter((name) => lastValues.some((declaration) => declaration === declarationOf(name)));
  return [...new Set([...cursor.reads, ...tested.map(wrapped)])];
}

export function isConverted(read: ts.Expression): boolean {
  const isSigned = ts.isPrefixUnaryExpression(read.parent) && !negationOf(read);
  return (
    isSigned || !!chained(read, 'toString') || !!passedTo(read, /^(?:Number|String|BigInt|(?:Number\.)?parseInt)$/)
  );
}

export function checkCursor(context: SourceContext, call: Operation): ScanFault | undefined {
  const type = cursorTypeOf(call);
  if (!type) return undefined;
  const cursor = cursorTrail(call);
  const reads = cursorReads(call, cursor);
  const wrong = reads.filter(
    (read) => comparesWithOtherZero(context, read, type) || (type === 'string' && endsLoopByTruth(call, read)),
  );
  const hasSoundTest = reads.some(
    (read) => !wrong.includes(read) && (isConverted(read) || (comparisonOf(read) && !nullComparisonOf(read))),
  );
  if (wrong.length === 0 || hasSoundTest) {
    return checkFirstCursor(context, call, type) ?? checkParsedCursor(context, call, cursor);
  }
  const zero = zeroCode(call, type);
  return {
    message: messages().replies.wrongCursorTest({ type, zero }),
    fixes() {
      const fix = compareFix(call, wrong, zero);
      return [fix && { ...fix, edits: [...fix.edits, ...retype(cursor, type, zero)] }];
    },
  };
}

/** Whether a cursor of one type is compared strictly with the zero of the other, which it never equals. */
function comparesWithOtherZero({ usage }: SourceContext, read: ts.Expression, type: CursorType): boolean {
  const comparison = comparisonOf(read);
  const other = comparison?.operator.length === 3 ? usage.evaluator.evaluate(comparison.other) : undefined;
  return other?.kind === (type === 'string' ? 'number' : 'string') && numberOf(other) === 0;
}

/** A cursor that the code turns into a number, and then compares with '0'. */
function checkParsedCursor(context: SourceContext, call: Operation, cursor: Trail): ScanFault | undefined {
  const parsed = cursor.reads.flatMap((read) => passedTo(read, /^(?:Number|(?:Number\.)?parseInt)$/) ?? []);
  const tests = cursorReads(call, joinTrails([cursor, ...parsed.map(trailOf)])).filter(comparisonOf);
  const isNumber = new Set(cursorReads(call, joinTrails(parsed.map(trailOf))));
  const isWrong = (read: ts.Expression): boolean =>
    isNumber.has(read) && comparesWithOtherZero(context, read, 'number');
  if (tests.length === 0 || !tests.every(isWrong)) return undefined;
  return { message: messages().replies.convertedCursor, fixes: () => [compareFix(call, tests, '0')] };
}

function compareFix(call: Operation, tests: ts.Expression[], zero: string): Fix | undefined {
  if (tests.some((test) => maySeeFirstCursor(call, test))) return undefined;
  const edits = tests.map((read) => compareWith(read, zero));
  return manualFix(messages().replies.compareCursor({ zero }), edits);
}

/** A scan starts and ends on zero, so a right test that runs before the first step would skip the whole loop. */
function maySeeFirstCursor(call: Operation, test: ts.Expression): boolean {
  if (test.pos >= call.node.pos) return false;
  const declaration = variableOf(unwrap(test), ts.isVariableDeclaration);
  if (!declaration || !comparisonOf(test)) return true;
  const isSetFirst = referencesTo(declaration).some((use) => isWrite(use) && use.end <= test.pos);
  return isSetFirst || !/^(?:null|undefined|)$/.test(declaration.initializer?.getText() ?? '');
}

/** The string '0' counts as true. */
function endsLoopByTruth(call: Operation, read: ts.Expression): boolean {
  const loop = loopsAround(call.node)[0]?.node;
  if (!loop || !isTested(read) || !contains(loop, read)) return false;
  const condition = wholeCondition(read);
  const { parent } = condition;
  return conditionOf(loop) === condition || (ts.isIfStatement(parent) && exits(parent.thenStatement));
}

/** Since version 5, node-redis sends only strings and buffers. */
function checkFirstCursor({ usage }: SourceContext, call: Operation, type: CursorType): ScanFault | undefined {
  const { dialect } = call.client;
  if (type !== 'string' || dialect.scanReply !== 'object' || call.form !== 'method') return undefined;
  const argument = call.args[call.command === 'SCAN' ? 0 : 1];
  if (!argument) return undefined;
  const written = unwrap(argument.node);
  const declaration = variableOf(written);
  const start = (ts.findAncestor(written, ts.isStatement) ?? written).pos;
  const isUnchanged = declaration && !referencesTo(declaration).some((use) => use.end <= start && isWrite(use));
  const first = isUnchanged && ts.isVariableDeclaration(declaration) ? declaration.initializer : written;
  if (!first || usage.evaluator.evaluate(first).kind !== 'number') return undefined;
  const zero = zeroCode(call, type);
  return {
    message: messages().replies.numericFirstCursor({ zero }),
    fixes: () => [
      manualFix(
        messages().replies.startFrom({ zero }),
        written.getText() === '0' ? [replace(argument.node, zero)] : undefined,
      ),
    ],
  };
}

function compareWith(read: ts.Expression, zero: string): TextEdit {
  const comparison = comparisonOf(read);
  if (comparison) return replace(wrapped(comparison.other), zero);
  const negation = negationOf(read);
  const test = negation ?? read;
  const code = `${unwrap(read).getText()} ${negation ? '===' : '!=='} ${zero}`;
  return replace(test, standsAlone(test) || operatorAround(test) ? code : `${openingParenthesis(test)}${code})`);
}

/** Gives the cursor's variables a first value, and a type, of the right kind. */
function retype(cursor: Trail, type: CursorType, zero: string): TextEdit[] {
  const otherKeyword = type === 'string' ? ts.SyntaxKind.NumberKeyword : ts.SyntaxKind.StringKeyword;
  return [...new Set(cursor.names.map(declarationOf))].flatMap((declaration) => {
    if (!declaration || !(ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))) return [];
    const { initializer, type: annotation } = declaration;
    const isZero = initializer && ts.isLiteralExpression(initializer) && initializer.text === '0';
    return [
      ...(annotation?.kind === otherKeyword ? [replace(annotation, type)] : []),
      ...(isZero ? [replace(initializer, zero)] : []),
    ];
  });
}
