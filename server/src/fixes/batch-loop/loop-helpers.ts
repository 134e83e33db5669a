import type { Dialect } from '../../clients/dialect';

// Each helper's `items` names `Item[]` too, or the items of an untyped list would become `unknown`.
// An array is not copied, since other code may add to it while the helper waits.

/** `name(client, items, keyOf)` pairs each item with the value of its key. */
export function getEachHelper(name: string, dialect: Dialect, size: number): string {
  const method = dialect.method('MGET');
  const value = dialect.serializesValues ? 'unknown' : 'string | null';
  const values = dialect.serializesValues ? 'unknown[]' : `(${value})[]`;
  return `async function ${name}<Item>(
  client: { ${method}(${dialect.keyListArgument('keys')}: string[]): Promise<${values}> },
  items: Item[] | Iterable<Item>,
  keyOf: (item: Item) => string,
): Promise<[Item, ${value}][]> {
  const all = Array.isArray(items) ? items : Array.from(items);
  const pairs: [Item, ${value}][] = [];
  while (pairs.length < all.length) {
    const chunk = all.slice(pairs.length, pairs.length + ${size});
    const values = await client.${method}(${dialect.keyListArgument('chunk.map(keyOf)')});
    chunk.forEach((item, index) => pairs.push([item, values[index] ?? null]));
  }
  return pairs;
}`;
}

/** `name(client, items, send)` pairs each item with its reply. Unlike MGET and pipelines, it works across a cluster. */
export function sendEachHelper(name: string, size: number): string {
  return `async function ${name}<Client, Reply, Item>(
  client: Client,
  items: Item[] | Iterable<Item>,
  send: (client: Client, item: Item) => Promise<Reply>,
): Promise<[Item, Reply][]> {
  const all = Array.isArray(items) ? items : Array.from(items);
  const pairs: [Item, Reply][] = [];
  while (pairs.length < all.length) {
    const chunk = all.slice(pairs.length, pairs.length + ${size});
    const replies = await Promise.all(chunk.map((item) => send(client, item)));
    chunk.forEach((item, index) => pairs.push([item, replies[index] as Reply]));
  }
  return pairs;
}`;
}

/** `name(client, items)` yields each item with a pipeline, which it sends after each chunk and when the loop ends. */
export function pipelinedHelper(name: string, dialect: Dialect, size: number): string {
  const { open, run } = dialect.batchMethods('pipeline');
  const [members, send] = pipelineRun(dialect, run);
  return `async function* ${name}<Pipeline extends { ${members} }, Item>(
  client: { ${open}(): Pipeline },
  items: Item[] | Iterable<Item>,
): AsyncGenerator<[Item, Pipeline]> {
  const send = async (pipeline: Pipeline) => {
    ${send}
  };
  const all = Array.isArray(items) ? items : Array.from(items);
  let at = 0;
  while (at < all.length) {
    const chunk = all.slice(at, at + ${size});
    at += chunk.length;
    const pipeline = client.${open}();
    try {
      for (const item of chunk) yield [item, pipeline];
    } finally {
      await send(pipeline);
    }
  }
}`;
}

/** The same for the items of an async iterable, which it does not collect first. */
export function pipelinedStreamHelper(name: string, dialect: Dialect, size: number): string {
  const { open, run } = dialect.batchMethods('pipeline');
  const [members, send] = pipelineRun(dialect, run);
  return `async function* ${name}<Pipeline extends { ${members} }, Item>(
  client: { ${open}(): Pipeline },
  items: Item[] | AsyncIterable<Item>,
): AsyncGenerator<[Item, Pipeline]> {
  let open = client.${open}();
  const send = async () => {
    const pipeline = open;
    open = client.${open}();
    ${send}
  };
  let count = 0;
  try {
    for await (const item of items) {
      yield [item, open];
      count += 1;
      if (count % ${size} === 0) await send();
    }
  } finally {
    await send();
  }
}`;
}

/** The members of a pipeline's type, and the code that runs it and throws if a command failed. */
function pipelineRun(dialect: Dialect, run: string): [members: string, code: string] {
  if (dialect.batchReplies === 'pairs') {
    return [
      `${run}(): Promise<[Error | null, unknown][] | null>`,
      `const replies = await pipeline.${run}();
    for (const [error] of replies ?? []) if (error) throw error;`,
    ];
  }
  return dialect.refusesEmptyBatch
    ? [`length(): number; ${run}(): Promise<unknown>`, `if (pipeline.length() > 0) await pipeline.${run}();`]
    : [`${run}(): Promise<unknown>`, `await pipeline.${run}();`];
}
