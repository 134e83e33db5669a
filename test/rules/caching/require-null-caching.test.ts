import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const onMiss = (code: string) => `
  async function product(key, id) {
    const hit = await redis.get(key);
    if (hit !== null) return hit;
    ${code}
  }`;
const LOAD = 'const found = await find(id);';
const STORE = 'await redis.set(key, JSON.stringify(found));';
const MARKED = STORE.replace('set', '«set»');

testRule('require-null-caching', {
  hits: {
    'a write only when found': { clients: MODERN, code: onMiss(`${LOAD} if (found) ${MARKED}`), severity: 'hint' },
    'an early return': onMiss(`${LOAD} if (found == null) return null; ${MARKED}`),
    'a throw': onMiss(`${LOAD} if (!found) throw new NotFound(key); ${MARKED}`),
    'both kinds of nothing': onMiss(`${LOAD} if (found !== null && found !== undefined) ${MARKED}`),
    'a miss that is only logged': onMiss(`${LOAD} if (!found) { log.warn(key); return; } ${MARKED}`),
    'no rows': onMiss(`
      const result = await pool.query('SELECT 1');
      if (result.rows.length === 0) return null;
      await redis.«setex»(key, 60, JSON.stringify(result.rows[0]));`),
    'a destructured row': onMiss(`const [found] = await db.select(); if (!found) return; ${MARKED}`),
    'a load that throws': onMiss(`const found = await prisma.product.findUniqueOrThrow({ where: { id } }); ${MARKED}`),
    'status 404': onMiss(`
      const response = await fetch(id);
      if (response.status === 404) return null;
      const found = await response.json(); ${MARKED}`),
    'one variable for the hit and the load': `
      async function product(key) {
        let found = await redis.get(key);
        if (!found) {
          found = await find(key);
          if (found) ${MARKED}
        }
      }`,
  },
  quiet: {
    'a write of whatever was loaded': onMiss(`${LOAD} ${STORE}`),
    'a test after the write': onMiss(`${LOAD} ${STORE} if (!found) throw new NotFound();`),
    'a marker in the other branch': onMiss(`${LOAD} if (found) ${STORE} else await redis.setex(key, 30, 'none');`),
    'a marker before an early return': onMiss(
      `${LOAD} if (!found) { await redis.setex(key + ':missing', 30, '1'); return null; } ${STORE}`,
    ),
    'a marker written by a helper': onMiss(`${LOAD} if (!found) return markAbsent(key); ${STORE}`),
    'a marker written on a caught error': onMiss(`
      try { const found = await repo.findOneOrFail(id); ${STORE} } catch { await redis.setex(key, 30, 'none'); }`),
    'a failed request': onMiss(`const found = await fetch(id); if (!found.ok) throw new Error(); ${STORE}`),
    'an error beside the value': onMiss(`const { found, error } = await find(id); if (error) return; ${STORE}`),
    'a test of something else': onMiss(`${LOAD} if (id) ${STORE}`),
    'a missing prerequisite': onMiss(`const shop = await findShop(); if (!shop) return; ${LOAD} ${STORE}`),
    'a write with no read': `async function warm(key, id) { ${LOAD} if (found) ${STORE} }`,
  },
});
