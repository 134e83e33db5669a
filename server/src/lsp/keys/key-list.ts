import type { CancellationToken } from 'vscode-languageserver';
import type { KeyUse } from '../../keyspace/key-use';
import { printable } from '../../messages/wording';
import { dependsOnClient } from '../../model/carriers';
import { joinPath } from '../../workspace/paths';
import { toLocation } from '../convert';
import type { KeyList, ListedUse } from '../messages';
import { Session } from '../session';
import { uriOfPath } from '../uris';

/** The keys of every workspace that a folder or an open file belongs to. */
export async function listKeys(session: Session, token: CancellationToken): Promise<KeyList> {
  const { indexes } = session.indexer;
  for (const folder of session.settings.folders) indexes.of(joinPath(folder, 'index.ts'));
  await session.indexed(token);
  const workspaces = indexes.all().flatMap(({ workspace }) => workspace ?? []);
  const keyspaces = workspaces.map(({ keyspace }) => keyspace);
  const keys = keyspaces.flatMap((keyspace) =>
    keyspace.entries.map((entry) => {
      const { shape, type, expiry, ttlSeconds, uses } = entry;
      const literal = uses.flatMap(({ literals }) => literals).findLast(({ start, end }) => end > start);
      return {
        text: literal && { uri: uriOfPath(literal.file), offset: literal.start },
        shape: printable(shape),
        type,
        expiry,
        ttlSeconds,
        isRead: keyspace.isRead(entry),
        uses: uses.map(listedUse),
      };
    }),
  );
  const unknown = keyspaces.flatMap((keyspace) => keyspace.unknown.map(listedUse));
  const hasClient = session.settings.folders.some((folder) =>
    dependsOnClient(session.project, joinPath(folder, 'index.ts')),
  );
  return { keys, unknown, usesRedis: hasClient || keys.length + unknown.length > 0 };
}

function listedUse(use: KeyUse): ListedUse {
  const { uri, range } = toLocation(use);
  return { uri, ...range.start, command: use.command, access: use.access };
}
