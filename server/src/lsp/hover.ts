import { type Hover, MarkupKind } from 'vscode-languageserver';
import { clientName } from '../clients/libraries';
import { costOf, factsOf, STRING_WRITES } from '../commands/table';
import { countUses, storedShape } from '../keyspace/keyspace';
import type { Measurement } from '../keyspace/measured';
import { messages } from '../messages';
import { codeSpan, printable } from '../messages/wording';
import type { SourceContext } from '../model/context';
import type { Operation } from '../model/operation';
import { followingExpire } from '../patterns/keys/key-history';
import { describeParts } from '../resolve/value';
import { rulePagePath } from '../rules/pages';
import { Lines } from '../syntax/lines';
import { spanOf } from '../syntax/span';
import { clauseFor } from './clauses';
import { toRange } from './convert';
import type { KeyAt } from './keys/key-at';
import { uriOfPath } from './uris';

const MAX_KEY_LENGTH = 200;
const MAX_OPERATIONS = 6;

/** What a call sends, for a pointer on its method's name. */
export function callHover(context: SourceContext, offset: number, kind: MarkupKind): Hover | undefined {
  const here = [...new Set([...context.usage.calls, ...context.operations])].filter(
    ({ name }) => name.getStart() <= offset && offset <= name.end,
  );
  if (!here[0]) return undefined;
  const sections = new Set(here.map((call) => describeCall(context, call, kind)));
  const value = [...sections].slice(0, MAX_OPERATIONS).join('\n\n');
  return { contents: { kind, value }, range: toRange(new Lines(context.file.text), spanOf(here[0].name)) };
}

export function keyHover(
  text: string,
  { keyspace, entry, span }: KeyAt,
  measured: Measurement | undefined,
  kind: MarkupKind,
): Hover {
  const words = messages().keyspace;
  const facts = [
    entry.type,
    words.lifetime(entry),
    words.useCounts(countUses(entry)),
    !keyspace.isRead(entry) && words.neverRead,
    measured && messages().measured.asOf(measured),
  ];
  const value = section(words.heading({ key: asCode(storedShape(entry), kind) }), facts, kind);
  return { contents: { kind, value }, range: toRange(new Lines(text), span) };
}

function describeCall(context: SourceContext, call: Operation, kind: MarkupKind): string {
  const words = messages().editor;
  const { command, client, key, batch } = call;
  const shape = key?.shape && asCode(describeParts([...client.keyPrefix, ...key.parts]), kind);
  const clause = clauseFor(context, call);
  const link = clause && kind === MarkupKind.Markdown && ` [${clause.rule}](${uriOfPath(rulePagePath(clause.rule))})`;
  const facts = [
    words.cost[costOf(command)],
    key && (shape ? words.key({ key: shape }) : words.unknownKey),
    ttlFact(context, call),
    clause && clause.text + (link || ''),
  ];
  return section(
    words.heading({ command: asCode(command, kind), client: clientName(client), batch: batch?.kind }),
    facts,
    kind,
  );
}

function section(heading: string, facts: (string | false | null | undefined)[], kind: MarkupKind): string {
  const bullet = kind === MarkupKind.Markdown ? '- ' : '';
  return [heading, '', ...facts.flatMap((fact) => (fact ? bullet + fact : []))].join('\n');
}

function asCode(text: string, kind: MarkupKind): string {
  const shown = printable(text.slice(0, MAX_KEY_LENGTH));
  return kind === MarkupKind.Markdown ? codeSpan(shown) : shown;
}

function ttlFact(context: SourceContext, call: Operation): string | undefined {
  const words = messages().editor;
  const { command, key, options, hasUnknownOptions } = call;
  const expiry =
    call.expiry ?? (key && factsOf(command).creates ? followingExpire(context, call, key)?.expiry : undefined);
  if (expiry?.seconds !== undefined) return words.ttl({ seconds: expiry.seconds });
  if (expiry) return expiry.kind.endsWith('AT') ? words.ttlAtTime : words.ttlAtRunTime;
  if (options.has('KEEPTTL')) return words.ttlKept;
  return STRING_WRITES.has(command) && !hasUnknownOptions ? words.noTtl : undefined;
}
