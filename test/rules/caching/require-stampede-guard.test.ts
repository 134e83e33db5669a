import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const FILL = `
  const hit = await redis.get(key);
  if (hit) return hit;
  const page = await render(key);
  await redis.set(key, page);
  return page;`;
const MARKED = FILL.replace('redis.get', 'redis.«get»');

testRule('require-stampede-guard', {
  hits: {
    'get, load, set': { clients: MODERN, code: `async function page(key) {${MARKED}}`, severity: 'hint' },
    'a route handler': `app.get('/page', async ({ key }) => {${MARKED}});`,
    'one variable for the hit and the load': `
      async function page(id) {
        let html = await redis.«get»('shop:page:' + id);
        if (html === null) {
          html = await render(id);
          await redis.setex(\`shop:page:\${id}\`, 60, html);
        }
        return html;
      }`,
    'a read inside try': `
      async function page(key) {
        try {
          const hit = await redis.«get»(key);
          if (hit) return JSON.parse(hit);
        } catch {}
        const rows = await db.query('SELECT 1');
        await redis.set(key, JSON.stringify(rows));
      }`,
    'a hit that is sent, not returned': `
      async function page(key, res) {
        try {
          const hit = await redis.«get»(key);
          if (hit) {
            res.send(hit);
            return;
          }
        } catch {}
        await redis.set(key, await render(key));
      }`,
    'a hit with a second condition': `
      async function page(key, isFresh) {
        const hit = await redis.«get»(key);
        if (hit && !isFresh) return hit;
        await redis.set(key, await render(key));
      }`,
    'EXISTS before GET': `
      async function page(key) {
        if (await redis.«exists»(key)) return redis.get(key);
        await redis.set(key, await render(key));
      }`,
    'a load after ??': `
      const page = async (key) => (await redis.«get»(key)) ?? render(key).then((html) => redis.set(key, html));`,
    'a promise chain': `
      const page = (key) => redis.«get»(key).then((hit) => {
        if (hit) return hit;
        return render(key).then((html) => redis.set(key, html));
      });`,
    callbacks: {
      clients: ['redis3'],
      code: `
        function page(key, done) {
          redis.«get»(key, (error, hit) => {
            if (error) return done(error);
            if (hit) return done(null, hit);
            db.query('SELECT 1', (failure, rows) => redis.setex(key, 60, JSON.stringify(rows)));
          });
        }`,
    },
    'a hash': `
      async function user(key) {
        const hit = await redis.«hgetall»(key);
        if (Object.keys(hit).length > 0) return hit;
        await redis.multi().hset(key, await find(key)).expire(key, 60).exec();
      }`,
    'a local cache of values in front': `
      async function page(key) {${MARKED.replace('return page', 'local.set(key, page)')}}`,
    'a fill with NX': `async function page(key) {${MARKED.replace('key, page', `key, page, 'EX', 60, 'NX'`)}}`,
  },
  quiet: {
    'a shared promise': `
      async function page(key) {
        const hit = await redis.get(key);
        if (hit) return hit;
        if (!running.has(key)) running.set(key, render(key).finally(() => running.delete(key)));
        await redis.set(key, await running.get(key));
      }`,
    'a shared promise in a variable': `
      let job;
      function page(key) {
        return (job ??= (async () => {${FILL}})());
      }`,
    'a wrapper named for its job': `const page = (key) => singleFlight(key, async () => {${FILL}});`,
    'a wrapper that shares its promise': `
      function once(key, run) {
        const job = jobs.get(key) ?? run();
        jobs.set(key, job);
        return job.finally(() => jobs.delete(key));
      }
      const page = (key) => once(key, async () => {${FILL}});`,
    'a caller that shares the promise': `
      class Pages {
        page(key) {
          if (!this.jobs.has(key)) this.jobs.set(key, this.fill(key));
          return this.jobs.get(key);
        }
        async fill(key) {${FILL}}
      }`,
    'a Redis lock': `async function page(key) { await redis.set(key + ':busy', '1', 'EX', 5, 'NX');${FILL}}`,
    'a lock library': `async function page(key) { const held = await redlock.acquire([key], 500);${FILL}}`,
    'a load that is shared': `async function page(key) {${FILL.replace('render(key)', 'dedupe(key, render)')}}`,
    'another key': `async function page(key, other) {${FILL.replace('set(key', 'set(other')}}`,
    'a value that is not loaded': `async function id(key) {${FILL.replace('await render(key)', 'randomUUID()')}}`,
    'a value from another Redis key': `async function page(key) {${FILL.replace('render(key)', `redis.get('a:b')`)}}`,
    'an update of an entry': `
      async function add(key, id) {
        const cart = await redis.get(key);
        if (!cart) return;
        await redis.set(key, JSON.stringify([...JSON.parse(cart), await find(id)]));
      }`,
    'a write on hit and miss alike': `
      async function poll(key) {
        const before = await redis.get(key);
        const now = await fetchStatus();
        await redis.set(key, now);
        return before !== now;
      }`,
    'a check that a job is done': `
      async function send(key) {
        if (await redis.get(key)) return;
        await mail();
        await redis.set(key, '1');
      }`,
  },
});
