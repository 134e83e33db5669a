import { IOREDIS, MODERN, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';
import { CHUNKED_LISTS } from './chunked-lists';

const withIds = (body: string) => `export async function run(ids: string[], out: unknown[]) {\n  ${body}\n}`;

testRule('no-command-in-loop', {
  hits: {
    GET: {
      clients: MODERN,
      code: withIds(
        `for (const id of ids) {\n    const value = await redis.«get»(\`a:\${id}\`);\n    if (value) out.push([id, value]);\n  }`,
      ),
      fixed: `for (const [id, value] of await getEach(redis, ids, (id) => \`a:\${id}\`)) {\n    if (value)`,
      severity: 'info',
      safe: false,
    },
    'a key builder and a Map': {
      code: `const keyOf = (id: string) => 'a:' + id.trim();\n${withIds(`const found = new Map<string, unknown>();\n  for (const id of ids) {\n    const value = await redis.«get»(keyOf(id));\n    if (value) found.set(id, JSON.parse(value));\n  }`)}`,
      fixed: `getEach(redis, ids, (id) => keyOf(id))`,
      manual: true,
    },
    'an untyped list': {
      code: `export async function run(users: any) {\n  for (const user of users) console.log(user.name, await redis.«get»(user.id));\n}`,
    },
    'a parsed list': `for (const user of JSON.parse(text).users) console.log(await redis.«get»(user.id));`,
    'a page of a stream, which has no type': `for await (const found of redis.scanStream()) for (const key of found) await redis.«unlink»(key);`,
    ...Object.fromEntries(
      ['enqueue(id)', 'alias.push(id)', 'ids[ids.length] = id', 'append(ids, id)'].map((growth) => [
        `a list that grows by ${growth}`,
        withIds(
          `const alias = ids;\nconst enqueue = (id: string) => ids.push(id);\nfor (const id of ids) { if (await redis.«get»(id)) ${growth}; }`,
        ),
      ]),
    ),
    'an object that may be missing': {
      code: `export async function run(seen?: Record<string, string>) {\n  for (const id in seen) await redis.«del»(id);\n}`,
      fixed: `Object.keys(seen ?? {})`,
    },
    ...Object.fromEntries(
      Object.entries({
        'calls other code': `for (const id of ids) { const sent = await redis.«get»(id); if (!sent) store.set(id, 1); }`,
        'waits for other work': `for (const id of ids) { const sent = await redis.«get»(id); await store.ready; }`,
        'changes what it sends': `for (const id of ids) { const n = await redis.«get»(id + out.length); out.push(n); }`,
        'marks what it has written': `for (const row of out as any[]) { await redis.«hset»('a:b', row.id, 1); row.isSaved = true; }`,
        'should stop at a failed write': `for (const id of ids) await redis.«incr»(id);`,
        'returns early': `for (const id of ids) { const value = await redis.«get»(id.trim()); if (value) return value; }`,
        renames: `for (const id of ids) await redis.«rename»(id, id + ':old');`,
        'removes what it has copied': `for (const id of ids) { await redis.«sadd»('a:b', id); await redis.srem('a:c', id); }`,
      }).map(([name, loop]) => [
        `a loop that ${name}`,
        { code: `declare const store: any;\n${withIds(loop)}`, fixed: '(redis, ', manual: true },
      ]),
    ),
    ...Object.fromEntries(
      [
        ['{ id, size }', 'size', '{ size }', '{ id }'],
        ['{ id, size }', 'id, size', '{ id, size }', '{ id }'],
        ['{ pair: [id, size] }', 'size', '{ pair: [, size] }', '{ pair: [id] }'],
        ['{ pair: [id], size: n = 1 }', 'n', '{ size: n = 1 }', '{ pair: [id] }'],
        ['{ id, ...rest }', 'rest', '{ id, ...rest }', '{ id }'],
      ].map(([pattern, used, inHeader, inCallback]) => [
        `the pattern ${pattern}, of which the body uses ${used}`,
        {
          code: `export async function run(rows: { id: string; size?: number; pair: [string, number] }[]) {\n  for (const ${pattern} of rows) { const v = await redis.«get»(id); console.log(v, ${used}); }\n}`,
          fixed: `for (const [${inHeader}, v] of await getEach(redis, rows, (${inCallback}) => id)) { console.log(`,
        },
      ]),
    ),
    'a named key': {
      code: withIds(`for (const id of ids) {\n    const key = 'a:' + id;\n    out.push(await redis.«get»(key));\n  }`),
      fixed: `for (const [, reply] of await getEach(redis, ids, (id) => 'a:' + id)) {\n    out.push(reply);`,
    },
    'another read': {
      clients: NODE_REDIS,
      code: withIds(`for (const id of ids) out.push(await redis.«hGet»(id, 'name'));`),
      fixed: `await sendEach(redis, ids, (connection, id) => connection.hGet(id, 'name'))`,
    },
    'a type argument': {
      clients: UPSTASH,
      code: withIds(`for (const id of ids) out.push(await redis.«get»<number>(id));`),
      fixed: `connection.get<number>(id)`,
    },
    writes: {
      clients: MODERN,
      code: withIds(
        `for (const id of ids) {\n    if (!id) continue;\n    await redis.«del»(id); // the entry\n    await redis.del(id + ':meta');\n  }`,
      ),
      fixed: `for await (const [id, queue] of pipelined(redis, ids)) {\n    if (!id) continue;\n    queue.del(id); // the entry\n    queue.del(id + ':meta');`,
    },
    'an index': {
      code: withIds(`for (let i = 0; i < ids.length; i++) await redis.«lpush»('a:b', ids[i]);`),
      fixed: `[i, queue] of pipelined(redis, ids.keys())`,
    },
    'for...in': {
      code: `export async function run(user: Record<string, string>) {\n  for (const name in user) await redis.«hset»('a:b', name, user[name]);\n}`,
      fixed: `pipelined(redis, Object.keys(user ?? {}))`,
    },
    entries: {
      code: `export async function run(tags: Map<string, string[]>) {\n  for (const [key, members] of tags) await redis.«sadd»(key, ...members);\n}`,
      fixed: `[[key, members], queue]`,
    },
    JavaScript: {
      clients: ['ioredis5', 'upstash'],
      file: 'sample.js',
      code: `for (const id of process.argv) await redis.«del»(id);`,
      fixed: `async function* pipelined(client, items) {`,
    },
    'a cluster': {
      code: `import { Cluster } from 'ioredis';\nconst redis = new Cluster([]);\n${withIds(`for (const id of ids) await redis.«del»(id);`)}`,
      fixed: `  await sendEach(redis, ids, (connection, id) => connection.del(id));\n`,
    },
    'each key of a page': {
      file: 'sample.js',
      code: `for await (const found of redis.scanStream()) for (const key of found) await redis.«unlink»(key);`,
      fixed: `pipelined(redis, found)`,
    },
    'a scan that yields single keys': {
      clients: ['redis4', 'vercel'],
      code: `export async function run() {\n  for await (const key of redis.scanIterator()) await redis.«del»(key);\n}`,
      fixed: `for await (const [key, queue] of pipelinedStream(redis, redis.scanIterator())) queue.del(key);`,
    },
    "a query's cursor": {
      file: 'sample.js',
      code: `export async function run(users) {\n  for await (const user of users.find().cursor()) await redis.«del»(user.id);\n}`,
      fixed: `pipelinedStream(redis, users.find().cursor())`,
    },
    'a read for each line of a file, with no fix': `const lines = createInterface({ input: fs.createReadStream(path) });\nfor await (const line of lines) console.log(await redis.«get»(line));`,
    'each item of a batch': {
      code: `export async function run(batch: string[]) {\n  for (const key of batch) await redis.«del»(key);\n}`,
      fixed: `pipelined(redis, batch)`,
    },
    'a reply that hides the list': {
      code: `export async function run(data: string[]) {\n  for (const key of data) {\n    const data = await redis.«get»(key);\n    console.log(data);\n  }\n}`,
      fixed: `const data = reply;`,
    },
    'a narrowed property, with no fix': `export async function run(ids: string[], job: { key?: string }) {\n  if (job.key) for (const id of ids) console.log(await redis.«hget»(job.key, id));\n}`,
    'a loop that waits for other work, with no fix': withIds(
      `for (const id of ids) { await save(id); await redis.«del»(id); }`,
    ),
    'a read that depends on the last, with no fix': withIds(
      `let last = '';\n  for (const id of ids) last = await redis.«get»(last + id);`,
    ),
    'a read beside a write, with no fix': withIds(
      `for (const id of ids) { const n = await redis.«get»(id); await redis.set('a:b', n); }`,
    ),
    'errors caught per item, with no fix': withIds(`for (const id of ids) try { await redis.«del»(id); } catch {}`),
    'a search by index, with no fix': withIds(
      `for (let i = 0, n = ids.length; i < n; i++) if (await redis.«exists»(ids[i])) return i;`,
    ),
    'a test of each item, with no fix': withIds(
      `for (const id of ids) if (id.length > 9) out.push(await redis.«del»(id));`,
    ),
    'a stack, with no fix': withIds(`while (ids.length > 0) await redis.«del»(ids.pop());`),
    'a counter in the key, with no fix': `for (let day = 0; day < 30; day++) await redis.«del»('a:' + day);`,
    'a list that is read up to a limit, with no fix': withIds(
      `for (const id of ids) { if (out.length >= 50) break; out.push(await redis.«get»(id)); }`,
    ),
    'the rows of a table': {
      code: `export async function run(rows: string[][]) {\n  for (const [name, value] of rows) await redis.«hset»('a:b', name, value);\n}`,
      fixed: `pipelined(redis, rows)`,
    },
    'records that are called batches': {
      code: `export async function run(batches: { id: string }[]) {\n  for (const batch of batches) await redis.«del»(batch.id);\n}`,
      fixed: `pipelined(redis, batches)`,
    },
    'a key for each hour, with no fix': `for (let at = from; at < to; at += 3600) await redis.«get»('a:' + at);`,
    'a counter in a while loop, with no fix': `let day = 0;\nwhile (day < 30) await redis.«del»('a:' + day++);`,
    'a range of each shard, with no fix': `for (let shard = 0; shard < count; shard++) await redis.«lrange»('a:' + shard, 0, 9);`,
    'a client that the loop tests, with no fix': withIds(
      `for (const id of ids) if (redis.status) await redis.«del»(id);`,
    ),
    'a raw command, with no fix': withIds(`for (const id of ids) await redis.«call»('DEL', id);`),
  },
  quiet: {
    'a claim': `declare function work(id: string): Promise<void>;\n${withIds(`for (const id of ids) if (await redis.zrem('a:due', id)) await work(id);`)}`,
    'a checkpoint': `declare function work(id: string): Promise<void>;\n${withIds(`for (const id of ids) { await work(id); await redis.set('a:at', id); }`)}`,
    progress: `declare function work(id: string): Promise<void>;\n${withIds(`for (const id of ids) { await work(id); await redis.publish('a:done', id); }`)}`,
    ...CHUNKED_LISTS,
    'a scan that yields pages': {
      clients: ['redis5', 'redis6'],
      code: `for await (const found of redis.scanIterator()) if (found.length) await redis.del(found);`,
    },
    'a stream of events': `for await (const event of subscription) await redis.publish('a:b', event);`,
    'the chunks of a file': `for await (const data of fs.createReadStream(path)) await redis.append('a:b', data);`,
    'Promise.all': { clients: MODERN, code: withIds(`await Promise.all(ids.map(async (id) => await redis.get(id)));`) },
    'a pipeline': {
      clients: [...IOREDIS, ...UPSTASH],
      code: withIds(
        `const pipeline = redis.pipeline();\nfor (const id of ids) pipeline.del(id);\nawait pipeline.exec();`,
      ),
    },
    'promises that are collected': withIds(`for (const id of ids) out.push(redis.get(id));`),
    'the list of the loop': `for (const id of await redis.smembers('a:b')) console.log(id);`,
    retries: `for (let attempt = 0; attempt < 3; attempt++) { try { await redis.set('a:b', attempt); break; } catch {} }`,
    'retries with delays': `for (const ms of [10, 20, 40]) { const value = await redis.get('a:b'); if (value) break; }`,
    polling: { clients: MODERN, code: `while (!(await redis.get('a:b'))) await redis.incr('a:c');` },
    'a throttled loop': withIds(
      `for (const id of ids) { await redis.del(id); await new Promise((done) => setTimeout(done, 9)); }`,
    ),
    paging: `for (let page = 0; page < 9; page++) await redis.lrange('a:b', page * 50, page * 50 + 49);`,
    'pages that are loaded': `for (let n = 0; n < count; n++) await redis.sadd('a:b', ...(await load(n)));`,
    'attempts that are recorded': `for (let attempt = 1; attempt < 4 && !done; attempt++) await redis.hset('a:b', 'n', attempt);`,
    'a value that is stored in pieces': `for (let at = 0; at < size; at += 999) await redis.set('a:' + at, text.slice(at, at + 999));`,
    'a worker': `for (;;) { const job = await redis.blpop('a:b', 0); await redis.incr('a:c'); }`,
    'a connection per item': `export async function run(nodes: Redis[]) { for (const node of nodes) await node.dbsize(); }`,
    'a command that ends the loop': withIds(`for (const id of ids) if (id) { await redis.del(id); return; }`),
    'an error handler': withIds(
      `for (const id of ids) try { await save(id); } catch { await redis.sadd('a:failed', id); }`,
    ),
    'a progress mark': withIds(`for (const [n, id] of ids.entries()) if (n % 100 === 0) await redis.set('a:b', id);`),
    'an acknowledgement after the work': withIds(
      `for (const id of ids) { await save(id); await redis.xack('shop:jobs', 'workers', id); }`,
    ),
    'a lock': withIds(`for (const id of ids) if (await redis.set(id, 1, 'EX', 9, 'NX')) await save(id);`),
    'two items': `for (const key of ['a:b', 'a:c']) await redis.del(key);`,
    'a function that the loop only defines': withIds(
      `for (const id of ids) out.push(async () => await redis.get(id));`,
    ),
  },
});
