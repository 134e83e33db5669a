const RUNS = Number(process.env.BENCH_RUNS ?? 3);

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
export const show = (number) => number.toFixed(number < 100 ? 1 : 0);

/** Runs each side RUNS times, taking turns, and gives each side's median of every figure. */
export async function measure(sides) {
  const samples = sides.map(() => []);
  for (let run = 0; run < RUNS; run++) for (const [index, side] of sides.entries()) samples[index].push(await side());
  return samples.map((runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))])),
  );
}
