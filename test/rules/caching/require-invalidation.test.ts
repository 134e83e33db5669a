import { expect, it } from 'vitest';
import { lintFile } from '../../../server/src/linter';
import { sampleProject, SAMPLES } from '../../support/lint';
import { testRule } from '../../support/rule-harness';

const PRISMA = `import { PrismaClient } from '@prisma/client';\nexport const db = new PrismaClient();`;
const FIND = 'db.user.findUnique({ where: { id } })';
const EVICT = 'await redis.del(`shop:user:${id}`);';
const UPDATE = 'await db.user.update({ where: { id }, data: { name } });';
const MARKED = UPDATE.replace('update', '«update»');

interface Cache {
  orm?: string;
  query?: string;
  stored?: string;
  key?: string;
  ttl?: string;
  /** More code beside the fill. */
  more?: string;
}

function filesOf({ orm = PRISMA, query = FIND, stored = 'user', key = '${id}', ttl = '600', more = '' }: Cache) {
  return {
    'db.ts': orm,
    'redis.ts': `import Redis from 'ioredis';\nexport const redis = new Redis();`,
    'cache.ts': `import { db, User, users } from './db';
      import { redis } from './redis';
      export async function getUser(id: string, version: string) {
        const hit = await redis.get(\`shop:user:${key}\`);
        if (hit) return JSON.parse(hit);
        const user = await ${query};
        await redis.set(\`shop:user:${key}\`, JSON.stringify(${stored}), 'EX', ${ttl});
        return user;
      }
      export async function evictUser(id: string) { ${EVICT} }
      ${more}`,
  };
}

const writer = (body: string, rest = '') => `import { db, User, users } from './db';
import { evictUser } from './cache';
export async function change(id: string, name: string, outer: any) { ${body} }
${rest}`;

const sample = (body: string, cache: Cache = {}, rest = '') => ({
  code: writer(body, rest),
  files: filesOf(cache),
  hasNoCall: true,
});

const CAREFUL = `export async function remove(id: string) { await db.user.delete({ where: { id } }); ${EVICT} }`;
const NAME_ONLY = { query: 'db.user.findUnique({ where: { id }, select: { name: true } })' };
const MONGOOSE = {
  orm: `import mongoose from 'mongoose';\nexport const User = mongoose.model('User', new mongoose.Schema({}));`,
  query: `User.findById(id).select('name').lean()`,
};
const SEQUELIZE = {
  orm: `import { Model } from 'sequelize';\nexport class User extends Model {}`,
  query: `User.findByPk(id, { attributes: ['name'] })`,
};
const TYPEORM = {
  orm: `import { DataSource } from 'typeorm';\nexport class User {}\nexport const users = new DataSource({}).getRepository(User);`,
  query: `users.findOne({ where: { id }, select: ['name'] })`,
};
const DRIZZLE = {
  orm: `import { drizzle } from 'drizzle-orm/node-postgres';\nimport { pgTable } from 'drizzle-orm/pg-core';\nexport const db = drizzle('');\nexport const users = pgTable('users', {});`,
  query: 'db.select({ name: users.name }).from(users).where(eq(users.id, id))',
};
const REMEMBER = `async function remember(key: string, load: () => Promise<unknown>) {
    const hit = await redis.get(key);
    if (hit) return JSON.parse(hit);
    const value = await load();
    await redis.set(key, JSON.stringify(value), 'EX', 600);
    return value;
  }
  export const getTeam = (id: string) => remember(\`shop:team:\${id}\`, () => db.team.findUnique({ where: { id } }));`;
const DROP_TEAM = 'await db.team.«delete»({ where: { id } });';
const ROWS = { query: 'db.user.findMany({ where: { teamId: id } })' };
const LABEL = 'const labelOf = ({ name }: any) => ({ label: `@${name}` });';
const SAFE = {
  stored: 'safe(user)',
  more: 'function safe(user: any) { const { secret, ...rest } = user; return rest; }',
};
const GENERATED = { orm: PRISMA.replace('@prisma/client', './generated/client') };
const together = (queries: string) => ({
  query: 'second(id)',
  more: `async function second(id: string) { const [, found] = await Promise.all(${queries}); return found; }`,
});

const REPOSITORY = `import { db } from './db';
  export const patchUser = (id: string, data: object) => db.user.update({ where: { id }, data });
  export const addUser = (id: string) => db.user.create({ data: { id } });
  export async function touchUser(id: string, name?: string) { if (name) ${UPDATE} }
  export class Store {
    load(id: string) { return ${FIND}; }
    patch(id: string, data: object) { return db.user.update({ where: { id }, data }); }
  }
  export const store = new Store();`;
/** A service that never names the model, beside a sibling that evicts. */
const service = (body: string, cache: Cache = {}) => ({
  code: `import { addUser, patchUser, store, touchUser } from './store';
    import { evictUser } from './cache';
    export async function change(id: string, name: string) { ${body} }
    export async function careful(id: string, name: string) {
      await patchUser(id, { name });
      await store.patch(id, { name });
      await touchUser(id, name);
      await evictUser(id);
    }`,
  files: { ...filesOf(cache), 'store.ts': REPOSITORY },
  hasNoCall: true,
});
const careful = (write: string) => `export async function remove(id: string) { await ${write}; ${EVICT} }`;
const ENTITY = {
  orm: `import { Column, DataSource } from 'typeorm';
    class Secured { @Column('text', { select: false }) pin: string; }
    export class User extends Secured { @Column() name: string; }
    export const users = new DataSource({}).getRepository(User);`,
  query: 'users.findOneBy({ id })',
  more: careful('users.delete(id)'),
};
const SCOPED = {
  orm: `import { Model } from 'sequelize';
    export class User extends Model {}
    User.init({}, { defaultScope: { attributes: { exclude: ['pin'] } } });`,
  query: 'User.findByPk(id)',
  more: careful('User.destroy({ where: { id } })'),
};
const schema = (more = '') => ({
  orm: `import { model, Schema } from 'mongoose';
    const schema = new Schema({ name: String, pin: { type: String, select: false } });
    ${more}
    export const User = model('User', schema);`,
  query: 'User.findById(id)',
  more: careful('User.deleteOne({ _id: id })'),
});
const ACTIVE = { query: 'db.user.findFirst({ where: { id, closedAt: null } })', more: CAREFUL };
const TEAM = { ...ROWS, more: CAREFUL };
const JOIN = 'await db.user.create({ data: { name, teamId: id } });';
const inTransaction = (write: string) =>
  `await db.$transaction(async (tx) => { ${write.replace('db.', 'tx.')} await evictUser(id); });`;
const warning = { severity: 'warning' } as const;
const info = { severity: 'info' } as const;

testRule('require-invalidation', {
  hits: {
    'a writer beside one that evicts through a local helper': sample(MARKED, {
      more: `export async function remove(id: string) { const evict = () => redis.del(\`shop:user:\${id}\`); await db.user.delete({ where: { id } }); await evict(); }`,
    }),
    'by name, a writer that a route is given': sample(
      MARKED,
      { more: CAREFUL },
      `import express from 'express';\nexpress().put('/user', change);`,
    ),
    'a writer that forgets what another does': {
      ...sample(MARKED, { more: CAREFUL }),
      severity: 'warning',
      message: /old user record from "shop:user:<id>"/,
    },
    'one of the writers when none evicts': {
      ...sample(UPDATE, {}, 'export const drop = (id: string) => db.user.«delete»({ where: { id } });'),
      severity: 'info',
    },
    'an eviction before the write': {
      ...sample(`await evictUser(id); ${MARKED}`),
      severity: 'warning',
      message: /deleted before this write/,
    },
    'an eviction on another branch': sample(`if (outer) { ${UPDATE} await evictUser(id); } else { ${MARKED} }`),
    'a selected field': sample(MARKED, NAME_ONLY),
    'a field that is picked for the entry': sample(MARKED, { stored: '{ label: user.name }' }),
    'a write in a transaction': sample(`await db.$transaction(async (tx) => { ${MARKED.replace('db.', 'tx.')} });`),
    'a fill through a wrapper': sample('await db.team.«delete»({ where: { id } });', { more: REMEMBER }),
    Mongoose: sample('await User.«updateOne»({ _id: id }, { $set: { name } });', MONGOOSE),
    'a saved document': sample(
      'const user = await User.findById(id); user.name = name; await user.«save»();',
      MONGOOSE,
    ),
    Sequelize: sample('await User.«update»({ name }, { where: { id } });', SEQUELIZE),
    'a record of Sequelize': sample('const user = await User.findByPk(id); await user.«destroy»();', SEQUELIZE),
    TypeORM: sample('await users.«update»(id, { name });', TYPEORM),
    'an injected repository': sample(
      '',
      TYPEORM,
      `import type { Repository } from 'typeorm';
      export class Users {
        constructor(private readonly all: Repository<User>) {}
        drop(id: string) { return this.all.«delete»(id); }
      }`,
    ),
    Drizzle: sample('await db.«update»(users).set({ name }).where(eq(users.id, id));', DRIZZLE),
    'a record without its secret': sample(MARKED, SAFE),
    'a spread beside other members': sample(MARKED, { stored: '{ ...user, seenAt: 1 }' }),
    'rows that are mapped': sample(MARKED, {
      ...ROWS,
      stored: 'user.filter(Boolean).map((row) => ({ label: row.name.trim() }))',
    }),
    'rows that a named function maps': sample(MARKED, { ...ROWS, stored: 'user.map(labelOf)', more: LABEL }),
    'a record that a function takes apart': sample(MARKED, { stored: 'user && labelOf(user)', more: LABEL }),
    'a record that is reshaped in `then`': sample(MARKED, { query: `${FIND}.then(labelOf)`, more: LABEL }),
    'one of several queries': sample(MARKED, together('[db.team.findMany({ where: { id } }), ' + FIND + ']')),
    'whether a record is there': sample('await db.user.«delete»({ where: { id } });', { stored: '!!user' }),
    "a package's serialiser": sample(DROP_TEAM, {
      more: `import superjson from 'superjson';\n${REMEMBER.replace('JSON.stringify', 'superjson.stringify')}`,
    }),
    'a loader among options': sample(DROP_TEAM, {
      more: REMEMBER.replace('key: string, load: () => Promise<unknown>', '{ key, load }: any').replace(
        /remember\((`.*)\);$/,
        (_, args: string) => `remember({ key: ${args.replace(', ()', ', load: ()')} });`,
      ),
    }),
    'a loader with a name': sample(DROP_TEAM, {
      more: `${REMEMBER.replace(/, \(\) => db.*$/, ', () => loadTeam(id));')}\nasync function loadTeam(teamId: string) { return db.team.findUnique({ where: { id: teamId } }); }`,
    }),
    'a wrapper over other wrappers': sample(DROP_TEAM, {
      more: `${REMEMBER.replace("await redis.set(key, JSON.stringify(value), 'EX', 600)", 'await put(key, { value }, 600)')}
        const put = (key: string, data: unknown, ttl: number) => redis.setex(key, ttl, JSON.stringify(data));`,
    }),
    "cache-manager's wrap": sample(DROP_TEAM, {
      more: `import { createCache } from 'cache-manager';
        import KeyvRedis from '@keyv/redis';
        import Keyv from 'keyv';
        const cache = createCache({ stores: [new Keyv({ store: new KeyvRedis('redis://cache') })] });
        export const getTeam = (id: string) => cache.wrap(\`shop:team:\${id}\`, () => db.team.findUnique({ where: { id } }), 600_000);`,
    }),
    'a generated client that is not on disk': sample(MARKED, GENERATED),
    'a generated client that is': {
      ...sample(MARKED),
      files: {
        ...filesOf(GENERATED),
        'generated/client.ts': `import * as $Class from './class';\nexport const PrismaClient = $Class.getPrismaClientClass();\nexport type PrismaClient = $Class.PrismaClient;`,
        'generated/class.ts':
          'export interface PrismaClient { user: unknown }\nexport declare function getPrismaClientClass(): new () => PrismaClient;',
      },
    },
    "a caller of a repository's function": { ...service('await «patchUser»(id, { name });'), ...warning },
    "a caller of a repository's method, which also loads": {
      ...service('await store.«patch»(id, { name });', {
        query: 'store.load(id)',
        more: `import { store } from './store';`,
      }),
      ...warning,
    },
    'a caller that passes a selected field': service('await «patchUser»(id, { name });', NAME_ONLY),
    "a caller, beside a handler that evicts after its service's write": service('await «patchUser»(id, { name });', {
      more: `import { patchUser } from './store';
        const lock = (id: string) => patchUser(id, { isLocked: true });
        process.on('message', async (id: string) => { await lock(id); await evictUser(id); });`,
    }),
    'a caller that evicts first': {
      ...service('await evictUser(id); await «patchUser»(id, { name });'),
      message: /deleted before this write/,
    },
    "a column that TypeORM's entity gives": { ...sample('await users.«update»(id, { name });', ENTITY), ...warning },
    'a column that a default scope keeps': {
      ...sample('await User.«update»({ name }, { where: { id } });', SCOPED),
      ...warning,
    },
    "a path of Mongoose's schema": {
      ...sample('await User.«updateOne»({ _id: id }, { name });', schema()),
      ...warning,
    },
    'a path that a plugin may hide': {
      ...sample('await User.«updateOne»({ _id: id }, { name });', schema('schema.plugin(tidy);')),
      ...info,
    },
    'a purge by a condition, of records that are cached by another': {
      ...sample('await db.user.«deleteMany»({ where: { closedAt: { lt: outer } } });', ACTIVE),
      ...info,
      message: /may go on/,
    },
    "the same with Drizzle's operators": {
      ...sample('await db.«delete»(users).where(lt(users.closedAt, outer));', {
        ...DRIZZLE,
        query: 'db.select().from(users).where(and(eq(users.id, id), isNull(users.closedAt)))',
        more: careful('db.delete(users).where(eq(users.id, id))'),
      }),
      ...info,
    },
    "a write by an identity and the fill's own condition": {
      ...sample('await db.user.«deleteMany»({ where: { teamId: id, closedAt: null } });', ACTIVE),
      ...warning,
    },
    'a TTL from the environment, with a long default': sample(MARKED, {
      ttl: 'settings.minutes * 60',
      more: `const settings = { minutes: parseInt(process.env.MINUTES || '5', 10) };`,
    }),
    'a new member of a cached list': {
      ...sample(JOIN.replace('create', '«create»'), TEAM),
      ...warning,
      message: /without the new user record/,
    },
    'a return between the write and its eviction': {
      ...sample(`${MARKED} if (!outer.notify) return; await evictUser(id);`),
      ...warning,
      message: /skips the delete/,
    },
    'an eviction before the commit': { ...sample(inTransaction(MARKED)), ...info, message: /is committed/ },
  },
  quiet: {
    'an eviction in `finally`': sample(`try { return ${UPDATE} } finally { await evictUser(id); }`),
    'one in `finally`, after a branch that throws': sample(
      `try { if (outer) { ${UPDATE} throw outer; } } finally { await evictUser(id); }`,
    ),
    'callers of a repository that all evict': service('await patchUser(id, { name }); await evictUser(id);'),
    'a caller that passes a field that is not selected': service('await patchUser(id, { visits: 1 });', NAME_ONLY),
    'a caller whose arguments skip the write': service('await touchUser(id);'),
    'a caller that has just made the record': service('await addUser(id); await patchUser(id, { name });'),
    "a column that TypeORM's entity withholds": sample('await users.update(id, { pin: name });', ENTITY),
    'a column that a default scope excludes': sample('await User.update({ pin: name }, { where: { id } });', SCOPED),
    "a path that Mongoose's schema withholds": sample('await User.updateOne({ _id: id }, { pin: name });', schema()),
    "a field that Prisma's client omits": sample(UPDATE, {
      orm: PRISMA.replace('Client()', 'Client({ omit: { user: { name: true } } })'),
    }),
    'a TTL from the environment, with a short default': sample(UPDATE, { ttl: 'Number(process.env.TTL) || 30' }),
    'a default behind a value that is not from the environment': sample(UPDATE, { ttl: 'Number(version) || 600' }),
    'a new record, when one record is cached': sample(JOIN, { more: CAREFUL }),
    'a new record, when no writer evicts the list': sample(JOIN, ROWS),
    "a new record without the list's field": sample('await db.user.create({ data: { name } });', TEAM),
    'a new record, when a page is cached': sample(JOIN, {
      ...TEAM,
      query: ROWS.query.replace('} })', '}, take: 9 })'),
    }),
    'a new record, when some rows are cached': sample(JOIN, { ...TEAM, stored: 'user.filter((row) => row.isAdmin)' }),
    'the first member of a new owner': sample(
      'const team = await db.team.create({ data: {} }); await db.user.create({ data: { teamId: team.id } });',
      TEAM,
    ),
    'a return when nothing has changed': sample(`const done = ${UPDATE} if (!done) return; await evictUser(id);`),
    'a return when the write was skipped': sample(`if (outer) ${UPDATE} if (!outer) return; await evictUser(id);`),
    'a return that asks to keep the cache': sample(`${UPDATE} if (outer.keepCache) return; await evictUser(id);`),
    'an eviction in the transaction and one after it': sample(`${inTransaction(UPDATE)} await evictUser(id);`),
    'a field that is taken out': sample(UPDATE.replace('{ name }', '{ secret: name }'), SAFE),
    'any values, when a field is taken out': sample(UPDATE.replace('{ name }', 'outer'), SAFE),
    'a field that a later member replaces': sample(UPDATE, { stored: `{ ...user, name: '' }` }),
    'a field that a later spread may replace': sample(UPDATE, { stored: `{ ...user, ...process.env }` }),
    'a field that the mapping leaves out': sample(UPDATE, { ...ROWS, stored: 'user.map((row) => row.plan)' }),
    'another of several queries': sample(UPDATE, together(`[${FIND}, db.team.findMany({ where: { id } })]`)),
    'an update, when only presence is stored': sample(UPDATE, { stored: '!!user' }),
    'by name, a writer that a list is mapped with': sample(
      `await Promise.all(outer.map(drop)); await evictUser(id);`,
      {},
      `const drop = (id: string) => db.user.delete({ where: { id } });`,
    ),
    'by name, a writer that is wrapped in an eviction': sample(
      UPDATE,
      {},
      `const evicting = (fn: any) => async (id: string) => { await fn(id); await evictUser(id); };
      export const rename = evicting(change);`,
    ),
    'by name, a delete that keys are mapped with': sample(
      `${UPDATE} await Promise.all([id].map((each) => 'shop:user:' + each).map(drop));`,
      {},
      `import { redis } from './redis';\nconst drop = (key: string) => redis.del(key);`,
    ),
    'an eviction after the write': sample(`${UPDATE} await evictUser(id);`),
    'one before and one after': sample(`await evictUser(id); ${UPDATE} await evictUser(id);`),
    'one that is put off': sample(`setTimeout(() => evictUser(id), 500); ${UPDATE}`),
    'a caller that evicts': sample(
      UPDATE,
      {},
      `export async function rename(id: string) { await change(id, '', 0); await evictUser(id); }`,
    ),
    'a write of the new value': sample('', {
      more: `export async function save(id: string, name: string) { ${UPDATE} await redis.set(\`shop:user:\${id}\`, name, 'EX', 600); }`,
    }),
    'a listener that evicts': sample(UPDATE, { more: `process.on('message', (id: string) => evictUser(id));` }),
    'an eviction that is handed over': sample(UPDATE, {}, `process.on('message', evictUser);`),
    'a hook that evicts': sample(UPDATE, { more: `db.$use(async ({ id }, next) => { await next(); ${EVICT} });` }),
    'a call that leads out of sight': sample(`${UPDATE} await outer.changed(id);`),
    'a field that is not selected': sample(UPDATE.replace('{ name }', '{ visits: 1 }'), NAME_ONLY),
    'a field that is not stored': sample(UPDATE, { stored: '{ plan: user.plan }' }),
    'values that cannot be listed': sample(UPDATE.replace('{ name }', 'outer'), NAME_ONLY),
    'a relation': sample(UPDATE.replace('{ name }', '{ posts: { create: { name } } }')),
    'a field that Mongoose does not select': sample('await User.updateOne({}, { $inc: { visits: 1 } });', MONGOOSE),
    'a field that Sequelize does not select': sample('await User.update({ visits: 1 }, { where: { id } });', SEQUELIZE),
    'a field that TypeORM does not select': sample('await users.update(id, { visits: 1 });', TYPEORM),
    'a field that Drizzle does not select': sample('await db.update(users).set({ visits: 1 });', DRIZZLE),
    'a related record': sample('const user = await User.findByPk(id); await user.team.destroy();', SEQUELIZE),
    "another entity through a repository's manager": sample(`await users.manager.delete('Post', id);`, TYPEORM),
    'a fill that may be asked to load afresh': sample(
      `${UPDATE} await getUser(id, 'fresh');`,
      {},
      `import { getUser } from './cache';`,
    ),
    'another model': sample(UPDATE.replace('db.user', 'db.post')),
    'other records': sample(`await db.user.deleteMany({ where: { role: 'guest' } });`, {
      query: `db.user.findFirst({ where: { id, role: 'admin' } })`,
    }),
    'a record that has just been made': sample(`await db.user.create({ data: { id } }); ${UPDATE}`),
    'a receiver that is no ORM': sample(UPDATE.replace('db.', 'outer.')),
    'a TTL of a minute': sample(UPDATE, { ttl: '60' }),
    'a TTL that cannot be read': sample(UPDATE, { ttl: 'Number(process.env.TTL)' }),
    'a key with a version': sample(UPDATE, { key: '${id}:${version}' }),
  },
});

it("follows edits of a repository's callers and of the model's definition", () => {
  const project = sampleProject();
  const set = (name: string, text: string) => project.setBuffer(`${SAMPLES}/${name}`, text);
  const { code, files } = service('await patchUser(id, { name });');
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files, 'service.ts': code })) set(name, text);
  const count = () => {
    const result = lintFile(project, `${SAMPLES}/service.ts`);
    return result.status === 'checked' && result.findings.length;
  };
  expect(count()).toBe(1);
  set('service.ts', service('await patchUser(id, { name }); await evictUser(id);').code);
  expect(count()).toBe(0);
  set('service.ts', code);
  expect(count()).toBe(1);
  set('db.ts', PRISMA.replace('Client()', 'Client({ omit: { user: { name: true } } })'));
  expect(count()).toBe(0);
});

it('links the fill, and follows edits of other files', () => {
  const project = sampleProject();
  const set = (name: string, text: string) => project.setBuffer(`${SAMPLES}/${name}`, text);
  const files = filesOf({});
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) set(name, text);
  set('writer.ts', `import { db } from './db';\nexport async function change(id, name) { ${UPDATE} }`);
  const found = () => {
    const result = lintFile(project, `${SAMPLES}/writer.ts`);
    return result.status === 'checked' && result.findings.map(({ severity, related }) => [severity, related[0].line]);
  };
  expect(found()).toEqual([['info', 7]]);
  set('cache.ts', `\n${filesOf({ more: CAREFUL })['cache.ts']}`);
  expect(found()).toEqual([['warning', 8]]);
  set('cache.ts', filesOf({ ttl: '30' })['cache.ts']);
  expect(found()).toEqual([]);
});
