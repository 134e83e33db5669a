import { MODERN } from '../../support/clients';
import { testRule } from '../../support/rule-harness';

const run = (body: string) =>
  `interface Visit { shop: { id: string }; user?: { id: string }; coupon?: string }\nexport async function run(visit: Visit, id?: string) {\n${body}\n}`;
const BUILDER = 'const cartKey = (v: Visit) => `shop:cart:${v.user?.id}`;\n';

const guarded = (tested: string, passed: string) => `
function mark({ tag, at }: { tag: any; at: number }) {
  return ${tested} ? redis.del(\`shop:tag:\${tag}\`) : 0;
}
export const drop = (at: number, tag?: string) => mark({ at, tag: ${passed} });`;

testRule('no-undefined-in-key', {
  hits: {
    'a part beside one that the wrapper tests': guarded('at', '«tag»'),
    'an optional chain': {
      clients: MODERN,
      code: run('redis.get(`shop:cart:${«visit.user?.id»}`);'),
      severity: 'warning',
    },
    'an optional parameter': run(`redis.get('shop:cart:' + «id»);`),
    'a union with undefined': 'export const read = (id: string | undefined) => redis.get(`shop:${«id»}`);',
    'a destructured parameter': 'export const read = ({ id }: { id?: string }) => redis.get(`shop:${«id»}`);',
    'an optional member of a parameter': run('redis.get(`shop:${«visit.coupon»}`);'),
    'a variable that holds a chain, once': run(
      'const user = visit.user?.id;\nconst key = `shop:${«user»}`;\nawait redis.get(key);\nawait redis.del(key);',
    ),
    'a guard on something else': run('if (!visit.shop) return;\nredis.get(`shop:${«visit.user?.id»}`);'),
    'a guard that comes too late': run('await redis.get(`shop:${«id»}`);\nif (!id) return;'),
    'a test that only logs': run('if (!id) console.error(1);\nredis.get(`shop:${«id»}`);'),
    'an argument of a builder': run('const key = (part?: string) => `shop:${part}`;\nredis.get(key(«id»));'),
    'an argument left out': 'const key = (part?: string) => `shop:${part}`;\nredis.get(«key()»);',
    'a chain in a builder': BUILDER + run('redis.get(«cartKey(visit)»);'),
    JavaScript: {
      file: 'sample.js',
      code: 'export const read = (req) => redis.call("GET", `shop:${«req.user?.id»}`);',
    },
    JSDoc: { file: 'sample.js', code: '/** @param {string} [id] */\nfunction read(id) { redis.get(`shop:${«id»}`); }' },
  },
  quiet: {
    'a part that the wrapper tests': guarded('tag', 'tag'),
    'a guard in an earlier try block':
      'export function read(id?: string) {\n  try {\n    if (!id) return null;\n  } finally {}\n  return redis.get(`shop:user:${id}`);\n}',
    'a default in the builder':
      "const key = (locale = 'en') => `shop:home:${locale}`;\nexport const read = (locale?: string) => redis.get(key(locale));",
    'a list that was filtered':
      'export const read = (users: any[]) => redis.mget(users.filter((u) => u.org).map((u) => `shop:org:${u.org?.id}`));',
    'an early return': run('if (!visit.user) return;\nredis.get(`shop:${visit.user?.id}`);'),
    'a branch': run('if (id !== undefined) redis.get(`shop:${id}`);'),
    'a guard between the key and its use': run('const key = `shop:${id}`;\nif (!id) return;\nredis.get(key);'),
    'a guard outside a callback': run('if (!id) return;\nsetTimeout(() => redis.get(`shop:${id}`));'),
    'a guard by way of a variable': run('const known = Boolean(id);\nif (known) redis.get(`shop:${id}`);'),
    'a guard on the variable': run('const user = visit.user?.id;\nif (user) redis.get(`shop:${user}`);'),
    'an assertion': run('assertDefined(id);\nredis.get(`shop:${id}`);'),
    'a call that never returns': run('if (!id) notFound();\nredis.get(`shop:${id}`);'),
    'a fallback': run("redis.get(`shop:${visit.user?.id ?? 'guest'}:${id || 'all'}`);"),
    'a default': "export const read = (id: string | undefined = 'all') => redis.get(`shop:${id}`);",
    'a value given later': run("id ??= 'all';\nvisit.coupon ??= 'none';\nredis.get(`shop:${id}:${visit.coupon}`);"),
    'a non-null assertion': run('redis.get(`shop:${id!}`);'),
    'a chain on what cannot be missing': run('redis.get(`shop:${visit.shop?.id}`);'),
    'a builder that is given a value':
      'const key = (part?: string) => `shop:${part}`;\nexport const read = (id: string) => redis.get(key(id));',
    'a guard before a builder': BUILDER + run('if (visit.user) redis.get(cartKey(visit));'),
    'a value': run('redis.set("shop:a", `${id}`);'),
  },
});
