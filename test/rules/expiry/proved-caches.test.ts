import { expect, it } from 'vitest';
import { sourceFor } from '../../support/clients';
import { lintText, type Setting, withOffers } from '../../support/lint';

/** Whether bulk fixing takes the first fix of the rule's first finding. */
function isBulk(code: string, rule = 'require-ttl', setting: Setting = {}) {
  const source = sourceFor('ioredis5', `declare const db: any, api: any;\n${code}`);
  const { findings, offers } = lintText(source, { config: { preset: 'strict' }, ...setting });
  const [fix] = withOffers({ findings, offers })
    .find((finding) => finding.rule === rule)!
    .fixes();
  return !fix.isManual;
}

const inFunction = (body: string) =>
  `export async function show(id: string, input: any) {\n  const key = 'shop:item:' + id;\n${body}\n}\n`;

/** Cache-aside, with `onMiss` declaring `item`. */
const fill = (onMiss = 'const item = await db.find(id);', options = '') =>
  inFunction(`
    const hit = await redis.get(key);
    if (hit) return JSON.parse(hit);
    ${onMiss}
    await redis.set(key, JSON.stringify(item)${options});
    return item;`);

const REMEMBER = `async function remember(key: string, load: () => Promise<unknown>) {
  const hit = await redis.get(key);
  if (hit !== null) return JSON.parse(hit);
  const value = await load();
  await redis.set(key, JSON.stringify(value));
  return value;
}
export const show = (id: string) => remember('shop:item:' + id, () => db.find(id));\n`;

it.each(
  Object.entries({
    'an early return': fill(),
    Prisma: fill('const item = await db.item.findUnique({ where: { id }, include: { tags: true } });'),
    Mongoose: fill('const item = await db.Item.findById(id).populate("tags").lean().exec();'),
    Knex: fill('const item = await db("items").where({ id }).first();'),
    SQL: fill('const { rows } = await db.query("SELECT * FROM items WHERE id = $1", [id]); const item = rows[0];'),
    'a tagged query': fill('const [item] = await db`select * from items where id = ${id}`;'),
    HTTP: fill('const reply = await fetch(`https://shop.test/${id}`); const item = await reply.json();'),
    axios: fill('const { data: item } = await api.get(`/items/${id}`);'),
    'an aggregation': fill(
      'const item = await db.Item.aggregate([{ $match: { id } }, { $group: { _id: "$tag", n: { $sum: 1 } } }]);',
    ),
    'a query in a function that reads': fill('const item = await api.get(`/items?id=${id}`);').replace(
      'show',
      'getItem',
    ),
    'a caller that uses the result': `${fill()}export const nameOf = async (id) => (await show(id, 0)).name;`,
    'two loads': fill(
      'const [a, b] = await Promise.all([db.getItem(id), db.listTags(id)]); const item = { ...a, tags: b.map((t) => t.name) };',
    ),
    'a check and a log': fill(
      'console.log("miss", id); const item = await db.find(id); if (!item) throw new Error(describe(id));',
    ),
    'a function that only reads': `const item = (id) => db.find(id);\n${fill()
      .replace('item = await db.find', 'found = await item')
      .replace(/(?<=stringify\(|return )item/g, 'found')}`,
    'a loader that counts and waits': `let calls = 0;
      async function loadItem(id) { calls++; await new Promise((done) => setTimeout(done, 5)); return { id }; }
      ${fill('const item = await loadItem(id);')}`,
    'a caller with a fixed id': `${fill()}export const first = await show('1', 2);`,
    invalidation: `${fill()}export const drop = (id: string) => redis.del('shop:item:' + id);`,
    'invalidation by pattern': `${fill()}export const drop = async () => redis.del(await redis.keys('shop:item:*'));`,
    'one variable': inFunction(
      'let text = await redis.get(key); if (!text) { text = await db.render(id); await redis.set(key, text); } return text;',
    ),
    'a hit inside try': inFunction(`
      try { const hit = await redis.get(key); if (hit) return JSON.parse(hit); } catch (error) { console.warn(error); }
      const item = await db.find(id);
      if (item) redis.set(key, JSON.stringify(item)).catch(console.error);
      return item;`),
    'a route': `api.get('/items/:id', async (req, res) => {
      const { id } = req.params;
      const hit = await redis.get(\`shop:item:\${id}\`);
      if (hit != null) { res.json(JSON.parse(hit)); } else {
        const item = await db.find(req.params.id);
        await redis.set(\`shop:item:\${id}\`, JSON.stringify(item));
        res.status(200).json(item);
      }
    });`,
    'a class': `export class Items {
      constructor(private readonly repo: any) {}
      private keyOf(id: string) { return \`shop:item:\${id}\`; }
      async one(id: string) {
        const hit = await redis.get(this.keyOf(id));
        if (hit) return JSON.parse(hit);
        const item = await this.repo.findOneBy({ id });
        await redis.set(this.keyOf(id), JSON.stringify(item));
        return item;
      }
    }`,
    promises: inFunction(`return redis.get(key).then((hit) => {
      if (hit) return JSON.parse(hit);
      return db.find(id).then((item) => redis.set(key, JSON.stringify(item)).then(() => item));
    });`),
    callbacks: inFunction(`redis.get(key, (err, hit) => {
      if (err) return input(err);
      if (hit) return input(null, JSON.parse(hit));
      db.find(id, (err, item) => { redis.set(key, JSON.stringify(item)); input(null, item); });
    });`),
    'a fixed key': fill('const item = await db.listItems();').replace("'shop:item:' + id", "'shop:items'"),
    'a hash': inFunction(`const hit = await redis.hgetall(key);
      if (Object.keys(hit).length > 0) return hit;
      const item = await db.find(id);
      await redis.hset(key, item);
      return item;`),
    'a loader that is passed in': REMEMBER,
    'wrappers that take a TTL': `
      const read = async (key: string) => JSON.parse((await redis.get(key)) ?? 'null');
      const write = (key: string, value: unknown, ttl?: number) =>
        ttl ? redis.set(key, JSON.stringify(value), 'EX', ttl) : redis.set(key, JSON.stringify(value));
      ${inFunction('const hit = await read(key); if (hit) return hit; const item = await db.find(id); await write(key, item); return item;')}`,
  }),
)('adds a TTL in bulk to cache-aside with %s', (_, code) => expect(isBulk(code)).toBe(true));

it.each(
  Object.entries({
    'no read': inFunction('await redis.set(key, await db.find(id));'),
    'a name that says cache': `export const warmCache = (id, page) => redis.set('cache:page:' + id, page);`,
    'a parameter': fill('const item = input;'),
    'a parameter as fallback': fill('const item = (await db.find(id)) ?? input;'),
    'a parameter that is mixed in': fill('const item = await db.find(id); item.note = input.note;'),
    'a parameter that goes through the load': fill('const item = await db.render(id, input);'),
    'a value from Redis': fill('const item = await redis.getdel("shop:old:" + id);'),
    'a value from Redis in a loader': `const load = (id) => redis.hgetall('shop:old');\n${fill('const item = await load(id);')}`,
    'a random value': fill('const item = { ...(await db.find(id)), group: Math.random() < 0.5 };'),
    'a random value in a loader': `const getGroup = async (id) => id + crypto.randomUUID();\n${fill('const item = await getGroup(id);')}`,
    'a counted value': `let last = 0;\nconst getNumber = async (id) => id + ++last;\n${fill('const item = await getNumber(id);')}`,
    'the time': fill('const item = { ...(await db.find(id)), since: Date.now() };'),
    'something created': fill('const item = await api.charges.create({ id });'),
    'something found or created': fill('const item = await db.findOrCreate(id);'),
    'a job that is run at once': fill('const item = await db.getJob(id).execute();'),
    'a job that is run': fill('const item = await db.getJob(id).then((job) => job.execute());'),
    'a read of something created': fill('const made = await api.charge(id); const item = await made.get();'),
    'an INSERT': fill('const item = await db.query("INSERT INTO items VALUES ($1) RETURNING *", [id]);'),
    'a POST': fill('const item = await (await fetch(`https://shop.test/${id}`, { method: "POST" })).json();'),
    'a function that does its work once': `async function greet(id) { console.log('mail', id); return id; }\n${fill('const item = await greet(id);')}`,
    'an effect of the miss': fill('const item = await db.find(id); api.welcome(item);'),
    'a record of a moment': fill('const item = await db.findPrice("tea");'),
    'a load that a hit makes too': inFunction(`const hit = await redis.get(key);
      const item = await db.find(id);
      if (hit) return item.name === hit;
      await redis.set(key, item.name);
      return item.name;`),
    'a load that is not the result': fill().replace('return item', 'return true'),
    'a caller that only wants it stored': `${fill()}export async function edit(id) { await show(id, 0); await db.update(id); }`,
    'a sample': fill('const item = await db.Item.aggregate([{ $match: { id } }, { $sample: { size: 3 } }]);'),
    'a random field': fill(
      'const item = await db.Item.aggregate([{ $match: { id } }, { $set: { n: { $rand: {} } } }]);',
    ),
    'stages out of sight': fill('const item = await db.Item.aggregate([{ $match: { id } }, ...db.stages]);'),
    'a GET that may be an order': fill('const item = await api.get(`/notify?user=${id}`);'),
    'a free function out of sight': `declare function getCourier(id: string): Promise<unknown>;\n${fill('const item = await getCourier(id);')}`,
    'a script that cannot be read': `${fill()}export const sell = (id) => redis.eval(api.script, 0, id);`,
    'a default': fill('const item = { count: 0 };'),
    'a miss that may not reload': fill('if (!input.isOnline) return null; const item = await db.find(id);'),
    'a mark': fill().replace('return JSON.parse(hit)', 'return'),
    'a stale copy as fallback': fill().replace('if (hit)', 'if (hit && input.isRecent)'),
    NX: fill(undefined, ", 'NX'"),
    'another write': `${fill()}export const save = (id, item) => redis.set('shop:item:' + id, item);`,
    'an increment': `${fill()}export const sell = (id) => redis.decr('shop:item:' + id);`,
    'a reader that does not reload': `${fill()}export const peek = (id) => redis.get('shop:item:' + id);`,
    'a listing': `${fill()}export const all = () => redis.keys('shop:item:*');`,
    'a write of any key': `${fill()}export const put = (key, value) => redis.set(key, value, 'EX', 9);`,
    'a loader that creates': `${REMEMBER}export const pay = (id) => remember('shop:paid:' + id, () => api.charge(id));`,
  }),
)('leaves the TTL to a person with %s', (_, code) => expect(isBulk(code)).toBe(false));

it.each([
  ["export const save = (id, item) => redis.set('shop:item:' + id, item);", false],
  ["export const save = (other, id) => other.set('shop:item:' + id, redis.status);", false],
  ["import { show } from './sample';\nexport async function keep(id) { await show(id, redis.status); }", false],
  ["export const drop = (id) => redis.del('shop:item:' + id);", true],
])('judges by another file that has %s', (code, expected) => {
  expect(isBulk(fill(), 'require-ttl', { files: { 'other.ts': sourceFor('ioredis5', code) } })).toBe(expected);
});

it.each([
  ['max-ttl', ", 'EX', 86400"],
  ['no-ttl-unit-mismatch', ", 'EX', 60 * 1000"],
  ['require-ttl-jitter', ", 'EX', 10800"],
])('applies the fix of %s in bulk only to a proved cache', (rule, options) => {
  expect(isBulk(fill(undefined, options), rule)).toBe(true);
  expect(isBulk(fill('const item = await api.charge(id);', options), rule)).toBe(false);
});

it('restores an overwritten TTL in bulk only where both writes are fills', () => {
  const timed = fill(undefined, ", 'EX', 60").replace('show', 'showAgain');
  expect(isBulk(timed + fill(), 'no-ttl-overwrite')).toBe(true);
  expect(isBulk(timed + inFunction('await redis.set(key, input);'), 'no-ttl-overwrite')).toBe(false);
});
