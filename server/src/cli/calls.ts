import { messages } from '../messages';
import { printable } from '../messages/wording';
import { type FilePlace, placeIn } from '../syntax/span';
import { noteLines } from './reporters/summary';
import { displayPath, type Link, linkTo, lintPaths } from './run';
import { printLine } from './write';

interface ListedCall extends FilePlace {
  command: string;
  client: string;
  key: string | null;
  ttlSeconds: number | null;
  via?: Link[];
}

/** `redis-lint calls`. Returns the exit status. */
export async function listCalls(
  paths: string[],
  { format, wrapped }: { format: 'text' | 'json'; wrapped?: boolean },
): Promise<number> {
  const calls: ListedCall[] = [];
  const run = await lintPaths(paths, {}, (file, result) => {
    const listed = wrapped
      ? [...new Set([...result.calls, ...result.operations])].sort((a, b) => a.name.end - b.name.end)
      : result.calls;
    for (const { name, command, client, key, expiry, via } of listed) {
      calls.push({
        ...placeIn(name.getSourceFile(), name.getStart()),
        file: displayPath(file),
        command,
        client: client.package,
        key: key?.shape ?? null,
        ttlSeconds: expiry?.seconds ?? null,
        via: wrapped ? via.map((hop) => linkTo(placeIn(hop.node.getSourceFile(), hop.name.start))) : undefined,
      });
    }
  });
  const summary = messages().output.callsListed({ calls: calls.length, files: run.fileCount });
  if (format === 'json') printLine(JSON.stringify({ version: 1, calls, skipped: run.skipped }, null, 2));
  else printLine([...calls.map(describe), ...noteLines(run), summary].join('\n'));
  return run.hasFailed ? 2 : 0;
}

function describe({ file, line, column, command, client, key, ttlSeconds, via = [] }: ListedCall): string {
  const way = via.length === 0 ? null : `via ${via.map((hop) => `${hop.file}:${hop.line}`).join(', ')}`;
  const ttl = ttlSeconds === null ? null : `TTL ${messages().editor.duration({ seconds: ttlSeconds })}`;
  return printable(
    [`${file}:${line}:${column}`, command, key, ttl, `(${client})`, way].filter((part) => part !== null).join('  '),
  );
}
