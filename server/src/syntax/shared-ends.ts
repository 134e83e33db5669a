/** How many characters, or lines, two texts have in common at the start and then at the end. */
export function sharedEnds(before: ArrayLike<string>, after: ArrayLike<string>): { head: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before[before.length - tail - 1] === after[after.length - tail - 1]) tail++;
  return { head, tail };
}
