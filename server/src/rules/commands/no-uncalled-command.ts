import { ts } from 'ts-morph';
import { commandOfMethod } from '../../commands/methods';
import { factsOf } from '../../commands/table';
import { insertAt } from '../../fixes/edits/edit';
import { manualFix } from '../../fixes/fix';
import { comparisonOf } from '../../flow/comparisons';
import { guardsOf, isTested } from '../../flow/guards';
import { functionBehind } from '../../flow/origins';
import { messages } from '../../messages';
import type { Client } from '../../model/clients';
import { RedisUsage } from '../../model/usage';
import { must } from '../../resolve/resolved';
import { contains, enclosingScope, findOwn, wrapped } from '../../syntax/nodes';
import { accessesNamed, namesIn } from '../../syntax/references';
import type { Rule } from '../rule';

export const noUncalledCommand: Rule = {
  id: 'no-uncalled-command',
  summary: "A command's method that is tested or awaited instead of called.",
  severity: 'warning',
  fix: 'call it, if it takes no argument',
  needsNoOperation: true,
  *check({ file, usage }) {
    const accesses = [...namesIn(file)].filter(commandOfMethod).flatMap((name) => accessesNamed(file, name));
    for (const access of accesses.filter(ts.isPropertyAccessExpression)) {
      const misuse = misuseOf(access);
      const command = misuse && commandOfMethod(access.name.text)?.command;
      if (!misuse || !command || (misuse === 'tested' && mayBeFeatureTest(access, command))) continue;
      const client = usage.clientOf(access.expression);
      if (client ? !isMethodOf(usage, access, client, misuse) : !isWrapperMethod(usage, access)) continue;
      const isBare = client?.dialect.returnsPromises && misuse === 'dropped' && TAKES_NOTHING.test(command);
      yield {
        at: access.name,
        message: messages().commands.uncalledCommand({ command, isTested: misuse === 'tested' }),
        fixes: () => [manualFix(messages().commands.callCommand, isBare ? [insertAt(access.end, '()')] : undefined)],
      };
    }
  },
};

const TAKES_NOTHING = /^(?:PING|QUIT|UNWATCH|DBSIZE)$/;

function misuseOf(access: ts.PropertyAccessExpression): 'tested' | 'dropped' | undefined {
  const place = wrapped(access);
  const { parent } = place;
  if (ts.isAwaitExpression(parent)) return isTested(wrapped(parent)) ? 'tested' : 'dropped';
  if (ts.isExpressionStatement(parent)) return 'dropped';
  const other = comparisonOf(place)?.other;
  const isComparedToReply = other && (ts.isLiteralExpression(other) || /^(?:true|false)$/.test(other.getText()));
  return isTested(place) || isComparedToReply ? 'tested' : undefined;
}

/** `if (redis.unlink) redis.unlink(key)` asks whether the client has the method, as does a test for a recent command. */
function mayBeFeatureTest(access: ts.PropertyAccessExpression, command: string): boolean {
  const { access: touches, since } = factsOf(command);
  if (since || (!touches && command !== 'PING') || commandOfMethod(access.name.text)?.form !== 'method') return true;
  if (ts.isAwaitExpression(wrapped(access).parent)) return false;
  const decision = ts.findAncestor(access, ts.isStatement) ?? access;
  const isThrown = ts.isIfStatement(decision) && findOwn(decision, ts.isThrowStatement).length > 0;
  if (isThrown && /client|support|method|implement/i.test(decision.getText().slice(access.end - decision.getStart())))
    return true;
  const scope = enclosingScope(access);
  return accessesNamed(access.getSourceFile(), access.name.text).some(
    (other) =>
      other.pos >= access.end &&
      contains(scope, other) &&
      guardsOf(other, { crossFunctions: true }).some(({ condition, holds }) => holds && contains(condition, access)),
  );
}

function isMethodOf(usage: RedisUsage, access: ts.PropertyAccessExpression, client: Client, misuse: string): boolean {
  const members = usage.resolver.valueOf(access);
  const [member] = members;
  if (member?.kind !== 'external' || client.isRestricted) return false;
  // Code for several clients tells them apart by how they spell a method, through a union or a cast.
  const isOneClient = must(members, (other) => other.kind === 'external' && other.specifier === member.specifier);
  return misuse === 'dropped' || (isOneClient && !ts.isAssertionExpression(inParentheses(access.expression)));
}

function inParentheses(node: ts.Expression): ts.Expression {
  return ts.isParenthesizedExpression(node) ? inParentheses(node.expression) : node;
}

function isWrapperMethod(usage: RedisUsage, access: ts.PropertyAccessExpression): boolean {
  const fn = functionBehind(usage, access);
  return (
    fn !== undefined && !ts.isAccessor(fn) && findOwn(fn, ts.isCallExpression).some((call) => usage.commandAt(call))
  );
}
