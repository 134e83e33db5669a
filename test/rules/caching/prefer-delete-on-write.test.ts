import { IOREDIS, NODE_REDIS, UPSTASH } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const update = (body: string) => `
  declare const prisma: any, db: any, knex: any, pool: any, sql: any, Product: any, products: any, productRepo: any;
  export async function update(id: string, data: { name: string }, other: string) {
    const key = \`shop:product:\${id}\`;
    ${body}
  }`;
const SET = `await redis.«set»(key, JSON.stringify(product), 'EX', 60);`;
const SET_DATA = SET.replace('(product)', '(data)');
const PRISMA = 'const product = await prisma.product.update({ where: { id }, data });';
const deleted = (body: string) => ({ code: update(body), fixed: 'await redis.del(key);' });
const unmarked = (body: string) => update(body.replace(/[«»]/g, ''));

testRule('prefer-delete-on-write', {
  hits: {
    Prisma: { ...deleted(`${PRISMA} ${SET}`), clients: IOREDIS, manual: true, severity: 'hint' },
    'node-redis': {
      ...deleted(`${PRISMA} await redis.«setEx»(key, 60, JSON.stringify(product));`),
      clients: NODE_REDIS,
    },
    Upstash: { ...deleted(`${PRISMA} await redis.«set»(key, product, { ex: 60 });`), clients: UPSTASH },
    TypeORM: deleted(`const product = await productRepo.save({ id, ...data }); ${SET}`),
    Drizzle: deleted(`const [product] = await db.update(products).set(data).where(id).returning(); ${SET}`),
    Mongoose: deleted(`const product = await Product.findByIdAndUpdate(id, data).lean(); ${SET}`),
    'a saved document': deleted(`const product = await Product.findById(id); await product.save(); ${SET}`),
    Sequelize: deleted(`const product = await Product.findByPk(id); await product.update(data); ${SET}`),
    Knex: deleted(`await knex('products').where({ id }).update(data); ${SET_DATA}`),
    'SQL text': deleted(
      `await pool.query('UPDATE products SET name = $1 WHERE id = $2', [data.name, id]); ${SET_DATA}`,
    ),
    'tagged SQL': deleted(`const [product] = await sql\`insert into products values (\${id}) returning *\`; ${SET}`),
    'a record that is read again': deleted(
      `await productRepo.update(id, data); const product = await productRepo.findOneBy({ id }); ${SET}`,
    ),
    'a transaction': deleted(
      `const product = await prisma.$transaction((tx: any) => tx.product.update({ where: { id }, data })); ${SET}`,
    ),
    'arguments on their own lines': deleted(`${PRISMA} await redis.«set»(\n key,\n JSON.stringify(product),\n);`),
    'a reply that is used, with no fix': update(`${PRISMA} return redis.«set»(key, JSON.stringify(product));`),
  },
  quiet: {
    'a delete': update(`${PRISMA} await redis.del(key);`),
    'a read': unmarked(`const product = await prisma.product.findUnique({ where: { id } }); ${SET}`),
    'a SELECT': unmarked(`const product = await pool.query('SELECT * FROM products FOR UPDATE', [id]); ${SET}`),
    'a SET that comes first': unmarked(`${SET_DATA} ${PRISMA}`),
    'another branch': unmarked(`if (other) { ${PRISMA} } else { ${SET_DATA} }`),
    'another value': update(`${PRISMA} await redis.set(key, other);`),
    'a pointer to the record': update(`${PRISMA} await redis.set('shop:slug:' + product.slug, product.id);`),
    'another key': update(`${PRISMA} await redis.set('shop:reply:' + other, JSON.stringify(product));`),
    'a session': update(`${PRISMA} await redis.set('shop:session:' + id, JSON.stringify(product));`),
    'a claim': update(`${PRISMA} await redis.set(key, JSON.stringify(product), 'EX', 60, 'NX');`),
    'a hash function': unmarked(`const product = createHash('sha1').update(id).digest('hex'); ${SET}`),
    'another API': unmarked(`const product = await stripe.products.update(id, data); ${SET}`),
    'an entity that is only built': unmarked(`const product = productRepo.create({ id }); ${SET}`),
    'a fill that creates the record': unmarked(`if (await redis.get(key)) return; ${PRISMA} ${SET}`),
    'another handler': `
      function routes(app, id, data) {
        app.put('/', async () => { await prisma.product.update({ where: { id }, data }); });
        app.get('/', async () => { await redis.set('shop:product:' + id, JSON.stringify(data)); });
      }`,
  },
});
