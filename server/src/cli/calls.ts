import { messages } from '../messages';
import { printable } from '../messages/wording';
import { Lines } from '../syntax/lines';
import { count, noteLines } from './reporters/summary';
import { displayPath, lintPaths } from './run';

interface ListedCall {
  file: string;
  line: number;
  column: number;
  command: string;
  client: string;
  key: string | null;
  ttlSeconds: number | null;
}

/** `redis-lint calls`. Returns the exit status. */
export async function listCalls(paths: string[], { format }: { format: 'text' | 'json' }): Promise<number> {
  const calls: ListedCall[] = [];
  const run = await lintPaths(paths, {}, (file, result) => {
    if (result.calls.length === 0) return;
    const lines = new Lines(result.text);
    for (const { name, command, client, key, expiry } of result.calls) {
      const place = lines.placeOf(name.getStart());
      calls.push({
        file: displayPath(file),
        ...place,
        command,
        client: client.package,
        key: key?.shape ?? null,
        ttlSeconds: expiry?.seconds ?? null,
      });
    }
  });
  const summary = `${count(run.callCount, 'Redis call')} in ${count(run.fileCount, 'file')}.`;
  if (format === 'json') console.log(JSON.stringify({ version: 1, calls, skipped: run.skipped }, null, 2));
  else console.log([...calls.map(describe), ...noteLines(run), summary].join('\n'));
  return run.hasFailed ? 2 : 0;
}

function describe({ file, line, column, command, client, key, ttlSeconds }: ListedCall): string {
  const ttl = ttlSeconds === null ? null : `TTL ${messages().editor.duration({ seconds: ttlSeconds })}`;
  return printable(
    [`${file}:${line}:${column}`, command, key, ttl, `(${client})`].filter((part) => part !== null).join('  '),
  );
}
