/** Helpers that run a callback, as `attempt`, and end with its result or with an error. */
export const RUNNERS = {
  'a loop of attempts': `async function attempt<T>(work: () => Promise<T>): Promise<T> {
  for (let left = 3; left > 0; left--) {
    try { return await work(); } catch (error) { console.error(error); }
  }
  throw new Error('failed');
}\n`,
  'a helper that calls itself': `async function attempt<T>(work: () => Promise<T>, left = 3): Promise<T> {
  try { return await work(); } catch (error) { if (left === 0) throw error; return attempt(work, left - 1); }
}\n`,
  'a timer that a factory makes': `const timed = (label: string) => async <T>(work: () => Promise<T>) => {
  const result = await work();
  console.timeEnd(label);
  return result;
};
const attempt = timed('redis');\n`,
};
