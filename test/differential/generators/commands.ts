import type { Generator } from '../draft';

export const COMMANDS: Generator[] = [
  {
    fixes: ['flush-async'],
    name: 'a flush',
    write(draft) {
      draft.setup.push(`await other.mset('shop:cart:1', 'a', 'shop:cart:2', 'b');`);
      return `console.log(await ${draft.method(draft.pick('flushDb', 'flushAll'))}());
        ${draft.between(`'shop:cart:1'`)}
        await redis.set('shop:cart:3', 'new');`;
    },
  },
  {
    fixes: ['set-with-expire', 'flush-async'],
    name: 'several faults in one function',
    write(draft) {
      draft.setup.push(`await other.set('shop:cart:1', 'old', 'EX', 3000);`);
      const step = (): string => {
        const key = draft.pick(`'shop:cart:1'`, `'shop:cart:2'`, `'shop:cart:3'`);
        const pair = `await redis.set(${key}, 'new');\nawait redis.expire(${key}, ${draft.pick('600', '1200')});`;
        return draft.pick(
          pair,
          `if (process.env.REDIS_URL) {\n${pair}\n}`,
          `await ${draft.method('flushDb')}();`,
          `await redis.set(${key}, 'new');\nawait redis.expire(${key}, 600);\nawait redis.expire(${key}, 1800);`,
          // Faults whose fixes are not safe, and which must stay as they are.
          `console.log(await redis.del(await redis.keys('shop:none:*')).catch(() => 'no keys'));`,
          `console.log(!(await ${draft.method('hGetAll')}('shop:user:1')));`,
        );
      };
      return [step(), step(), draft.between(`'shop:cart:1'`), step(), step()].join('\n');
    },
  },
];
