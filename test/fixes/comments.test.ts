import { expect, it } from 'vitest';
import { sourceFor } from '../support/clients';
import { lintText } from '../support/lint';

function trustIn(body: string) {
  const { findings } = lintText(sourceFor('ioredis5', `export async function save(key: string) {\n  ${body}\n}\n`));
  const [fix] = findings.find(({ rule }) => rule === 'require-atomic-expire').fixes();
  return !fix ? 'absent' : fix.safe ? 'safe' : fix.isManual ? 'editor only' : 'unsafe';
}

const [SET, EXPIRE] = [`await redis.set(key, 'x');`, 'await redis.expire(key, 60);'];

it.each([
  ['safe', 'no comment', `${SET}\n  ${EXPIRE}`],
  ['safe', 'a remark on the line that stays', `// Keep it.\n  ${SET} // for a while\n  ${EXPIRE}`],
  ['safe', 'a directive on a line that keeps its shape', `// eslint-disable-next-line x\n  ${SET}\n  ${EXPIRE}`],
  ['safe', 'text that looks like a comment', `await redis.set(key, '// x');\n  ${EXPIRE}`],
  ['editor only', 'a remark above the line that goes', `${SET}\n  // One minute.\n  ${EXPIRE}`],
  ['editor only', 'a remark beside the line that goes', `${SET}\n  ${EXPIRE} // one minute`],
  ['editor only', 'a directive on the line that goes', `${SET}\n  // eslint-disable-next-line x\n  ${EXPIRE}`],
  ['editor only', 'an expected error on an edited line', `// @ts-expect-error\n  ${SET}\n  ${EXPIRE}`],
  ['absent', 'a comment inside what goes', `${SET}\n  await redis.expire(key /* the key */, 60);`],
])('makes a fix %s with %s', (trust, _, body) => {
  expect(trustIn(body)).toBe(trust);
});
