import { ts } from 'ts-morph';
import { DELETES, factsOf } from '../../commands/table';
import { awaitedSourcesOf } from '../../flow/sources';
import type { KeyEntry } from '../../keyspace/keyspace';
import type { SourceContext } from '../../model/context';
import type { Key, Operation } from '../../model/operation';
import { mayBeSameKey, sameExpression } from '../../model/sameness';
import { TOP } from '../../resolve/frames';
import { declaredName, enclosingFunction, findAll, perNode } from '../../syntax/nodes';
import { accessesNamed, isWrite, referencesTo } from '../../syntax/references';
import { localsOf } from '../../syntax/scopes';
import { activityOf, operationsByActivity } from '../activities';
import { hasNx } from '../caching/cache-commands';
import { cacheFills } from '../caching/fills';
import { ingredientsOf } from '../caching/ingredients';
import { storesLoadedOnMiss } from '../caching/misses';
import { historyOf } from '../keys/key-history';
import { entriesThrough } from '../keys/other-uses';
import { storedBy } from '../values/stored-values';
import {
  namesAccessToken,
  namesCopy,
  namesCreation,
  namesLock,
  namesShortLived,
  namesSingleUse,
} from '../vocabulary/data-names';
import { NAMES_A_TTL } from '../vocabulary/time-names';
import { functionNameAt, labelOf, nameOf, wordsOf } from '../vocabulary/words';

/** Whether something shows that a write's data is meant to be temporary. Otherwise Redis may hold its only copy. */
export function isTemporary(context: SourceContext, write: Operation, key: Key): boolean {
  if (write.asksForNoTtl || remembersCreated(context, write)) return false;
  if (write.cache || storesLoadedOnMiss(context, write) || dropsTtl(write) || isLockByUse(context, write, key))
    return true;
  const entries = entriesThrough(context, write, key);
  const names = namesAround(write, key);
  if (entries.length === 0) return isNamedTemporary(names, false) || !isReadBlindly(context, key);
  return entries.some(
    (entry) =>
      entry.uses.some(({ onMiss, creates, expiry }) => onMiss === 'loads' || (creates && expiry === 'set')) ||
      isNamedTemporary(`${names} ${entry.id}`, isOwnState(write, entry)) ||
      isPassingSecret(write, entry) ||
      isUsedOnce(entry) ||
      !(context.workspace?.keyspace.hasReader(entry) || isListed(context, write, key)),
  );
}

function isUsedOnce({ id, uses }: KeyEntry): boolean {
  return uses.some(({ command }) => command === 'GETDEL' || (DELETES.has(command) && namesSingleUse(id)));
}

/** A key whose name is stored beside it is read by whoever reads that list. */
function isListed(context: SourceContext, write: Operation, key: Key): boolean {
  const beside = operationsByActivity(context).get(activityOf(write.node)) ?? [];
  return beside.flatMap(storedBy).some((value) => sameExpression(value, key.node));
}

/** Taken with NX, and given back by the same piece of work. */
function isLockByUse(context: SourceContext, write: Operation, key: Key): boolean {
  return hasNx(write) && historyOf(context, write, key).later.some(({ command }) => DELETES.has(command));
}

function isNamedTemporary(names: string, isNoCopy: boolean): boolean {
  return namesLock(names) || namesShortLived(names) || (namesCopy(names) && !isNoCopy);
}

/** What is no copy, whatever it is called: a reader makes up an answer on a miss, or one key holds the time of the last run. */
function isOwnState(write: Operation, { id, uses }: KeyEntry): boolean {
  if (uses.some(({ onMiss }) => onMiss === 'defaults')) return true;
  const passed = write.node.arguments.slice(1).map((node) => ({ node, frame: TOP }));
  const made = id.includes('\0') ? undefined : ingredientsOf(passed);
  if (!made || made.sources.length > 0 || awaitedSourcesOf([...write.node.arguments]).length > 0) return false;
  return made.inputs.length > 0 && made.inputs.every(({ root }) => root === 'clock');
}

/** Those of the key, and of the functions and the classes that the write goes through. */
function namesAround({ node, via, receiver, origin }: Operation, key: Key): string {
  const owners = [node, ...via.map((hop) => hop.node)].map((each) => {
    const owner = ts.findAncestor(each, ts.isClassLike);
    // A class that calls a wrapper is named for its own work.
    const isWrapper = each !== node || (origin === 'direct' && key.shape === undefined);
    return `${functionNameAt(each)} ${(isWrapper && owner && declaredName(owner)) || ''}`;
  });
  // `CACHE_PREFIX` names the key as much as its text does.
  const constants = findAll(key.node, ts.isIdentifier).filter(({ text }) => text === text.toUpperCase());
  return [labelOf(key), ...constants.map(({ text }) => text), nameOf(receiver), ...owners].join(' ');
}

/** A token that is kept until some work deletes it stays for good when that work fails. */
function isPassingSecret(write: Operation, { uses }: KeyEntry): boolean {
  return (
    storedBy(write).some((value) => namesAccessToken(value.getText())) &&
    uses.some(({ command }) => DELETES.has(command))
  );
}

/** For a key that the keyspace does not have: whether any read may be of it. */
function isReadBlindly({ operations, workspace }: SourceContext, key: Key): boolean {
  const isRead = ({ command, keys }: Operation): boolean =>
    factsOf(command).access === 'read' && keys.some((other) => mayBeSameKey(key, other));
  return operations.some(isRead) || !!workspace?.keyspace.unknown.some(({ access }) => access === 'read');
}

/** Whether a TTL is declared in sight of a write, or of the wrapper that sends it, and nothing uses it. */
function dropsTtl({ node, via }: Operation): boolean {
  return [node, ...via.map((hop) => hop.node)].some((place) => ts.findAncestor(place, hasUnusedTtl));
}

const hasUnusedTtl = perNode((scope: ts.Node): boolean => {
  if (ts.isClassLike(scope)) {
    const fields = scope.members.flatMap((member): ts.Node[] =>
      ts.isConstructorDeclaration(member)
        ? member.parameters.filter(({ modifiers }) => modifiers)
        : ts.isPropertyDeclaration(member)
          ? [member]
          : [],
    );
    const names = fields.flatMap((field) => declaredName(field) ?? []).filter((name) => NAMES_A_TTL.test(name));
    return names.some((name) => accessesNamed(scope.getSourceFile(), name).every(isWrite));
  }
  if (!ts.isBlock(scope) && !ts.isSourceFile(scope) && !ts.isFunctionLike(scope)) return false;
  const isValue = (node: ts.Node): boolean =>
    !ts.isFunctionLike(node) && !ts.isTypeAliasDeclaration(node) && !ts.isInterfaceDeclaration(node);
  const isLocal = (node: ts.Node): boolean =>
    enclosingFunction(node) !== undefined ||
    !(ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Export);
  return [...localsOf(scope)].some(
    ([name, [node]]) =>
      node &&
      NAMES_A_TTL.test(name) &&
      isValue(node) &&
      isLocal(node) &&
      !ts.isParameterPropertyDeclaration(node, node.parent) &&
      referencesTo(node).length === 0,
  );
});

/** The id of something that a miss creates elsewhere. Were it to lapse, a second one would be created. */
function remembersCreated(context: SourceContext, write: Operation): boolean {
  const fill = cacheFills(context).get(write);
  const isId = storedBy(write).some((value) => wordsOf(nameOf(value)).at(-1) === 'id');
  const creates = fill?.loads.some((load) => ts.isCallExpression(load) && namesCreation(nameOf(load.expression)));
  return isId && !!creates && !!fill && !namesShortLived(labelOf(fill.key));
}
