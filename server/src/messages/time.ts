const SECONDS = { year: 365.25 * 86_400, day: 86_400, hour: 3600, minute: 60, second: 1, millisecond: 0.001 };

export type TimeUnit = keyof typeof SECONDS;

/** A duration in the largest unit that fits, or in the next if only that gives it exactly. */
export function inUnits(seconds: number): { amount: number; unit: TimeUnit; isExact: boolean } {
  const fitting = (Object.keys(SECONDS) as TimeUnit[]).filter((unit) => Math.abs(seconds) >= SECONDS[unit]);
  const ways = fitting.slice(0, 2).map((unit) => {
    const amount = Number((seconds / SECONDS[unit]).toFixed(1));
    return { amount, unit, isExact: Math.abs(amount * SECONDS[unit] - seconds) < 1e-6 };
  });
  return (
    ways.find(({ isExact, amount }) => isExact && amount < 1000) ??
    ways[0] ?? { amount: seconds, unit: 'second', isExact: true }
  );
}
