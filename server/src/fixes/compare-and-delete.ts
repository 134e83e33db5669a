import { ts } from 'ts-morph';
import type { Argument } from '../commands/arguments';
import { commandHasFlag, DELETES, EXPIRES } from '../commands/table';
import { isRepeatable, isSameAt, isSurely } from '../flow/certainty';
import { isIgnored } from '../flow/destinations';
import { statementsOf } from '../flow/guards';
import { messages } from '../messages';
import type { Key, Operation } from '../model/operation';
import type { SourceContext } from '../model/context';
import { sameExpression } from '../model/sameness';
import type { RedisUsage } from '../model/usage';
import { isClaim, isClaimedAt, VALUE_READS, VALUE_WRITES } from '../patterns/caching/cache-commands';
import { callsAround } from '../patterns/keys/key-history';
import { entryOf, usesElsewhere, usesMeeting } from '../patterns/keys/other-uses';
import { MAKES_UNIQUE } from '../patterns/vocabulary/work-names';
import { annotationOf } from '../resolve/types';
import { partsOf } from '../resolve/value';
import { calleeName, contains, enclosingScope, findAll, methodCall, unwrap } from '../syntax/nodes';
import { isReassigned } from '../syntax/references';
import { declarationOf, lookUp } from '../syntax/scopes';
import { isAccessedName, variableOf } from '../syntax/variables';
import { renameMethod } from './edits/calls';
import { freeName } from './edits/declarations';
import { insertAt, replace, type TextEdit } from './edits/edit';
import { isWrittenIn } from './edits/options';
import { useScript } from './edits/scripts';
import { indentOf, startsLine, styleOf } from './edits/style';
import { type Fix, manualFix, unsafeFix } from './fix';
import { mayTouch } from './safety';

const GIVES_TEXT = /(?:^|\.)(?:randomUUID|toString|nanoid|uuid(?:v4)?|v4)$/;
const SCRIPT = [`if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end`, `return redis.call('DEL', KEYS[1])`];

/** The value that tells this holder from the next, as code for the place of the release. */
interface Token {
  code: string;
  edits: TextEdit[];
  /** Whether the script is sure to get the text that the lock holds. */
  isCertain: boolean;
}

export function compareAndDelete(context: SourceContext, taking: Operation, release: Operation): Fix | undefined {
  const { node, key, client } = release;
  const [value, keyArgument] = [taking.args[1], node.arguments[0]];
  if (!value || !key || keyArgument !== key.node || node.arguments.length > 1 || key.value.kind === 'array')
    return undefined;
  if (
    !mayTouch(release, 'each argument') ||
    release.batch ||
    !isIgnored(node) ||
    hasOtherValueUse(context, taking, value)
  )
    return undefined;
  const token = existingToken(context, value, release) ?? newToken(context, taking, value, release);
  if (!token) return undefined;

  const script = useScript(node, 'RELEASE_LOCK', SCRIPT);
  const args = client.dialect.evalArguments(script.name, [key.node.getText()], [token.code]);
  const call = replace(keyArgument, args.join(', '));
  // A DEL that also runs after a refusal may be there to take the lock over.
  const isOwn = token.isCertain && isClaimedAt(taking, node) === true && !mayBeRewritten(context, release, key);
  // Another file may expect the old value, or write one that the script would not delete.
  const isPrivate = usesElsewhere(context, key).every(
    ({ command }) => !VALUE_READS.has(command) && !VALUE_WRITES.has(command),
  );
  // A token in the place of a constant shows to whatever reads the value, also by way of a pattern.
  const isUnseen =
    !isConstant(value) ||
    usesMeeting(context, taking).every(
      ({ type, command }) => type !== 'string' || VALUE_WRITES.has(command) || command === 'SETNX',
    );
  const edits = [...script.edits, ...token.edits, renameMethod(release, 'EVAL'), call];
  return (isOwn && isPrivate && isUnseen ? unsafeFix : manualFix)(messages().caching.releaseOwnLock, edits);
}

/** Whether other code writes another value, or expects the constant. With a token the lock might never be released. */
function hasOtherValueUse(context: SourceContext, taking: Operation, value: Argument): boolean {
  if (!taking.key) return false;
  const elsewhere = context.index
    .onShape(taking.key, [...VALUE_WRITES, ...VALUE_READS])
    .filter((call) => !isClaim(call));
  return [...callsAround(context, taking, taking.key), ...elsewhere].some((call) => {
    if (VALUE_READS.has(call.command)) return isConstant(value);
    if (call === taking || !(VALUE_WRITES.has(call.command) || isClaim(call))) return false;
    return (
      isConstant(value) || !isRepeatable(value.node) || !call.args.some(({ node }) => sameExpression(node, value.node))
    );
  });
}

/** Whether the holder may change the lock's value, by another command, in a script or in a function that gets the key. */
function mayBeRewritten(context: SourceContext, release: Operation, key: Key): boolean {
  const rewrites = (call: Operation): boolean =>
    commandHasFlag(call.command, 'write') && !isClaim(call) && !DELETES.has(call.command) && !EXPIRES.has(call.command);
  const getsKey = (call: ts.CallExpression): boolean =>
    !context.index.at(call) && call.arguments.some((argument) => sameExpression(argument, key.node));
  return (
    callsAround(context, release, key).some(rewrites) ||
    // The reply of an NX write counts as read, and any other write replaces the value.
    (entryOf(context, key)?.uses ?? []).some(({ creates, isReplyRead }) => creates && !isReplyRead) ||
    findAll(enclosingScope(release.node), ts.isCallExpression).some(getsKey)
  );
}

function isConstant({ value }: Argument): boolean {
  return partsOf(value).every((part) => typeof part === 'string');
}

function existingToken(context: SourceContext, value: Argument, release: Operation): Token | undefined {
  const { usage } = context;
  if (isConstant(value) || !isRepeatable(value.node) || !meansTheSameAt(value.node, release.node)) return undefined;
  const definition = usage.evaluator.definition(value.node);
  // Only a client that makes text of any value sends bytes or an object alike to SET and to the script.
  const isSentAlike =
    release.client.dialect.coercesArguments || isText(usage, value.node) || isSurely(usage, value.node, 'number');
  const isCertain = isSentAlike && isSameAt(usage, value.node, release.node);
  // A field may be given the next run's token while this run is still going.
  const isField = unwrap(value.node).getText().startsWith('this.');
  return isNoText(usage, value.node) || (isField && !MAKES_UNIQUE.test(definition.getText()))
    ? undefined
    : { code: asText(context, release, value.node), edits: [], isCertain };
}

/** node-redis takes a number as SET's value, but not as a script's argument. */
function asText({ usage }: SourceContext, { client }: Operation, token: ts.Expression): string {
  const { takesOnlyText, coercesArguments, serializesValues } = client.dialect;
  const isTaken = !takesOnlyText && (coercesArguments || serializesValues);
  return isTaken || isText(usage, token) ? token.getText() : `String(${token.getText()})`;
}

function isText(usage: RedisUsage, token: ts.Expression): boolean {
  const definition = usage.evaluator.definition(token);
  return isSurely(usage, token, 'string') || GIVES_TEXT.test(methodCall(definition)?.name ?? calleeName(definition));
}

/** Bytes and objects do not survive `String`, so the script would never find them equal. */
function isNoText({ evaluator }: RedisUsage, token: ts.Expression): boolean {
  const definition = evaluator.definition(token);
  const declaration = variableOf(definition);
  const type = (declaration && annotationOf(declaration)?.getText()) ?? '';
  const isBinary = /(?:randomBytes|Buffer\.\w+)$/.test(calleeName(definition)) || /Buffer|Uint8Array/.test(type);
  return isBinary || ts.isObjectLiteralExpression(definition) || ts.isArrayLiteralExpression(definition);
}

function meansTheSameAt(expression: ts.Expression, place: ts.Node): boolean {
  const classOf = (node: ts.Node): ts.Node | undefined => ts.findAncestor(node, ts.isClassLike);
  if (/\bthis\b/.test(expression.getText()) && classOf(expression) !== classOf(place)) return false;
  return findAll(expression, ts.isIdentifier).every((name) => {
    if (isAccessedName(name)) return true;
    const declaration = declarationOf(name);
    return lookUp(name.text, place)[0] === declaration && !(declaration && isReassigned(declaration));
  });
}

/** Gives a name to a unique value that is made in the call, or puts one in the place of a constant. */
function newToken(context: SourceContext, taking: Operation, value: Argument, release: Operation): Token | undefined {
  const { file } = context;
  const statement = ts.findAncestor(
    taking.node,
    (each) => ts.isStatement(each) && statementsOf(each.parent).includes(each) && contains(each.parent, release.node),
  );
  if (!statement || !isWrittenIn(taking, value.node) || taking.options.has('GET')) return undefined;
  if (enclosingScope(statement) !== enclosingScope(taking.node) || ts.isFunctionDeclaration(statement))
    return undefined;
  const written = value.node.getText();
  const isMovable = MAKES_UNIQUE.test(written) && !isRepeatable(value.node) && meansTheSameAt(value.node, statement);
  if (isNoText(context.usage, value.node) || (!isMovable && !isConstant(value))) return undefined;

  // Bulk fixing may add a token for each of two locks in one function.
  const claims = context.index.inScope(enclosingScope(taking.node)).filter(isClaim);
  const name = freeName(file, `lockToken${claims.indexOf(taking) || ''}`);
  const { newline, semicolon } = styleOf(file);
  const code = isMovable ? asText(context, taking, value.node) : uniqueCode(statement);
  const end = startsLine(statement) ? semicolon + newline + indentOf(statement) : '; ';
  const edits = [insertAt(statement.getStart(), `const ${name} = ${code}${end}`), replace(value.node, name)];
  return { code: name, edits, isCertain: true };
}

/** Without an import, so that it also runs where `node:crypto` is missing. */
function uniqueCode(place: ts.Node): string {
  return lookUp('randomUUID', place).length > 0 ? 'randomUUID()' : '`${Date.now()}-${Math.random()}`';
}
