import { ts } from 'ts-morph';
import { renameMethod } from '../../fixes/edits/calls';
import type { TextEdit } from '../../fixes/edits/edit';
import { manualFix } from '../../fixes/fix';
import { mayTouch } from '../../fixes/safety';
import { isIgnored } from '../../flow/destinations';
import { areExclusive, countEndedBy } from '../../flow/guards';
import { awaitedSourcesOf, sourcesOf } from '../../flow/sources';
import { callOf } from '../../flow/step-forward';
import { messages } from '../../messages';
import type { Key, Operation } from '../../model/operation';
import { REACH } from '../../model/call-index';
import type { SourceContext } from '../../model/context';
import { activityOf } from '../../patterns/activities';
import { VALUE_WRITES } from '../../patterns/caching/cache-commands';
import { isDatabaseWrite, wholeChain } from '../../patterns/caching/database-writes';
import { cacheFills } from '../../patterns/caching/fills';
import { scopesAround } from '../../patterns/caching/neighbours';
import { perSubject } from '../../patterns/lookups';
import { storedBy } from '../../patterns/values/stored-values';
import { namesDetail, namesOtherData, namesTimedEntry } from '../../patterns/vocabulary/data-names';
import { labelOf, wordsOf } from '../../patterns/vocabulary/words';
import { LOADS } from '../../patterns/vocabulary/work-names';
import { accessedName, contains, findAll, isAccess, isAssignment, walk, wrapped } from '../../syntax/nodes';
import { isAccessedName, variableOf } from '../../syntax/variables';
import type { Rule } from '../rule';

/** Members that give the record itself, not one of its fields. */
const WHOLE_RECORD = /^(?:0|rows|raw|value|data|dataValues|toJSON|toObject|get|toString)$/;

export const preferDeleteOnWrite: Rule = {
  id: 'prefer-delete-on-write',
  summary: 'A database write that is followed by a SET of the same record.',
  severity: 'hint',
  fix: 'delete the entry',
  supersedes: ['require-ttl-jitter'],
  seesThrough: 'pass-throughs',
  *check(context) {
    for (const call of context.operations) {
      const { key } = call;
      if (!key || !VALUE_WRITES.has(call.command) || call.options.has('NX') || cacheFills(context).has(call)) continue;
      if (namesTimedEntry(labelOf(key)) || namesOtherData(labelOf(key))) continue;
      if (!changesBefore(context, call).some((change) => storesRecord(call, change) && namesRecord(key, change)))
        continue;
      yield {
        calls: [call],
        message: messages().caching.setAfterUpdate,
        fixes: () => [manualFix(messages().caching.deleteEntry, deleteInstead(call))],
      };
    }
  },
};

const changesIn = perSubject((context, scope: ts.Node) =>
  findAll(scope, (node) => ts.isCallExpression(node) || ts.isTaggedTemplateExpression(node))
    .filter((node) => isDatabaseWrite(context, node))
    .map((node) => ({ node, owner: activityOf(node), end: (ts.isCallExpression(node) ? node.expression : node).end }))
    .sort((a, b) => a.end - b.end),
);

function changesBefore(context: SourceContext, call: Operation): ts.Expression[] {
  const scopes = scopesAround(call.node);
  const changes = changesIn(context, scopes.at(-1) ?? context.file);
  const count = countEndedBy(changes, call.node.pos);
  return changes
    .slice(Math.max(0, count - REACH), count)
    .filter(({ node, owner }) => contains(owner, call.node) && !areExclusive(node, call.node))
    .map(({ node }) => node);
}

/** Whether the value is what the change was given, what it returned, or the record as read again afterwards. */
function storesRecord(call: Operation, change: ts.Expression): boolean {
  const stored = storedBy(call);
  const given = variablesOf(change, call);
  const records = stored.flatMap((node) => wholeVariablesIn(node));
  if (records.some((name) => given.has(variableOf(name)) && !namesDetail(name.text))) return true;
  return awaitedSourcesOf(records).some((source) => {
    if (source.pos <= change.pos && change.end <= source.end) return true;
    const isReload = source.pos >= change.end && LOADS.test(source.getText());
    return isReload && [...variablesOf(source, call)].some((variable) => given.has(variable));
  });
}

/** The variables that an expression takes whole, directly or through `const json = JSON.stringify(user)`. */
function wholeVariablesIn(expression: ts.Expression, depth = 0): ts.Identifier[] {
  return findAll(expression, ts.isIdentifier).flatMap((name) => {
    const declaration = isTakenWhole(name) ? variableOf(name) : undefined;
    if (!declaration) return [];
    const initializer = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    const isCopy = initializer && depth < 3 && findAll(initializer, ts.isAwaitExpression).length === 0;
    return isCopy ? [name, ...wholeVariablesIn(initializer, depth + 1)] : [name];
  });
}

function isTakenWhole(node: ts.Expression): boolean {
  const outer = wrapped(node);
  const { parent } = outer;
  if (isAccess(parent)) return parent.expression === outer && WHOLE_RECORD.test(accessedName(parent) ?? '');
  if (ts.isPropertyAssignment(parent)) return parent.initializer === outer;
  return !callOf(outer);
}

/** Whether the key is built from what identifies the changed record, or is named after its table. */
function namesRecord(key: Key, change: ts.Expression): boolean {
  if (key.parts.every((part) => typeof part === 'string')) {
    const changeWords = wordsOf(wholeChain(change).getText());
    return wordsOf(labelOf(key)).some((word) => word.length > 3 && changeWords.includes(word));
  }
  const sources = sourcesOf(key.node);
  const given = [...sourcesOf(wholeChain(change))].filter(
    (node) => ts.isParameter(node) || ts.isVariableDeclaration(node),
  );
  return sources.has(change) || given.some((variable) => sources.has(variable));
}

/** The declarations of the variables in a query, leaving out a callback that holds the cache's own call. */
function variablesOf(query: ts.Expression, call: Operation): Set<ts.Node | undefined> {
  const variables = new Set<ts.Node | undefined>();
  walk(wholeChain(query), (node) => {
    if (node === call.node) return 'skip';
    const declaration = isAccessedName(node) ? undefined : variableOf(node);
    if (declaration) variables.add(declaration);
    return undefined;
  });
  return variables;
}

function deleteInstead(call: Operation): TextEdit[] | undefined {
  const { node, batch } = call;
  const [key, ...dropped] = node.arguments;
  if (!key || !mayTouch(call, 'each argument') || node.typeArguments) return undefined;
  const replies = batch ? batch.runs : [node];
  if (replies.length === 0 || !replies.every(isIgnored) || dropped.some(mayHaveEffect)) return undefined;
  const removal = { start: key.end, end: node.end - 1, text: '' };
  const isOnOwnLine = key.getFullText().includes('\n');
  const joined = isOnOwnLine ? [{ start: key.pos, end: key.getStart(), text: '' }] : [];
  return [renameMethod(call, 'DEL'), ...joined, removal];
}

function mayHaveEffect(argument: ts.Expression): boolean {
  const isEffect = (node: ts.Node): node is ts.Expression =>
    ts.isAwaitExpression(node) || isAssignment(node) || ts.isPostfixUnaryExpression(node);
  return findAll(argument, isEffect).length > 0;
}
