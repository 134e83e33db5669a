import { testRule } from '../../support/rule-harness';

const work = (body: string) => `import Redis from 'ioredis';
export async function probe(url, key) {
  const client = new Redis(url);
  ${body}
}`;
const handler = (body: string) => work(body).replace('probe(url, key)', 'probe(req, url, key)');
const withCallback = (body: string) => ({
  clients: ['redis3' as const],
  code: `import { createClient } from 'redis';
export const probe = (url) => new Promise((resolve, reject) => {
  const client = createClient(url);
  client.get('a:b', (error, text) => { ${body} });
});`,
});

const waiting = (body: string) => `export const waitForQuote = (ticket) => new Promise((resolve, reject) => {
  const own = redis.duplicate();
  ${body}
});`;
const HEARS = `own.subscribe(ticket); own.on('message', (channel, text) => { own.quit(); resolve(text); });`;
const lending = (body: string, use: string) => `import Redis from 'ioredis';
async function borrow(task) { const client = new Redis(); ${body} }
export const route = (req) => borrow(${use});`;
const LENDS = `const result = «await task(client)»; client.quit(); return result;`;

testRule('require-close', {
  hits: {
    'an early return': work(`if (await client.exists(key)) «return true;»\nawait client.quit();`),
    'a throw': work(`if (!(await client.get(key))) «throw new Error('none');»\nclient.disconnect();`),
    'a catch': work(`try { await client.ping(); await client.quit(); return true; } catch { «return false;» }`),
    'a return before the try': work(`if (!key) «return;»\ntry { await client.get(key); } finally { client.quit(); }`),
    'one case': work(`switch (key) { case 'a': await client.get(key); client.quit(); break; default: «return;» }`),
    'one branch of a callback': withCallback(`if (error) «return reject(error);» client.quit(); resolve(text);`),
    'a client for each address': {
      code: work(`return client.get(key);`).replace('new Redis', '«new Redis»'),
      message: /never closed/,
    },
    'a duplicate for WATCH': `export async function take(key) { const own = redis.«duplicate»(); await own.watch(key); await own.multi().del(key).exec(); }`,
    'a subscriber': work(`await client.subscribe(key);\nif (await isDone()) «return;»\nawait wait();\nclient.quit();`),
    'a turn of a loop': `export async function all(keys) { for (const key of keys) { const own = redis.duplicate(); if (await own.get(key)) «continue;» own.quit(); } }`,
    'a return after connecting': {
      clients: ['redis5'],
      code: `export async function take(key) { const own = redis.duplicate(); if (!key) return; await own.connect(); if (await own.get(key)) «return;» await own.close(); }`,
    },
    'a command that fails in a handler': {
      code: handler(`«await client.watch(key)»;\nawait client.quit();`),
      message: /When this fails/,
      severity: 'info',
    },
    'a catch that only throws again': {
      code: work(`try { await client.get(key); client.quit(); } catch (error) { log(error); «throw error;» }`),
      severity: 'info',
    },
    'a failure that a health check answers': {
      code: `import Redis from 'ioredis';\nexport async function check(req) { try { const client = new Redis(req.url); «await client.get('a:b')»; client.quit(); } catch { return 503; } }`,
      severity: 'warning',
    },
    'a throw in a function that waits for a record': {
      code: `export async function waitForQuote(ticket) { const own = redis.duplicate(); const quote = await own.brpop(ticket, 5); if (!quote) «throw new Error('late');» own.quit(); return quote; }`,
      severity: 'warning',
    },
    'a timer that gives up on a message': waiting(`${HEARS} setTimeout(() => «resolve(null)», 100);`),
    'an abort that gives up on one': waiting(`${HEARS} signal.addEventListener('abort', «reject»);`),
    'a timer that skips the helper': waiting(
      `const end = () => own.quit(); own.subscribe(ticket); own.on('message', () => { end(); resolve(); }); setTimeout(() => «reject(late)», 100);`,
    ),
    'a timer beside the listener of node-redis': {
      clients: ['redis5'],
      code: waiting(
        `own.connect(); own.subscribe(ticket, (text) => { own.destroy(); resolve(text); }); setTimeout(«reject», 100);`,
      ),
    },
    'a loan with no finally': { code: lending(LENDS, `(client) => client.get('a:b')`), severity: 'info' },
    'a loan to work that throws': {
      code: lending(LENDS, `async (client) => { if (!(await client.get('a:b'))) throw new Error('none'); }`),
      severity: 'warning',
    },
    'a request that fails, in a function that a handler calls': `${work(`const reply = «await fetch(url)»;\nclient.set(key, reply.status);\nclient.quit();`)}\nexport const route = (req) => probe(req.body.url, 'a:b');`,
    'a catch that cannot reach the client': `import Redis from 'ioredis';\nexport async function isUp(url) { try { const client = new Redis(url); «await client.get('a:b')»; client.quit(); return true; } catch { return false; } }`,
    'an address whose default the environment may replace': `import Redis from 'ioredis';
const defaults = { cache: 'redis://cache' };
const config = { ...defaults, ...process.env };
export async function probe(key) { const client = new Redis(config.cache); if (!key) «return;» await client.get(key); client.quit(); }`,
  },
  quiet: {
    'a subscriber that a later event closes': handler(
      `await client.subscribe(key);\nreq.socket.once('end', () => client.quit());`,
    ),
    'a timer that closes': waiting(`${HEARS} setTimeout(() => { own.quit(); reject(late); }, 100);`),
    'a timer that calls the helper': waiting(
      `function end() { own.quit(); } own.subscribe(ticket); own.on('message', () => { end(); resolve(); }); setTimeout(() => { end(); reject(late); }, 100);`,
    ),
    'a timer beside a command that ends by itself': waiting(
      `own.brpop(ticket, 5).then((quote) => { own.quit(); resolve(quote); }); setTimeout(reject, 100);`,
    ),
    'a timer whose promise closes in the end': `export function quote(ticket) { const own = redis.duplicate(); return new Promise((resolve, reject) => { ${HEARS} setTimeout(reject, 100); }).finally(() => own.disconnect()); }`,
    'a loan with a finally': lending(
      `try { return await task(client); } finally { client.quit(); }`,
      `(client) => client.get('a:b')`,
    ),
    'a callback that may keep the client': lending(
      `if (isLasting) { await task(client); return; } await client.ping().catch(log); client.quit();`,
      `(client) => client.get('a:b')`,
    ),
    'a wait for the server': work(`if (await client.get(key)) return;\nclient.quit();`).replace(
      'probe',
      'waitForRedis',
    ),
    'a catch that ends the process': `import Redis from 'ioredis';\nexport async function demand(url) { try { const client = new Redis(url); await client.get('a:b'); client.quit(); } catch { process.exit(1); } }`,
    'a handler with a finally block': handler(`try { await client.get(key); } finally { client.quit(); }`),
    'a handler that catches': handler(`await client.get(key).catch(() => null);\nclient.quit();`),
    'a handler that only waits': `import { setTimeout } from 'node:timers/promises';\n${handler(`client.set(key, 1);\nawait setTimeout(5);\nclient.quit();`)}`,
    'an error that may end the process': work(`await client.get(key);\nclient.quit();`),
    'a promisified close': work(`await client.get(key);\nawait client.quitAsync();`),
    'a QUIT in a chained batch': work(`return client.multi().get(key).quit().exec();`),
    'a QUIT in a kept batch': work(
      `const batch = client.pipeline();\nbatch.get(key);\nbatch.quit();\nreturn batch.exec();`,
    ),
    'a raw QUIT': work(`await client.get(key);\nawait client.call('QUIT');`),
    'a chain of cases': work(
      `await client.ping();\nif (key === 'a') client.quit(); else if (key === 'b') client.disconnect();`,
    ),
    finally: work(`try { if (!key) return; return await client.get(key); } finally { client.quit(); }`),
    'a close on each path': work(`if (await client.get(key)) { client.quit(); return 1; }\nclient.quit();`),
    'a close that asks first': work(`await client.get(key);\nif (client.status === 'ready') client.quit();`),
    'a flag': work(`let used = false;\nif (key) { await client.get(key); used = true; }\nif (used) client.quit();`),
    'two tests of one thing': work(
      `if (!key) client.quit();\nawait wait();\nif (key) { await client.get(key); client.quit(); }`,
    ),
    'a close in a callback': work(`onEnd(() => client.quit());\nif (!key) return;\nawait client.get(key);`),
    'a declared function that closes': work(
      `onEnd(stop);\nif (await client.get(key)) return;\nfunction stop() { client.quit(); }`,
    ),
    'a client that is returned': work(
      `try { await client.ping(); } catch (error) { client.quit(); throw error; }\nreturn client;`,
    ),
    'a client that is handed on': work(`await client.ping();\nif (key) return keep(client);\nclient.quit();`),
    'a client that serves later': work(`if (!key) return client.quit();\nregister(() => client.get(key));`),
    'a subscriber that stays': work(`try { await client.subscribe(key); } catch { client.quit(); }`),
    'a consumer': work(`while (true) use(await client.blpop(key, 0));`),
    'the end of the process': work(`if (await client.get(key)) process.exit(1);\nclient.quit();`),
    'a callback that closes first': withCallback(`client.quit(); if (error) return reject(error); resolve(text);`),
    'what no-client-per-request reports': work(`return client.get(key);`).replace('Redis(url)', 'Redis()'),
    'start-up code': work(`await client.get(key);`).replace('probe', 'main'),
  },
});
