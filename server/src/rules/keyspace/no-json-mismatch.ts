import type { JsonFacts, KeyUse } from '../../keyspace/key-use';
import type { Keyspace } from '../../keyspace/keyspace';
import { messages } from '../../messages';
import { linksTo } from '../../patterns/keys/other-uses';
import type { Report, Rule } from '../rule';

export const noJsonMismatch: Rule = {
  id: 'no-json-mismatch',
  summary: 'A reader that parses what its writer does not always serialise, or that parses twice.',
  severity: 'warning',
  *check({ workspace, file }) {
    const reported = new Set<number>();
    for (const read of workspace?.keyspace.everyUseIn(file.fileName) ?? []) {
      if (!workspace || !read.json.isParsedHere || reported.has(read.name.start)) continue;
      const report = mismatch(read, writersOf(workspace.keyspace, read));
      if (!report) continue;
      reported.add(read.name.start);
      yield report;
    }
  },
};

/** A wrapper that takes any key is paired with the writers beside it. */
function writersOf(keyspace: Keyspace, read: KeyUse): KeyUse[] {
  const { via, id } = read;
  const beside = keyspace
    .everyUseIn(read.file)
    .filter((use) => use.glob === read.glob && use.via.length === via.length && use.redis === read.redis);
  const uses = new Set([
    ...(via.length === 0 || id === undefined ? beside : []),
    ...(keyspace.entryOf(read)?.uses ?? []),
  ]);
  return [...uses].filter((use) => use.creates && use.type === read.type);
}

function mismatch({ json, name: at, via, id }: KeyUse, writers: KeyUse[]): Report | undefined {
  const storing = (stored: JsonFacts['stored']): KeyUse[] => writers.filter((writer) => writer.json.stored === stored);
  const words = messages().keyspace;
  if ((json.parses ?? 0) > 1) {
    // A client that parses is `no-double-parse`'s matter, and a value that was serialised twice needs both.
    const isOnce = via.length > 0 && writers.length > 0 && writers.every((writer) => writer.json.stored !== undefined);
    const related = via.slice(0, 1).map((place) => ({ ...place, message: words.parsedHere }));
    return isOnce ? { at, message: words.parsedTwice, related } : undefined;
  }
  const texts = id === undefined || json.isSifted ? [] : storing('text');
  if (texts.length > 0) return { at, message: words.neverJson, related: linksTo(texts) };
  const mixed = storing('sometimes').filter((writer) => writer.via.length === 0);
  return mixed.length > 0 ? { at, message: words.notAlwaysJson, atMost: 'info', related: linksTo(mixed) } : undefined;
}
