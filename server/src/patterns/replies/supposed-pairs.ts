import { ts } from 'ts-morph';
import { does } from '../../commands/table';
import { isPresenceTest } from '../../flow/presence';
import { elementTrail, pastFallbacks, settledTrail, type Trail } from '../../flow/trail';
import type { Batch, Operation } from '../../model/operation';
import { accessedName, enclosingScope, isAccess } from '../../syntax/nodes';
import { replyTrail } from './reply-trail';

/** The first place that takes a batch's reply apart as `[error, reply]`, where that reply is one number or text. */
export function supposedPair({ runs: [run], calls }: Batch): ts.Node | undefined {
  // Code that serves both kinds of client asks first.
  if (!run || /\bisArray\(/.test(enclosingScope(run).getText())) return undefined;
  const replies = calls.length > 0 && calls.every(hasOneValue) ? settledTrail(run) : undefined;
  const reads = replies && pastFallbacks(replies).reads.filter(({ parent }) => !ts.isElementAccessExpression(parent));
  // An index may be that of a command which a helper queued, but a loop comes to those that are seen.
  const visited = reads ? [elementTrail({ reads, names: [], patterns: [] })] : [];
  return [...calls.filter(hasOneValue).map(replyTrail), ...visited].map(readAsPair).find(Boolean);
}

function hasOneValue({ command, form, client }: Operation): boolean {
  if (form !== 'method') return false;
  if (does(command, 'increment', 'count', 'expire', 'delete', 'add')) return true;
  // A client that parses replies may make a list of stored text.
  return (
    /^(?:GET|HGET|SET|SETEX|P?TTL|SISMEMBER|HDEL|[LSZ]REM|LTRIM|ZREMRANGE\w+)$/.test(command) &&
    !client.dialect.serializesValues
  );
}

function readAsPair({ reads, patterns }: Trail): ts.Node | undefined {
  if (!reads.every((read) => isPresenceTest(read) || /^[01]$/.test(memberOf(read) ?? ''))) return undefined;
  const isPair = (pattern: ts.Node): boolean => ts.isArrayBindingPattern(pattern) && pattern.elements.length === 2;
  return reads.find((read) => memberOf(read) === '1')?.parent ?? patterns.find(isPair);
}

function memberOf(read: ts.Expression): string | undefined {
  const { parent } = read;
  return isAccess(parent) && parent.expression === read ? accessedName(parent) : undefined;
}
