import { ANY_TEXT } from '../../keyspace/globs';
import type { KeyUse } from '../../keyspace/key-use';
import { libraryKeysIn } from '../../model/library-keys';
import { redisOf } from '../../model/redis-of';
import { keyspaceId } from '../../model/sameness';
import type { RedisUsage } from '../../model/usage';
import { describeParts } from '../../resolve/value';
import { slotOf } from '../../syntax/slots';
import { placeIn, spanOf } from '../../syntax/span';
import { packageOf } from '../../workspace/services';
import { globOf, namedParts } from './key-uses';

/** One write for each queue, session store and rate limiter that a file sets up. */
export function libraryUsesIn(usage: RedisUsage): KeyUse[] {
  const { file, resolver } = usage;
  return libraryKeysIn(usage).flatMap(({ node, writer, start, client, prefix, alwaysExpires }): KeyUse[] => {
    const id = keyspaceId([...start, node]);
    // With no fixed text it would stand for every key in the workspace.
    if (id === undefined) return [];
    const { library, command, type, lastPart } = writer;
    return [
      {
        ...placeIn(file, node.expression.getStart()),
        name: spanOf(node.expression),
        span: spanOf(node.expression),
        library,
        command,
        access: 'write',
        type,
        creates: true,
        id,
        shape: `${describeParts(start)}<${lastPart}>`,
        parts: [...namedParts(start), { name: lastPart }],
        glob: globOf([...(prefix ?? []), ...start], false) + ANY_TEXT,
        prefix: prefix && describeParts(prefix),
        redis: redisOf(usage, client),
        package: packageOf(resolver.project, file.fileName),
        expiry: alwaysExpires ? 'set' : 'unknown',
        ttlSeconds: undefined,
        givesTtl: alwaysExpires,
        isSearch: false,
        isFromLibrary: false,
        isOneOff: false,
        followsWrite: false,
        isReplyRead: false,
        fields: [],
        json: {},
        literals: [],
        via: [],
        nesting: { home: slotOf(node), callee: undefined, isOpen: false, knowsMore: false },
      },
    ];
  });
}
